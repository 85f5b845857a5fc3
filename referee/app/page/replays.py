"""The last seconds of the camera, and a clip of every call so far."""

import json
import threading
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeAlias

import cv2
import numpy as np

from referee.app.display.clips import CLIP_PX, ClipMaker, clip_span_s
from referee.app.display.h264 import shrink
from referee.app.display.spool import Spool
from referee.common.errors import RefereeError
from referee.common.pixels import Image
from referee.games.events.event import Event
from referee.sources import Frame

_KEPT_S = 15.0
"""A slap may be settled only when the piles are taken, some seconds after it."""
_SHORTEST_STEP_S = 1 / 90

Picture: TypeAlias = tuple[float, bytes]
Shelved: TypeAlias = tuple[int, int] | None
"""A clip's offset and length in the spool. None where there is no clip."""


def to_jpeg(image: Image) -> bytes:
    return cv2.imencode(".jpg", shrink(image, CLIP_PX), (cv2.IMWRITE_JPEG_QUALITY, 80))[1].tobytes()


class Replays:
    def __init__(self) -> None:
        self.latest_jpeg: bytes | None = None
        self.trouble: str | None = None
        """Why a clip is missing."""
        self._recent: deque[Picture] = deque()
        self._waiting: list[tuple[Event, Future[Shelved]]] = []
        self._lock = threading.Lock()
        self._spool = Spool()
        self._worker = ThreadPoolExecutor(1, "replays")  # the only user of the spool

    def add(self, frame: Frame) -> None:
        if self._recent and frame.t - self._recent[-1][0] < _SHORTEST_STEP_S:
            return
        self.latest_jpeg = to_jpeg(frame.image)
        with self._lock:
            self._recent.append((frame.t, self.latest_jpeg))
        self.cut(frame.t)  # first: after a long gap, a waiting clip's pictures are all old
        with self._lock:
            while self._recent[0][0] < frame.t - _KEPT_S:
                self._recent.popleft()

    def keep(self, event: Event) -> Future[Shelved]:
        """The clip is made once the frames after the event have come."""
        clip: Future[Shelved] = Future()
        clip.set_running_or_notify_cancel()  # a tab that stops waiting must not cancel it
        with self._lock:
            self._waiting.append((event, clip))
        return clip

    def cut(self, until_t: float = float("inf")) -> None:
        """Make the clips that end by `until_t`. With none given, make them all from the frames that there are."""
        with self._lock:
            for event, clip in list(self._waiting):
                if clip_span_s(event)[1] <= until_t:
                    self._waiting.remove((event, clip))
                    self._worker.submit(self._shelve, event, self._pictures_of(event), clip)

    def so_far(self, event: Event) -> Future[bytes | None]:
        """A clip that still waits for its last frames, as JSON. The whole one is made when they come."""
        with self._lock:
            return self._worker.submit(_encode, event, self._pictures_of(event))

    def read(self, offset: int, length: int) -> Future[bytes]:
        """A clip as JSON."""
        return self._worker.submit(self._spool.read, offset, length)

    def close(self) -> None:
        self._worker.shutdown(cancel_futures=True)
        self._spool.close()

    def _pictures_of(self, event: Event) -> list[Picture]:
        start_t, end_t = clip_span_s(event)
        return [picture for picture in self._recent if start_t <= picture[0] <= end_t]

    def _shelve(self, event: Event, pictures: list[Picture], clip: Future[Shelved]) -> None:
        shelved = None
        try:
            if data := _encode(event, pictures):
                shelved = self._spool.add(data)
        except RefereeError as error:
            self.trouble = f"{error} The game goes on."
        finally:
            clip.set_result(shelved)  # a full disk costs the replay, not the game


def _encode(event: Event, pictures: list[Picture]) -> bytes | None:
    maker = ClipMaker(event)
    for t, jpeg in pictures:
        image = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
        assert image is not None
        maker.add(t, image)
    made = maker.finish()
    return json.dumps(made).encode() if made else None
