"""Turning the referee's view of the rows into lines for the log."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from referee.common.view import GameView, Mark, PlaceView
from referee.games.events.stocks import StockTop
from referee.rules import Card, Player

_LOOK_EVERY_S = 0.09
_STEADY_S = 0.3
_LIFTED_S = 2.0
"""A card that is back within this long was only lifted."""
_IN_PLAY = ("ready", "playing", "stalled")


@dataclass
class _Rest:
    """Somewhere in the picture that a card was seen."""

    middle: tuple[float, float]
    looks: int = 0
    last_t: float = 0.0


class _Sightings:
    """A card that is believed to be in its row may be on its way already. Its place is where it showed most."""

    def __init__(self) -> None:
        self._rests: dict[Card, list[_Rest]] = {}

    def add(self, t: float, card: Card, marks: Sequence[Mark]) -> None:
        rests = self._rests.setdefault(card, [])
        for corners in (mark.corners for mark in marks if mark.label == str(card)):
            middle = (corners[0][0] + corners[2][0]) / 2, (corners[0][1] + corners[2][1]) / 2
            reach = math.dist(middle, corners[0])
            rest = next((rest for rest in rests if math.dist(rest.middle, middle) < reach), None)
            if rest is None:
                rests.append(rest := _Rest(middle))
            rest.looks, rest.last_t = rest.looks + 1, t

    def leave(self, card: Card) -> float | None:
        """When it was last seen in its place."""
        rests = self._rests.pop(card, [])
        return max(rests, key=lambda rest: rest.looks).last_t if rests else None


class RowLogger:
    """Call `see` at every frame. Each line is timed from when the change was first seen."""

    def __init__(self) -> None:
        self._looked_t = -math.inf
        self._logged: dict[tuple[Player, int], PlaceView] = {}
        self._changing: dict[tuple[Player, int], list[tuple[PlaceView, float]]] = {}
        """What each place first changed to, and what it shows now, with their times."""
        self._sightings: defaultdict[tuple[Player, int], _Sightings] = defaultdict(_Sightings)

    def see(self, t: float, look: Callable[[], GameView], in_picture: Callable[[], Sequence[Mark]]) -> list[StockTop]:
        if 0 <= t - self._looked_t < _LOOK_EVERY_S:
            return []
        self._looked_t, view = t, look()
        if view.phase not in _IN_PLAY:
            self._logged.clear()
            self._changing.clear()
            self._sightings.clear()
            return []
        places = [(player, place, seen) for player, row in view.rows.items() for place, seen in enumerate(row)]
        marks = in_picture() if places else ()
        for player, place, seen in places:
            if seen.card:
                self._sightings[player, place].add(t, seen.card, marks)
        return [line for player, place, seen in places for line in self._see_place(t, player, place, seen)]

    def _see_place(self, t: float, player: Player, place: int, seen: PlaceView) -> Iterator[StockTop]:
        key = player, place
        logged = self._logged.get(key)
        changes = self._changing.pop(key, [])
        if seen == logged:
            return
        # A pile's size may be worked out a moment after its top is seen.
        goes_on = changes and replace(changes[-1][0], size=seen.size) == seen
        since_t = changes.pop()[1] if goes_on else t
        changes = [*changes[:1], (seen, since_t)]
        if logged and t - since_t < (_LIFTED_S if logged.card and not seen.card else _STEADY_S):
            self._changing[key] = changes
            return
        self._logged[key] = seen
        # When the last card left is worth a line too, though the next was soon turned up.
        gone = logged.card if logged and logged.card != seen.card else None
        was_taken = logged and logged.card != seen.card and not changes[0][0].card
        last_seen = self._sightings[key].leave(gone) if gone else None
        for shown, shown_t in changes if was_taken else changes[-1:]:
            yield StockTop(shown_t, t, player, place, shown.shows, shown.card, shown.size, last_seen)
            last_seen = None
