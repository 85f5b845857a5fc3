"""Telling a player's two hands apart, by following each from one look to the next."""

import math
from collections import deque
from itertools import pairwise, permutations
from typing import NamedTuple

from referee.tracking.observation import Point

_LOST_S = 0.25
_JUMP_MM = 170.0
"""A hand is never further than this from where it was heading."""
_CARRY_S = 0.6
"""A hand that has been among the piles for longer than this when a card lands did not bring it."""
_MEMORY_S = 5.0
_MOST_HANDS = 2
_PAUSED_MM_S = 300.0
_MOMENT_S = 0.15
_BEHIND_ROW = -0.4


class Step(NamedTuple):
    t: float
    tip_mm: Point
    reach: float
    """0 at the player's own row, 1 level with the spit piles."""


class Trail:
    """The path of one hand, for as long as it stays in view."""

    def __init__(self) -> None:
        self.steps: deque[Step] = deque(maxlen=150)

    def heading_for(self, t: float) -> Point:
        last = self.steps[-1]
        if len(self.steps) < 2 or last.t <= (before := self.steps[-2]).t:
            return last.tip_mm
        ahead = 0.8 * min((t - last.t) / (last.t - before.t), 2.0)
        (x, y), (old_x, old_y) = last.tip_mm, before.tip_mm
        return x + ahead * (x - old_x), y + ahead * (y - old_y)

    def came_out_t(self, reach: float, by_t: float) -> float | None:
        """When it last passed that reach on its way to the piles."""
        crossings = (b.t for a, b in pairwise(self.steps) if a.reach <= reach < b.reach and b.t <= by_t)
        return max(crossings, default=None)

    def origin(self, before_t: float) -> Point | None:
        """Where it last paused, or came into view behind the row. None if it was first seen on its way."""
        steps = [step for step in self.steps if step.t <= before_t]
        for earlier, later in reversed(list(pairwise(steps))):
            if math.dist(earlier.tip_mm, later.tip_mm) < _PAUSED_MM_S * (later.t - earlier.t):
                return earlier.tip_mm
        return steps[0].tip_mm if steps and steps[0].reach < _BEHIND_ROW else None

    def closeness_mm(self, at_mm: Point, start: float, end: float) -> float:
        """How near a place it kept for a moment in that time. Passing over it does not count."""
        steps = [step for step in self.steps if start <= step.t <= end]
        stays = ([step for step in steps if first.t <= step.t < first.t + _MOMENT_S] for first in steps[:-1])
        distances_mm = (max(math.dist(step.tip_mm, at_mm) for step in stay) for stay in stays if len(stay) > 1)
        return min(distances_mm, default=math.inf)

    def shared_looks(self, other: "Trail") -> int:
        return len({step.t for step in self.steps} & {step.t for step in other.steps})


class Trails:
    """The hands of one player."""

    def __init__(self) -> None:
        self._trails: list[Trail] = []

    def update(self, t: float, steps: list[Step]) -> None:
        self._trails = [trail for trail in self._trails if t - trail.steps[-1].t < _MEMORY_S]
        steps = sorted(steps, key=lambda step: -step.reach)[:_MOST_HANDS]
        aims = {trail: trail.heading_for(t) for trail in self._trails if t - trail.steps[-1].t < _LOST_S}

        def strain(owners: tuple[Trail | None, ...]) -> float:
            pairs = zip(owners, steps, strict=True)
            return sum(math.dist(aims[owner], step.tip_mm) if owner else _JUMP_MM for owner, step in pairs)

        choices: list[Trail | None] = [*aims, *[None] * len(steps)]
        for owner, step in zip(min(permutations(choices, len(steps)), key=strain), steps, strict=True):
            if owner is None:
                self._trails.append(Trail())
            (owner or self._trails[-1]).steps.append(step)

    def between(self, start: float, end: float) -> list[Trail]:
        return [trail for trail in self._trails if trail.steps[-1].t >= start and trail.steps[0].t <= end]

    def came_out(self, reach: float, landed_t: float) -> dict[Trail, float]:
        """The hands that passed that reach just before a card landed, and when."""
        times = {trail: trail.came_out_t(reach, landed_t + 0.05) for trail in self.between(landed_t - 0.3, landed_t)}
        return {trail: t for trail, t in times.items() if t is not None and landed_t - t < _CARRY_S}

    def steps(self, start: float, end: float) -> list[Step]:
        return [step for trail in self.between(start, end) for step in trail.steps if start <= step.t <= end]

    def rests(self, start: float, end: float, within_mm: float) -> bool:
        """Some hand stayed in one place for most of that time, from its beginning to its end."""
        steps = self.steps(start, end)
        looks = len({step.t for step in steps})
        for anchor in (step for step in steps if step.t < start + 0.2):
            times = {step.t for step in steps if math.dist(step.tip_mm, anchor.tip_mm) < within_mm}
            if len(times) > 0.6 * looks and max(times) > end - 0.2:
                return True
        return False
