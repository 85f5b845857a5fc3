"""A close look at one card: finding its true outline from a rough one, and only then believing the reader."""

from dataclasses import dataclass

import cv2
import numpy as np

from referee.pixels import Floats, Image
from referee.vision.edges import snap_to_edges
from referee.vision.quads import is_convex
from referee.vision.reader import CROP_CORNERS, Reader, Reading

_EDGE_WEIGHT = 6
"""How much a well-marked edge counts, beside the reader's confidence, in choosing between outlines."""
_BEYOND_DOUBT = 0.97

_UPRIGHT = CROP_CORNERS - CROP_CORNERS.mean(axis=0)
# The ways that a rough outline is most often wrong: slanted along either side, turned, or pulled along a diagonal.
_DISTORTIONS = [
    (_UPRIGHT @ np.array([[1 - shrink, sign * across], [sign * down, 1 - shrink]]).T).astype(np.float32)
    for sign in (-1, 1)
    for shrink, across, down in ((0, 0.33, 0), (0, 0, 0.38), (0.05, 0.31, -0.31), (0.07, 0.25, 0.25))
]


@dataclass(frozen=True, slots=True)
class Fit:
    """An outline that lies on edges in the picture, and what the reader makes of it."""

    corners: Floats
    edge_strength: float
    reading: Reading

    @property
    def certainty(self) -> float:
        return max(self.reading.confidence, self.reading.back) * (1 - self.reading.covered)

    @property
    def merit(self) -> float:
        return self.certainty + _EDGE_WEIGHT * self.edge_strength


def fit(reader: Reader, bgr: Image, rough: Floats) -> Fit:
    corners, edge_strength = snap_to_edges(bgr, rough)
    return Fit(corners, edge_strength, reader.read(bgr, [corners])[0])


def study(reader: Reader, bgr: Image, rough: Floats) -> Fit:
    """Try outlines near the rough one, and average the reader's opinions of several views through the best."""
    fits = _settle(reader, bgr, [rough])
    if not fits or min(each.certainty for each in fits) < _BEYOND_DOUBT:
        to_picture = cv2.getPerspectiveTransform(_UPRIGHT, rough)
        starts = [cv2.perspectiveTransform(distorted[None], to_picture)[0] for distorted in _DISTORTIONS]
        # Steep perspective can also make a card's long edges the shorter ones.
        fits += _settle(reader, bgr, [*starts, np.roll(rough, 1, axis=0)])
    best = max(fits, key=lambda each: each.merit) if fits else fit(reader, bgr, rough)

    middle = best.corners.mean(axis=0)
    views = [np.roll(best.corners, 2, axis=0), best.reading.corners]
    views += [np.roll(middle + (best.corners - middle) * 1.04, turn, axis=0) for turn in (0, 2)]
    opinions = [best.reading, *reader.read(bgr, views)]
    means = {
        field: float(np.mean([getattr(opinion, field) for opinion in opinions]))
        for field in ("face", "back", "covered", "fingers", "mirrored")
    }
    scores = np.mean([opinion.scores for opinion in opinions], axis=0)
    return Fit(best.corners, best.edge_strength, Reading(scores, corners=best.corners, **means))


def _settle(reader: Reader, bgr: Image, starts: list[Floats]) -> list[Fit]:
    """The reader and the edges correct each outline in turn, for as long as it may be a card."""
    fits = []
    for reading in reader.read(bgr, starts):
        for _ in range(2):
            if reading.face + reading.back > 0.05 and is_convex(reading.corners):
                fits.append(fit(reader, bgr, reading.corners))
                reading = fits[-1].reading
    return fits
