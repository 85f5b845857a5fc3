"""Holds the phone's newest picture, and puts its time on this computer's clock."""

import math
import threading
from collections import deque

LATE_S = 0.15
"""A picture that took this much longer to come than the quickest of its neighbours is dropped."""
_NEIGHBOURS_S = 2.0
_CLOCKS_APART_S = 1.0
"""Beyond this the phone's clock has been set, or has slept, and it is matched to ours afresh."""


class Inbox:
    def __init__(self) -> None:
        self._newest: tuple[float, bytes] | None = None
        self._arrival = threading.Condition()
        self._journeys: deque[tuple[float, float]] = deque()
        self._offset_s = self._last_t = -math.inf

    def put(self, jpeg: bytes, taken_s: float, arrived_s: float) -> None:
        """`taken_s` is by the phone's clock, and `arrived_s` by ours."""
        journeys, journey_s = self._journeys, arrived_s - taken_s
        journeys.append((arrived_s, journey_s))
        while journeys[0][0] < arrived_s - _NEIGHBOURS_S:
            journeys.popleft()
        if journey_s > min(each for _, each in journeys) + LATE_S:
            return
        if abs(journey_s - self._offset_s) > _CLOCKS_APART_S:
            self._offset_s = journey_s
        if (t := taken_s + self._offset_s) > self._last_t:  # one that was overtaken is late too
            with self._arrival:
                self._last_t, self._newest = t, (t, jpeg)
                self._arrival.notify()

    def take(self, timeout_s: float) -> tuple[float, bytes] | None:
        with self._arrival:
            self._arrival.wait_for(lambda: self._newest, timeout_s)
            newest, self._newest = self._newest, None
        return newest
