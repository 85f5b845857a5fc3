"""Reads still photographs as phones and cameras save them."""

import warnings
from contextlib import suppress
from pathlib import Path

import cv2
import numpy as np
import PIL.Image
import pillow_heif
from PIL import ExifTags

from referee.common.errors import RefereeError
from referee.common.pixels import Image
from referee.sources.files import require_readable

MAX_PHOTO_PIXELS = 120_000_000
_LOWER_LIMITS = {"WEBP": 60_000_000, "AVIF": 60_000_000}
"""Their decoders hold several copies of the picture."""
_MOST_BYTES_A_PIXEL = 12
_FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "HEIF", "BMP", "TIFF", "GIF")
PHOTO_SUFFIXES = {".jpg", ".jpeg", ".jfif", ".png", ".webp", ".avif", ".heic", ".heif", ".bmp", ".tif", ".tiff", ".gif"}
_DAMAGE = (OSError, ValueError, SyntaxError, EOFError, RuntimeError)
_STRIP_PIXELS = 1_000_000
_AS_STORED = {
    1: (False, 1, 1),
    2: (False, 1, -1),
    3: (False, -1, -1),
    4: (False, -1, 1),
    5: (True, 1, 1),
    6: (True, -1, 1),
    7: (True, -1, -1),
    8: (True, 1, -1),
}
"""From an upright picture to one of each EXIF orientation: whether to transpose, then the step down and across."""
_BEHIND_TRANSPARENCY = (96, 96, 96)
"""Not white, so that a cut-out card keeps its edge."""

pillow_heif.register_heif_opener()


def read_photo(path: str | Path) -> Image:
    """The photograph upright, at full size, in 8-bit BGR."""
    path = Path(path)
    require_readable(path)
    pixels = 0
    try:
        with warnings.catch_warnings(action="ignore"), PIL.Image.open(path, formats=_FORMATS) as photo:
            pixels, limit = photo.width * photo.height, _LOWER_LIMITS.get(photo.format or "", MAX_PHOTO_PIXELS)
            if pixels > limit:
                raise _too_large(path, limit)
            return _as_bgr(photo)
    except PIL.Image.DecompressionBombError:
        raise _too_large(path, MAX_PHOTO_PIXELS) from None
    except PIL.UnidentifiedImageError:
        raise RefereeError(f"{path} is not a photo that can be read. Use JPEG, PNG, WebP, HEIC or AVIF.") from None
    except (*_DAMAGE, MemoryError) as error:
        # The JPEG and WebP decoders report a lack of memory as damage.
        if isinstance(error, MemoryError) or not _has_room(pixels * _MOST_BYTES_A_PIXEL):
            raise RefereeError(f"There is not enough memory to read {path}. Save it smaller.") from None
        raise RefereeError(f"{path} is damaged or cut short: {error}") from None


def is_photo(path: Path) -> bool:
    """Whether it is in a format that `read_photo` knows."""
    try:
        with warnings.catch_warnings(action="ignore"), PIL.Image.open(path, formats=_FORMATS):
            return True
    except PIL.Image.DecompressionBombError:
        return True
    except _DAMAGE:
        return False


def _too_large(path: Path, limit: int) -> RefereeError:
    return RefereeError(f"{path} has over {limit // 10**6} megapixels, the limit for its format. Save it smaller.")


def _has_room(size_bytes: int) -> bool:
    with suppress(MemoryError):
        np.empty(size_bytes, np.uint8)
        return True
    return False


def _as_bgr(photo: PIL.Image.Image) -> Image:
    """Strip by strip, as every step on the whole picture would hold another copy of it."""
    photo.load()
    orientation = 1
    with suppress(SyntaxError):  # the EXIF is damaged, but the pixels are good
        orientation = photo.getexif().get(ExifTags.Base.Orientation, 1)
    transposed, down, across = _AS_STORED.get(orientation, _AS_STORED[1])
    width, height = photo.size
    upright = np.empty((width, height, 3) if transposed else (height, width, 3), np.uint8)
    stored = (upright.swapaxes(0, 1) if transposed else upright)[::down, ::across]
    rows = max(1, _STRIP_PIXELS // width)
    for top in range(0, height, rows):
        strip = _as_rgb(photo.crop((0, top, width, min(height, top + rows))))
        stored[top : top + rows] = cv2.cvtColor(np.asarray(strip), cv2.COLOR_RGB2BGR)
    return upright


def _as_rgb(photo: PIL.Image.Image) -> PIL.Image.Image:
    if photo.mode.startswith("I"):  # Pillow's own conversion clips 16-bit grey instead of scaling it
        photo = PIL.Image.fromarray((np.asarray(photo) >> 8).astype(np.uint8))
    if photo.has_transparency_data:
        backdrop = PIL.Image.new("RGBA", photo.size, _BEHIND_TRANSPARENCY)
        photo = PIL.Image.alpha_composite(backdrop, photo.convert("RGBA"))
    return photo if photo.mode == "RGB" else photo.convert("RGB")
