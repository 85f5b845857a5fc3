"""Noticing that the camera was turned, from the picture alone: between deals no card can show it."""

import cv2
import numpy as np

from referee.common.pixels import Floats, Image

_SIDE_PX, _ANGLES, _RINGS = 64, 120, 16
_EVERY_TURN = (np.arange(_ANGLES)[:, None] + np.arange(_ANGLES)) % _ANGLES
_LEAST_CHANGE = 3.0
"""In grey levels, over the whole picture. Less could be one card going round on a bare table."""
_MOST_LEFT_OVER = 0.55
"""Of the change, once the turn is undone. Moving hands leave some. A flickering lamp, with no turn, can leave 0.68."""


class Turning:
    def __init__(self) -> None:
        self._last: tuple[Image, Floats] | None = None
        """Each picture is first the later of a pair and then the earlier, so its rings are kept."""

    def between(self, before: Image, after: Image) -> Floats | None:
        """The homography from one picture to the next, if it has turned about its middle or changed its size."""
        rings = self._last[1] if self._last and self._last[0] is before else _rings(before)
        self._last = after, _rings(after)
        turn_deg = _turn_deg(rings, self._last[1])
        if not turn_deg and before.shape == after.shape:
            return None
        was, now = (np.array(picture.shape[1::-1], float) for picture in (before, after))
        turn = cv2.getRotationMatrix2D(tuple(was / 2), -turn_deg, now.min() / was.min())
        turn[:, 2] += (now - was) / 2
        return np.vstack([turn, [0, 0, 1]])


def _rings(picture: Image) -> Floats:
    """The largest circle in the picture, with a row for each angle, so that a turn only shifts the rows."""
    side = min(picture.shape[:2])
    top, left = ((length - side) // 2 for length in picture.shape[:2])
    step = max(1, side // (2 * _SIDE_PX))
    square = picture[top + step // 2 : top + side : step, left + step // 2 : left + side : step, 1]
    small = cv2.resize(square.astype(np.float32), (_SIDE_PX, _SIDE_PX), interpolation=cv2.INTER_AREA)
    middle = (_SIDE_PX - 1) / 2
    rings = cv2.warpPolar(small, (_RINGS, _ANGLES), (middle, middle), middle, cv2.INTER_LINEAR)
    return np.asarray(rings[:, _RINGS // 4 :])  # the very middle looks the same any way round


def _turn_deg(before: Floats, after: Floats) -> float:
    """Clockwise."""
    change = np.abs(after - before).mean()
    if change < _LEAST_CHANGE:
        return 0.0
    left_over = np.abs(after[_EVERY_TURN] - before).mean(axis=(1, 2))
    return float(left_over.argmin() * 360 / _ANGLES) if left_over.min() < _MOST_LEFT_OVER * change else 0.0
