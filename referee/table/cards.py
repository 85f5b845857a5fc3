"""The cards on the canvas, read only when they may have changed."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from referee.pixels import Floats, Image
from referee.rules import DECK, Card, Player
from referee.table.canvas import Canvas
from referee.table.plane import project, turn_deg
from referee.table.sizes import CARD_LENGTH_MM
from referee.tracking.observation import Point
from referee.vision.locator import Located
from referee.vision.quads import is_convex, length_px
from referee.vision.reader import Reader, Reading

_SAME_MM, _SAME_DEG = 4.0, 5.0
_CERTAIN = 0.98
_MOST_READS = 4
"""A still card that stays doubtful is read this often, each time from a better outline."""
_UNDER_ARM = 0.1
_FINGER_DOUBT = 0.3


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
    readings: tuple[Reading, ...] = ()
    """Of the card as it now lies. `card`, `confidence`, `face_up` and `on_top` weigh them together."""
    stale: bool = False
    """Something passed over it since it was read."""
    card: Card | None = None
    confidence: float = 0.0
    runners_up: tuple[tuple[Card, float], ...] = ()
    face_up: bool = False
    on_top: float = 0.0
    """The chance that this is a card with no other card on it."""

    def weigh(self) -> None:
        face, back, covered = (
            sum(getattr(r, name) for r in self.readings) / len(self.readings) for name in ("face", "back", "covered")
        )
        self.face_up = face > back if face + back > 0.3 else self.looks_face_up
        self.on_top = 0.55 * self.score + 0.45 * (face + back) * (1 - covered)
        # Readings of one picture share their mistakes, so agreeing adds only a little certainty.
        evidence = np.sum([np.log(each.scores + 1e-6) for each in self.readings], axis=0) / len(self.readings) ** 0.7
        scores = np.exp(evidence - evidence.max())
        self.card = DECK[int(scores.argmax())] if self.face_up else None
        # Fingers hide the very pips and index that would give a misreading away.
        chances = scores / scores.sum() * math.sqrt(face) * (1 - _FINGER_DOUBT * self.cover) * self.face_up
        first, *rest = np.argsort(-chances)[:4].tolist()
        self.confidence = float(chances[first])
        self.runners_up = tuple((DECK[i], float(chances[i])) for i in rest if chances[i] > 0.05)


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
                card.since, card.readings, card.stale = old.since, old.readings, old.stale or touched
                card.card, card.confidence, card.face_up, card.on_top = (
                    old.card,
                    old.confidence,
                    old.face_up,
                    old.on_top,
                )
                card.runners_up = old.runners_up
                break


def read_cards(
    cards: Sequence[TableCard], reader: Reader, picture: Image, canvas: Canvas, in_middle: Callable[[Point], bool]
) -> bool:
    """Read the cards that need it, and say whether any did."""
    wanted = [card for card in cards if _needs_reading(card, in_middle(card.at_mm))]
    for card in wanted:
        if card.stale:
            card.readings, card.stale = (), False
    for card, reading in zip(wanted, reader.read(picture, [_outline_px(card, canvas) for card in wanted]), strict=True):
        card.readings += (reading,)
        card.weigh()
    return bool(wanted)


def _outline_px(card: TableCard, canvas: Canvas) -> Floats:
    """A second reading starts from the first one's better outline, and turns the card round for a fresh view."""
    if card.readings and is_convex(card.readings[-1].corners):
        return np.roll(card.readings[-1].corners, 2, axis=0)
    return project(canvas.to_picture, card.corners_mm)


def _needs_reading(card: TableCard, in_middle: bool) -> bool:
    if not card.readings:
        return True
    certain = card.confidence > _CERTAIN if card.face_up else card.on_top > 0.7
    if card.stale:
        # An arm passing over a row changes nothing, but over a spit pile it may leave a card in the same position.
        return in_middle or card.cover <= _UNDER_ARM or (card.confidence < 0.8 if card.face_up else not certain)
    return not certain and len(card.readings) < _MOST_READS
