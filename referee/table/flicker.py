"""How the light differs between two pictures. A lamp flickers, and a rolling shutter draws that as moving bands."""

import cv2
import numpy as np

from referee.common.pixels import Floats, Image
from referee.table.canvas import Canvas
from referee.table.plane import project

_STEP_PX = 12
_LEAST, _MOST = 0.03, 0.3
"""As shares of the brightness. Less does not pass for a change, and more is an arm or a switch."""


def light_sample(picture: Image) -> Floats:
    """Raised a little, so that black has a ratio."""
    return picture[_STEP_PX // 2 :: _STEP_PX, _STEP_PX // 2 :: _STEP_PX, 1] + np.float32(4)


def flicker_gains(before: Floats, after: Floats, canvas: Canvas, size_wh: tuple[int, int]) -> Floats | None:
    """What brings a drawing of the canvas, of that size, from one sample's light to the other's. None if it is steady.

    A band lies along the sensor's rows, which are a portrait picture's columns. Hands cover less than half of one.
    """
    if before.shape != after.shape:
        return None
    ratios = after / before
    by_row = _medians(ratios)[:, None]
    gains = by_row * _medians((ratios / by_row).T)
    if np.abs(gains - 1).max() < _LEAST:
        return None
    corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32)
    in_samples = project(canvas.to_picture, canvas.to_mm(corners * canvas.size_px - 0.5)) / _STEP_PX - 0.5
    to_samples = cv2.getPerspectiveTransform(*np.array([corners * size_wh - 0.5, in_samples], np.float32))
    how = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    gains = gains.clip(1 - _MOST, 1 / (1 - _MOST))
    return np.asarray(cv2.warpPerspective(gains, to_samples, size_wh, flags=how, borderMode=cv2.BORDER_REPLICATE))


def _medians(rows: Floats) -> Floats:
    """Several times as quick as `np.median`."""
    return np.asarray(np.sort(rows)[:, rows.shape[1] // 2])
