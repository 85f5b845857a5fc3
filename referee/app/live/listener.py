"""Lets pages, recorders and the terminal follow a game without ever holding it up."""

import logging
import queue
import threading
from collections.abc import Callable

from referee.games.events.calls import Call
from referee.games.events.event import Event
from referee.sources import Frame

_MOST_FRAMES_WAITING = 15
_CLOSING_S = 10.0


class Listener:
    """Override what you need. Each listener is called on a thread of its own, so it may take its time."""

    wants_every_frame = False
    """Otherwise it gets about as many as are looked at. Compressing a picture costs about as much as judging it."""

    def on_frame(self, frame: Frame) -> None:
        """A frame of the game, judged or not. Frames are skipped while the listener is far behind."""

    def on_paused_frame(self, frame: Frame) -> None:
        """What the camera sees during a pause. It may be shown, but never kept."""

    def on_event(self, event: Event, call: Call | None) -> None:
        """Every event, in order, with what is said for it."""

    def on_close(self) -> None:
        """The game has stopped."""


class Relay:
    """Carries frames and events to one listener's thread."""

    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        kind = type(listener)
        self._wants_frames = (kind.on_frame, kind.on_paused_frame) != (Listener.on_frame, Listener.on_paused_frame)
        self._jobs: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._deliver, name=type(listener).__name__, daemon=True)
        self._thread.start()

    def frame(self, frame: Frame, is_paused: bool, is_shown: bool) -> None:
        on_frame = self._listener.on_paused_frame if is_paused else self._listener.on_frame
        is_wanted = self._wants_frames and (is_shown or self._listener.wants_every_frame)
        if is_wanted and self._jobs.qsize() < _MOST_FRAMES_WAITING:
            self._jobs.put(lambda: on_frame(frame))

    def event(self, event: Event, call: Call | None) -> None:
        self._jobs.put(lambda: self._listener.on_event(event, call))

    def close(self) -> None:
        self._jobs.put(self._listener.on_close)
        self._jobs.put(None)
        self._thread.join(_CLOSING_S)

    def _deliver(self) -> None:
        reported = False
        while job := self._jobs.get():
            try:
                job()
            except Exception:
                if not reported:
                    logging.getLogger(__name__).exception("%s failed. The game goes on.", self._thread.name)
                reported = True
