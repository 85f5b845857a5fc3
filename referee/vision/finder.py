"""Finding and naming the top cards in a photograph, whatever their size."""

import math
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cache

import cv2
import numpy as np

from referee.common.errors import RefereeError
from referee.common.pixels import Floats, Image
from referee.rules.cards import JOKER, Card
from referee.vision.blending import are_jokers_printed, is_only_table
from referee.vision.language import Language
from referee.vision.locator import Located, Locator
from referee.vision.quads import area, is_convex, length_px, shared_area
from referee.vision.reader import Reader
from referee.vision.refinement import BEYOND_DOUBT, ReadOutline, fit, refine, widen

MIN_CONFIDENCE = 0.7
"""Lower finds more hard cards, and reports more wrong ones."""
MIN_QUICK_CONFIDENCE = 0.5
"""A single look is less sure of everything, and has had fewer chances to be fooled."""

_SHORTEST_CARD_PX = 50
_LARGEST_LEVEL_PIXELS = 6_000_000
"""Bounds time and memory. Cards 60 px long are still found in a 12-megapixel photograph."""
_LEVEL_CARD_PX = (38, 76)
"""The lengths that one level of the pyramid answers for."""
_MAX_PROPOSALS = 600
_WORTH_A_LOOK = 0.15
_SURE_SCORE, _SURE = 0.8, 0.9
_SUSPICION = 3
"""The power that a confidence is raised to where there is cause for doubt. It leaves a sure reading nearly alone."""
_MAX_OVERLAP = 0.1
"""Two cards that share more of their area than this cannot both be on top."""
_PART_OF_LARGER = 1.5
_THREADS = 2
"""More would mostly wait for each other, in Python."""


@dataclass(frozen=True, slots=True)
class Detection:
    card: Card | None
    """None for a card that lies face down."""
    confidence: float
    """The chance that this is that card, and that no other card covers it."""
    corners: Floats
    """4 x 2, clockwise; corners[0] to corners[1] is a short edge."""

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
        proposals, roughs = self._likely(bgr, card_px, quick)
        fits = [fit(self._reader, bgr, rough) for rough in roughs] if quick else _refined(self._reader, bgr, proposals)
        return _detections(bgr, proposals, fits, Language(), MIN_QUICK_CONFIDENCE if quick else MIN_CONFIDENCE)

    def start(self, bgr: Image, language: Language) -> Callable[[], list[Detection]]:
        """`find`, with its slow part left as a job for any thread, so that the next photo need not wait for it.

        `language` carries what V means from one picture of a deck to the next.
        """
        proposals, _ = self._likely(bgr, None, quick=False)
        reader = self._reader.fork()
        return lambda: _detections(bgr, proposals, _refined(reader, bgr, proposals), language, MIN_CONFIDENCE)

    def _likely(
        self, bgr: Image, card_px: tuple[float, float] | None, quick: bool
    ) -> tuple[list[Located], list[Floats]]:
        """The proposals that are worth a closer look, and the reader's corrections of their outlines."""
        shortest_px, longest_px = card_px or (_SHORTEST_CARD_PX, max(bgr.shape))
        proposals = _merge(list(self.propose(bgr, shortest_px, longest_px, quick)))
        if quick and proposals and all(each.score < _SURE_SCORE for each in proposals):
            proposals = _merge([*proposals, *self._propose_from_low(bgr, shortest_px, longest_px)])
        readings = self._reader.read(bgr, [each.corners for each in proposals])
        likely = [
            (proposal, reading.corners if is_convex(reading.corners) else proposal.corners)
            for proposal, reading in zip(proposals, readings, strict=True)
            if proposal.score * (reading.face + reading.back + 0.2) >= _WORTH_A_LOOK
        ]
        return [proposal for proposal, _ in likely], [rough for _, rough in likely]

    def propose(self, bgr: Image, shortest_px: float, longest_px: float, quick: bool = False) -> Iterator[Located]:
        """Show the locator ever smaller copies, so that every card is at some point the size that it knows."""
        size = np.array(bgr.shape[1::-1])
        scale = min(1.0, _LEVEL_CARD_PX[0] / shortest_px, math.sqrt(_LARGEST_LEVEL_PIXELS / size.prod()))
        level = bgr
        while True:
            level_size = np.maximum(np.rint(size * scale), 1).astype(int)
            level = cv2.resize(level, level_size.tolist(), interpolation=cv2.INTER_AREA)
            for found in self._locator.predict(level, min_score=0.3 if quick else 0.2).cards:
                if 30 < length_px(found.corners) < 95:
                    yield replace(found, corners=((found.corners + 0.5) * size / level_size - 0.5).astype(np.float32))
            if longest_px * scale <= _LEVEL_CARD_PX[1]:
                return
            scale /= 2 if quick else 1.4

    def _propose_from_low(self, bgr: Image, shortest_px: float, longest_px: float) -> Iterator[Located]:
        """A very low camera squashes cards beyond what the locator knows. Show it the picture drawn out again."""
        scales = np.array([0.75, 1.75], np.float32)
        drawn_out = cv2.resize(bgr, None, fx=scales[0].item(), fy=scales[1].item())
        for found in self.propose(drawn_out, 1.4 * shortest_px, longest_px, quick=True):
            yield replace(found, corners=(found.corners + 0.5) / scales - 0.5)


def find_cards(image: Image, reader: Reader | None = None) -> list[Detection]:
    """The cards that no other card covers in an 8-bit BGR picture, surest first."""
    if not (isinstance(image, np.ndarray) and image.dtype == np.uint8 and image.shape[2:] == (3,) and image.size):
        raise RefereeError("find_cards takes an 8-bit BGR picture, height x width x 3, such as read_photo gives.")
    locator, built_in = _shipped_models()
    return CardFinder(locator, reader or built_in).find(image)


def without_printed_jokers(detections: list[Detection]) -> list[Detection]:
    are_printed = are_jokers_printed(each.card for each in detections if each.confidence > MIN_QUICK_CONFIDENCE)
    return [each for each in detections if not (are_printed and each.card == JOKER)]


@cache
def _shipped_models() -> tuple[Locator, Reader]:
    return Locator(), Reader()


def _refined(reader: Reader, bgr: Image, proposals: list[Located]) -> list[ReadOutline]:
    """No wider search is made where it could only find a rival to a card that is beyond doubt."""

    def first(proposal: Located) -> ReadOutline:
        return refine(reader.fork(), bgr, proposal.corners)

    def second(proposal: Located, fitted: ReadOutline) -> ReadOutline:
        is_taken = any(_are_rivals(proposal.corners, each.corners) for each in sure)
        return fitted if is_taken else widen(reader.fork(), bgr, proposal.corners, fitted)

    with ThreadPoolExecutor(_THREADS, "refine") as cores:
        fits = list(cores.map(first, proposals))
        sure = [each for each in map(_judge, proposals, fits) if each.card and each.confidence > BEYOND_DOUBT]
        return list(cores.map(second, proposals, fits))


def _detections(
    bgr: Image, proposals: list[Located], fits: list[ReadOutline], language: Language, least_confidence: float
) -> list[Detection]:
    for each in fits:
        language.see(each.reading)
    judged = map(_judge, proposals, (replace(each, reading=language.settle(each.reading)) for each in fits))
    detections = [each for each in judged if each.card or not is_only_table(bgr, each.corners)]
    sized = _doubt_odd_sizes(without_printed_jokers(detections))
    return _uncovered([each for each in sized if each.confidence >= least_confidence])


def _merge(proposals: list[Located]) -> list[Located]:
    """Keep the best of those that outline the same card."""
    kept: list[Located] = []
    for proposal in sorted(proposals, key=lambda each: -each.score)[:_MAX_PROPOSALS]:
        size = area(proposal.corners)
        if all(shared_area(proposal.corners, other.corners) < 0.8 * max(size, area(other.corners)) for other in kept):
            kept.append(proposal)
    return kept


def _are_rivals(rough: Floats, sure: Floats) -> bool:
    """What is far larger may be the card that the sure one is a part of."""
    return area(rough) < _PART_OF_LARGER * area(sure) and shared_area(rough, sure) > area(rough) / 2


def _judge(proposal: Located, fitted: ReadOutline) -> Detection:
    """The locator, which saw the surroundings, must agree with the reader."""
    face_up = fitted.reading.face > fitted.reading.back
    confidence = fitted.certainty * min(1.0, proposal.score / _SURE_SCORE) ** (0.7 if face_up else 1)
    if not face_up:
        confidence **= _SUSPICION  # Any patterned rectangle can pass for a back.
    return Detection(fitted.reading.card if face_up else None, float(confidence), fitted.corners)


def _doubt_odd_sizes(detections: list[Detection]) -> list[Detection]:
    """The cards on a table are about one size. What is far smaller is usually a few pips, and far larger a book."""
    sure_areas = [area(each.corners) for each in detections if each.card and each.confidence > _SURE]
    if not sure_areas:
        return detections
    smallest, largest = float(np.median(sure_areas)) * np.array([0.4, 3])
    return [
        each if smallest < area(each.corners) < largest else replace(each, confidence=each.confidence**_SUSPICION)
        for each in detections
    ]


def _uncovered(detections: list[Detection]) -> list[Detection]:
    """Where two overlap, believe the surer. One that lies within a larger one is a part of its picture.

    A whole heap can pass for a back, a joker or a doubtful court, so those do not hide a face in that way.
    """
    kept: list[Detection] = []
    for each in sorted(detections, key=lambda each: -each.confidence):
        size = area(each.corners)
        within = any(
            area(other.corners) > _PART_OF_LARGER * size and shared_area(each.corners, other.corners) > 0.9 * size
            for other in detections
            if not each.card or (other.card not in (None, JOKER) and other.confidence > min(_SURE, each.confidence))
        )
        if not within and all(
            shared_area(each.corners, other.corners) < _MAX_OVERLAP * min(size, area(other.corners)) for other in kept
        ):
            kept.append(each)
    return kept
