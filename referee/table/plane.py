"""The table's plane, worked out from the fact that all cards are rectangles of one size."""

import math

import numpy as np

from referee.common.pixels import Floats
from referee.table.sizes import CARD_LENGTH_MM, CARD_WIDTH_MM

_DIAGONAL_MM = math.hypot(CARD_WIDTH_MM, CARD_LENGTH_MM)
_FROM, _TO = [0, 1, 2, 3, 0, 1], [1, 2, 3, 0, 2, 3]
_SPANS_MM = np.array([CARD_WIDTH_MM, CARD_LENGTH_MM] * 2 + [_DIAGONAL_MM] * 2)
_OUTLIER_MM = 3.0


def project(homography: Floats, points: Floats) -> Floats:
    """Map points of shape (..., 2)."""
    mapped = points @ homography[:, :2].T + homography[:, 2]
    return np.asarray(mapped[..., :2] / mapped[..., 2:])


def rigid(angle_rad: float, origin: Floats) -> Floats:
    """The homography that moves `origin` to (0, 0) and the direction `angle_rad` onto the x axis."""
    cos, sin = math.cos(angle_rad), math.sin(angle_rad)
    turn = np.array([[cos, sin], [-sin, cos]])
    return np.vstack([np.column_stack([turn, -turn @ origin]), [0, 0, 1]])


def outline_mm(centre_mm: Floats, turn_deg: float = 0.0) -> Floats:
    """The corners of a card that lies there."""
    upright = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * [CARD_WIDTH_MM / 2, CARD_LENGTH_MM / 2]
    return np.asarray(upright @ rigid(math.radians(turn_deg), np.zeros(2))[:2, :2] + centre_mm)


def turn_deg(corners: Floats) -> float:
    """The direction of a card's short edge, from 0 to 180."""
    x, y = corners[1] - corners[0] + corners[2] - corners[3]
    return math.degrees(math.atan2(y, x)) % 180


def misfit_mm(quads_mm: Floats) -> float:
    """How far these outlines are from being those of cards."""
    return float(np.abs(_errors_mm(quads_mm)).mean())


def _errors_mm(quads_mm: Floats) -> Floats:
    return np.asarray(np.linalg.norm(quads_mm[:, _FROM] - quads_mm[:, _TO], axis=2) - _SPANS_MM).ravel()


def fit_plane(quads_px: Floats) -> Floats:
    """The homography from the picture to millimetres that makes these cards true. Its rotation is arbitrary."""
    centre = quads_px.mean(axis=(0, 1))
    scale = CARD_LENGTH_MM / np.median(np.linalg.norm(quads_px[:, 1] - quads_px[:, 2], axis=1))
    rough = np.diag([scale, scale, 1.0]) @ rigid(0.0, centre)
    quads = project(rough, quads_px)

    def homography(p: Floats) -> Floats:
        return np.array([[1 + p[0], p[1], 0], [p[1], 1 + p[2], 0], [p[3] / 1000, p[4] / 1000, 1]])

    def errors_mm(p: Floats) -> Floats:
        return _errors_mm(project(homography(p), quads))

    # Gauss-Newton, reweighted so that a bent or half-hidden card does not tilt the table.
    p = np.zeros(5)
    for _ in range(12):
        errors = errors_mm(p)
        slopes = np.column_stack([(errors_mm(p + step) - errors) / 1e-4 for step in np.eye(5) * 1e-4])
        weighted = slopes.T / (1 + (errors / _OUTLIER_MM) ** 2)
        p -= np.linalg.solve(weighted @ slopes + np.eye(5), weighted @ errors + p)
    return np.asarray(homography(p) @ rough)


def stretch_px_per_mm(to_picture: Floats, at_mm: Floats) -> Floats:
    """The most and the least that the picture magnifies the table at a point. Their ratio is the tilt's cosine."""
    here, *steps = project(to_picture, at_mm + np.array([[0.0, 0.0], [1, 0], [0, 1]]))
    return np.linalg.svd(np.array(steps) - here, compute_uv=False)
