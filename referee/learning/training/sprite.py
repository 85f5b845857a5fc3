"""A picture to paste into lessons."""

import math

import cv2

from referee.common.pixels import Image


class Sprite:
    """A cut-out, kept at several sizes so that pasting it small is both quick and smooth."""

    def __init__(self, bgra: Image) -> None:
        self.bgra = bgra
        self.height, self.width = bgra.shape[:2]
        self._sizes: dict[int, Image] = {}

    def at(self, scale: float) -> Image:
        """Premultiplied, and no smaller than `scale` times its size."""
        return self._shrunk(max(0, int(-2 * math.log2(scale))))

    def _shrunk(self, step: int) -> Image:
        """Two steps halve it."""
        if step not in self._sizes:
            size = [max(2, round(side * 0.5 ** (step / 2))) for side in (self.width, self.height)]
            larger = self._shrunk(max(0, step - 2)) if step else cv2.cvtColor(self.bgra, cv2.COLOR_RGBA2mRGBA)
            self._sizes[step] = cv2.resize(larger, size)
        return self._sizes[step]
