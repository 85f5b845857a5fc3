"""A card's outline: four corners, clockwise on the screen, of which the first two span a short edge."""

import cmath
import math

import cv2
import numpy as np

from referee.common.pixels import Floats

UNIT_PX = 20.0

# Rows: centre, long half-axis, short half-axis, and what perspective adds to a parallelogram.
PARTS = np.array([[1, 1, 1, 1], [1, 1, -1, -1], [-1, 1, 1, -1], [1, -1, 1, -1]], np.float32)


def length_px(quad: Floats) -> float:
    """The mean of the two long edges."""
    first, second, third, fourth = quad.tolist()
    return (math.dist(first, fourth) + math.dist(second, third)) / 2


def area(quad: Floats) -> float:
    return float(cv2.contourArea(quad.astype(np.float32)))


def is_convex(quad: Floats) -> bool:
    """Whether it turns clockwise at every corner, as anything that is really a card does."""
    corners = [complex(*corner) for corner in quad.tolist()]
    edges = [corners[i] - corners[i - 1] for i in range(4)]
    return all((edges[i] * edges[i - 1].conjugate()).imag > 0 for i in range(4))


def upright(corners: Floats) -> Floats:
    """Four corners that go round either way from any of them, as an outline."""
    quad = np.asarray(corners if is_convex(corners) else corners[::-1], np.float32)
    return max(quad, np.roll(quad, 1, axis=0), key=length_px)


def shared_area(first: Floats, second: Floats) -> float:
    return max(0.0, float(cv2.intersectConvexConvex(first.astype(np.float32), second.astype(np.float32))[0]))


def decode_shape(centre: Floats, shape: Floats) -> Floats:
    """A quad from its centre and eight numbers, which a half turn of the card leaves the same.

    A card looks alike either way up, so a network cannot learn any form that depends on which corner is first.
    Each half-axis is the cosine and sine of twice its angle, and the log of its length. The last two are the skew.
    """
    numbers = shape.tolist()
    long, short = (
        cmath.rect(UNIT_PX * math.exp(size), math.atan2(y, x) / 2) for x, y, size in (numbers[:3], numbers[3:6])
    )
    short *= math.copysign(1, (short / long).imag)
    parts = complex(*centre), long, short, abs(long) * complex(*numbers[6:])
    return np.asarray(PARTS.T @ np.array(parts, np.complex64).view(np.float32).reshape(4, 2))
