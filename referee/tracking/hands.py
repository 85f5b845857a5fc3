"""Where each player's hands have been in the last few seconds."""

import math
from collections import deque
from dataclasses import dataclass

from referee.rules import PLAYERS, SIDES, Player, Side
from referee.tracking.observation import Observation, Point

REACH_MM = 70.0
"""Fingertips this near the middle of a card may be holding it."""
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


class HandHistory:
    def __init__(self) -> None:
        self.tips: dict[Player, list[Point]] = {player: [] for player in PLAYERS}
        self.busy_t = -math.inf
        """When a hand was last between the rows or over much of a card."""
        self.blind_t = -math.inf
        """When frames last went missing."""
        self._visits: deque[Visit] = deque()
        self._open: dict[tuple[Player, Side], Visit] = {}
        self._home: dict[Player, deque[tuple[float, bool]]] = {player: deque(maxlen=90) for player in PLAYERS}
        self._both_out: dict[Player, deque[float]] = {player: deque(maxlen=30) for player in PLAYERS}
        self._t: float | None = None

    def update(self, seen: Observation) -> None:
        t = seen.t
        if self._t is not None and t - self._t > _GAP_S:
            self.blind_t = t
        self._t = t
        for player in PLAYERS:
            self.tips[player] = [hand.tip_mm for hand in seen.hands if hand.player == player]
            out = [tip for tip in self.tips[player] if _reach(seen, player, tip) > 0.5]
            self._home[player].append((t, not out))
            if sum(_nearest_pile(seen, tip)[0] < 1.5 * REACH_MM for tip in out) > 1:
                self._both_out[player].append(t)
            visited = {side for away, side in (_nearest_pile(seen, tip) for tip in out) if away < REACH_MM}
            for side in SIDES:
                self._note(t, player, side, side in visited)
            if visited or any(sight.cover > 0.4 for sight in seen.rows[player]):
                self.busy_t = t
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
        """A hand of theirs is nearer the spit piles than their row."""
        return bool(self._home[player]) and not self._home[player][-1][1]

    def near(self, player: Player, at_mm: Point) -> bool:
        return any(math.dist(tip, at_mm) < REACH_MM for tip in self.tips[player])

    def trips(self, player: Player, start: float, end: float) -> int | None:
        """How often the hand set out from its row for the piles, or None if that was not all seen."""
        looks = self._home[player]
        if self.blind_t > start or not looks or looks[0][0] > start:
            return None
        trips, was_home = 0, True
        for t, home in looks:
            if start <= t <= end:
                trips += was_home and not home
                was_home = home
        return trips

    def looks_with_both_out(self, player: Player, start: float, end: float) -> int:
        """The looks at which both of a player's hands were at the spit piles."""
        return sum(start <= t <= end for t in self._both_out[player])


def _nearest_pile(seen: Observation, tip: Point) -> tuple[float, Side]:
    return min((math.dist(tip, sight.at_mm), side) for side, sight in seen.piles.items())


def _reach(seen: Observation, player: Player, tip: Point) -> float:
    """0 with the fingertips at the player's own row, 1 with them level with the spit piles."""
    row_y = sum(sight.at_mm[1] for sight in seen.rows[player]) / len(seen.rows[player])
    piles_y = sum(sight.at_mm[1] for sight in seen.piles.values()) / len(seen.piles)
    return (tip[1] - row_y) / ((piles_y - row_y) or 1.0)
