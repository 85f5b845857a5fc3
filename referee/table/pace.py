"""Which frames are looked at."""

import math
from typing import Literal, TypeAlias

_TICKS_PER_S = 30
LookRate: TypeAlias = Literal["race", "play", "rows", "lull", "idle"]
TICKS_A_LOOK: dict[LookRate, int] = {"race": 1, "play": 2, "rows": 4, "lull": 6, "idle": 6}
"""Fifteen looks a second see every card of a quick run. Races and slaps get thirty, and dealing gets five.

A busy computer halves them while the hands are only at the rows.
"""


def is_due(t: float, looked_t: float, ticks_a_look: int) -> bool:
    """Looks keep to a grid in time, so that the frame rate does not change which moments are seen."""
    return _tick_of(t) // ticks_a_look != _tick_of(looked_t) // ticks_a_look


class Thinning:
    """Picks the frames to show and to keep: those that are looked at, and enough others for a deal to move smoothly."""

    def __init__(self) -> None:
        self._kept_t = -1.0

    def keeps(self, t: float, pace: LookRate) -> bool:
        if is_kept := is_due(t, self._kept_t, TICKS_A_LOOK["play" if pace == "lull" else pace]):
            self._kept_t = t
        return is_kept


def _tick_of(t: float) -> int:
    return math.floor(t * _TICKS_PER_S + 0.25)
