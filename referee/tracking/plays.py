"""Logging each card that lands or leaves once the hypotheses agree, and calling the illegal ones that pass the gate."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

from referee.games.events.event import Event
from referee.rules import UNREAD, Card
from referee.tracking import gate, odds
from referee.tracking.card_track import BLINK_S
from referee.tracking.card_tracks import CardTracks
from referee.tracking.gate_features import against_illegal_play, may_lie_on_another
from referee.tracking.hands import Hands
from referee.tracking.hypothesis import Act
from referee.tracking.search import Search

CALL_WITHIN_S = 3.3
"""An act that is still in doubt by then is logged, and nothing is said."""
THINK_BACK_S = 2.0
_WORTH_A_LOOK = 0.8
_SETTLES_S = 1.2
"""A legal card waits this long to be logged: another may turn out to have landed just before it."""


class Plays:
    def __init__(self, search: Search, tracks: CardTracks, hands: Hands, look_twice: Callable[[Act], None]) -> None:
        self._search, self._tracks, self._hands, self._look_twice = search, tracks, hands, look_twice
        self.logged: list[Act] = []
        self.whistled: list[Act] = []
        """The cards that have been ordered back, until they go or stand."""
        self._refined: list[Act] = []
        self.is_behind = False
        """Some acts may be waiting to be logged."""
        self.has_suspect = False
        """An illegal play is waiting for more evidence."""

    def update(self, now: float, may_accuse: bool, last_chance: bool = False, until_t: float = math.inf) -> list[Event]:
        called = self._call(now) if may_accuse else None
        events = []
        for act in self._unlogged():
            late = (last_chance and act.t <= until_t) or now - act.t > CALL_WITHIN_S
            if called and act.is_like(called):
                sure = True
            elif late or last_chance or now - act.t > _SETTLES_S or (called and act.t <= called.t):
                sure = act.type != "illegal_play" and act.card != UNREAD and self._is_agreed(act)
            else:
                continue
            if sure or (late and self._search.support(act, exactly=False) > 0.5):
                self.logged.append(act)
                events.append(self._event(act, now, sure))
        self.is_behind = not last_chance or until_t < math.inf
        return events

    def follow_up(self, now: float, wait_s: float) -> Iterator[Event]:
        """A card that was ordered back goes, or stands once it is played on, or has been left for `wait_s`."""
        for act in list(self.whistled):
            pile = [laid.card for laid in self._search.best.position.pile(act.pile)]
            is_left = now - act.t > wait_s and not any(self._hands.visits(act.player, act.pile, now, now))
            if act.card not in pile and now - self._tracks.last_seen_t(act.card) > BLINK_S:
                # It can be snatched back so fast that the hypotheses come to doubt it was ever laid.
                self.whistled.remove(act)
                if not self._is_logged(gone := act._replace(type="take_back", on=None, reason=None, t=now - BLINK_S)):
                    self.logged.append(gone)
                    yield self._event(gone, now, sure=True)
            elif is_left or self._is_buried(act):
                self.whistled.remove(act)
                if act.card in pile and (pile[-1] != act.card or self._tracks.last_seen_t(act.card) == now):
                    yield Event("play_on", now, now, act.player, act.card, pile=act.pile)

    def _call(self, now: float) -> Act | None:
        """The illegal play that the referee has just become sure of."""
        self.has_suspect = bool(self._suspects(now))
        if not any(self._search.support(act, exactly=False) > 0.5 for act in self._suspects(now)):
            return None
        self._search.think_twice(self._suspects(now)[0].t - THINK_BACK_S, now)
        for act in self._suspects(now):
            call = Event("illegal_play", act.t, now, act.player, act.card)
            if gate.passes(call, **against_illegal_play(act, self._search, self._tracks, self._hands)):
                return act
            is_refined = any(act.is_like(other) for other in self._refined)
            if not is_refined and self._search.support(act, exactly=False) > _WORTH_A_LOOK:
                self._refined = [*self._refined[-5:], act]
                self._look_twice(act)
                break
        return None

    def _suspects(self, now: float) -> list[Act]:
        unlogged = self._unlogged()
        gone = {act.card: act.t for act in unlogged if act.type == "take_back"}
        illegal = (act for act in unlogged if act.type == "illegal_play" and gone.get(act.card, act.t) <= act.t)
        return [act for act in illegal if now - act.t <= CALL_WITHIN_S and act.card != UNREAD]

    def _is_agreed(self, act: Act) -> bool:
        agreed = self._search.support(act, exactly=True) > odds.CALL_SHARE
        return agreed and not may_lie_on_another(act, self._search.best, self._hands)

    def _is_buried(self, act: Act) -> bool:
        later = (other for other in self._search.best.story if other.pile == act.pile and other.t > act.t)
        over = next((other for other in later if other.card != act.card or other.type == "take_back"), None)
        return over is not None and over.type != "take_back" and self._search.support(over, False) > odds.CALL_SHARE

    def _event(self, act: Act, now: float, sure: bool) -> Event:
        card, on = (None if card == UNREAD else card for card in (act.card, act.on))
        event = Event(act.type, act.t, now, act.player, card, on, act.pile)
        if card is None or (act.type == "illegal_play" and not sure):
            return replace(event, type="resync", reason="table")
        if act.type != "illegal_play":
            return event
        if not (is_buried := self._is_buried(act)):
            self.whistled.append(act)
        return replace(event, reason=act.reason, buried=is_buried or None)

    def rename(self, old: Card, new: Card) -> None:
        self.logged = [act._replace(card=new) if act.card == old else act for act in self.logged]

    def _unlogged(self) -> list[Act]:
        known = {(act.t, act.pile, act.type == "take_back") for act in self.logged}
        # A card that was logged is not logged again under a better name.
        story = (act for act in self._search.best.story if (act.t, act.pile, act.type == "take_back") not in known)
        return [act for act in story if not self._is_logged(act)]

    def _is_logged(self, act: Act) -> bool:
        same = [other for other in self.logged if other.card == act.card]
        # With a deck each, the opponent may lay the same card. Whose a card was is often a guess.
        twins = {each.t for each in self._search.best.story if each.card == act.card and each.player != act.player}
        same = [other for other in same if other.player == act.player or all(abs(other.t - t) > BLINK_S for t in twins)]
        return any(
            act.is_like(other) and not any(other.t < undone.t < act.t and not act.is_like(undone) for undone in same)
            for other in same
        )
