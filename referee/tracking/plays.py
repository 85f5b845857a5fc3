"""Logging each card that lands or leaves, and calling the illegal ones, once the accounts agree."""

import math
from collections.abc import Callable
from functools import partial

from referee.events.event import Event
from referee.rules import DECK, PLAYERS, UNREAD, Card, Side
from referee.tracking import odds
from referee.tracking.account import Account, Act
from referee.tracking.hands import Hands
from referee.tracking.landing import PRESSED_S
from referee.tracking.moves import OUTAGE_S
from referee.tracking.search import Search
from referee.tracking.tracks import Tracks

CALL_WITHIN_S = 3.3
"""An act that is still in doubt by then is logged, and nothing is said."""
_WORTH_A_LOOK = 0.8
_THINK_BACK_S, _WITHDRAWN_S, _STALE_S = 2.0, 1.3, 10.0
_HELD_S = 2.3
"""A card from the hand may be held over a pile this long, with the fingers unseen, and then moved or taken away."""
_QUICKEST_S = 0.25
"""From one card to the next on a pile."""
_SETTLES_S = 1.2
"""A legal card waits this long to be logged: another may turn out to have landed just before it."""


class Plays:
    def __init__(
        self,
        search: Search,
        tracks: Tracks,
        hands: Hands,
        look_twice: Callable[[Act], None],
        is_being_studied: Callable[[Side], bool],
    ) -> None:
        self._search, self._tracks, self._hands = search, tracks, hands
        self._look_twice, self._is_being_studied = look_twice, is_being_studied
        self.logged: list[Act] = []
        self._studied: list[Act] = []
        self.is_behind = False
        """Some acts may be waiting to be logged."""

    def update(self, now: float, may_accuse: bool, last_chance: bool = False, until_t: float = math.inf) -> list[Event]:
        search = self._search
        waiting = self._unlogged()
        for act in waiting:
            is_new = not any(act.is_like(other) for other in self._studied)
            if (
                act.reason
                and may_accuse
                and is_new
                and search.support(act, exactly=False) > _WORTH_A_LOOK
                and self._has_lain(act)
            ):
                self._studied = [*self._studied[-5:], act]
                self._look_twice(act)
                waiting = self._unlogged()
        events = []
        called_t = max((act.t for act in waiting if act.type == "illegal_play"), default=-math.inf)
        for act in waiting:
            t = self.landed_t(act)
            late = (last_chance and act.t <= until_t) or now > self._deadline_t(act, t)
            if not (late or last_chance or act.t <= called_t or now - t > self._settles_s(act)):
                continue
            sure = search.support(act, exactly=True) > odds.CALL_SHARE and not self.may_lie_on_another(act)
            if act.type == "illegal_play":
                sure &= not self._is_being_studied(act.pile) and not self._may_be_innocent(act, now)
                sure &= may_accuse and not late and any(act.is_like(other) for other in self._studied)
                if sure:
                    search.think_twice(act.t - _THINK_BACK_S, now)
                    beneath = search.share(partial(_has_it_on_the_same_card, act))
                    sure = search.support(act, exactly=True) > odds.CALL_SHARE and beneath > _WORTH_A_LOOK
            if (sure and act.card != UNREAD) or (late and search.support(act, exactly=False) > 0.5):
                self.logged.append(act)
                if act.type != "take_back" or not self._was_only_held(act):
                    events.append(_event(act._replace(t=t), now, sure))
        self.is_behind = not last_chance or until_t < math.inf
        return events

    def _settles_s(self, act: Act) -> float:
        position = self._search.best.position
        may_be_held = not position.row(act.player).is_seen and position.tops.get(act.pile) == act.card
        return _HELD_S if may_be_held and act.type == "play" else _SETTLES_S

    def _deadline_t(self, act: Act, landed_t: float) -> float:
        """A card cannot be judged while it is held, so a long press does not use up its time."""
        return max(landed_t, self._tracks.held_until(act.card, act.t) - PRESSED_S) + CALL_WITHIN_S

    def may_lie_on_another(self, act: Act) -> bool:
        """Another card is unaccounted for, whose hand was at the same pile at about that time."""
        position = self._search.best.position
        holding = (player for player in PLAYERS if position.row(player).in_hand)
        visits = (
            visit
            for player in holding
            for visit in self._hands.visits(
                player, act.pile, act.t - 0.8, self._tracks.held_until(act.card, act.t) - 0.2
            )
        )
        return act.type != "take_back" and any(
            visit.trail.player != act.player and visit.nearest_mm < 85 for visit in visits
        )

    def _may_be_innocent(self, act: Act, now: float) -> bool:
        """What the accounts are too sure of, since they take each sight as a separate piece of evidence."""
        assert act.on
        return (
            (act.reason == "too_late" and self._tracks.may_be_held(act.on, now - _WITHDRAWN_S))
            or self._missing_card_bridges(act)
            or self._may_have_missed_a_card(act)
            or self._follows_an_outage(act)
            or self._was_withdrawn(act)
        )

    def _missing_card_bridges(self, act: Act) -> bool:
        """The player may have brought two cards at once, of which the lower is never seen."""
        bridges = self._search.rules.bridges
        laid = {other.card for other in self._search.best.story if other.t < act.t and other.type != "take_back"}
        missing = self._tracks.gone_from_row(act.player, act.t - CALL_WITHIN_S, act.t) - laid
        return act.on is not None and any(bridges(card, act.on, act.card) for card in missing)

    def _may_have_missed_a_card(self, act: Act) -> bool:
        """With no row to miss a card from, the one beneath must be seen to have lain there, and to have come last."""
        assert act.on
        best, tracks = self._search.best, self._tracks
        if best.position.has_both_rows:
            return False
        if not (tracks.has_lain(act.on, act.t - _STALE_S) or self._was_found(act.on)):
            return True
        seen_t = min(act.t, tracks.last_seen_t(act.on, before=act.t))
        visits = (
            visit for player in PLAYERS for visit in self._hands.visits(player, act.pile, seen_t, act.t - _QUICKEST_S)
        )
        return act.t - seen_t > _QUICKEST_S and any(
            visit.trail.player != act.player or visit.end < act.t - _QUICKEST_S or self._could_bridge(act)
            for visit in visits
        )

    def _was_found(self, card: Card) -> bool:
        position = self._search.best.position
        return any(
            laid.card == card and laid.how != "play" and laid.how != "illegal"
            for laid in position.left + position.right
        )

    def _could_bridge(self, act: Act) -> bool:
        return act.on is not None and any(self._search.rules.bridges(card, act.on, act.card) for card in DECK)

    def _follows_an_outage(self, act: Act) -> bool:
        """Any cards may have landed between the two, with no picture of them."""
        assert act.on
        source = self._tracks.in_row(act.on, act.t)
        beneath_t = max(self._tracks.last_seen_t(act.on, before=act.t), source.last if source else act.t - _STALE_S)
        return self._hands.blind_s(beneath_t, self._hands.now) > OUTAGE_S

    def _was_withdrawn(self, act: Act) -> bool:
        """A card that is back so soon, with nothing said, may only have been held very still."""
        story = self._search.best.story
        return any(
            each.type == "take_back" and each.card == act.card and 0 < each.t - act.t < _WITHDRAWN_S for each in story
        )

    def _was_only_held(self, take_back: Act) -> bool:
        story = self._search.best.story
        laid = (act for act in story if act.type == "illegal_play" and act.card == take_back.card)
        return any(self._was_withdrawn(act) and not self._tracks.has_lain(act.card, act.t) for act in laid)

    def _has_lain(self, act: Act) -> bool:
        """Seen with no hand on it, or seen before another card was played on it."""
        covered = any(
            other.on == act.card and other.t > act.t and other.type == "play" for other in self._search.best.story
        )
        if covered and act.type == "illegal_play" and self._tracks.last_seen_t(act.card) > act.t + 0.1:
            return True
        return self._tracks.has_lain(act.card, act.t - _THINK_BACK_S * (act.type == "take_back"))

    def landed_t(self, act: Act) -> float:
        if act.type == "take_back":
            return act.t
        if self._search.best.position.row(act.player).is_seen:
            return self._tracks.landed_t(act.card, act.t)
        return self._tracks.came_to_rest_t(act.card, act.t)

    def rename(self, old: Card, new: Card) -> None:
        self.logged = [act._replace(card=new) if act.card == old else act for act in self.logged]

    def _unlogged(self) -> list[Act]:
        known = {(act.t, act.pile, act.type == "take_back") for act in self.logged}
        # A card that was logged is not logged again under a better name.
        story = (act for act in self._search.best.story if (act.t, act.pile, act.type == "take_back") not in known)
        return [act for act in story if not self._is_logged(act)]

    def _is_logged(self, act: Act) -> bool:
        same = [other for other in self.logged if other.card == act.card]
        # With a deck each, the opponent may lay the same card. Whose a spit card was is often a guess.
        twins = {each.t for each in self._search.best.story if each.card == act.card and each.player != act.player}
        same = [
            other
            for other in same
            if other.player == act.player or ("spit" in (act.type, other.type) and other.t not in twins)
        ]
        return any(
            act.is_like(other) and not any(other.t < undone.t < act.t and not act.is_like(undone) for undone in same)
            for other in same
        )


def _has_it_on_the_same_card(act: Act, account: Account) -> bool:
    return any(other.on == act.on and act.is_like(other) for other in account.story)


def _event(act: Act, now: float, sure: bool) -> Event:
    card, on = (None if card == UNREAD else card for card in (act.card, act.on))
    if card is None or (act.type == "illegal_play" and not sure):
        return Event("resync", act.t, now, act.player, card, on, act.pile, reason="table")
    return Event(
        act.type, act.t, now, act.player, card, on, act.pile, act.reason if act.type == "illegal_play" else None
    )
