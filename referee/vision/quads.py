"""A card's outline: four corners, clockwise on the screen, of which the first two span a short edge."""

import cv2
import numpy as np

from referee.pixels import Floats

_UNIT_PX = 24.0

# Rows: centre, long half-axis, short half-axis, and what perspective adds to a parallelogram.
_PARTS = np.array([[1, 1, 1, 1], [1, 1, -1, -1], [-1, 1, 1, -1], [1, -1, 1, -1]], np.float32)


def length_px(quad: Floats) -> float:
    """The mean of the two long edges."""
    return float(np.linalg.norm(quad[0] - quad[3]) + np.linalg.norm(quad[1] - quad[2])) / 2


def area(quad: Floats) -> float:
    return float(cv2.contourArea(quad.astype(np.float32)))


def is_convex(quad: Floats) -> bool:
    """Whether it turns clockwise at every corner, as anything that is really a card does."""
    edges = quad[[1, 2, 3, 0]] - quad
    following = edges[[1, 2, 3, 0]]
    return bool((edges[:, 0] * following[:, 1] > edges[:, 1] * following[:, 0]).all())


def shared_area(first: Floats, second: Floats) -> float:
    return max(0.0, float(cv2.intersectConvexConvex(first.astype(np.float32), second.astype(np.float32))[0]))


def encode_shape(quad: Floats) -> Floats:
    """Seven numbers for all but the quad's centre, which a half turn of the card leaves the same.

    A card looks alike either way up, so a network cannot learn any form that depends on which corner is first.
    """
    _, long, short, skew = (complex(x, y) for x, y in _PARTS @ quad / 4)
    turn, short, skew = (long / abs(long)) ** 2, short / long, skew / abs(long)
    size = np.log(abs(long) / _UNIT_PX)
    return np.array([turn.real, turn.imag, size, short.real, short.imag - 0.7, skew.real, skew.imag], np.float32)


def decode_shape(centre: Floats, shape: Floats) -> Floats:
    """The inverse of `encode_shape`."""
    cos2, sin2, size, along, across, skew_x, skew_y = shape.tolist()
    long = _UNIT_PX * np.exp(complex(size, np.arctan2(sin2, cos2) / 2))
    parts = complex(*centre), long, long * complex(along, across + 0.7), abs(long) * complex(skew_x, skew_y)
    return np.asarray(_PARTS.T @ np.array([(part.real, part.imag) for part in parts], np.float32))
