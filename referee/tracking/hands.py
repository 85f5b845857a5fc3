"""Where each hand has been in the last few seconds."""

import math
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from referee.rules import PLAYERS, Player, Side
from referee.table.observation import Observation, Point

GRIP_MM = 110.0
"""Fingertips this near the middle of a card may be holding it, or tossing it."""
OUT = 0.3
"""Fingertips this share of the way to the piles have left the row."""
_FURTHEST = 1.8
"""A hand that seems to reach to the opponent's row is the opponent's."""
_MEMORY_S = 10.0
_BLINK_S = 0.25
"""Looks further apart could hide a trip to the piles. A hand that goes unseen for longer is a new one."""
_LOST_S = 2.0
"""Unless it shows up again, within this, where it lay."""
_FASTEST_MM_S, _MISSED_MM_S = 2400.0, 500.0
_STILL_MM = 18.0
_HAND_MM = 130.0
"""From the piles to where a player with no row in view fetches cards."""


class Step(NamedTuple):
    t: float
    tip_mm: Point
    reach: float
    """0 with the fingertips at the player's own row, 1 with them level with the spit piles."""


@dataclass(slots=True)
class Visit:
    """A hand's stay at a spit pile."""

    hand_track: "HandTrack"
    side: Side
    start: float
    end: float
    set_off_t: float
    """When it left the row."""
    nearest_mm: float


@dataclass(eq=False, slots=True)
class HandTrack:
    """One hand, followed from look to look."""

    player: Player
    since: float
    steps: deque[Step] = field(default_factory=lambda: deque(maxlen=150))
    moved_t: float = -math.inf
    rests_at: Point = (math.inf, math.inf)
    in_row_t: float = -math.inf
    out_t: float = -math.inf
    visits: dict[Side, Visit] = field(default_factory=dict)

    def heading_for(self, t: float) -> Point:
        """Where it will be if it carries on. This keeps two hands apart as they cross."""
        before, last = self.steps[-2 if len(self.steps) > 1 else -1], self.steps[-1]
        ahead = 0.8 * min(t - last.t, 0.1) / max(last.t - before.t, 0.03)
        (x0, y0), (x1, y1) = before.tip_mm, last.tip_mm
        return x1 + ahead * (x1 - x0), y1 + ahead * (y1 - y0)

    def between(self, start: float, end: float) -> list[Step]:
        return [step for step in self.steps if start <= step.t <= end]


class Hands:
    def __init__(self) -> None:
        self.now = -math.inf
        self.hand_tracks: list[HandTrack] = []
        self.present: list[HandTrack] = []
        """Those that are in this look."""
        self.moved_t = -math.inf
        self._visits: deque[Visit] = deque()
        self._gaps: deque[tuple[float, float]] = deque(maxlen=30)

    def update(self, seen: Observation) -> None:
        t = seen.t
        if t - self.now > _BLINK_S and self.now > -math.inf:
            if (self.now, t) not in self._gaps:
                self._gaps.append((self.now, t))
            self.moved_t = t
        self.now, self.present = t, []
        self.hand_tracks = [hand_track for hand_track in self.hand_tracks if t - hand_track.steps[-1].t < _MEMORY_S]
        for player in PLAYERS:
            row, piles_y = seen.rows[player], seen.middle_y_mm
            hand_y = piles_y + (_HAND_MM if player == "A" else -_HAND_MM)
            row_y = sum(place.at_mm[1] for place in row) / len(row) if row else hand_y
            own = (hand.tip_mm for hand in seen.hands if hand.player == player)
            reaches = {tip: (tip[1] - row_y) / ((piles_y - row_y) or 1.0) for tip in own}
            for hand_track, tip in self._match(player, [tip for tip, reach in reaches.items() if reach < _FURTHEST]):
                self._extend(hand_track, Step(t, tip, reaches[tip]), seen)
        while self._visits and self._visits[0].end < t - _MEMORY_S:
            self._visits.popleft()

    def forget(self) -> None:
        """Earlier looks are about to be given again."""
        self.now = self.moved_t = -math.inf
        self.hand_tracks, self.present = [], []
        self._visits.clear()

    def lose_sight(self) -> None:
        self._gaps.append((self.now - _BLINK_S, self.now))

    def _match(self, player: Player, tips: list[Point]) -> Iterator[tuple[HandTrack, Point]]:
        """The hands of the last look choose first, and of those the nearest."""
        pairs = []
        for hand_track in self.hand_tracks if tips else ():
            last = hand_track.steps[-1]
            unseen_s = self.now - last.t
            was_resting = last.t - hand_track.moved_t > _BLINK_S and unseen_s <= _LOST_S
            if hand_track.player == player and (unseen_s <= _BLINK_S or was_resting):
                reach_mm = _FASTEST_MM_S * min(0.1, unseen_s + 0.02) if unseen_s <= _BLINK_S else 2 * _STILL_MM
                for tip in tips:
                    if math.dist(last.tip_mm, tip) < reach_mm:
                        miss_mm = math.dist(hand_track.heading_for(self.now), tip) + _MISSED_MM_S * unseen_s
                        pairs.append((unseen_s > _BLINK_S, miss_mm, hand_track, tip))
        for _, _, hand_track, tip in sorted(pairs, key=lambda pair: pair[:2]):
            if hand_track.steps[-1].t < self.now and tip in tips:
                tips.remove(tip)
                yield hand_track, tip
        for tip in tips:
            self.hand_tracks.append(HandTrack(player, self.now, in_row_t=self.now - 0.2))
            yield self.hand_tracks[-1], tip

    def _extend(self, hand_track: HandTrack, step: Step, seen: Observation) -> None:
        t = step.t
        if math.dist(step.tip_mm, hand_track.rests_at) > _STILL_MM:
            hand_track.rests_at, hand_track.moved_t = step.tip_mm, t
            # A hand that flickers into view at the table's edge has not moved.
            if hand_track.steps or step.reach > 0:
                self.moved_t = t
        hand_track.steps.append(step)
        self.present.append(hand_track)
        if step.reach < OUT:
            hand_track.in_row_t = t
            return
        hand_track.out_t = t
        for side, pile in seen.piles.items():
            if (away_mm := math.dist(step.tip_mm, pile.at_mm)) < GRIP_MM:
                visit = hand_track.visits.get(side)
                if visit and visit.end > hand_track.in_row_t and t - visit.end <= _BLINK_S:
                    visit.end, visit.nearest_mm = t, min(visit.nearest_mm, away_mm)
                else:
                    hand_track.visits[side] = Visit(hand_track, side, t, t, hand_track.in_row_t, away_mm)
                    self._visits.append(hand_track.visits[side])

    def visits(self, player: Player, side: Side, start: float, end: float) -> list[Visit]:
        return [
            v
            for v in self._visits
            if v.end >= start and v.start <= end and v.side == side and v.hand_track.player == player
        ]

    def blind_s(self, start: float, end: float) -> float:
        """How much of that time there were no looks for."""
        return sum(max(0.0, min(end, after) - max(start, before)) for before, after in self._gaps)

    def outage_s(self, start: float, end: float) -> float:
        """The whole length of the gaps that reach into that time: what is dated within one may be anywhere in it."""
        return sum(after - before for before, after in self._gaps if before < end and after > start)

    def is_near(self, player: Player, at_mm: Point) -> bool:
        return any(
            hand_track.player == player and math.dist(hand_track.steps[-1].tip_mm, at_mm) < GRIP_MM
            for hand_track in self.present
        )

    def reaching(self, since: float) -> frozenset[Player]:
        return frozenset(hand_track.player for hand_track in self.hand_tracks if hand_track.out_t > since)

    def are_out(self) -> set[Player]:
        """Who has a hand on its way to the spit piles, or there."""
        return {
            hand_track.player
            for hand_track in self.present
            if hand_track.steps[-1].reach > OUT and self.now - hand_track.moved_t < 1.0
        }
