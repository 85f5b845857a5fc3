"""A camera that is on for no game, while a deck is laid out under it."""

import math
import threading
import time

from referee.app.live.feed import Feed
from referee.common.pixels import Image
from referee.sources import Frame, Source

_WANTED_FOR_S = 15.0
"""The camera is switched off this long after a tab last showed it."""


class Viewfinder:
    def __init__(self) -> None:
        self._frame: Frame | None = None
        self._wanted_at = -math.inf

    @property
    def is_on(self) -> bool:
        return self._frame is not None

    def picture(self) -> Image | None:
        self._wanted_at = time.monotonic()
        return frame.image if (frame := self._frame) else None

    def show(self, source: Source, left: threading.Event) -> None:
        """On the main thread, until the user has `left` or no tab is looking."""
        feed, self._wanted_at = Feed(source, 0.0, lambda _: None), time.monotonic()
        try:
            while not left.is_set() and time.monotonic() - self._wanted_at < _WANTED_FOR_S:
                source.tend()
                self._frame = feed.take(0.1) or self._frame
        finally:
            self._frame = None
            feed.close()
