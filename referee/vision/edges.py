"""Moving a rough outline onto a card's real edges, which the networks place only to within a few percent."""

from functools import reduce

import cv2
import numpy as np

from referee.common.pixels import Floats, Image
from referee.vision.quads import is_convex
from referee.vision.reader import CROP_CORNERS, straighten

_ZOOM_OUT = 0.8
"""The card fills less of the crop than it does for the reader, to leave room for the search."""
_REACH_PX = 12
_STRAYING_COST = 0.1
"""What an edge at the end of the reach must score above one that is already in place."""

_MIDDLE = CROP_CORNERS.mean(axis=0)
_ROUGH = (CROP_CORNERS - _MIDDLE) * np.float32(_ZOOM_OUT) + _MIDDLE
_ALONG = np.linspace(0.07, 0.93, 28, dtype=np.float32)
_DEPTHS = np.arange(-_REACH_PX - 4, _REACH_PX + 5, dtype=np.float32)
# Every line to try, as its depth into the card at each end, and its row in the evidence at each step along it.
_LINES = np.indices((2 * _REACH_PX + 1,) * 2).reshape(2, -1).T - _REACH_PX
_ROWS = np.rint(_LINES @ np.stack([1 - _ALONG, _ALONG])).astype(int) + _REACH_PX
_STRAYING = (_LINES**2).mean(axis=1) / _REACH_PX**2


def snap_to_edges(bgr: Image, quad: Floats) -> tuple[Floats, float]:
    """Each side moves to the nearby straight line that is most like the edge of white paper.

    Gives the new outline, and how well marked its edges are, from 0 to about 0.6.
    """
    to_picture = cv2.getPerspectiveTransform(_ROUGH, np.asarray(quad, np.float32))
    crop = straighten(bgr, cv2.perspectiveTransform(CROP_CORNERS[None], to_picture)[0]).astype(np.float32)
    crop /= np.percentile(crop[26:134:4, 18:94:4], 80, axis=(0, 1)).astype(np.float32) + 1
    sides, scores = zip(*(_best_line(crop, _ROUGH[side], _ROUGH[(side + 1) % 4]) for side in range(4)), strict=True)
    meetings = np.cross(np.roll(sides, 1, axis=0), sides)
    snapped = cv2.perspectiveTransform((meetings[:, :2] / meetings[:, 2:])[None], to_picture)[0].astype(np.float32)
    return (snapped, float(np.mean(scores))) if is_convex(snapped) else (quad, 0.0)


def weakest_edge(bgr: Image, quad: Floats) -> float:
    """For the side where it is least, the share of its length along which the picture shows an edge."""
    to_picture = cv2.getPerspectiveTransform(_ROUGH, np.asarray(quad, np.float32))
    outer = cv2.perspectiveTransform(CROP_CORNERS[None], to_picture)[0]
    crop, shown = straighten(bgr, outer).astype(np.float32), straighten(np.ones(bgr.shape[:2], np.uint8), outer)
    shares = []
    for side in range(4):
        places = _across_side(_ROUGH[side], _ROUGH[(side + 1) % 4], np.arange(-4, 5, dtype=np.float32))
        strip, in_picture = (cv2.remap(each, *places, cv2.INTER_LINEAR) for each in (crop, shown))
        steps = np.abs(strip[2:] - strip[:-2]).max(axis=(0, 2)) / (np.percentile(crop, 90) + 1)
        shares.append(np.mean((steps > 0.05) & in_picture[1:].all(axis=0)))
    return float(min(shares))


def _across_side(start: Floats, end: Floats, depths: Floats) -> tuple[Floats, Floats]:
    """The x and y of a row of points along a side, at each depth into the card."""
    points = start + _ALONG[:, None] * (end - start) + depths[:, None, None] * _inward(start, end)
    return points[..., 0].astype(np.float32), points[..., 1].astype(np.float32)


def _inward(start: Floats, end: Floats) -> Floats:
    along = end - start
    return np.asarray(np.array([-along[1], along[0]]) / np.hypot(*along))


def _best_line(crop: Image, start: Floats, end: Floats) -> tuple[Floats, float]:
    """In homogeneous coordinates, with its score."""
    inward = _inward(start, end)
    strip = cv2.remap(crop, *_across_side(start, end, _DEPTHS), cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    beyond, outside, inside, margin = (strip[4 + depth : len(strip) - 4 + depth] for depth in (-4, -1, 1, 2))
    # NumPy is slow over an axis as short as the colours', and at a cross product of one pair.
    paper = np.clip((reduce(np.minimum, cv2.split(np.minimum(inside, margin))) - 0.35) / 0.45, 0.15, 1)
    # Roots, so that a faint edge all the way along beats the bold edges of a few pips.
    step, difference = (
        np.minimum(reduce(np.maximum, cv2.split(np.abs(inside - other))), 0.2) ** 0.5 for other in (outside, beyond)
    )
    scores = (paper * (step + 0.3 * difference))[_ROWS, np.arange(len(_ALONG))].mean(axis=1)
    best = np.argmax(scores - _STRAYING_COST * _STRAYING)
    first, last = _LINES[best]
    (x1, y1), (x2, y2) = (start + first * inward).tolist(), (end + last * inward).tolist()
    return np.array([y1 - y2, x2 - x1, x1 * y2 - x2 * y1]), float(scores[best])
