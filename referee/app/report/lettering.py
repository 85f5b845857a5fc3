"""Words in any script, for the MP4. OpenCV's font has no Chinese, Hindi or Thai, and MuPDF brings its own for each."""

from functools import lru_cache
from html import escape

import numpy as np
import pymupdf

from referee.common.pixels import Floats


@lru_cache(maxsize=128)
def lettering(text: str, width_px: int, height_px: int) -> Floats:
    """How much ink each pixel of the box gets, from 0 to 1. The text is centred, and shrunk to fit."""
    style = f"* {{ margin: 0; font: bold {height_px * 0.7:.0f}px/1.2 sans-serif; text-align: center; }}"
    with pymupdf.open() as document:
        page = document.new_page(width=width_px, height=height_px)
        margin_px = 0.03 * width_px
        spare_px, _ = page.insert_htmlbox((margin_px, 0, width_px - margin_px, height_px), escape(text), css=style)
        picture = page.get_pixmap(colorspace=pymupdf.csGRAY)
    paper = np.frombuffer(picture.samples, np.uint8).reshape(height_px, width_px)
    return np.roll(1 - paper.astype(np.float32) / 255, max(0, int(spare_px / 2)), axis=0)
