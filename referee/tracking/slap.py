"""Judging the slap at the end of a deal, and following who takes which pile."""

import math
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import takewhile

from referee.rules import PLAYERS, SIDES, Card, Player, Side, opponent, other_side
from referee.tracking.observation import Observation, Point
from referee.tracking.steady import SURE

_ON_PILE_MM = 110.0
"""The fingertips of a flat hand reach this far past the middle of the pile under it."""
_DOWN_MM = 24.0
"""A hand this near to where it comes to rest has come down."""
_REST_S = 0.12
"""A hand that stays over a pile this long is on it, not passing."""
_REACTION_S = 0.35
"""A hand that reaches a pile this soon after the last card was already on its way, with a card of its own."""
_CLEAR_LEAD_S = 0.06
"""The smallest lead that timing alone can show. Less risks giving the slap to the wrong player."""
_WAIT_S = 0.6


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
    on_pile: bool


class _Swing:
    """One player's hand on its way to a pile."""

    def __init__(self, ended_t: float, tops: Mapping[Side, Card]) -> None:
        self._ended_t, self._tops = ended_t, tops
        self._path: deque[_Touch] = deque(maxlen=40)
        self._early = False
        self.down: _Touch | None = None
        self.blur_s = 0.0
        """The gap between the two looks that its arrival fell between."""

    def over(self, t: float) -> Side | None:
        last = self.down or (self._path[-1] if self._path and t - self._path[-1].t < 2 * _REST_S else None)
        return last.side if last and last.on_pile and not self._early else None

    def follow(self, seen: Observation, tips: list[Point]) -> None:
        reaches = [(math.dist(tip, sight.at_mm), side, tip) for tip in tips for side, sight in seen.piles.items()]
        if self.down or not reaches:
            return
        away_mm, side, tip = min(reaches)
        touch = _Touch(seen.t, tip, side, away_mm < _ON_PILE_MM)
        last = self._path[-1] if self._path else touch
        if last.on_pile and math.dist(last.tip, tip) > 1.5 * _ON_PILE_MM and seen.piles[last.side].cover > 0.5:
            return  # the hand is lost under the rival's, and this is the player's other one
        self._path.append(touch)
        if seen.t <= self._ended_t + _REACTION_S:
            self._early = touch.on_pile  # a hand on a pile before the deal has ended is no slap
        elif not any(each.on_pile for each in list(self._path)[-2:]):
            self._early = False
        shown = seen.piles[side]
        if touch.on_pile and shown.confidence >= SURE and shown.card != self._tops.get(side):
            self._early = True  # it brings a card that came too late
        if self._early or not touch.on_pile or seen.piles[side].cover < 0.3:
            return
        after = touch
        for before in reversed(self._path):
            if math.dist(before.tip, tip) > _DOWN_MM:
                far_mm, near_mm = math.dist(before.tip, tip), math.dist(after.tip, tip)
                t = after.t - (after.t - before.t) * (_DOWN_MM - near_mm) / (far_mm - near_mm)
                if seen.t - after.t >= _REST_S:
                    self.down, self.blur_s = _Touch(t, tip, side, True), after.t - before.t
                return
            after = before

    def reached_t(self) -> float:
        """When it was first over the pile that it is over now: it came down no sooner."""
        touches = list(takewhile(lambda touch: touch.on_pile, reversed(self._path)))
        return touches[-1].t if touches else math.inf


class SlapJudge:
    def __init__(self, ended_t: float, tops: Mapping[Side, Card]) -> None:
        self._swings = {player: _Swing(ended_t, tops) for player in PLAYERS}
        self._uppermost: dict[Side, deque[Player | None]] = {side: deque(maxlen=4) for side in SIDES}
        self._last_hand: dict[Side, tuple[float, Player]] = {}
        self._takers: dict[Side, Player] = {}
        self.slap: Slap | None = None

    def update(self, seen: Observation) -> Slap | None:
        """Returns the slap at the look that decides it."""
        for side, sight in seen.piles.items():
            self._uppermost[side].append(sight.under)
            if sight.under and sight.cover > 0.3:
                self._last_hand[side] = (seen.t, sight.under)
            if sight.shows == "empty" and side in self._last_hand and seen.t - self._last_hand[side][0] < 1.0:
                self._takers.setdefault(side, self._last_hand[side][1])
        if self.slap:
            return None
        for player, swing in self._swings.items():
            swing.follow(seen, [hand.tip_mm for hand in seen.hands if hand.player == player])
        self.slap = self._verdict(seen.t)
        return self.slap

    def _verdict(self, t: float) -> Slap | None:
        downs = [(swing.down.t, player, swing.down.side) for player, swing in self._swings.items() if swing.down]
        if not downs:
            return None
        down_t, first, side = min(downs)
        swing, rival = self._swings[first], self._swings[opponent(first)]
        if rival.over(t) is None:
            return Slap(down_t, first, side)
        if not rival.down and t - down_t < _WAIT_S:
            return None
        lead_s = (rival.down.t if rival.down else rival.reached_t()) - down_t
        clear_s = max(_CLEAR_LEAD_S, 1.6 * swing.blur_s, 1.6 * rival.blur_s)
        if rival.over(t) == side:
            # On one pile the lower hand wins, and the hand that shows is the upper one.
            if set(self._uppermost[side]) == {opponent(first)}:
                clear_s = 0.0
            elif set(self._uppermost[side]) == {first}:
                clear_s *= 3
        return Slap(down_t, first if lead_s > clear_s else None, side)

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
