"""The table's own coordinates: along the rows and across them from the middle, with player A at positive y."""

import cmath
from collections.abc import Sequence

import cv2
import numpy as np

from referee.common.area import TableArea
from referee.common.pixels import Floats
from referee.table.layout import Layout
from referee.table.plane import project, rigid
from referee.table.sizes import CARD_LENGTH_MM, CARD_WIDTH_MM

_HALF_TURN = np.diag([-1.0, -1.0, 1.0])
_AREA_SIGNS = np.array([[-1.0, 1], [1, 1], [1, -1], [-1, -1]])


def frame_at(middle: complex, heading: complex, to_picture: Floats, towards_a: Floats | None) -> Floats:
    """The shift into a table's coordinates. `towards_a` is the way in the picture to where A sat, if that is known."""
    shift = rigid(cmath.phase(heading), np.array([middle.real, middle.imag]))
    x, y = near = direction_of_a(to_picture @ np.linalg.inv(shift))
    is_a = near @ towards_a > 0 if towards_a is not None else y > 0 if abs(y) >= abs(x) else x < 0
    return shift if is_a else _HALF_TURN @ shift


def direction_of_a(to_picture: Floats) -> Floats:
    far, near = project(to_picture, np.array([[0.0, -100.0], [0.0, 100.0]]))
    return np.asarray(near - far)


def area_of(to_picture: Floats, layout: Layout, picture_wh: tuple[int, int]) -> TableArea:
    points = np.array([*(slot.at_mm for slot in layout.slots()), *layout.side_piles])
    points = np.vstack([points, [(0.0, layout.row_y("A")), (0.0, layout.row_y("B"))]])
    half = np.abs(points).max(axis=0) + np.array([CARD_WIDTH_MM, CARD_LENGTH_MM]) / 2
    corners = project(to_picture, _AREA_SIGNS * half) / picture_wh
    return TableArea(tuple((x, y) for x, y in corners.tolist()), (float(2 * half[0]), float(2 * half[1])))


def plane_of(area: TableArea, picture_wh: Sequence[int]) -> Floats:
    """From millimetres to pixels, as a saved profile has it."""
    corners_mm = (_AREA_SIGNS * area.size_mm / 2).astype(np.float32)
    return np.asarray(
        cv2.getPerspectiveTransform(corners_mm, (np.array(area.corners) * picture_wh).astype(np.float32)), float
    )
