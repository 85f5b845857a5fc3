"""Which frames are looked at."""

import math

_TICKS_PER_S = 30
TICKS_A_LOOK = {"race": 1, "play": 2, "lull": 6}
"""Fifteen looks a second see every card of a quick run. Races and slaps get thirty, and dealing gets five."""


def is_due(t: float, looked_t: float, ticks_a_look: int) -> bool:
    """Looks keep to a grid in time, so that the frame rate does not change which moments are seen."""
    return _tick_of(t) // ticks_a_look != _tick_of(looked_t) // ticks_a_look


def _tick_of(t: float) -> int:
    return math.floor(t * _TICKS_PER_S + 0.25)
