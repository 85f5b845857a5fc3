"""Recording a live game, in a file that can be read up to the moment of a crash."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

import av

from referee.app.display.h264 import H264Track, shrink
from referee.app.live import Listener, Setup, Status
from referee.app.live.label import label_of
from referee.common.storage import new_game_file
from referee.rules import Player
from referee.sources import Frame

_LONGEST_PX = 1920
_LABEL_LETTERS = 4000
"""It leaves room for the names that are given later."""
# A plain MP4 is unreadable until its index is written at the end. This one is a chain of whole half seconds.
_FRAGMENTED = {"movflags": "empty_moov+default_base_moof", "frag_duration": "500000", "flush_packets": "1"}
_X264 = {"preset": "ultrafast", "tune": "zerolatency", "crf": "23", "maxrate": "5.8M", "bufsize": "5.8M", "g": "60"}


class Recording:
    """One file. Raises OSError or av.FFmpegError if the disk is full."""

    def __init__(self, path: Path, first: Frame, setup: Setup) -> None:
        self.path = path
        self._shape, self._setup = first.image.shape, setup
        self._label = label_of(setup).ljust(_LABEL_LETTERS)
        self._names, self._frames = setup.names, 0
        self._start_t = first.t
        self._container = av.open(f"file:{path}", "w", format="mp4", options=_FRAGMENTED)
        self._container.metadata["comment"] = self._label
        self._container.metadata["creation_time"] = "now"
        self._track = H264Track(self._container, shrink(first.image, _LONGEST_PX), _X264)

    def suits(self, frame: Frame, setup: Setup) -> bool:
        has_room = setup.names == self._names or len(label_of(self._renamed(setup.names))) <= len(self._label)
        is_there = self.path.exists()  # it may have been deleted from the history
        return has_room and is_there and frame.image.shape == self._shape and not setup.starts_a_new_game(self._setup)

    def add(self, frame: Frame) -> None:
        self._frames += self._track.write(frame.t - self._start_t, frame.image)

    def rename(self, names: Mapping[Player, str]) -> None:
        """From the next frame on. The label is at the start of the file, which is written with the first frames."""
        if names == self._names:
            return
        with self.path.open("rb+") as file:
            if (offset := file.read(2 * len(self._label)).find(self._label.encode())) >= 0:
                self._setup, self._names = self._renamed(names), names
                self._label = label_of(self._setup).ljust(len(self._label))
                file.seek(offset)
                file.write(self._label.encode())

    def _renamed(self, names: Mapping[Player, str]) -> Setup:
        return replace(self._setup, later_names=(*self._setup.later_names, (self._frames, names)))

    def close(self) -> None:
        with suppress(OSError, av.FFmpegError), self._container:
            self._track.finish()


class Recorder(Listener):
    """Records while `on`, except during a pause. A file has one game, one size of picture, and one set of rules."""

    wants_every_frame = True

    def __init__(
        self,
        on: bool,
        status: Callable[[], Status],
        tell: Callable[[str], None],
        log_date: datetime | None = None,
        games_played: Callable[[], int] = lambda: 0,
    ) -> None:
        """A file is named by the log's clock, which is how the history finds its game."""
        self._log_date, self._games_played, self._game = log_date or datetime.now(), games_played, 0
        self.on = on
        self.trouble: str | None = None
        self._status = status
        self._tell = tell
        self._recording: Recording | None = None

    def on_frame(self, frame: Frame) -> None:
        status, game_before, self._game = self._status(), self._game, self._games_played()
        if (
            not self.on
            or self._game != game_before
            or (self._recording and not self._recording.suits(frame, status.setup))
        ):
            self.on_close()
        if not self.on or status.paused:
            return
        try:
            if self._recording is None:
                path = new_game_file(".mp4", self._log_date + timedelta(seconds=frame.t))
                self._recording, self.trouble = Recording(path, frame, status.setup), None
                self._tell(f"Recording to {self._recording.path}")
            self._recording.rename(status.setup.names)
            self._recording.add(frame)
        except (OSError, av.FFmpegError) as error:
            self.on = False
            self.trouble = f"The recording has stopped: {error.strerror}. The game goes on."
            self._tell(self.trouble)

    def on_close(self) -> None:
        if self._recording:
            self._recording.close()
            self._recording = None
