"""Motion blur and glare, for training scenes and simulated films alike."""

from math import cos, hypot, log2, sin

import cv2
import numpy as np

from referee.common.pixels import Image


def smeared(image: Image, moved_px: tuple[float, float], exactly: bool = False) -> Image:
    """Motion blur. Each pass doubles the copies that are averaged, so a long smear costs little more than a short.

    Copies are shifted by whole pixels, which is many times quicker. `exactly` keeps outlines true to their labels.
    """
    length_px = hypot(*moved_px)
    if length_px < 1.5:
        return image
    passes, shifted = min(4, round(log2(length_px))), _warped if exactly else shifted_whole
    back = 0.5 - exactly / 2 ** (passes + 1)
    image = shifted(image, -back * moved_px[0], -back * moved_px[1])
    for halving in range(1, passes + 1):
        copy = shifted(image, moved_px[0] / 2**halving, moved_px[1] / 2**halving)
        image = cv2.addWeighted(image, 0.5, copy, 0.5, 0)
    return image


def shifted_whole(image: Image, right_px: float, down_px: float) -> Image:
    height, width = image.shape[:2]
    right, down = max(1 - width, min(width - 1, round(right_px))), max(1 - height, min(height - 1, round(down_px)))
    kept = image[max(0, -down) : height - max(0, down), max(0, -right) : width - max(0, right)]
    return cv2.copyMakeBorder(kept, max(0, down), max(0, -down), max(0, right), max(0, -right), cv2.BORDER_REPLICATE)


def _warped(image: Image, right_px: float, down_px: float) -> Image:
    moving = np.array([[1, 0, right_px], [0, 1, down_px]])
    return cv2.warpAffine(image, moving, image.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)


class Glare:
    """A lamp's reflection, which washes the ink out."""

    def __init__(
        self,
        size_wh: tuple[int, int],
        middle_px: tuple[int, int],
        radii_px: tuple[int, int],
        white: float,
        turn: float = 0.0,
        hardness: float = 1.0,
    ) -> None:
        """`white` is how white its middle is, from 0 to 1. A `hardness` above 1 gives it a flat middle and an edge."""
        (x, y), reach = middle_px, max(radii_px)
        left, right = np.clip((x - reach, x + reach), 0, size_wh[0])
        top, bottom = np.clip((y - reach, y + reach), 0, size_wh[1])
        ys, xs = np.ogrid[top - y : bottom - y, left - x : right - x]
        along, across = xs * cos(turn) + ys * sin(turn), ys * cos(turn) - xs * sin(turn)
        veil = 255 * white * np.exp(-5 * ((along / radii_px[0]) ** 2 + (across / radii_px[1]) ** 2) ** hardness)
        self._part, self._veil = np.s_[top:bottom, left:right], np.dstack([veil.astype(np.uint8)] * 3)

    def paint(self, bgr: Image) -> None:
        if (area := bgr[self._part]).size:
            cv2.add(cv2.multiply(area, cv2.bitwise_not(self._veil), scale=1 / 255), self._veil, dst=area)
