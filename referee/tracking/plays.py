"""Logging each card that lands or leaves, and calling the illegal ones, once the accounts agree."""

import math
from collections.abc import Callable

from referee.events.event import Event
from referee.rules import UNREAD, Card
from referee.tracking import odds
from referee.tracking.account import Act
from referee.tracking.search import Search
from referee.tracking.tracks import Tracks

CALL_WITHIN_S = 3.0
"""An act that is still in doubt by then is logged, and nothing is said."""
_PRESSED_S = 0.8
_SETTLES_S = 1.2
"""A legal card waits this long to be logged: another may turn out to have landed just before it."""


class Plays:
    def __init__(self, search: Search, tracks: Tracks, look_twice: Callable[[Act], None]) -> None:
        self._search, self._tracks, self._look_twice = search, tracks, look_twice
        self.logged: list[Act] = []
        self._studied: list[Act] = []
        self.is_behind = False
        """Some acts may be waiting to be logged."""

    def update(self, now: float, may_accuse: bool, last_chance: bool = False, until_t: float = math.inf) -> list[Event]:
        search = self._search
        for act in self._unlogged():
            is_new = not any(act.is_like(other) for other in self._studied)
            if act.reason and may_accuse and is_new and search.support(act, exactly=False) > odds.CALL_SHARE:
                self._studied = [*self._studied[-5:], act]
                self._look_twice(act)
        events = []
        called_t = max((act.t for act in self._unlogged() if act.type == "illegal_play"), default=-math.inf)
        for act in self._unlogged():
            t = self.landed_t(act)
            late = (last_chance and act.t <= until_t) or now - t > CALL_WITHIN_S
            sure = search.support(act, exactly=True) > odds.CALL_SHARE
            if act.type == "illegal_play":
                sure &= may_accuse and not late and self._tracks.has_lain(act.card, act.t) and any(act.is_like(other) for other in self._studied)
            elif now - t < _SETTLES_S and act.t > called_t and not last_chance:
                continue
            if (sure and act.card != UNREAD) or (late and search.support(act, exactly=False) > 0.5):
                self.logged = [*self.logged[-40:], act]
                events.append(_event(act._replace(t=t), now, sure))
        self.is_behind = not last_chance or until_t < math.inf
        return events

    def landed_t(self, act: Act) -> float:
        """A card that stays under the fingers is being pressed down, or has not been laid yet. This splits the difference."""
        return act.t if act.type == "take_back" else max(act.t, self._tracks.held_until(act.card, act.t) - _PRESSED_S)

    def rename(self, old: Card, new: Card) -> None:
        self.logged = [act._replace(card=new) if act.card == old else act for act in self.logged]

    def _unlogged(self) -> list[Act]:
        logged = self.logged[-16:]
        return [act for act in self._search.best.story if not any(_is_same(act, other) for other in logged)]


def _is_same(act: Act, logged: Act) -> bool:
    """A card that was logged is not logged again under a better name."""
    return act.is_like(logged) or (act.t == logged.t and act.pile == logged.pile and act.player == logged.player)


def _event(act: Act, now: float, sure: bool) -> Event:
    card, on = (None if card == UNREAD else card for card in (act.card, act.on))
    if card is None or (act.type == "illegal_play" and not sure):
        return Event("resync", act.t, now, act.player, card, on, act.pile, reason="table")
    return Event(act.type, act.t, now, act.player, card, on, act.pile, act.reason if act.type == "illegal_play" else None)
