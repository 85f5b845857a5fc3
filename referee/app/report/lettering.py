"""Words for the MP4, in whichever of the computer's fonts has their letters."""

import textwrap
from contextlib import suppress
from functools import cache, lru_cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from referee.common.pixels import Floats

_FONT_FILES = (
    *("segoeuib.ttf", "msyhbd.ttc", "malgunbd.ttf", "NirmalaB.ttf", "Nirmala.ttc", "LeelaUIb.ttf"),  # Windows
    *("Arial Bold.ttf", "Arial Unicode.ttf"),  # macOS
    *("DejaVuSans-Bold.ttf", "NotoSansCJK-Bold.ttc", "unifont.otf"),  # Linux
)
_DRAWN_PX = 64
_NO_LETTER = "\U0010fffd"


@lru_cache(maxsize=128)
def lettering(text: str, width_px: int, height_px: int) -> Floats:
    """How much ink each pixel of the box gets, from 0 to 1. The text is centred, and shrunk to fit."""
    font = min(_fonts(), key=lambda font: sum(_lacks(font, letter) for letter in set(text)))

    def scale(words: Image.Image) -> float:
        return min(0.7 * height_px / _DRAWN_PX, 0.94 * width_px / words.width, height_px / words.height)

    wrapped = (textwrap.fill(text, int(len(text) * share) + 1, break_long_words=False) for share in (1, 0.6))
    words = max((_drawn(each, font) for each in wrapped), key=scale)
    words = words.resize((max(1, int(words.width * scale(words))), max(1, int(words.height * scale(words)))))
    box = Image.new("L", (width_px, height_px))
    box.paste(words, ((width_px - words.width) // 2, (height_px - words.height) // 2))
    return np.asarray(box, np.float32) / 255


def _drawn(text: str, font: ImageFont.FreeTypeFont) -> Image.Image:
    width_px = int(max(map(font.getlength, text.split("\n")))) + 1
    words = Image.new("L", (width_px, int(1.25 * _DRAWN_PX) * (text.count("\n") + 1)))
    ImageDraw.Draw(words).text((words.width / 2, words.height / 2), text, 255, font, "mm", align="center")
    return words


@cache
def _fonts() -> list[ImageFont.FreeTypeFont]:
    found = []
    for name in _FONT_FILES:
        with suppress(OSError):
            found.append(ImageFont.truetype(name, _DRAWN_PX))
    plainest = ImageFont.load_default(_DRAWN_PX)
    assert isinstance(plainest, ImageFont.FreeTypeFont)
    return [*found, plainest]


@lru_cache(maxsize=4096)
def _lacks(font: ImageFont.FreeTypeFont, letter: str) -> bool:
    """A font draws every letter that it lacks alike."""
    return _drawn(letter, font) == _drawn(_NO_LETTER, font)
