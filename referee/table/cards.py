"""The cards on the canvas, read only when they may have changed."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from referee.pixels import Floats, Image
from referee.rules import Card, Player
from referee.table.canvas import Canvas
from referee.table.plane import project, turn_deg
from referee.table.sizes import CARD_LENGTH_MM
from referee.tracking.observation import Point
from referee.vision.locator import Located
from referee.vision.quads import is_convex, length_px
from referee.vision.reader import Reader, Reading

_SAME_MM, _SAME_DEG = 4.0, 5.0
_CERTAIN = 0.98
_MOST_READS = 3
"""A still card that stays doubtful is read this often, each time from a better outline."""
_UNDER_ARM = 0.1


@dataclass(eq=False, slots=True)
class TableCard:
    corners_mm: Floats
    at_mm: Point
    turn_deg: float
    score: float
    since: float
    """Since when it has lain as it does."""
    looks_face_up: bool
    cover: float = 0.0
    under: Player | None = None
    reading: Reading | None = None
    reads: int = 0
    stale: bool = False
    """Something passed over it since it was read."""

    @property
    def card(self) -> Card | None:
        return self.reading.card if self.reading and self.face_up else None

    @property
    def face_up(self) -> bool:
        return self.reading.face > self.reading.back if self.reading else self.looks_face_up

    @property
    def on_top(self) -> float:
        """The chance that this is a card with no other card on it."""
        return (self.reading.face + self.reading.back) * (1 - self.reading.covered) if self.reading else 0.0

    @property
    def confidence(self) -> float:
        return self.reading.confidence if self.reading and self.face_up else 0.0


def on_table(located: Sequence[Located], canvas: Canvas, t: float) -> list[TableCard]:
    """The finds that are about the size of a card: a lifted one looks larger."""
    cards = []
    for found in located:
        corners = canvas.to_mm(found.corners)
        if 0.78 < length_px(corners) / CARD_LENGTH_MM < 1.35:
            x, y = corners.mean(axis=0).tolist()
            cards.append(TableCard(corners, (x, y), turn_deg(corners), found.score, t, found.face_up))
    return cards


def carry_over(cards: list[TableCard], before: Sequence[TableCard], changed: Sequence[bool]) -> None:
    """Give the cards that have not moved what was already known of them."""
    for card, touched in zip(cards, changed, strict=True):
        for old in before:
            turned = abs((card.turn_deg - old.turn_deg + 90) % 180 - 90)
            if (
                math.dist(card.at_mm, old.at_mm) < _SAME_MM
                and turned < _SAME_DEG
                and card.looks_face_up == old.looks_face_up
            ):
                card.since, card.reading, card.reads, card.stale = (
                    old.since,
                    old.reading,
                    old.reads,
                    old.stale or touched,
                )
                break


def read_cards(
    cards: Sequence[TableCard],
    reader: Reader,
    picture: Image,
    canvas: Canvas,
    in_middle: Callable[[Point], bool],
) -> bool:
    """Read the cards that need it, and say whether any did."""
    wanted = [card for card in cards if _needs_reading(card, in_middle(card.at_mm))]
    if not wanted:
        return False
    outlines = []
    for card in wanted:
        refined = card.reading.corners if card.reading and not card.stale else None
        outlines.append(
            refined if refined is not None and is_convex(refined) else project(canvas.to_picture, card.corners_mm)
        )
    for card, reading in zip(wanted, reader.read(picture, outlines), strict=True):
        card.reads = 1 if card.stale else card.reads + 1
        card.reading, card.stale = reading, False
    return True


def _needs_reading(card: TableCard, in_middle: bool) -> bool:
    reading = card.reading
    if reading is None:
        return True
    certain = max(reading.confidence, reading.back) * (1 - reading.covered) > _CERTAIN
    if card.stale:
        # An arm passing over a row changes nothing, but over a spit pile it may leave a card in the same position.
        return in_middle or not certain or card.cover <= _UNDER_ARM
    return not certain and card.reads < _MOST_READS
