"""Finding and naming the top cards in a photograph, whatever their size."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from referee.pixels import Floats, Image
from referee.rules.cards import DECK, Card
from referee.vision.locator import Located, Locator
from referee.vision.quads import area, is_convex, length_px, shared_area
from referee.vision.reader import Reader


@dataclass(frozen=True, slots=True)
class Detection:
    card: Card | None
    """None for a card that lies face down."""
    confidence: float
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
        """The cards that no other card covers, surest first, from `card_px[0]` to `card_px[1]` long."""
        shortest_px, longest_px = card_px or (60, max(bgr.shape))
        proposals = sorted(self._propose(bgr, shortest_px, longest_px), key=lambda found: -found.score)
        quads: list[Floats] = []
        for found in proposals:
            if all(shared_area(found.corners, quad) < 0.7 * max(area(quad), area(found.corners)) for quad in quads):
                quads.append(found.corners)
        readings = self._reader.read(bgr, quads)
        if not quick:
            readings = self._reader.read(bgr, [each.corners for each in readings if is_convex(each.corners)])
        detections = [
            Detection(
                DECK[int(np.argmax(each.scores))] if each.face > each.back else None,
                max(each.confidence, each.back) * (1 - each.covered),
                each.corners,
                each.mirrored,
            )
            for each in readings
        ]
        kept: list[Detection] = []
        for each in sorted(detections, key=lambda each: -each.confidence):
            clear = all(
                shared_area(each.corners, other.corners) < 0.3 * min(area(each.corners), area(other.corners))
                for other in kept
            )
            if each.confidence >= 0.5 and clear:
                kept.append(each)
        return kept

    def _propose(self, bgr: Image, shortest_px: float, longest_px: float) -> Iterator[Located]:
        scale, level = min(1.0, 38 / shortest_px), bgr
        while True:
            size = np.maximum(np.rint(np.multiply(bgr.shape[1::-1], scale)), 1).astype(int)
            level = cv2.resize(level, size.tolist(), interpolation=cv2.INTER_AREA)
            for found in self._locator.survey(level).cards:
                if 30 < length_px(found.corners) < 95:
                    corners = (found.corners + 0.5) * bgr.shape[1::-1] / size - 0.5
                    yield Located(corners.astype(np.float32), found.score, found.face_up)
            if longest_px * scale <= 76:
                return
            scale /= 1.8
