"""What is being said, and what waits its turn."""

import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from referee.events.calls import Call
from referee.voice.clips import Samples, silence

_URGENT_FRESH_S, _FRESH_S = 4.0, 8.0
"""A call that could not start within this long is about a table that has changed."""
_BREATH = silence(0.15)


@dataclass(eq=False)
class Line:
    call: Call
    samples: Samples | None
    """None until it is rendered."""
    stale_at: float = 0.0
    played: int = 0


class Playlist:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._lines: deque[Line] = deque()
        self._lock = threading.Lock()

    def add(self, lines: Sequence[Line]) -> None:
        """Calls decided together are all said. An urgent one goes first, and cuts off what was being said."""
        urgent = [line for line in lines if line.call.urgent]
        for line in lines:
            line.stale_at = self._clock() + (_URGENT_FRESH_S if line.call.urgent else _FRESH_S)
        with self._lock:
            waiting = [old for old in self._lines if not (urgent and (old.call.urgent or old.played))]
            self._lines = deque([*urgent, *waiting, *(line for line in lines if not line.call.urgent)])

    def drop(self, unwanted: Callable[[Line], bool]) -> None:
        with self._lock:
            self._lines = deque(line for line in self._lines if not unwanted(line))

    def unrendered(self) -> Line | None:
        with self._lock:
            return next((line for line in self._lines if line.samples is None), None)

    @property
    def empty(self) -> bool:
        return not self._lines

    def fill(self, count: int) -> Samples:
        out = np.zeros(count, np.int16)
        with self._lock:
            while self._lines and not self._lines[0].played and self._lines[0].stale_at < self._clock():
                self._lines.popleft()
            if self._lines and (line := self._lines[0]).samples is not None:
                part = line.samples[line.played : line.played + count]
                out[: len(part)] = part
                line.played += count
                if line.played >= len(line.samples) + len(_BREATH):
                    self._lines.popleft()
        return out
