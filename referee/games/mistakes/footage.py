"""The last minutes of a game, sharp enough to be refereed again."""

import tempfile
import threading
from collections import deque
from contextlib import suppress
from pathlib import Path
from typing import IO

import av

from referee.app.display.h264 import H264Track, shrink
from referee.app.live import Listener
from referee.common.errors import RefereeError
from referee.sources import Frame

KEPT_S = 600.0
_REEL_S = 10.0
_LONGEST_PAUSE_S = 50.0
"""A video is read with any much longer hole closed up, which would put the claim's times out."""
_LONGEST_PX = 1280
_SHORTEST_STEP_S = 1 / 45
_X264 = {"preset": "ultrafast", "tune": "zerolatency", "crf": "23", "maxrate": "4M", "bufsize": "4M"}


class _Reel:
    """A few seconds, in a file with no name, so that a crash leaves no pictures."""

    def __init__(self, first: Frame, stretch: int) -> None:
        self.stretch = stretch
        """The reels that can be joined share it."""
        self.start_t = self.end_t = first.t
        self.shape = first.image.shape
        self.file: IO[bytes] = tempfile.TemporaryFile()  # noqa: SIM115
        self._container = av.open(self.file, "w", format="mp4")
        self._track: H264Track | None = H264Track(self._container, shrink(first.image, _LONGEST_PX), _X264)

    def takes(self, frame: Frame) -> bool:
        return self._track is not None and frame.t < self.start_t + _REEL_S and frame.image.shape == self.shape

    def add(self, frame: Frame) -> None:
        assert self._track
        self._track.write(frame.t - self.start_t, frame.image)
        self.end_t = frame.t

    def finish(self) -> None:
        track, self._track = self._track, None
        if track:
            with self._container:
                track.finish()

    def discard(self) -> None:
        with suppress(OSError, av.FFmpegError), self.file:
            self.finish()


class Footage(Listener):
    def __init__(self) -> None:
        self._reels: deque[_Reel] = deque()
        self._lock = threading.Lock()
        self._lost: tuple[float, str] | None = None
        """When the reels were last given up, and why."""

    def on_frame(self, frame: Frame) -> None:
        with self._lock:
            if self._reels and frame.t - self._reels[-1].end_t < _SHORTEST_STEP_S:
                return
            try:
                if not (self._reels and self._reels[-1].takes(frame)):
                    self._change_reels(frame)
                self._reels[-1].add(frame)
            except (OSError, av.FFmpegError) as error:  # a full disk costs the footage, not the game
                self._lost = frame.t, str(error.strerror)
                self._discard()

    def write(self, path: Path, start_t: float, moment_t: float, end_t: float) -> float:
        """An MP4 that holds `moment_t` and as much of the span as is kept. Returns the game's time at its start."""
        with self._lock:
            holding = [reel for reel in self._reels if reel.start_t <= moment_t]
            if self._lost and not holding and self._lost[0] - moment_t < KEPT_S:
                raise RefereeError(f"The video of that could not be held in {tempfile.gettempdir()}: {self._lost[1]}.")
            if not holding:
                raise RefereeError(f"That was too long ago: only the last {KEPT_S / 60:.0f} minutes are kept.")
            stretch = holding[-1].stretch
            reels = [r for r in self._reels if r.end_t >= start_t and r.start_t <= end_t and r.stretch == stretch]
            reels = reels or holding[-1:]
            self._reels[-1].finish()
            _join(reels, end_t, path)
            return reels[0].start_t

    def close(self) -> None:
        with self._lock:
            self._discard()

    def _change_reels(self, frame: Frame) -> None:
        stretch = 0
        if self._reels:
            (last := self._reels[-1]).finish()
            stretch = last.stretch + (last.shape != frame.image.shape or frame.t - last.end_t > _LONGEST_PAUSE_S)
        self._reels.append(_Reel(frame, stretch))
        while self._reels[0].end_t < frame.t - KEPT_S:
            self._reels.popleft().discard()

    def _discard(self) -> None:
        while self._reels:
            self._reels.pop().discard()


def _join(reels: list[_Reel], end_t: float, path: Path) -> None:
    """Packets are copied, so saving takes no time from a game that goes on."""
    with av.open(f"file:{path}", "w", format="mp4", options={"movflags": "faststart"}) as joined:
        stream = None
        for reel in reels:
            reel.file.seek(0)
            with av.open(reel.file, "r") as part:
                stream = stream or joined.add_stream_from_template(part.streams.video[0])
                for packet in part.demux():
                    if packet.pts is None or not packet.time_base:
                        continue
                    if packet.pts and reel.start_t + packet.pts * packet.time_base > end_t:
                        break
                    packet.pts = packet.dts = packet.pts + round((reel.start_t - reels[0].start_t) / packet.time_base)
                    packet.stream = stream
                    joined.mux(packet)
