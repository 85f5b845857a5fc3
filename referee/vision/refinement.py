"""Refining one card: finding its true outline from a rough one, and only then believing the reader."""

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from itertools import product
from typing import Any

import cv2
import numpy as np

from referee.common.pixels import Floats, Image
from referee.vision.close_up import close_up
from referee.vision.edges import snap_to_edges
from referee.vision.quads import is_convex, length_px
from referee.vision.reader import CROP_CORNERS, LONGEST_WARPED_PX, Reader, Reading
from referee.vision.symmetry import centred, symmetry

_CORRECTIONS = 3
_SETTLED = 0.012
"""An outline fits when the reader would move its corners by less than this share of its length."""
_MISFIT_COST = 8
"""In choosing between outlines, what such a share costs beside the reader's confidence."""
_EDGE_WEIGHT = 6
"""And what a well-marked edge counts."""
BEYOND_DOUBT = 0.95

_UPRIGHT = CROP_CORNERS - CROP_CORNERS.mean(axis=0)
# The ways that a rough outline is most often wrong: slanted along either side, turned, or pulled along a diagonal.
_DISTORTIONS = [
    (_UPRIGHT @ np.array([[1 - shrink, sign * across], [sign * down, 1 - shrink]]).T).astype(np.float32)
    for sign in (-1, 1)
    for shrink, across, down in ((0, 0.33, 0), (0, 0, 0.38), (0.05, 0.31, -0.31), (0.07, 0.25, 0.25))
]


@dataclass(frozen=True, slots=True)
class ReadOutline:
    """An outline, and what the reader makes of it."""

    corners: Floats
    reading: Reading

    @property
    def certainty(self) -> float:
        return max(self.reading.confidence, self.reading.back) * (1 - self.reading.covered)

    @property
    def misfit(self) -> float:
        return float(np.hypot(*(self.reading.corners - self.corners).T).mean()) / length_px(self.corners)

    @property
    def merit(self) -> float:
        return self.certainty - _MISFIT_COST * self.misfit


def fit(reader: Reader, bgr: Image, rough: Floats) -> ReadOutline:
    """One look, through the nearest edges."""
    corners, _ = snap_to_edges(bgr, rough)
    return ReadOutline(corners, reader.read(bgr, [corners])[0])


def refine(reader: Reader, bgr: Image, rough: Floats) -> ReadOutline:
    """Try outlines near the rough one, and average the reader's opinions of several views through the best.

    A lone card is best outlined by its edges. On a heap the boldest edges are other cards', and the reader does better.
    """
    return _best_of(reader, bgr, [rough])


def widen(
    reader: Reader, bgr: Image, rough: Floats, best: ReadOutline, sure_enough: float = BEYOND_DOUBT
) -> ReadOutline:
    """If the `best` that `refine` found is not sure enough, search further, which takes ten times as long."""
    if best.certainty >= sure_enough:
        return best
    near = close_up(bgr, rough, 0.9 * LONGEST_WARPED_PX, margin=0.6)  # or each of eighty views would shrink it
    bgr, rough = near.picture, near.into(rough)
    to_picture = cv2.getPerspectiveTransform(_UPRIGHT, rough)
    starts = [cv2.perspectiveTransform(distorted[None], to_picture)[0] for distorted in _DISTORTIONS]
    # Steep perspective can also make a card's long edges the shorter ones.
    best = _best_of(reader, bgr, [rough, *starts, np.roll(rough, 1, axis=0)])
    if best.certainty < sure_enough and best.reading.face > 0.3:
        other = _by_symmetry(reader, bgr, [rough, best.corners])
        best = max(best, other, key=lambda each: each.certainty + symmetry(bgr, each.corners))
    corners = near.out_of(best.corners)
    return ReadOutline(corners, replace(best.reading, corners=corners))


def _best_of(reader: Reader, bgr: Image, starts: list[Floats]) -> ReadOutline:
    firsts = [ReadOutline(start, reading) for start, reading in zip(starts, reader.read(bgr, starts), strict=True)]
    finalists = [max((_follow_reader(reader, bgr, first) for first in firsts), key=lambda each: each.merit)]
    if on_edges := [each for first in firsts for each in _follow_edges(reader, bgr, first)]:
        finalists.append(max(on_edges, key=lambda each: each[0].certainty + _EDGE_WEIGHT * each[1])[0])
    return max((_averaged(reader, bgr, each) for each in finalists), key=lambda each: each.certainty)


def _by_symmetry(reader: Reader, bgr: Image, starts: list[Floats]) -> ReadOutline:
    """On a heap an outline tends to take in a neighbour's corner. Centre it on the print, and try it smaller."""
    outlines = []
    for start in starts:
        middle = centred(bgr, centred(bgr, start)).mean(axis=0)
        first, second, third, fourth = start
        across, down = (second + third - first - fourth) / 4, (third + fourth - first - second) / 4
        for wide, long in product((1, 0.88, 0.76), repeat=2):
            outlines.append(np.asarray(middle + np.sign(_UPRIGHT) @ [wide * across, long * down], np.float32))
    fits = [
        ReadOutline(outline, reading) for outline, reading in zip(outlines, reader.read(bgr, outlines), strict=True)
    ]
    fits += [_follow_reader(reader, bgr, each) for each in sorted(fits, key=lambda each: -each.merit)[:3]]
    return _averaged(reader, bgr, max(fits, key=lambda each: each.merit + symmetry(bgr, each.corners)))


def _may_be_a_card(reading: Reading) -> bool:
    return reading.face + reading.back > 0.05 and is_convex(reading.corners)


def _follow_reader(reader: Reader, bgr: Image, fitted: ReadOutline) -> ReadOutline:
    for _ in range(_CORRECTIONS):
        if fitted.misfit > _SETTLED and _may_be_a_card(fitted.reading):
            fitted = ReadOutline(fitted.reading.corners, reader.read(bgr, [fitted.reading.corners])[0])
    return fitted


def _follow_edges(reader: Reader, bgr: Image, fitted: ReadOutline) -> Iterator[tuple[ReadOutline, float]]:
    """The reader and the edges correct the outline in turn. Gives each result, and how well marked its edges are."""
    for _ in range(2):
        if _may_be_a_card(fitted.reading):
            corners, edge_strength = snap_to_edges(bgr, fitted.reading.corners)
            fitted = ReadOutline(corners, reader.read(bgr, [corners])[0])
            yield fitted, edge_strength


def _averaged(reader: Reader, bgr: Image, fitted: ReadOutline) -> ReadOutline:
    middle = fitted.corners.mean(axis=0)
    views = [np.roll(fitted.corners, 2, axis=0)]
    views += [np.roll(middle + (fitted.corners - middle) * 1.04, turn, axis=0) for turn in (0, 2)]
    opinions = [fitted.reading, *reader.read(bgr, views)]
    means: dict[str, Any] = {
        field.name: np.mean([getattr(each, field.name) for each in opinions], axis=0) for field in fields(Reading)
    }
    return ReadOutline(fitted.corners, replace(Reading(**means), corners=fitted.corners))
