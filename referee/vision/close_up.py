"""The part of a picture round one card, made smaller."""

from typing import NamedTuple

import cv2
import numpy as np

from referee.common.pixels import Floats, Image
from referee.vision.quads import length_px


class CloseUp(NamedTuple):
    picture: Image
    origin_px: Floats
    scales: Floats

    def into(self, points_px: Floats) -> Floats:
        return ((points_px - self.origin_px + 0.5) * self.scales - 0.5).astype(np.float32)

    def out_of(self, points_px: Floats) -> Floats:
        return ((points_px + 0.5) / self.scales - 0.5 + self.origin_px).astype(np.float32)


def close_up(bgr: Image, quad: Floats, longest_px: float, margin: float) -> CloseUp:
    """With the card no longer than `longest_px`, and `margin` of its length to spare on each side."""
    length, size = max(length_px(quad), 1.0), bgr.shape[1::-1]
    left, top = origin = np.clip(quad.min(axis=0) - margin * length, 0, np.subtract(size, 1)).astype(int)
    right, bottom = end = np.clip(quad.max(axis=0) + margin * length, origin + 1, size).astype(int)
    after = np.ceil((end - origin) * min(1.0, longest_px / length)).astype(int)
    part = cv2.resize(bgr[top:bottom, left:right], after.tolist(), interpolation=cv2.INTER_AREA)
    return CloseUp(part, origin, after / (end - origin))
