"""Reads still photographs as phones and cameras save them."""

import warnings
from contextlib import suppress
from pathlib import Path

import cv2
import numpy as np
import PIL.Image
import pillow_heif
from PIL import ImageOps

from referee.errors import RefereeError
from referee.pixels import Image
from referee.source.files import require_readable

MAX_PHOTO_PIXELS = 120_000_000
_FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "BMP", "TIFF", "GIF")
_BEHIND_TRANSPARENCY = (96, 96, 96)
"""Not white, so that a cut-out card keeps its edge."""

pillow_heif.register_heif_opener()


def read_photo(path: str | Path) -> Image:
    """The photograph upright, at full size, in 8-bit BGR."""
    path = Path(path)
    require_readable(path)
    too_large = RefereeError(f"{path} has over {MAX_PHOTO_PIXELS // 10**6} megapixels, the limit. Save it smaller.")
    try:
        with warnings.catch_warnings(action="ignore"), PIL.Image.open(path, formats=_FORMATS) as photo:
            if photo.width * photo.height > MAX_PHOTO_PIXELS:
                raise too_large
            photo.load()
            with suppress(SyntaxError):  # the EXIF is damaged, but the pixels are good
                ImageOps.exif_transpose(photo, in_place=True)
            pixels = np.array(_as_rgb(photo))
    except PIL.Image.DecompressionBombError:
        raise too_large from None
    except PIL.UnidentifiedImageError:
        raise RefereeError(f"{path} is not a photo. JPEG, PNG, WebP and HEIC can be read.") from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise RefereeError(f"{path} is damaged or cut short: {error}") from None
    return cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR, pixels)


def _as_rgb(photo: PIL.Image.Image) -> PIL.Image.Image:
    if photo.mode.startswith("I"):  # Pillow's own conversion clips 16-bit grey instead of scaling it
        photo = PIL.Image.fromarray((np.asarray(photo) >> 8).astype(np.uint8))
    if photo.has_transparency_data:
        backdrop = PIL.Image.new("RGBA", photo.size, _BEHIND_TRANSPARENCY)
        photo = PIL.Image.alpha_composite(backdrop, photo.convert("RGBA"))
    return photo if photo.mode == "RGB" else photo.convert("RGB")
