"""The table at each moment of a game, rebuilt from its log in the order that things happened."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from referee.common.view import GameView, PlaceView
from referee.games.events.event import Event
from referee.games.events.standing import LANDINGS
from referee.games.events.stocks import StockTop
from referee.games.record.game import GameRecord, says_a_row_is_unseen
from referee.rules import PLAYERS, SIDES, Card, Player, Side

_UNKNOWN = PlaceView("hidden")
_ROWS_FOLLOW_DEAL_S = 0.3
"""The rows of a deal may be logged just after it."""
_CARRIED_S = 3.0
"""A card that lands this soon after it left its row was on its way all that time."""


class Top(NamedTuple):
    """A card on a spit pile, and the event that put it there."""

    card: Card | None
    event: Event


@dataclass(frozen=True)
class TableState:
    rows: Mapping[Player, tuple[PlaceView, ...]]
    """Empty in Speed, and for a row that is out of view. A card is in its row until it lands."""
    piles: Mapping[Side, tuple[Top, ...]]
    cards: Mapping[Player, int]
    """What each player holds. Empty where that is unknown."""
    spit_cards: Mapping[Player, int]
    estimated: bool = False
    has_whole_piles: bool = False
    """Every card on the spit piles was seen to land."""

    def top(self, side: Side) -> Top | None:
        return self.piles[side][-1] if self.piles[side] else None

    def place_of(self, player: Player, card: Card | None) -> int | None:
        return next((place for place, stock in enumerate(self.rows[player]) if card and stock.card == card), None)

    def view(self) -> GameView:
        piles = {side: self._pile_view(side) for side in SIDES}
        return GameView("playing", self.rows, piles, self.cards, self.spit_cards, self.estimated)

    def _pile_view(self, side: Side) -> PlaceView:
        top = self.top(side)
        size = len(self.piles[side]) if self.has_whole_piles else None
        return PlaceView("face", top.card, size) if top else PlaceView("empty")


class Moment(NamedTuple):
    t: float
    event: Event | None
    """As it stands after corrections. None where only a row changed."""
    before: TableState
    after: TableState


def moments(game: GameRecord) -> list[Moment]:
    events = game.ledger.standing
    keeper = _Keeper(game)
    found = []
    for t, line in sorted(_timed(events, _settled(events, game.stocks)), key=_order):
        before = keeper.table
        if isinstance(line, Event):
            keeper.follow(line)
        else:
            keeper.show(line)
        found.append(Moment(t, line if isinstance(line, Event) else None, before, keeper.table))
    return found


def _order(timed: tuple[float, Event | StockTop]) -> tuple[float, bool]:
    """The card that ends a deal may be logged after the end."""
    t, line = timed
    return t, isinstance(line, Event) and line.type in ("deal_end", "game_end")


def _settled(events: list[Event], stocks: list[StockTop]) -> list[StockTop]:
    """A place changes when its card lands on a pile or in a gap, not when it is lifted. A cleared row stays bare."""
    arrivals: defaultdict[tuple[Player | None, Card | None], list[tuple[float, int | None]]] = defaultdict(list)
    lines: list[Event | StockTop] = [*events, *stocks]
    for line in lines:
        if line.card and (isinstance(line, StockTop) or line.type in ("play", "illegal_play", "resync")):
            arrivals[line.player, line.card].append((line.t, line.place))
    ends = [event for event in events if event.type == "deal_end"]
    settled: list[StockTop] = []
    shown: dict[tuple[Player, int], StockTop] = {}
    for stock in sorted(stocks, key=lambda stock: stock.t):
        if (was := shown.get((stock.player, stock.place))) and was.card != stock.card:
            elsewhere = (t for t, place in arrivals[stock.player, was.card] if place != stock.place)
            carried_t = (t for t in elsewhere if stock.t <= t < stock.t + _CARRIED_S)
            stock = replace(stock, t=max(was.t, min(carried_t, default=-math.inf) + 0.001, stock.t))
        shown[stock.player, stock.place] = stock
        if not any(
            end.player == stock.player and end.t <= stock.t <= end.decided + _ROWS_FOLLOW_DEAL_S for end in ends
        ):
            settled.append(stock)
    return settled


def _timed(events: list[Event], stocks: list[StockTop]) -> Iterator[tuple[float, Event | StockTop]]:
    deals = sorted((event for event in events if event.type == "deal"), key=lambda deal: -deal.t)
    for stock in sorted(stocks, key=lambda stock: stock.t):
        while deals and deals[-1].decided + _ROWS_FOLLOW_DEAL_S < stock.t:
            deals.pop()
        yield (min(stock.t, deals[-1].t) if deals else stock.t), stock
    yield from ((event.t, event) for event in events)


class _Keeper:
    def __init__(self, game: GameRecord) -> None:
        self._rules = game.rules
        self._last_shown_t = {stock.player: stock.t for stock in game.stocks}
        self._is_counted = not game.lacks_a_row
        self.table = TableState(dict.fromkeys(PLAYERS, ()), dict.fromkeys(SIDES, ()), {}, {})
        self._came_from: dict[tuple[Player, Card | None], tuple[int, PlaceView]] = {}

    def show(self, stock: StockTop) -> None:
        if not self.table.rows[stock.player]:
            self._set_row(stock.player, (_UNKNOWN,) * len(self._rules.stock_sizes))
        self._put(stock.player, stock.place, PlaceView(stock.shows, stock.card, stock.size))

    def follow(self, event: Event) -> None:
        player, side = event.player, event.pile
        if event.type == "deal":
            self._deal(event)
        elif side and (event.type in LANDINGS or (event.type == "resync" and player)):
            self._land(event, side)
        elif side and event.type == "take_back":
            self._take_back(event, side)
        elif event.type == "resync" and event.reason != "camera_moved" and not player:
            if side:
                self._set_pile(side, (*self.table.piles[side], Top(event.card, event)))
            self.table = replace(self.table, estimated=True, has_whole_piles=False)
        elif player and event.type in ("deal_end", "game_end"):
            self._go_out(event, player)
        if event.type == "deal" or says_a_row_is_unseen(event):
            for unseen in (who for who, t in self._last_shown_t.items() if t < event.t - _CARRIED_S):
                self._set_row(unseen, ())
        if event.type == "counts":
            self.table = replace(self.table, piles=dict.fromkeys(SIDES, ()))
        if event.cards and event.type != "deal":
            self.table = replace(self.table, cards=event.cards, spit_cards={}, estimated=bool(event.estimated))

    def _deal(self, deal: Event) -> None:
        cards = (deal.cards or {}) if self._is_counted else {}
        spare = {player: max(0, owned - self._rules.row_cards) for player, owned in cards.items()}
        spit_cards = {} if self._rules.own_decks or self._rules.speed else spare
        self.table = TableState(
            self.table.rows, dict.fromkeys(SIDES, ()), cards, spit_cards, bool(deal.estimated), True
        )
        self._came_from.clear()

    def _go_out(self, end: Event, player: Player) -> None:
        """With a deck each, a blocked game goes to a player who still has cards."""
        if end.type == "game_end" and self._rules.own_decks:
            return
        self._set_row(player, (PlaceView("empty", None, 0),) * len(self.table.rows[player]))
        if self.table.cards and (end.type == "game_end" or self._rules.own_decks):
            spit_cards = {who: count * (who != player) for who, count in self.table.spit_cards.items()}
            self.table = replace(self.table, cards={**self.table.cards, player: 0}, spit_cards=spit_cards)

    def _land(self, event: Event, side: Side) -> None:
        pile = self.table.piles[side]
        if event.on and (not pile or pile[-1].card not in (event.on, None)):  # it lay on a card that was never logged
            pile += (Top(event.on, replace(event, type="resync")),)
            self.table = replace(self.table, estimated=True, has_whole_piles=False)
        elif event.type == "resync":  # a card with no ruling may have been one that was misread
            self.table = replace(self.table, has_whole_piles=False)
        self._set_pile(side, (*pile, Top(event.card, event)))
        if not (player := event.player):
            return
        self._count(player, -1, event.type == "spit")
        if event.type != "spit" and (place := self.table.place_of(player, event.card)) is not None:
            was = self.table.rows[player][place]
            self._came_from[player, event.card] = place, was
            left = was.size and was.size - 1
            self._put(player, place, _UNKNOWN if left is None else PlaceView("back" if left else "empty", None, left))

    def _take_back(self, event: Event, side: Side) -> None:
        pile = self.table.piles[side]
        index = next((i for i in reversed(range(len(pile))) if event.card in (None, pile[i].card)), None)
        if index is None:
            return
        self._set_pile(side, pile[:index] + pile[index + 1 :])
        if player := event.player:
            self._count(player, 1, pile[index].event.type == "spit")
            came_from = self._came_from.pop((player, event.card), None)
            if came_from and self.table.place_of(player, event.card) is None:
                self._put(player, *came_from)

    def _count(self, player: Player, change: int, is_spit_card: bool) -> None:
        if is_spit_card and self._rules.speed:  # those are nobody's
            return

        def changed(counts: Mapping[Player, int]) -> dict[Player, int]:
            return {who: max(0, count + change * (who == player)) for who, count in counts.items()}

        spit_cards = changed(self.table.spit_cards) if is_spit_card else self.table.spit_cards
        self.table = replace(self.table, cards=changed(self.table.cards), spit_cards=spit_cards)

    def _set_pile(self, side: Side, pile: tuple[Top, ...]) -> None:
        # No pile holds more than two decks, whatever a log says.
        self.table = replace(self.table, piles={**self.table.piles, side: pile[-104:]})

    def _put(self, player: Player, place: int, stock: PlaceView) -> None:
        row = list(self.table.rows[player])
        if place >= len(row):
            return
        # A card that moves into a gap is seen there before its old place is logged.
        if stock.card and not self._rules.own_decks and (old := self.table.place_of(player, stock.card)) is not None:
            left = (row[old].size or 0) - 1
            row[old] = PlaceView("back", None, left) if left > 0 else _UNKNOWN
        row[place] = stock
        self._set_row(player, tuple(row))

    def _set_row(self, player: Player, row: tuple[PlaceView, ...]) -> None:
        self.table = replace(self.table, rows={**self.table.rows, player: row})
