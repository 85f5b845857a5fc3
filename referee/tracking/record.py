"""Everything that the referee believes about one deal."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from referee.events.event import Event, EventType
from referee.rules import PLAYERS, Card, Player, Rules, Side, moves
from referee.tracking.hands import HandHistory
from referee.tracking.pile import ILLEGAL_STANDS_S, Pile
from referee.tracking.row import Row, RowCard
from referee.tracking.steady import READABLE, SURE, Run

LATE_CALL_S = 3.0
"""A call later than this would only puzzle the players."""
NEARLY_OUT = 3
"""With a count in doubt, a player thought to have no more spit cards than this may have none."""
_TURNING_S = 2.5
_OFF_ROW_MM = 70.0
_SWEEPING_CARDS = 4
_SLIGHT_DOUBT = 3
"""How far out a count can be after a few cards were guessed at, as some are in the length of a whole deck."""


@dataclass
class Record:
    rules: Rules
    rows: Mapping[Player, Row]
    piles: Mapping[Side, Pile]
    hands: HandHistory
    now: float
    estimated: bool
    """Some count rests on a guess."""
    joined: bool = False
    """The deal was already under way when first seen."""
    rough: bool = False
    """The counts come down from a deal that was not all seen."""
    caught_up_t: float = -math.inf
    """Until then, a card may land or be taken back whose story began before the deal was joined."""
    to_spit: set[Player] = field(default_factory=set)
    """The players from whom a spit card is due."""
    strays: set[Card] = field(default_factory=set)
    """The cards that have been seen lying at no place, or have left a row and never turned up."""
    changed_t: float = 0.0
    """When a card last landed or left a pile."""
    events: list[Event] = field(default_factory=list)

    def emit(self, type: EventType, t: float, **details: Any) -> None:
        self.events.append(Event(type, min(t, self.now), self.now, **details))

    def row_cards(self) -> Iterator[RowCard]:
        for row in self.rows.values():
            yield from row.cards()

    def source_of(
        self, card: Card | None, hint: Player | None = None, left_by_t: float | None = None
    ) -> RowCard | None:
        """The row card of that name. With two decks there may be two: prefer one that could have just left."""
        matches = [known for known in self.row_cards() if known.card == card and known.confidence >= READABLE]
        if self.rules.own_decks:
            left_by_t = self.now - 0.1 if left_by_t is None else left_by_t
            matches = [known for known in matches if known.lifted_t is not None or known.in_row_t < left_by_t]
        return min(matches, key=lambda known: (known.lifted_t is None, known.player != hint), default=None)

    def is_landing(self, known: RowCard) -> bool:
        return any(landing.card == known.card for pile in self.piles.values() for landing in pile.landings)

    def lies_in_row(self, known: RowCard) -> bool:
        on_top = known.lifted_t is None and self.rows[known.player].places[known.place].face_up[-1] is known
        return on_top and self.now - known.in_row_t < 0.1

    def maybe_turned(self, player: Player, t: float) -> list[int]:
        """The places where a card could have been turned and taken, unseen, just before `t`."""
        row = self.rows[player]
        if self.rules.own_decks:  # cards come from the deck, so the hand need never be at the place
            return row.maybe_turned(t)
        if self.came_from_beside_row(player, t):
            return []
        return [index for index in row.maybe_turned(t) if self._dwelt(row, index, t - _TURNING_S, t)]

    def came_from_beside_row(self, player: Player, t: float) -> bool:
        """The hand that laid a card at `t` was seen to set out from somewhere else, as it does with a spit card."""
        origin = self.hands.origin(player, t)
        runs = (place.watch.steady for place in self.rows[player].places)
        return origin is not None and all(run and math.dist(origin, run.sight.at_mm) > _OFF_ROW_MM for run in runs)

    def was_in_row(self, player: Player, t: float) -> bool:
        """Their hand stopped in the row on its way to lay a card at `t`."""
        row = self.rows[player]
        return any(self._dwelt(row, index, t - 0.9, t) for index in range(len(row.places)))

    def _dwelt(self, row: Row, index: int, start: float, end: float) -> bool:
        run = row.places[index].watch.steady
        return run is None or self.hands.dwelt(row.player, run.sight.at_mm, start, end)

    @property
    def count_doubt(self) -> int:
        """By how many cards the count of a player's spit cards may be wrong."""
        if self.joined or self.rough:
            return self.rules.cards_each
        return _SLIGHT_DOUBT if self.estimated or self.rules.own_decks else 0

    def may_spit(self, player: Player) -> bool:
        row = self.rows[player]
        return row.spit_cards > 0 or (self.count_doubt > 0 and not row.seen_to_be_out)

    @property
    def last_move_t(self) -> float:
        """When a card or a hand last moved, or an illegal card came to stand."""
        stood = (p.top.t + ILLEGAL_STANDS_S for p in self.piles.values() if p.top and p.top.kind == "illegal")
        return max(self.changed_t, self.hands.busy_t, *stood, *(row.turned_t for row in self.rows.values()))

    @property
    def tops(self) -> dict[Side, Card]:
        return {side: pile.top.card for side, pile in self.piles.items() if pile.top}

    @property
    def stock_left(self) -> dict[Player, int]:
        return {player: row.stock_left for player, row in self.rows.items()}

    def movers(self, certain: bool) -> list[Player]:
        """The players who certainly have a move, or else those who may have one."""
        return [
            player
            for player in PLAYERS
            if any(
                moves(
                    self.rules,
                    self.rows[player].stock_piles(most=not certain),
                    self.tops,
                    max(0, self.rows[player].spit_cards - self.count_doubt) if certain else self.may_spit(player),
                )
            )
        ]

    def doubt_may_hide_a_move(self) -> bool:
        """Some top is read so poorly that it may be a card that would play."""
        piles = [
            _could_be(top.card, top.sureness, pile.watch.steady) for pile in self.piles.values() if (top := pile.top)
        ]
        places = (place for row in self.rows.values() for place in row.places if place.face_up)
        stocks = [_could_be(p.face_up[-1].card, p.face_up[-1].confidence, p.watch.steady) for p in places]
        if not all(piles + stocks):
            return True
        return any(self.rules.fits(card, on) for card in chain(*stocks) for on in chain(*piles))

    @property
    def settled(self) -> bool:
        """No card is in the air or waiting to be judged."""
        return not any(pile.landings for pile in self.piles.values()) and not any(
            row.lifted for row in self.rows.values()
        )

    @property
    def being_swept(self) -> bool:
        """More cards have left the rows than hands could be playing: the table is being cleared."""
        return sum(len({known.place for known in row.lifted}) for row in self.rows.values()) >= _SWEEPING_CARDS


def _could_be(card: Card, confidence: float, run: Run | None) -> list[Card]:
    """The names that a card may have; none if it could be almost anything."""
    if confidence >= SURE:
        return [card]
    chances = {run.sight.card or card: run.sight.confidence, **dict(run.sight.runners_up)} if run else {}
    chances[card] = max(confidence, chances.get(card, 0.0))
    return list(chances) if sum(chances.values()) >= READABLE else []
