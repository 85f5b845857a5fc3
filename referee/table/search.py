"""Automatic calibration: from a picture of dealt rows to the table's plane and its layout."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from referee.area import TableArea
from referee.pixels import Floats
from referee.table.layout import Layout
from referee.table.plane import fit_plane, project
from referee.table.rows import find_rows
from referee.table.sizes import CARD_LENGTH_MM, CARD_WIDTH_MM
from referee.vision.finder import Detection
from referee.vision.quads import length_px

_HALF_TURN = np.diag([-1.0, -1.0, 1.0])
_AREA_SIGNS = np.array([[-1.0, 1], [1, 1], [1, -1], [-1, -1]])


@dataclass(frozen=True)
class Table:
    to_picture: Floats
    """From millimetres on the table, with player A at positive y, to pixels."""
    layout: Layout
    fresh: bool
    full: bool
    faces: int


def find_table(found: Sequence[Detection], places: int, towards_a: Floats | None = None) -> Table | None:
    """`towards_a` is the direction in the picture where player A sat before, if that is known."""
    quads_px, face_up = np.array([each.corners for each in found], float), [each.card is not None for each in found]
    if sum(face_up) < 3:
        return None
    to_plane = fit_plane(quads_px[list(face_up)] if sum(face_up) >= 4 else quads_px)
    lengths = np.array([length_px(quad) for quad in project(to_plane, quads_px)])
    true_size = np.flatnonzero(np.abs(lengths / CARD_LENGTH_MM - 1) < 0.15)
    rows = find_rows(project(to_plane, quads_px[true_size]), [face_up[i] for i in true_size.tolist()], places)
    if rows is None:
        return None
    to_picture = np.linalg.inv(rows.to_table @ to_plane)
    x, y = near = direction_of_a(to_picture)
    is_a = near @ towards_a > 0 if towards_a is not None else y > 0 if abs(y) >= abs(x) else x < 0
    if is_a:
        return Table(to_picture, Layout(rows.near, rows.far), rows.fresh, rows.full, rows.faces)
    return Table(to_picture @ _HALF_TURN, Layout(-rows.far[::-1], -rows.near[::-1]), rows.fresh, rows.full, rows.faces)


def direction_of_a(to_picture: Floats) -> Floats:
    far, near = project(to_picture, np.array([[0.0, -100.0], [0.0, 100.0]]))
    return np.asarray(near - far)


def area_of(to_picture: Floats, layout: Layout, picture_wh: tuple[int, int]) -> TableArea:
    half = (
        np.abs([spot.at_mm for spot in layout.stock_spots()]).max(axis=0)
        + np.array([CARD_WIDTH_MM, CARD_LENGTH_MM]) / 2
    )
    corners = project(to_picture, _AREA_SIGNS * half) / picture_wh
    return TableArea(tuple((x, y) for x, y in corners.tolist()), (float(2 * half[0]), float(2 * half[1])))


def plane_of(area: TableArea, picture_wh: tuple[int, int]) -> Floats:
    """From millimetres to pixels, as a saved profile has it."""
    corners_mm = (_AREA_SIGNS * area.size_mm / 2).astype(np.float32)
    return np.asarray(
        cv2.getPerspectiveTransform(corners_mm, (np.array(area.corners) * picture_wh).astype(np.float32)), float
    )
