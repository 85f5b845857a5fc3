"""Where the stock piles and the spit piles lie, followed as they drift."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from referee.common.pixels import Floats
from referee.rules import PLAYERS, SIDES, Card, Player, Side, other_side
from referee.table.cards import ON_TOP, SURE, TOUCHED, TableCard
from referee.table.observation import Point
from referee.table.piles import REACH_MM
from referee.table.plane import project
from referee.table.sizes import CARD_LENGTH_MM, CARD_WIDTH_MM, MARGIN_MM, PILE_OFFSET_MM, ROW_TO_PILES_MM

_PILES_APART_MM = 68.0
"""A card this far from the only spit pile starts the other."""
_NAMED = 0.4
"""A face that is read less surely starts no pile: it may be the spit cards' back."""
_SETTLED_S = 0.25
_STARTED_S = 0.5
_ADOPT_S = 1.2
"""How long a card must lie beside a pile that shows nothing before the pile is taken to have moved there."""
_OFF_LINE_MM = 0.7 * CARD_LENGTH_MM
_MOVED_MM = 12.0
_LANDMARK_S = 5.0
"""A hard bump makes every place look empty, so landmarks outlast their cards by this much."""


@dataclass(eq=False)
class Slot:
    at_mm: Point
    anchored: bool = True
    """False for a spit pile that has not been started, which may be anywhere between the rows."""
    landmark: tuple[Card, Point] | None = None
    """The last card seen at rest here, and where: these tell a bumped camera from a moved card."""
    shown_t: float = -math.inf
    empty_since: float | None = None
    glimpsed_t: float | None = None
    """For a spit pile where no sure face has yet lain for long: when a card last showed there."""


class Layout:
    def __init__(self, near: Floats, far: Floats, side_piles: Sequence[Point] = ()) -> None:
        """The places of A's row and of B's, each by rising x. Speed has no rows, but may have side piles."""
        self.rows: dict[Player, list[Slot]] = {
            "A": [Slot((x, y)) for x, y in near.tolist()],
            "B": [Slot((x, y)) for x, y in far.tolist()[::-1]],
        }
        self.piles: dict[Side, Slot] = {
            "left": Slot((-PILE_OFFSET_MM, 0.0), False),
            "right": Slot((PILE_OFFSET_MM, 0.0), False),
        }
        self.side_piles = tuple(side_piles)
        self._piles_known_until = -math.inf

    def put_piles(self, piles: Sequence[Point], until: float) -> None:
        """Piles are known to be started at these points by that time, however bare they look before it."""
        middle_x = np.mean([x for x, _ in (piles if len(piles) == 2 else self._row_points())])
        for x, y in piles:
            self.piles["left" if x < middle_x else "right"] = Slot((x, y))
        self._piles_known_until = until if self.rows["A"] else math.inf

    def move(self, shift: Floats) -> None:
        """Into other coordinates for the same table."""

        def moved(at_mm: Point) -> Point:
            x, y = project(shift, np.array(at_mm)).tolist()
            return x, y

        self.side_piles = tuple(map(moved, self.side_piles))
        for slot in self.slots():
            slot.at_mm, slot.landmark = moved(slot.at_mm), None

    def _row_points(self) -> list[Point]:
        return [slot.at_mm for slot in self.stock_slots()] or [slot.at_mm for slot in self.piles.values()]

    def row_y(self, player: Player) -> float:
        """How far across the table a player's row is, or their hand of cards."""
        if row := self.rows[player]:
            return sum(slot.at_mm[1] for slot in row) / len(row)
        return sum(y for _, y in self._row_points()) / 2 + (ROW_TO_PILES_MM if player == "A" else -ROW_TO_PILES_MM)

    def stock_slots(self) -> Iterator[Slot]:
        for player in PLAYERS:
            yield from self.rows[player]

    def slots(self) -> list[Slot]:
        return [*self.stock_slots(), *self.piles.values()]

    @property
    def half_size_mm(self) -> tuple[float, float]:
        x = max(abs(x) for x, _ in (*(slot.at_mm for slot in self.slots()), *self.side_piles))
        y = max(abs(y) for y in (*(slot.at_mm[1] for slot in self.slots()), *map(self.row_y, PLAYERS)))
        return x + 0.8 * MARGIN_MM, y + MARGIN_MM

    def in_middle(self, at_mm: Point) -> bool:
        near, far = map(self.row_y, PLAYERS)
        along = [x for x, _ in self._row_points()]
        is_level = min(along) - REACH_MM < at_mm[0] < max(along) + REACH_MM or not self.rows["A"]
        return is_level and far + 0.7 * CARD_LENGTH_MM < at_mm[1] < near - 0.7 * CARD_LENGTH_MM

    def assign(self, cards: Sequence[TableCard], t: float) -> tuple[dict[Slot, list[TableCard]], list[TableCard]]:
        """The cards that show at each place, newest first, and the faces at none."""
        shown: dict[Slot, list[TableCard]] = {}
        loose = []
        for card in sorted(
            (card for card in cards if card.on_top > ON_TOP), key=lambda card: (-card.since, -card.on_top)
        ):
            if slot := self.stock_at(card):
                shown.setdefault(slot, [card])
            elif (card.face_up or self._is_middle_card(card)) and (slot := self._pile_for(card)):
                shown.setdefault(slot, []).append(card)
            elif card.face_up:
                loose.append(card)
        for card in list(loose):
            if slot := self._adopter(card, shown, t):
                slot.at_mm, shown[slot] = card.at_mm, [card]
                loose.remove(card)
        return shown, loose

    def stock_at(self, card: TableCard) -> Slot | None:
        x, y = card.at_mm
        near = [
            slot
            for slot in self.slots()
            if abs(slot.at_mm[0] - x) < 0.55 * CARD_WIDTH_MM and abs(slot.at_mm[1] - y) < 0.6 * CARD_LENGTH_MM
        ]
        slot = min(near, key=lambda slot: math.dist(slot.at_mm, card.at_mm), default=None)
        return None if slot in self.piles.values() else slot

    def _is_middle_card(self, card: TableCard) -> bool:
        """Speed's piles begin face down. In Spit a back in the middle is only the spit cards, or is passing."""
        is_on_pile = any(math.dist(slot.at_mm, card.at_mm) < CARD_WIDTH_MM / 2 for slot in self.piles.values())
        return is_on_pile and not self.rows["A"]

    def _pile_for(self, card: TableCard) -> Slot | None:
        def away_mm(slot: Slot) -> float:
            return math.dist(slot.at_mm, card.at_mm)

        nearest = min((slot for slot in self.piles.values() if slot.anchored), key=away_mm, default=None)
        free = [slot for slot in self.piles.values() if not slot.anchored]
        if nearest and away_mm(nearest) < (_PILES_APART_MM if free else REACH_MM):
            return nearest
        return min(free, key=away_mm) if free and self.in_middle(card.at_mm) and card.confidence > _NAMED else None

    def _adopter(self, card: TableCard, shown: dict[Slot, list[TableCard]], t: float) -> Slot | None:
        """The place that has moved to where a stray card lies."""
        if card.cover > TOUCHED:
            return None
        if self.in_middle(card.at_mm):
            slots, wait_s = [slot for slot in self.piles.values() if slot.anchored], _ADOPT_S
        else:
            player = min(PLAYERS, key=lambda player: abs(card.at_mm[1] - self.row_y(player)))
            slots, wait_s = self.rows[player], _SETTLED_S
            if abs(card.at_mm[1] - self.row_y(player)) > _OFF_LINE_MM:
                return None  # spit cards, or a heap being dealt from
        if t - card.since < wait_s:
            return None
        free = [
            slot for slot in slots if slot not in shown and math.dist(slot.at_mm, card.at_mm) < 1.5 * CARD_LENGTH_MM
        ]
        own = [slot for slot in free if slot.landmark and slot.landmark[0] == card.card]
        bare = [slot for slot in free if slot.empty_since is not None]
        return min(own or bare, key=lambda slot: math.dist(slot.at_mm, card.at_mm), default=None)

    def follow(self, shown: dict[Slot, list[TableCard]], bare: Sequence[Slot], t: float) -> None:
        for slot in bare:
            slot.empty_since = slot.empty_since or t
        for slot, (card, *_) in shown.items():
            slot.shown_t, slot.empty_since = t, None
            if not slot.anchored or slot.glimpsed_t is not None:
                slot.glimpsed_t = None if card.confidence > SURE and t - card.since > _STARTED_S else t
            if card.cover > TOUCHED or t - card.since < (_SETTLED_S if slot.anchored else 0.05):
                continue
            landmark = (card.card, card.at_mm) if card.card and card.confidence > SURE else None
            if (
                slot.anchored
                and slot.landmark
                and landmark
                and slot.landmark[0] == landmark[0]
                and math.dist(slot.landmark[1], card.at_mm) < 3
            ):
                continue
            # A spit pile is the middle of its untidy cards, so one card moves it only part of the way.
            pull = 0.35 if slot.anchored and slot in self.piles.values() else 1.0
            x, y = (old + pull * (new - old) for old, new in zip(slot.at_mm, card.at_mm, strict=True))
            slot.at_mm, slot.anchored, slot.landmark = (x, y), True, landmark
        for slot in self.slots():
            if slot.empty_since is not None and t - slot.empty_since > _LANDMARK_S:
                slot.landmark = None
        self._free_piles(t)

    def _free_piles(self, t: float) -> None:
        if t > self._piles_known_until:
            self._forget_piles(t)
        for side, sign in zip(SIDES, (-1, 1), strict=True):
            slot, other = self.piles[side], self.piles[other_side(side)]
            if other.anchored and not slot.anchored:
                slot.at_mm = (other.at_mm[0] + sign * 2 * PILE_OFFSET_MM, other.at_mm[1])

    def _forget_piles(self, t: float) -> None:
        piles = self.piles.values()
        for slot in piles:
            if slot.anchored and slot.glimpsed_t is not None and t - slot.glimpsed_t > _ADOPT_S:
                slot.anchored = False  # a card that only paused there, while the rows were dealt
        gone = all(slot.empty_since is not None and t - slot.empty_since > _ADOPT_S for slot in piles)
        if gone or not any(slot.anchored for slot in piles) or not all(self.in_middle(slot.at_mm) for slot in piles):
            x, y = np.mean([slot.at_mm for slot in self.stock_slots()], axis=0).tolist()
            for side, sign in zip(SIDES, (-1, 1), strict=True):
                self.piles[side].at_mm, self.piles[side].anchored = (x + sign * PILE_OFFSET_MM, y), False

    def shift_of(self, cards: Sequence[tuple[Card | None, Point]]) -> Floats | None:
        """If the known cards have all moved together, the homography from where they were to where they are."""
        landmarks = dict(slot.landmark for slot in self.slots() if slot.landmark)
        pairs = [(landmarks[card], at_mm) for card, at_mm in cards if card in landmarks]
        moved = sum(math.dist(*pair) > _MOVED_MM for pair in pairs)
        if moved < 3 or 2 * moved <= len(pairs):
            return None
        was, now = (np.array(points, np.float32) for points in zip(*pairs, strict=True))
        similarity, agree = cv2.estimateAffinePartial2D(was, now, ransacReprojThreshold=8.0)
        if similarity is None or agree.sum() < max(3, 0.7 * len(pairs)):
            return None
        # A row that slides as one is being gathered. A bump moves what lies elsewhere too.
        agreeing = was[agree.ravel() > 0].tolist()
        if len({"piles" if self.in_middle((x, y)) else y > 0 for x, y in agreeing}) < 2:
            return None
        return np.vstack([similarity, [0, 0, 1]])
