"""Judging the slap at the end of a deal, and following who takes which pile."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise, takewhile

from referee.observation import Observation, Place
from referee.rules import SIDES, Card, Player, Side, opponent, other_side

REACH_MM = 70.0
_ON_PILE = 0.25
"""The cover at which a hand is on a pile."""
_REST_S = 0.25
"""A hand that stays on a pile this long is not passing over it."""
_REACTION_S = 0.35
"""A hand that reaches a pile this soon after the last card was already on its way, with a card of its own."""
_CLEAR_LEAD_S = 0.06
"""The smallest lead that timing alone can show. Less risks giving the slap to the wrong player."""


@dataclass(frozen=True)
class Slap:
    t: float
    player: Player | None
    """None when it is too close to call."""
    pile: Side


@dataclass(frozen=True)
class _Arrival:
    t: float
    player: Player
    side: Side
    blur_s: float
    """The gap between the two looks that it fell between."""


class _Hold:
    """The looks for which a pile has been under a hand without a break."""

    def __init__(self, side: Side, ended_t: float, top: Card | None) -> None:
        self._side, self._ended_t, self._top = side, ended_t, top
        self._before = (ended_t, 0.0)
        self.looks: list[tuple[float, Place]] = []
        self._early: Player | None = None

    def update(self, t: float, sight: Place) -> None:
        if sight.cover < _ON_PILE:
            self._before, self.looks, self._early = (t, sight.cover), [], None
            return
        brings_a_card = sight.cover < 0.5 and any(c.confidence > 0.75 and c.card != self._top for c in sight.cards[:1])
        if not self._early and (t <= self._ended_t + _REACTION_S or brings_a_card):
            self._early = sight.under  # a hand on a pile before the deal has ended is no slap
        if sight.under == self._early:
            self._before, self.looks = (t, 0.0), []
        else:
            self.looks.append((t, sight))

    def arrival(self) -> _Arrival | None:
        """When the hand that is there had covered most of what it came to cover."""
        if not self.looks or not (player := self.looks[0][1].under):
            return None
        own = [(t, sight.cover) for t, sight in takewhile(lambda look: look[1].under == player, self.looks)]
        level = 0.7 * max(cover for t, cover in own if t <= own[0][0] + _REST_S / 2)
        (t0, low), (t1, high) = next(pair for pair in pairwise([self._before, *own]) if pair[1][1] >= level)
        return _Arrival(t0 + (t1 - t0) * max(0.0, level - low) / (high - low), player, self._side, t1 - t0)

    @property
    def lasted_s(self) -> float:
        return self.looks[-1][0] - self.looks[0][0] if self.looks else 0.0


class SlapJudge:
    def __init__(self, ended_t: float, tops: Mapping[Side, Card]) -> None:
        self._holds = {side: _Hold(side, ended_t, tops.get(side)) for side in SIDES}
        self._reached_t: dict[tuple[Player, Side], float] = {}
        self._last_hand: dict[Side, tuple[float, Player]] = {}
        self._takers: dict[Side, Player] = {}
        self.slap: Slap | None = None

    def update(self, seen: Observation) -> Slap | None:
        """Returns the slap at the look that decides it."""
        for side, sight in seen.piles.items():
            # The upper hand on a contested pile leaves last or first, so it is whoever is alone at it in the end.
            near = {hand.player for hand in seen.hands if math.dist(hand.tip_mm, sight.at_mm) < REACH_MM}
            holder = near.pop() if len(near) == 1 else sight.under if sight.cover > _ON_PILE else None
            if holder and not sight.bare:
                self._last_hand[side] = (seen.t, holder)
            if sight.bare and side in self._last_hand and seen.t - self._last_hand[side][0] < 1.0:
                self._takers.setdefault(side, self._last_hand[side][1])
        if self.slap:
            return None
        for side, sight in seen.piles.items():
            self._holds[side].update(seen.t, sight)
            if not self._holds[side].looks:
                self._reached_t = {key: t for key, t in self._reached_t.items() if key[1] != side}
            for hand in seen.hands:
                if math.dist(hand.tip_mm, sight.at_mm) < REACH_MM:
                    self._reached_t.setdefault((hand.player, side), seen.t)
        self.slap = self._verdict()
        return self.slap

    def _verdict(self) -> Slap | None:
        arrivals = sorted(filter(None, (hold.arrival() for hold in self._holds.values())), key=lambda each: each.t)
        if not arrivals or (hold := self._holds[arrivals[0].side]).lasted_s < _REST_S:
            return None
        first, rival = arrivals[0], opponent(arrivals[0].player)
        clear_s = max(_CLEAR_LEAD_S, 1.3 * first.blur_s)
        rival_t = min((each.t for each in arrivals if each.player == rival), default=math.inf)
        # On one pile the lower hand wins, so a rival whose hand shows on top came second, however narrowly.
        if not all(sight.under == rival for _, sight in hold.looks[-3:]):
            rival_t = min(rival_t, self._reached_t.get((rival, first.side), math.inf) - clear_s / 2)
        return Slap(first.t, first.player if rival_t - first.t > clear_s else None, first.side)

    def takers(self, both_seen: bool = False) -> dict[Side, Player] | None:
        """Who was seen to take each pile. One pile taken settles the other, unless `both_seen` is asked for."""
        if len(self._takers) == 2:
            return dict(self._takers) if len(set(self._takers.values())) == 2 else None
        if both_seen or not self._takers:
            return None
        ((side, player),) = self._takers.items()
        return {side: player, other_side(side): opponent(player)}

    def taker(self, side: Side) -> Player | None:
        return self._takers.get(side)
