"""The stretches of a game that its log cannot vouch for."""

import math
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from referee.events.event import Event
from referee.events.standing import LANDINGS
from referee.record.game import GameRecord
from referee.rules import SIDES, Card, Player, Side

_LIES_S = 4.0
"""A card that is taken back has lain about this long."""
_CATCHING_UP_S, _IN_FLIGHT_S = 3.0, 1.0


class Doubt(NamedTuple):
    about: Literal["ruling", "card", "table"]
    """A card that was seen and not judged, a card that was not seen to land, or the whole table."""
    start_t: float
    end_t: float
    player: Player | None = None
    """Whose card it was, if that is known."""


def doubts(game: GameRecord) -> list[Doubt]:
    events = sorted(game.ledger.standing, key=lambda event: event.t)
    return [*_doubts(events), *_in_flight(events)]


def is_in_doubt(among: Iterable[Doubt], start_t: float, end_t: float) -> bool:
    return any(doubt.start_t <= end_t and start_t <= doubt.end_t for doubt in among)


def _in_flight(events: list[Event]) -> Iterator[Doubt]:
    """A card that was on its way when the opponent went out may never have been let go."""
    for end in (event for event in events if event.type == "deal_end" and event.player):
        for event in events:
            if event.type == "play" and event.player != end.player and -0.1 < event.t - end.t < _IN_FLIGHT_S:
                yield Doubt("card", event.t, event.t, event.player)


def _doubts(events: list[Event]) -> Iterator[Doubt]:
    piles: dict[Side, list[tuple[Card | None, float]]] = {side: [] for side in SIDES}
    followed_t = -math.inf
    for event in events:
        if event.type == "deal":
            piles, followed_t = {side: [] for side in SIDES}, event.t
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
                yield Doubt("ruling" if event.card else "card", event.t, event.t, event.player)
            if pile and event.on and pile[-1][0] not in (event.on, None):
                yield Doubt("card", pile[-1][1], event.t)
            pile.append((event.card, event.t))
            followed_t = event.t
