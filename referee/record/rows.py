"""Turning the referee's view of the rows into lines for the log."""

import math
from collections.abc import Callable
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
        self._changing: dict[tuple[Player, int], tuple[PlaceView, float]] = {}

    def see(self, t: float, look: Callable[[], GameView]) -> list[StockTop]:
        if 0 <= t - self._looked_t < _LOOK_EVERY_S:
            return []
        self._looked_t, view = t, look()
        if view.phase not in _IN_PLAY:
            self._logged.clear()
            self._changing.clear()
            return []
        places = ((player, place, seen) for player, row in view.rows.items() for place, seen in enumerate(row))
        return [line for player, place, seen in places if (line := self._see_place(t, player, place, seen))]

    def _see_place(self, t: float, player: Player, place: int, seen: PlaceView) -> StockTop | None:
        key = player, place
        logged = self._logged.get(key)
        earlier, since_t = self._changing.pop(key, (seen, t))
        if seen == logged:
            return None
        # A pile's size may be worked out a moment after its top is seen.
        since_t = since_t if replace(earlier, size=seen.size) == seen else t
        if logged and t - since_t < (_LIFTED_S if logged.card and not seen.card else _STEADY_S):
            self._changing[key] = seen, since_t
            return None
        self._logged[key] = seen
        return StockTop(since_t, t, player, place, seen.shows, seen.card, seen.size)
