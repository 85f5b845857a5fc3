"""Where each player's hands have been in the last few seconds."""

import math
from collections import deque
from dataclasses import dataclass
from itertools import pairwise

from referee.rules import PLAYERS, SIDES, Player, Side
from referee.tracking.observation import Observation, Point
from referee.tracking.trails import Step, Trails

REACH_MM = 70.0
"""Fingertips this near the middle of a card may be holding it."""
_BESIDE_MM, _LEAVING_MM = 85.0, 10.0
_VISIT_MM = 105.0
"""A card can be tossed onto a pile from this far."""
OUT = 0.35
"""Fingertips this share of the way to the piles have left the row."""
_DWELL_S = 0.17
_MEMORY_S = 15.0
_GAP_S = 0.16
"""Looks further apart than this could hide a whole trip to the piles."""


@dataclass(slots=True)
class Visit:
    """A hand's stay at a spit pile."""

    player: Player
    side: Side
    start: float
    end: float


@dataclass(frozen=True, slots=True)
class _Look:
    t: float
    reach: float
    """Of the player's foremost hand."""
    second_reach: float
    tips: list[Point]


class HandHistory:
    def __init__(self) -> None:
        self.busy_t = -math.inf
        """When a hand was last between the rows or over much of a card."""
        self.hover_t = -math.inf
        """When a hand was last over any card."""
        self.blind_t = -math.inf
        """When frames last went missing."""
        self._visits: deque[Visit] = deque()
        self._open: dict[tuple[Player, Side], Visit] = {}
        self._looks: dict[Player, deque[_Look]] = {player: deque(maxlen=150) for player in PLAYERS}
        self.trails = {player: Trails() for player in PLAYERS}
        self._t: float | None = None

    def update(self, seen: Observation) -> None:
        t = seen.t
        if self._t is not None and t - self._t > _GAP_S:
            self.blind_t = t
        self._t = t
        if all(sight.shows == "hidden" for row in seen.rows.values() for sight in row):
            self.blind_t = t
        for player in PLAYERS:
            tips = [hand.tip_mm for hand in seen.hands if hand.player == player]
            reaches = [(_reach(seen, player, tip), *_nearest_pile(seen, tip)) for tip in tips]
            first, second, *_ = [*sorted((reach for reach, _, _ in reaches), reverse=True), -1.0, -1.0]
            self._looks[player].append(_Look(t, first, second, tips))
            steps = [Step(t, tip, reach) for tip, (reach, _, _) in zip(tips, reaches, strict=True)]
            self.trails[player].update(t, steps)
            visited = {side for reach, away_mm, side in reaches if reach > OUT and away_mm < _VISIT_MM}
            for side in SIDES:
                self._note(t, player, side, side in visited)
            if visited or any(sight.cover > 0.4 for sight in seen.rows[player]):
                self.busy_t = t
            if any(sight.cover > 0.1 for sight in seen.rows[player]):
                self.hover_t = t
        if any(sight.cover > 0.1 for sight in seen.piles.values()):
            self.busy_t = t
        while self._visits and self._visits[0].end < t - _MEMORY_S:
            self._visits.popleft()

    def _note(self, t: float, player: Player, side: Side, there: bool) -> None:
        if not there:
            return
        visit = self._open.get((player, side))
        if visit and t - visit.end < _GAP_S:
            visit.end = t
        else:
            self._open[player, side] = Visit(player, side, t, t)
            self._visits.append(self._open[player, side])

    def visits(self, side: Side, start: float, end: float, player: Player | None = None) -> list[Visit]:
        return [
            v
            for v in self._visits
            if v.side == side and v.end >= start and v.start <= end and player in (None, v.player)
        ]

    def is_out(self, player: Player) -> bool:
        """A hand of theirs is on its way to the spit piles, or there."""
        return bool(self._looks[player]) and self._looks[player][-1].reach > OUT

    def was_out(self, player: Player, start: float, end: float, hands: int = 1) -> bool:
        reaches = ((look.reach, look.second_reach) for look in self._looks[player] if start <= look.t <= end)
        return any(each[hands - 1] > OUT for each in reaches)

    def went_out(self, player: Player, start: float, end: float) -> bool:
        """A hand of theirs may have carried a card to the piles in that time."""
        return self.blind_t > start or any(v.player == player and start < v.start < end for v in self._visits)

    def may_hold(self, player: Player, at_mm: Point) -> bool:
        """A hand is keeping still beside a card. Thin fingers can go unseen, so they may be on it."""
        looks = list(self._looks[player])[-2:]
        beside = [tip for tip in looks[-1].tips if math.dist(tip, at_mm) < _BESIDE_MM] if looks else []
        nearest_mm = min((math.dist(tip, at_mm) for look in looks[:-1] for tip in look.tips), default=math.inf)
        return any(math.dist(tip, at_mm) < nearest_mm + _LEAVING_MM for tip in beside)

    def near(self, player: Player, at_mm: Point) -> bool:
        """A hand can go unseen for a look, so the last three count."""
        return any(math.dist(tip, at_mm) < REACH_MM for look in list(self._looks[player])[-3:] for tip in look.tips)

    def _was_idle_in_middle(self, player: Player, left_t: float) -> bool:
        """A hand was out before the cards left the row, or lies flat across a pile: it carried neither."""
        looks = self._looks[player]
        before = [look.reach > OUT for look in looks if left_t - 0.25 <= look.t <= left_t + 0.01]
        recent = [look for look in looks if look.t > looks[-1].t - 0.9 and look.reach > 1.2]
        return sum(before) > len(before) / 2 or (len(recent) > 1 and recent[-1].t - recent[0].t > 0.6)

    def made_one_trip(self, player: Player, left_t: float, first_t: float, second_t: float) -> bool:
        """One hand went out once, and stayed out while two cards landed. `left_t` is when both last lay in the row."""
        looks = [look for look in self._looks[player] if left_t <= look.t <= second_t + 0.25]
        between = [look.reach for look in looks if first_t - 0.04 <= look.t <= second_t + 0.04]
        if self._was_idle_in_middle(player, left_t) or any(look.second_reach > -0.1 for look in looks):
            return False
        # For a look, the playing hand may go unseen and leave only the resting one.
        reaches = [max(a.reach, b.reach) for a, b in pairwise(looks) if b.t < second_t + 0.1]
        trips = sum(before <= OUT < after for before, after in pairwise(reaches))
        stayed = [reach > 0.5 for reach in between]
        return trips == 1 and any(stayed) and all(a or b for a, b in pairwise(stayed))

    def origin(self, player: Player, landed_t: float) -> Point | None:
        """Where the hand that brought a card to a pile set out from, if that was seen."""
        came = self.trails[player].came_out(OUT, landed_t)
        if len(came) != 1 or self.blind_t > landed_t - 1.0:
            return None
        ((trail, t),) = came.items()
        return trail.origin(t)

    def dwelt(self, player: Player, at_mm: Point, start: float, end: float) -> bool:
        """Their fingers may have stopped at a place, as they must to turn or take a card there."""
        times = {step.t for step in self.trails[player].steps(start, end) if math.dist(step.tip_mm, at_mm) < REACH_MM}
        return self.blind_t > start or (len(times) > 1 and max(times) - min(times) > _DWELL_S)


def _nearest_pile(seen: Observation, tip: Point) -> tuple[float, Side]:
    return min((math.dist(tip, sight.at_mm), side) for side, sight in seen.piles.items())


def _reach(seen: Observation, player: Player, tip: Point) -> float:
    """0 with the fingertips at the player's own row, 1 with them level with the spit piles."""
    row_y = sum(sight.at_mm[1] for sight in seen.rows[player]) / len(seen.rows[player])
    piles_y = sum(sight.at_mm[1] for sight in seen.piles.values()) / len(seen.piles)
    return (tip[1] - row_y) / ((piles_y - row_y) or 1.0)
