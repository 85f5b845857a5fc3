"""Where each player's hands have been in the last few seconds."""

import math
from collections import deque
from dataclasses import dataclass
from itertools import pairwise

from referee.rules import PLAYERS, SIDES, Card, Player, Side
from referee.tracking.observation import Observation, Point, Shows
from referee.tracking.trails import Step, Trails

REACH_MM = 70.0
"""Fingertips this near the middle of a card may be holding it."""
_BESIDE_MM, _LEAVING_MM = 135.0, 25.0
_GRIP_MM, _STEADY_MM = 115.0, 8.0
_VISIT_MM = 105.0
"""A card can be tossed onto a pile from this far."""
OUT = 0.35
"""Fingertips this share of the way to the piles have left the row."""
TOSSING = 0.2
"""A long-fingered hand can flick a card to a pile from here."""
_DWELL_S = 0.17
_MEMORY_S = 15.0
_GAP_S = 0.16
"""Looks further apart than this could hide a whole trip to the piles."""
_OUTAGE_S = 0.45
"""And further than this, a card that was laid and covered, or taken back."""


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
        self.out_t = dict.fromkeys(PLAYERS, -math.inf)
        """When each player last had a hand beyond their row."""
        self.blind_t = -math.inf
        """When frames last went missing."""
        self.outage_t = -math.inf
        """When the picture came back after a gap in which anything could have happened."""
        self.missed_t = -math.inf
        """The same, where the spit piles did not plainly show afterwards what they had before."""
        self._piles: list[tuple[Shows, Card | None]] = []
        self._visits: deque[Visit] = deque()
        self._open: dict[tuple[Player, Side], Visit] = {}
        self._looks: dict[Player, deque[_Look]] = {player: deque(maxlen=150) for player in PLAYERS}
        self.trails = {player: Trails() for player in PLAYERS}
        self._t: float | None = None

    def update(self, seen: Observation) -> None:
        t = seen.t
        if self._t is not None and t - self._t > _GAP_S:
            self.blind_t = t
        piles = [(sight.shows, sight.card) for sight in seen.piles.values()]
        if self._t is not None and t - self._t > _OUTAGE_S:
            if piles != self._piles or ("hidden", None) in piles:
                self.missed_t = t
            self.outage_t = self.busy_t = t
            self.out_t = dict.fromkeys(PLAYERS, t)
        self._t, self._piles = t, piles
        if all(sight.shows == "hidden" for row in seen.rows.values() for sight in row):
            self.blind_t = t
        for player in PLAYERS:
            tips = [hand.tip_mm for hand in seen.hands if hand.player == player]
            reaches = [(_reach(seen, player, tip), *_nearest_pile(seen, tip)) for tip in tips]
            first, second, *_ = [*sorted((reach for reach, _, _ in reaches), reverse=True), -1.0, -1.0]
            self._looks[player].append(_Look(t, first, second, tips))
            self.out_t[player] = t if first > OUT else self.out_t[player]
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

    def was_out(self, player: Player, start: float, end: float, least: float = OUT, hands: int = 1) -> bool:
        reaches = ((look.reach, look.second_reach) for look in self._looks[player] if start <= look.t <= end)
        return any(each[hands - 1] > least for each in reaches)

    def went_out(self, player: Player, start: float, end: float) -> bool:
        """A hand of theirs may have carried a card to the piles in that time."""
        return self.blind_t > start or any(v.player == player and start < v.start < end for v in self._visits)

    def may_hold(self, player: Player, at_mm: Point, since: float) -> bool:
        """A hand beside a card has not drawn back from it. Thin fingers go unseen, so they may be on its edge."""
        looks = (look for look in self._looks[player] if look.t > min(since, self._looks[player][-1].t) - 0.3)
        away_mm = [min((math.dist(tip, at_mm) for tip in look.tips), default=math.inf) for look in looks]
        if len(away_mm) < 2:
            return False
        now_mm = away_mm[-1] if math.isfinite(away_mm[-1]) else away_mm[-2]
        if max(away_mm[-2:]) < _GRIP_MM and away_mm[-1] < away_mm[-2] + _STEADY_MM:
            return True
        return now_mm < min(_BESIDE_MM, sorted(away_mm)[1] + _LEAVING_MM)  # the very nearest may be a stray

    def near(self, player: Player, at_mm: Point) -> bool:
        """A hand can go unseen for a look, so the last three count."""
        return any(math.dist(tip, at_mm) < REACH_MM for look in list(self._looks[player])[-3:] for tip in look.tips)

    def made_one_trip(self, player: Player, left_t: float, first_t: float, second_t: float) -> bool:
        """One hand went out once, and stayed out while two cards landed. `left_t` is when both last lay in the row."""
        start, end = left_t - 0.1, second_t + 0.1
        paths = [[s for s in trail.steps if start <= s.t <= end] for trail in self.trails[player].between(start, end)]
        active = [path for path in paths if any(step.reach > -0.1 for step in path)]
        if len(active) != 1 or any(b.t - a.t > _GAP_S for a, b in pairwise(active[0])):
            return False
        (path,) = active
        trips = sum(before.reach <= TOSSING < after.reach for before, after in pairwise(path))
        stay = [step.reach for step in path if first_t - 0.04 <= step.t <= second_t + 0.04]
        return trips == 1 and path[0].reach <= TOSSING and min(stay, default=0.0) > OUT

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
