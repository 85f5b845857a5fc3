"""Cutting a clip for each call while a video is being judged, so that it is decoded only once."""

import json
from collections import deque
from collections.abc import Iterable

import cv2
import numpy as np

from referee.app.display.clips import CLIP_PX, Clip, ClipMaker, clip_name, clip_span_s, has_clip
from referee.app.display.h264 import shrink
from referee.app.display.spool import Spool
from referee.common.pixels import Image
from referee.games.events.event import Event
from referee.sources import Frame

_RAW_PICTURES = 100
"""Compressing a picture costs more than decoding it, and nearly every call comes within this many. About 120 MB."""
_KEPT_S = 15.0
_ANY_CALL_S = 3.3
"""Older pictures are thinned, unless a slap is awaited: it may be settled only when the piles are taken."""
_SHORTEST_STEP_S, _THINNED_STEP_S = 1 / 90, 0.2


class ClipCutter:
    def __init__(self) -> None:
        self._raw: deque[tuple[float, Image]] = deque()
        self._jpegs: deque[tuple[float, Image]] = deque()
        self._waiting: list[Event] = []
        self._awaits_slap = False
        self._spool = Spool()
        self._shelved: dict[str, tuple[int, int]] = {}

    def add(self, frame: Frame) -> None:
        self.cut(frame.t)
        if self._raw and frame.t - self._raw[-1][0] < _SHORTEST_STEP_S:
            return
        self._raw.append((frame.t, shrink(frame.image, CLIP_PX)))
        if len(self._raw) > _RAW_PICTURES:
            self._compress(*self._raw.popleft(), frame.t)

    def keep(self, events: Iterable[Event]) -> None:
        for event in events:
            if event.type in ("deal_end", "slap", "counts", "deal", "game_end"):
                self._awaits_slap = event.type == "deal_end"
            if has_clip(event):
                self._waiting.append(event)

    def cut(self, before_t: float = float("inf")) -> None:
        """Make the clips that end before `before_t`. With none given, make them all."""
        for event in [event for event in self._waiting if clip_span_s(event)[1] < before_t]:
            self._waiting.remove(event)
            start_t, end_t = clip_span_s(event)
            maker = ClipMaker(event)
            for t, jpeg in self._jpegs:
                if start_t <= t <= end_t:
                    maker.add(t, np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR)))
            for t, image in self._raw:
                if start_t <= t <= end_t:
                    maker.add(t, image)
            if clip := maker.finish():
                self._shelved[clip_name(event)] = self._spool.add(json.dumps(clip).encode())

    def clip_of(self, event: Event) -> Clip | None:
        if (shelved := self._shelved.get(clip_name(event))) is None:
            return None
        clip: Clip = json.loads(self._spool.read(*shelved))
        return clip

    def close(self) -> None:
        self._spool.close()

    def _compress(self, t: float, image: Image, now: float) -> None:
        is_wanted = self._awaits_slap or bool(self._waiting) or now - t < _ANY_CALL_S
        if is_wanted or not self._jpegs or t - self._jpegs[-1][0] >= _THINNED_STEP_S:
            self._jpegs.append((t, cv2.imencode(".jpg", image, (cv2.IMWRITE_JPEG_QUALITY, 85))[1]))
        while self._jpegs and self._jpegs[0][0] < now - _KEPT_S:
            self._jpegs.popleft()
