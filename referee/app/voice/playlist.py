"""What is being said, and what waits its turn."""

import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from referee.app.voice.clips import Samples, silence, whistle
from referee.games.events.calls import Call

_URGENT_FRESH_S, _FRESH_S = 4.0, 8.0
"""A call that could not start within this long is about a table that has changed."""
_AFTER_WHISTLE = len(silence(0.04))


@dataclass(eq=False)
class Line:
    call: Call
    samples: Samples | None
    """None until it is rendered."""
    stale_at: float = 0.0
    played: int = 0
    pause: int = len(silence(0.15))
    """The samples of silence after it."""


class Playlist:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._lines: deque[Line] = deque()
        self._lock = threading.Lock()

    def add(self, lines: Sequence[Line]) -> None:
        """Calls decided together are all said. An urgent one goes first, and cuts off what was being said."""
        new = [each for line in lines for each in _with_whistle(line)]
        for line in new:
            line.stale_at = self._clock() + (_URGENT_FRESH_S if line.call.urgent else _FRESH_S)
        urgent = [line.call for line in new if line.call.urgent]
        cuts_urgent = any(not call.follows for call in urgent)
        with self._lock:
            kept = [old for old in self._lines if not (cuts_urgent if old.call.urgent else urgent and old.played)]
            self._lines = deque(sorted(_still_true([*kept, *new]), key=lambda line: not line.call.urgent))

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
                if line.played >= len(line.samples) + line.pause:
                    self._lines.popleft()
        return out


def _with_whistle(line: Line) -> list[Line]:
    """The whistle is a line of its own, so that it never waits for the words to be rendered."""
    return [Line(line.call, whistle(), pause=_AFTER_WHISTLE), line] if line.call.orders_back else [line]


def _still_true(lines: Sequence[Line]) -> list[Line]:
    """A card that stands is not asked for. "Play on" is left out where it would seem to be about another card."""
    standing = {line.call.lets_stand for line in lines if line.call.lets_stand}
    left = [line for line in lines if line.call.orders_back not in standing]
    is_ordering = any(line.call.orders_back for line in left)
    play_on = next((line for line in left if line.call.lets_stand and not is_ordering), None)
    return [line for line in left if line is play_on or not line.call.lets_stand]
