"""The few seconds of video that show a call to be right or wrong."""

import base64
import io
from collections.abc import Callable
from typing import Any, TypeAlias

import av
import cv2

from referee.app.display.h264 import H264Track, shrink
from referee.common.pixels import Image
from referee.games.events.calls import call_for
from referee.games.events.event import Event

Clip: TypeAlias = dict[str, Any]
Clips: TypeAlias = Callable[[Event], Clip | None]
"""Finds the clip of a call, if there is one."""

CLIP_PX = 854
"""The long side. Indices can still be read, and a clip is about 100 kB."""
_STILL_PX = 640
_BEFORE_S, _AFTER_S = 1.2, 1.0
_BEFORE_FOUL_S = 2.0
"""A foul with two hands is made of two plays."""
_SLAP_LANDS_S = 0.12
"""A slap is timed on the hand's way, before the two hands run into one. It is down this much later."""
_X264 = {"preset": "superfast", "tune": "zerolatency", "crf": "28", "maxrate": "900k", "bufsize": "900k"}


def has_clip(event: Event) -> bool:
    return bool(event.buried or (event.type not in ("notice", "spit_again", "play_on") and call_for(event)))


def clip_name(event: Event) -> str:
    """The same for an event as it was made and as it is read from its log."""
    return f"{event.t:.3f}-{event.type}-{event.player or 'both'}"


def clip_span_s(event: Event) -> tuple[float, float]:
    return event.t - (_BEFORE_FOUL_S if event.type == "foul" else _BEFORE_S), moment_t(event) + _AFTER_S


def moment_t(event: Event) -> float:
    return event.t + _SLAP_LANDS_S * (event.type == "slap")


class ClipMaker:
    """Takes the frames around one event, in order."""

    def __init__(self, event: Event) -> None:
        self._moment = moment_t(event)
        self._file = io.BytesIO()
        self._container = av.open(self._file, "w", format="mp4")
        self._track: H264Track | None = None
        self._times: list[float] = []
        self._still: Image | None = None

    def add(self, t: float, image: Image) -> None:
        image = shrink(image, CLIP_PX)
        self._track = self._track or H264Track(self._container, image, _X264)
        self._times.append(t)
        if t <= self._moment or self._still is None:
            self._still = image
        self._track.write(t - self._times[0], image)

    def finish(self) -> Clip | None:
        """What static/replay.js plays, with times from the clip's start. None if there was no frame."""
        if self._track is None or self._still is None:
            return None
        self._track.finish()
        self._container.close()
        still = cv2.imencode(".jpg", shrink(self._still, _STILL_PX), (cv2.IMWRITE_JPEG_QUALITY, 65))[1]
        return {
            "still": base64.b64encode(still.tobytes()).decode(),
            "mp4": base64.b64encode(self._file.getvalue()).decode(),
            "times": [round(t - self._times[0], 3) for t in self._times],
            "moment": round(self._moment - self._times[0], 3),
        }
