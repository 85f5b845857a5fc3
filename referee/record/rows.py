"""Turning the referee's view of the rows into lines for the log."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

from referee.events.stocks import StockTop
from referee.rules import Player
from referee.view import GameView, PlaceView

_LOOK_EVERY_S = 0.09
_STEADY_S = 0.3
_LIFTED_S = 2.0
"""A card that is back within this long was only lifted."""
_IN_PLAY = ("ready", "playing", "stalled")


class RowLogger:
    """Call `see` at every frame. Each line is timed from when the change was first seen."""

    def __init__(self) -> None:
        self._looked_t = -math.inf
        self._logged: dict[tuple[Player, int], PlaceView] = {}
        self._changing: dict[tuple[Player, int], list[tuple[PlaceView, float]]] = {}
        """What each place first changed to, and what it shows now, with their times."""

    def see(self, t: float, look: Callable[[], GameView]) -> list[StockTop]:
        if 0 <= t - self._looked_t < _LOOK_EVERY_S:
            return []
        self._looked_t, view = t, look()
        if view.phase not in _IN_PLAY:
            self._logged.clear()
            self._changing.clear()
            return []
        places = ((player, place, seen) for player, row in view.rows.items() for place, seen in enumerate(row))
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
        was_taken = logged and logged.card != seen.card and not changes[0][0].card
        for shown, shown_t in changes if was_taken else changes[-1:]:
            yield StockTop(shown_t, t, player, place, shown.shows, shown.card, shown.size)
