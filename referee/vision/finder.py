"""Finding and naming the top cards in a photograph, whatever their size."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np

from referee.pixels import Floats, Image
from referee.rules.cards import Card
from referee.vision.locator import Located, Locator
from referee.vision.quads import area, is_convex, length_px, shared_area
from referee.vision.reader import Reader, Reading

MIN_CONFIDENCE = 0.5
"""Lower finds more hard cards, and reports more wrong ones."""

_SHORTEST_CARD_PX = 50
_LARGEST_LEVEL_PIXELS = 6_000_000
"""Bounds time and memory. Cards 60 px long are still found in a 12-megapixel photograph."""
_LEVEL_CARD_PX = (38, 76)
"""The lengths that one level of the pyramid answers for."""
_MAX_PROPOSALS = 600
_MAX_OVERLAP = 0.1
"""Two cards that share more of their area than this cannot both be on top."""


@dataclass(frozen=True, slots=True)
class Detection:
    card: Card | None
    """None for a card that lies face down."""
    confidence: float
    """The chance that this is that card, and that no other card covers it."""
    corners: Floats
    """4 x 2, clockwise; corners[0] to corners[1] is a short edge."""
    mirrored: float
    """The chance that the print on a face runs backwards."""

    @property
    def name(self) -> str:
        return "back" if self.card is None else str(self.card)


class CardFinder:
    def __init__(self, locator: Locator, reader: Reader) -> None:
        self._locator, self._reader = locator, reader

    def find(self, bgr: Image, card_px: tuple[float, float] | None = None, quick: bool = False) -> list[Detection]:
        """The cards that no other card covers, surest first, from `card_px[0]` to `card_px[1]` long.

        `quick` looks once at each card, which is enough for a video frame, where the next gives another chance.
        """
        shortest_px, longest_px = card_px or (_SHORTEST_CARD_PX, max(bgr.shape))
        proposals = _merge(list(self.propose(bgr, shortest_px, longest_px, quick)))
        readings = self._reader.read(bgr, [each.corners for each in proposals])
        detections = []
        for proposal, reading in zip(proposals, readings, strict=True):
            reading = reading if quick else self._study(bgr, proposal, reading)
            detection = _judge(proposal, reading)
            if detection.confidence >= MIN_CONFIDENCE and is_convex(detection.corners):
                detections.append(detection)
        return _uncovered(detections)

    def propose(self, bgr: Image, shortest_px: float, longest_px: float, quick: bool = False) -> Iterator[Located]:
        """Show the locator ever smaller copies, so that every card is at some point the size that it knows."""
        size = np.array(bgr.shape[1::-1])
        scale = min(1.0, _LEVEL_CARD_PX[0] / shortest_px, math.sqrt(_LARGEST_LEVEL_PIXELS / size.prod()))
        level = bgr
        while True:
            level_size = np.maximum(np.rint(size * scale), 1).astype(int)
            level = cv2.resize(level, level_size.tolist(), interpolation=cv2.INTER_AREA)
            for found in self._locator.survey(level, min_score=0.3 if quick else 0.12).cards:
                if 30 < length_px(found.corners) < 95:
                    yield replace(found, corners=((found.corners + 0.5) * size / level_size - 0.5).astype(np.float32))
            if longest_px * scale <= _LEVEL_CARD_PX[1]:
                return
            scale /= 2 if quick else 1.4

    def _study(self, bgr: Image, proposal: Located, first: Reading) -> Reading:
        """Let the reader settle the outline, then average its opinions of several views."""
        reading = first
        if _card_chance(first) < 0.9:  # Steep perspective can make a card's long edges the shorter ones.
            (sideways,) = self._reader.read(bgr, [np.roll(proposal.corners, 1, axis=0)])
            reading = max(first, sideways, key=_card_chance)
        for _ in range(2):
            if _card_chance(reading) < 0.02 or not is_convex(reading.corners):
                return reading
            (reading,) = self._reader.read(bgr, [reading.corners])
        middle = reading.corners.mean(axis=0)
        views = [
            np.roll(middle + (reading.corners - middle) * zoom, turn, axis=0) for zoom in (1, 1.04) for turn in (0, 2)
        ]
        opinions = self._reader.read(bgr, views)
        means = {
            field: float(np.mean([getattr(opinion, field) for opinion in opinions]))
            for field in ("face", "back", "covered", "fingers", "mirrored")
        }
        return Reading(np.mean([opinion.scores for opinion in opinions], axis=0), corners=reading.corners, **means)


def _card_chance(reading: Reading) -> float:
    return reading.face + reading.back


def _merge(proposals: list[Located]) -> list[Located]:
    """Keep the best of those that outline the same card."""
    kept: list[Located] = []
    for proposal in sorted(proposals, key=lambda each: -each.score)[:_MAX_PROPOSALS]:
        size = area(proposal.corners)
        if all(shared_area(proposal.corners, other.corners) < 0.8 * max(size, area(other.corners)) for other in kept):
            kept.append(proposal)
    return kept


def _judge(proposal: Located, reading: Reading) -> Detection:
    face_up = reading.face > reading.back
    # Any patterned rectangle can pass for a back, so there the locator, which saw the surroundings, must agree.
    named = reading.confidence if face_up else reading.back * min(1.0, proposal.score / 0.8)
    return Detection(
        reading.card if face_up else None, named * (1 - reading.covered), reading.corners, reading.mirrored
    )


def _uncovered(detections: list[Detection]) -> list[Detection]:
    """Where two overlap, believe the surer. One that lies within a larger one is a part of its picture."""
    kept: list[Detection] = []
    for each in sorted(detections, key=lambda each: -each.confidence):
        size = area(each.corners)
        within = any(
            area(other.corners) > 1.5 * size and shared_area(each.corners, other.corners) > 0.9 * size
            for other in detections
            if other.card or not each.card
        )
        if not within and all(
            shared_area(each.corners, other.corners) < _MAX_OVERLAP * min(size, area(other.corners)) for other in kept
        ):
            kept.append(each)
    return kept
