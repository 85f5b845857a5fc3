"""The cards on the canvas, read only when they may have changed."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from referee.pixels import Floats, Image
from referee.rules import DECK, Card, Player
from referee.table.canvas import Canvas
from referee.table.plane import outline_mm, project, turn_deg
from referee.table.sizes import CARD_LENGTH_MM
from referee.tracking.observation import Point
from referee.vision.blending import is_only_table
from referee.vision.locator import Located
from referee.vision.quads import length_px
from referee.vision.reader import Reader, Reading

_SAME_MM, _SAME_DEG = 4.0, 5.0
_CERTAIN = 0.98
_MOST_ROUNDS = 5
"""A still card that stays doubtful is read this often, each time from a better outline."""
_UNDER_ARM = 0.1
_CLEAR = 0.06
_FINGER_DOUBT, _COVERED_DOUBT = 0.3, 0.4
_GOOD_FIT = 0.85
_UNREAD = 0.4
"""A back, or a face read no better than this, may be a pattern in the cloth."""
_SEARCH_DEG = ((0, -18, 18, -36, 36), (0, -55, 55, 90))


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
    rounds: int = 0
    read_t: float = 0.0
    stale: bool = False
    """Something passed over it since it was read."""
    card: Card | None = None
    confidence: float = 0.0
    runners_up: tuple[tuple[Card, float], ...] = ()
    face_up: bool = False
    on_top: float = 0.0
    """The chance that this is a card with no other card on it."""

    def weigh(self) -> None:
        """Readings count by how well their outline fits a whole card: on an untidy pile, many do not."""
        weights = np.array([_fit(each) for each in self.readings]) ** 6 + 1e-9
        weights /= weights.max()
        face, back, covered = weights @ [(each.face, each.back, each.covered) for each in self.readings] / weights.sum()
        self.face_up = bool(face > back) if face + back > 0.3 else self.looks_face_up
        # The locator alone takes patterns in a cloth for cards, so the reader may veto one that is in plain view.
        vetoed = face + back < 0.15 and self.cover < _UNDER_ARM
        self.on_top = 0.0 if vetoed else float(0.55 * self.score + 0.45 * (face + back) * (1 - covered))
        # Readings of one picture share their mistakes, so agreeing adds only a little certainty.
        evidence = weights @ np.log([each.scores + 1e-6 for each in self.readings]) / weights.sum() ** 0.75
        chances = np.exp(evidence - evidence.max())
        # Fingers, or another card, hide the very pips and index that would give a misreading away.
        trust = math.sqrt(face) * (1 - _FINGER_DOUBT * self.cover) * (1 - _COVERED_DOUBT * covered**2)
        chances *= trust * self.face_up / chances.sum()
        first, *rest = np.argsort(-chances)[:4].tolist()
        self.card, self.confidence = DECK[first] if self.face_up else None, float(chances[first])
        self.runners_up = tuple((DECK[i], float(chances[i])) for i in rest if chances[i] > 0.05)

    @property
    def best_reading(self) -> Reading:
        return max(self.readings, key=_fit)


def _fit(reading: Reading) -> float:
    return max(reading.confidence, reading.back) * (1 - 0.7 * reading.covered)


def on_table(located: Sequence[Located], canvas: Canvas, t: float) -> list[TableCard]:
    """The finds that are about the size of a card: a lifted one looks larger."""
    cards = []
    for found in located:
        corners = canvas.to_mm(found.corners)
        if 0.78 < length_px(corners) / CARD_LENGTH_MM < 1.35:
            x, y = corners.mean(axis=0).tolist()
            cards.append(TableCard(corners, (x, y), turn_deg(corners), found.score, t, found.face_up))
    return cards


def carry_over(cards: list[TableCard], before: Sequence[TableCard], changed: Sequence[bool]) -> list[TableCard]:
    """Give the cards that have not moved what was already known of them."""

    def known(card: TableCard, touched: bool) -> TableCard:
        for old in before:
            turned = abs((card.turn_deg - old.turn_deg + 90) % 180 - 90)
            if (
                math.dist(card.at_mm, old.at_mm) < _SAME_MM
                and turned < _SAME_DEG
                and card.looks_face_up == old.looks_face_up
            ):
                pose = old if not touched else card
                return replace(
                    old,
                    corners_mm=pose.corners_mm,
                    at_mm=pose.at_mm,
                    turn_deg=pose.turn_deg,
                    score=card.score,
                    stale=old.stale or touched,
                )
        return card

    return [known(card, touched) for card, touched in zip(cards, changed, strict=True)]


def read_cards(
    cards: Sequence[TableCard],
    reader: Reader,
    picture: Image,
    canvas: Canvas,
    in_middle: Callable[[Point], bool],
    t: float,
) -> bool:
    """Read the cards that need it, and say whether any did."""
    wanted = [card for card in cards if _needs_reading(card, in_middle(card.at_mm), t)]
    for card in wanted:
        if card.stale:
            card.readings, card.rounds, card.stale = (), 0, False
        card.readings += tuple(reader.read(picture, _outlines_px(card, canvas, in_middle(card.at_mm))))
        if card.rounds == 0 and card.cover < _CLEAR and _fit(card.readings[0]) < _GOOD_FIT and t > card.since:
            # A hand has just let go, and another card may soon follow: there is no time to wait for the next look.
            card.rounds += 1
            card.readings += tuple(reader.read(picture, _outlines_px(card, canvas, in_middle(card.at_mm))))
        card.rounds, card.read_t = card.rounds + 1, t
        card.weigh()
        unread = card.confidence < _UNREAD and card.cover < _UNDER_ARM
        if unread and is_only_table(picture, project(canvas.to_picture, card.corners_mm)):
            card.on_top = 0.0
    return bool(wanted)


def _outlines_px(card: TableCard, canvas: Canvas, in_middle: bool) -> list[Floats]:
    """First the locator's outline. Then the reader's own correction, turned round for a fresh view."""
    if not card.readings:
        return [project(canvas.to_picture, card.corners_mm)]
    best = card.best_reading
    corners_mm = project(np.linalg.inv(canvas.to_picture), best.corners)
    centre, turn = corners_mm.mean(axis=0), turn_deg(corners_mm)
    # White on white, the locator can mistake which way the top of a pile lies.
    lost = in_middle and card.cover < _CLEAR and _fit(best) < _GOOD_FIT
    turns = _SEARCH_DEG[card.rounds - 1] if lost and card.rounds <= len(_SEARCH_DEG) else (0,)
    half_turn = 180 * (card.rounds % 2)
    return [project(canvas.to_picture, outline_mm(centre, turn + by + half_turn)) for by in turns]


def _needs_reading(card: TableCard, in_middle: bool, t: float) -> bool:
    if not card.readings:
        return True
    if card.stale:
        # An arm over a row seldom changes a card without moving it, but over a spit pile it may well.
        settled = card.confidence > 0.8 and t - card.read_t < 1.0 if card.face_up else t - card.read_t < 0.12
        return in_middle or card.cover <= _UNDER_ARM or not settled
    certain = card.confidence > _CERTAIN if card.face_up else card.on_top > 0.7
    return not certain and card.rounds < (_MOST_ROUNDS if card.cover < _UNDER_ARM else 2)
