"""Judging the slap at the end of a deal, and following who takes which pile."""

import math
from dataclasses import dataclass

from referee.rules import PLAYERS, SIDES, Player, Side, opponent, other_side
from referee.tracking.hands import REACH_MM
from referee.tracking.observation import Observation, Point

_DOWN_MM = 14.0
"""A hand this near to where it comes to rest has come down."""
_REST_S = 0.2
"""A hand that stays over a pile this long is on it, not passing."""
_CLEAR_LEAD_S = 0.05
"""The smallest lead that the frames can show. Less risks giving the slap to the wrong player."""


@dataclass(frozen=True)
class Slap:
    t: float
    player: Player | None
    """None when it is too close to call."""
    pile: Side


@dataclass(frozen=True)
class _Touch:
    t: float
    tip: Point
    side: Side


class SlapJudge:
    def __init__(self, ended_t: float) -> None:
        self._ended_t = ended_t
        self._touches: dict[Player, list[_Touch]] = {player: [] for player in PLAYERS}
        self._early: set[Player] = set()
        self._down: dict[Player, _Touch] = {}
        self._uppermost: dict[Side, list[Player]] = {side: [] for side in SIDES}
        self._last_hand: dict[Side, tuple[float, Player]] = {}
        self._takers: dict[Side, Player] = {}
        self._t = ended_t
        self._frame_s = 0.0
        self.slap: Slap | None = None

    def update(self, seen: Observation) -> Slap | None:
        """Returns the slap at the look that decides it. Looks from just before the deal's end are welcome."""
        gap_s, self._t = seen.t - self._t, seen.t
        for side, sight in seen.piles.items():
            if sight.under and sight.cover > 0.3:
                self._last_hand[side] = (seen.t, sight.under)
            if sight.shows == "empty" and side in self._last_hand and seen.t - self._last_hand[side][0] < 1.0:
                self._takers.setdefault(side, self._last_hand[side][1])
        if self.slap:
            return None
        for player in PLAYERS:
            self._follow(player, seen)
        if not any(self._touches.values()):
            self._frame_s = 0.0
        self._frame_s = max(self._frame_s, gap_s)
        for side, sight in seen.piles.items():
            if sight.under and self._down:
                self._uppermost[side].append(sight.under)
        self.slap = self._verdict(seen.t)
        return self.slap

    def _follow(self, player: Player, seen: Observation) -> None:
        tips = (hand.tip_mm for hand in seen.hands if hand.player == player)
        reaches = [(math.dist(tip, sight.at_mm), side, tip) for tip in tips for side, sight in seen.piles.items()]
        away, side, tip = min(reaches, default=(math.inf, SIDES[0], (0.0, 0.0)))
        touches = self._touches[player]
        if player in self._down:
            return
        if away > 1.3 * REACH_MM:
            touches.clear()
            self._early.discard(player)
            return
        if seen.t <= self._ended_t + 0.1:
            self._early.add(player)  # a hand on a pile before the deal has ended is no slap
        if player in self._early:
            return
        touches.append(_Touch(seen.t, tip, side))
        resting = touches[-1]
        for touch in reversed(touches):
            if math.dist(touch.tip, tip) > _DOWN_MM:
                break
            resting = touch
        if seen.t - resting.t >= _REST_S and seen.piles[side].cover > 0.25:
            self._down[player] = _Touch(resting.t, tip, side)

    def _verdict(self, t: float) -> Slap | None:
        if not self._down:
            return None
        first = min(self._down, key=lambda player: self._down[player].t)
        down, rival = self._down[first], opponent(first)
        rival_touches = self._touches[rival]
        rival_down = self._down.get(rival)
        if rival_touches and not rival_down and t - down.t < 3 * _REST_S:
            return None
        lead_s = rival_down.t - down.t if rival_down else math.inf
        if rival_touches and rival_touches[-1].side == down.side:
            # On one pile the lower hand wins, and the hand that shows is the upper one.
            upper = self._uppermost[down.side][-4:]
            if len(upper) < 4 and t - down.t < 3 * _REST_S:
                return None
            if upper.count(first) == 4 and lead_s < 4 * _CLEAR_LEAD_S:
                return Slap(down.t, None, down.side)
            if upper.count(rival) == 4 and rival_down:
                return Slap(down.t, first, down.side) if lead_s > 0 else Slap(down.t, None, down.side)
            if not rival_down:
                lead_s = rival_touches[0].t - down.t
        return Slap(down.t, first if lead_s > max(_CLEAR_LEAD_S, 1.5 * self._frame_s) else None, down.side)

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
