"""The stretches of a game that its log cannot vouch for."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from referee.games.events.event import Event
from referee.games.events.standing import LANDINGS
from referee.games.record.game import GameRecord
from referee.rules import SIDES, Card, Player, Side

_LIES_S = 4.0
"""A card that is taken back has lain about this long."""
_CATCHING_UP_S = 3.0
_NOT_FOLLOWING = ("rule_mismatch", "profile_hides_table", "too_few_frames", "missed", "blurred", "zoomed", "clear")
"""The notices that say that cards may be going unseen."""
_TOGETHER_S, _IN_FLIGHT_S = 0.15, 1.0
"""The order of two landings within the first is unknown. A card within the second was already on its way."""
_ROW_LAG_S, _HELD_S = 0.5, 4.0
"""A card's leaving its row is logged between the second before it lands and the first after."""
_LIFTING_S = 0.35
"""A card is usually under the hand this long before it is known to have left its row."""


class Doubt(NamedTuple):
    about: Literal["ruling", "card", "table"]
    """A card that was seen and not judged, a card that was not seen to land, or the whole table."""
    start_t: float
    end_t: float
    player: Player | None = None
    """Whose card it was, if that is known."""


def doubts(game: GameRecord) -> list[Doubt]:
    events = sorted(game.ledger.standing, key=lambda event: event.t)
    return [*_doubts(events), *_in_flight(events), *(_unseen_ends(events) if game.has_both_rows else ())]


def is_in_doubt(among: Iterable[Doubt], start_t: float, end_t: float) -> bool:
    return any(doubt.start_t <= end_t and start_t <= doubt.end_t for doubt in among)


def in_play(events: Sequence[Event]) -> list[Event]:
    """Without any card that was still on its way when the opponent went out."""
    too_late = [play for play, after_s in _at_the_end(events) if after_s > _TOGETHER_S]
    return [event for event in events if event not in too_late]


def carried_s(game: GameRecord) -> dict[Event, float]:
    """How long before it is logged as landing each card may have left its row, where that was seen.

    All that time it may have been held above the pile, or pressed on it.
    """
    leavings, shown = defaultdict(list), dict[tuple[Player, int], Card | None]()
    for stock in game.stocks:
        if (card := shown.get((stock.player, stock.place))) != stock.card:
            leavings[stock.player, card].append(stock)
        shown[stock.player, stock.place] = stock.card
    carried = {}
    for event in game.ledger.standing:
        if event.player and event.type in LANDINGS:
            for left in leavings[event.player, event.card]:
                if -_ROW_LAG_S < event.t - left.t < _HELD_S:
                    carried[event] = event.t - min(left.t, (left.last_seen or math.inf) + _LIFTING_S)
    return carried


def _unseen_ends(events: list[Event]) -> Iterator[Doubt]:
    """A deal that just gives way to the next was given up, or else its last card was not seen."""
    is_on = is_over = False
    for event in events:
        if event.type == "deal":
            if is_on and not is_over:
                yield Doubt("card", event.t, event.t)
            is_on = is_over = False
        is_on |= event.type in LANDINGS
        is_over |= event.type in ("deal_end", "counts")


def _in_flight(events: list[Event]) -> Iterator[Doubt]:
    """A card that came just as the opponent went out may never have been let go."""
    for play, after_s in _at_the_end(events):
        if after_s <= _TOGETHER_S:
            yield Doubt("card", play.t, play.t, play.player)


def _at_the_end(events: Sequence[Event]) -> Iterator[tuple[Event, float]]:
    """The plays at about the time that the opponent went out, each with how long afterwards it came."""
    for end in (event for event in events if event.type in ("deal_end", "game_end") and event.player):
        for event in events:
            if event.type == "play" and event.player != end.player and -_TOGETHER_S < event.t - end.t < _IN_FLIGHT_S:
                yield event, event.t - end.t


def _doubts(events: list[Event]) -> Iterator[Doubt]:
    piles: dict[Side, list[tuple[Card | None, float]]] = {side: [] for side in SIDES}
    followed_t = -math.inf
    for event in events:
        if event.type == "deal":
            piles, followed_t = {side: [] for side in SIDES}, event.t
        elif event.type == "notice" and event.reason in _NOT_FOLLOWING and any(piles.values()):
            yield Doubt("table", followed_t, event.t)
        elif event.type == "resync" and not event.pile:
            if event.reason != "camera_moved":
                yield Doubt("table", followed_t, event.t + _CATCHING_UP_S)
                piles = {side: [] for side in SIDES}
        elif event.pile and event.type == "take_back":
            pile = piles[event.pile]
            if not (lying := [laid for laid in pile if laid[0] == event.card]):
                yield Doubt("ruling", event.t - _LIES_S, event.t, event.player)
            piles[event.pile] = [laid for laid in pile if laid not in lying[-1:]]
        elif event.pile and event.type in (*LANDINGS, "resync"):
            pile = piles[event.pile]
            if event.type == "resync":
                # Whose an unread card was is a guess.
                yield Doubt("ruling", event.t, event.t, event.player) if event.card else Doubt("card", event.t, event.t)
            if pile and event.on and pile[-1][0] not in (event.on, None):
                yield Doubt("card", pile[-1][1], event.t)
            pile.append((event.card, event.t))
            followed_t = event.t
