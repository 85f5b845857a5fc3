"""Whether the computer is short of time, which shows before any frame is lost."""

import math
from collections import deque

_WINDOW_S = 3.0
_TOO_MUCH, _STILL_MUCH = 0.7, 0.35
"""The share of the time spent judging at which the referee starts to look less, and at which it goes on doing so."""
_CALM_S = 20.0


class Load:
    def __init__(self) -> None:
        self.is_short_of_time = False
        self._spells: deque[tuple[float, float]] = deque()
        self._strained_at = -math.inf

    def count(self, began_at: float, ended_at: float) -> None:
        """A frame was judged between these times by the clock."""
        self._spells.append((began_at, ended_at))
        since = ended_at - _WINDOW_S
        while self._spells[0][1] < since:
            self._spells.popleft()
        share = sum(end - max(start, since) for start, end in self._spells) / _WINDOW_S
        if share > (_STILL_MUCH if self.is_short_of_time else _TOO_MUCH):
            self._strained_at = ended_at
        self.is_short_of_time = ended_at - self._strained_at < _CALM_S
