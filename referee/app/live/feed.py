"""Drains a source on a thread of its own, and hands the engine frames that are fresh."""

import math
import threading
import time
from collections import deque
from collections.abc import Callable

from referee.app.live.watch import Watch
from referee.common.errors import RefereeError
from referee.sources import Frame, LiveSource, Source

_BACKLOG_FRAMES, _BACKLOG_BYTES, _BACKLOG_S = 30, 85_000_000, 1.0
"""A recording may run this far ahead of the engine, so that one slow frame does not change which frames are seen."""
_STARVED_S = 5.0
"""Once the backlog has overflowed the machine is too slow for it, and for this long only the newest frame is kept."""
_LEAST_SLACK_S = 0.05
"""Less than the time between two looks, and enough for a refinement of a plain pile."""
_FRAMES_IN_HAND, _LATE_S = 6, 0.3
"""Where nothing is skipped: how far the picture may run ahead of the calls, and how much lost time is made up."""
_REOPEN_AFTER_S, _RETRY_S = 4.0, 0.5


class Feed:
    """A camera or stream is reconnected for as long as it takes. A recording is played at its real speed, once."""

    def __init__(
        self, source: Source, start_s: float, on_frame: Callable[[Frame], None], *, skips_nothing: bool = False
    ) -> None:
        """The feed takes over the source, and closes it. Frame times are counted on from `start_s`.

        With `skips_nothing`, a recording waits for the engine, and so may play slower than real time.
        """
        self.source, self._skips_nothing = source, skips_nothing
        self.paused = False
        self.is_short_of_time = False
        """A backlog would then only grow until it was lost whole."""
        self.dropped = 0
        self._dropped_t = -math.inf
        self.newest_s = start_s
        self._start_s = start_s
        self._on_frame = on_frame
        self._watch = Watch() if isinstance(source, LiveSource) else None
        self._frames: deque[Frame] = deque()
        self._times: deque[float] = deque(maxlen=60)
        self._starved_until_s = 0.0
        self._most_waiting = 0
        self._drained = False
        self._error: Exception | None = None
        self._arrival, self._stop = threading.Condition(), threading.Event()
        self._thread = threading.Thread(target=self._drain, name="feed", daemon=True)
        self._thread.start()

    def take(self, timeout_s: float) -> Frame | None:
        with self._arrival:
            self._arrival.wait_for(lambda: self._frames or self._drained, timeout_s)
            if self._frames:
                return self._frames.popleft()
        if self._error:
            raise self._error
        return None

    @property
    def live(self) -> bool:
        return self._watch is not None

    @property
    def ended(self) -> bool:
        return self._drained and not self._frames and not self._error

    @property
    def trouble(self) -> str | None:
        return self._watch.trouble if self._watch else None

    @property
    def blind_s(self) -> float:
        return self._watch.blind_s if self._watch and self.trouble else 0.0

    @property
    def jumps(self) -> int:
        return self._watch.jumps if self._watch else 0

    @property
    def passed_over_t(self) -> float:
        """The time of the latest frame that the computer was too busy for."""
        return max(self._dropped_t, self._start_s + self.source.skipped_t)

    @property
    def fps(self) -> float:
        with self._arrival:
            span_s = self._times[-1] - self._times[0] if self._times else 0
            return (len(self._times) - 1) / span_s if span_s and not self.trouble else 0.0

    @property
    def slack_s(self) -> float:
        """How long the engine may stay away, from now, without missing any of the game."""
        with self._arrival:
            if self._keeps_only_the_newest or not (fps := self.fps):
                return _LEAST_SLACK_S
            room_s = min(_BACKLOG_S, self._most_waiting / fps) - len(self._frames) / fps
            return max(_LEAST_SLACK_S, room_s - 2 * _LEAST_SLACK_S)

    @property
    def _keeps_only_the_newest(self) -> bool:
        return self.live or self.is_short_of_time or self.newest_s < self._starved_until_s

    @property
    def _must_wait(self) -> bool:
        return self.paused or (self._skips_nothing and len(self._frames) >= _FRAMES_IN_HAND)

    def close(self) -> None:
        self._stop.set()
        self._thread.join(4.0)  # a read from a dead camera may never return

    def _drain(self) -> None:
        try:
            with self.source as source:
                if isinstance(source, LiveSource) and self._watch:
                    while not self._stop.is_set():
                        self._follow(source, self._watch)
                        self._reconnect(source)
                else:
                    self._play(source)
        except Exception as error:
            self._error = error
        with self._arrival:
            self._drained = True
            self._arrival.notify()

    def _play(self, source: Source) -> None:
        began_at = None
        for frame in source:
            self._most_waiting = self._most_waiting or min(_BACKLOG_FRAMES, _BACKLOG_BYTES // frame.image.nbytes)
            began_at = began_at or time.perf_counter()
            if self._must_wait or (self._skips_nothing and time.perf_counter() - began_at > frame.t + _LATE_S):
                while self._must_wait and not self._stop.wait(0.01):
                    pass
                began_at = time.perf_counter() - frame.t
            reached_s = time.perf_counter() - began_at
            source.hurry(reached_s)
            if self._stop.wait(max(0, frame.t - reached_s)):
                return
            self._offer(frame)

    def _follow(self, source: LiveSource, watch: Watch) -> None:
        opened_at = time.monotonic()
        for frame in source:
            if self._stop.is_set():
                return
            if watch.usable(frame.image):
                self._offer(frame)
            elif min(watch.blind_s, time.monotonic() - opened_at) > _REOPEN_AFTER_S:
                return
        watch.lost()

    def _reconnect(self, source: LiveSource) -> None:
        while not self._stop.wait(_RETRY_S):
            try:
                return source.reconnect()
            except RefereeError:
                continue
        return None

    def _offer(self, frame: Frame) -> None:
        frame.t += self._start_s
        self.newest_s = frame.t
        self._on_frame(frame)
        with self._arrival:
            if self._times and frame.t - self._times[-1] > 1:
                self._times.clear()
            self._times.append(frame.t)
            if self.live and self.paused:
                return
            frames = self._frames
            is_full = frames and (len(frames) >= self._most_waiting or frame.t - frames[0].t > _BACKLOG_S)
            if is_full and not self._skips_nothing:
                self._starved_until_s = frame.t + _STARVED_S
            if frames and self._keeps_only_the_newest:
                self._dropped_t = frames[-1].t
                self.dropped += len(frames)
                frames.clear()
            frames.append(frame)
            self._arrival.notify()
