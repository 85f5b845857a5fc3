"""The game as an MP4, with the referee's overlay and voice. It is written frame by frame, as the game is judged."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import av
from av.container import OutputContainer

from referee.app.display.h264 import H264Track, shrink
from referee.app.display.wording import tone
from referee.app.report.overlay import Overlay
from referee.app.voice import SAMPLE_RATE, Speech
from referee.app.voice.playlist import Line, Playlist
from referee.common.errors import RefereeError
from referee.common.pixels import Image
from referee.common.storage import replacing
from referee.common.view import CameraView, GameView
from referee.games.events.calls import call_for
from referee.games.events.event import Event
from referee.games.events.phrasebook import Phrasebook
from referee.rules import Player
from referee.sources import Frame

_LONGEST_PX = 1280
_CAPTION_S = 3.0
_X264 = {"preset": "veryfast", "crf": "23"}


@contextmanager
def overlay_video(
    path: Path, names: Mapping[Player, str], words: Phrasebook, warn: Callable[[str], None]
) -> Iterator["OverlayVideo"]:
    """The file appears at `path` only once it is whole."""
    try:
        with (
            Speech(None, words.language) as speech,
            replacing(path) as scratch,
            av.open(f"file:{scratch}", "w", format="mp4", options={"movflags": "faststart"}) as container,
        ):
            video = OverlayVideo(container, names, words, speech, warn)
            yield video
            video.finish()
    except BrokenPipeError:
        raise
    except (OSError, av.FFmpegError) as error:
        raise RefereeError(f"Cannot write {path}: {error.strerror}.") from None


class OverlayVideo:
    def __init__(
        self,
        container: OutputContainer,
        names: Mapping[Player, str],
        words: Phrasebook,
        speech: Speech,
        warn: Callable[[str], None],
    ) -> None:
        self._container, self._names, self._words, self._warn = container, names, words, warn
        self._speech: Speech | None = speech
        self._overlay = Overlay(names)
        self._pictures: H264Track | None = None
        self._sound = container.add_stream("aac", rate=SAMPLE_RATE, layout="mono")
        # The voice's own playlist, on the video's clock, so that calls cut in and wait just as they do at the table.
        self._playlist = Playlist(lambda: self._t)
        self._t = 0.0
        self._samples = 0
        self._caption = ("", "plain")
        self._caption_until_t = 0.0
        self._last: tuple[Image, GameView, CameraView] | None = None

    def say(self, events: Sequence[Event]) -> None:
        for names in (event.players for event in events if event.players):
            self._names, self._overlay = names, Overlay(names)
        called = [(event, call) for event in events if (call := call_for(event, self._names, self._words))]
        if not called:
            return
        self._caption = (" ".join(call.text for _, call in called), tone(called[0][0]))
        self._caption_until_t = self._t + _CAPTION_S
        try:
            if self._speech:
                self._playlist.add([Line(call, self._speech.render(call)) for _, call in called])
        except RefereeError as error:
            self._speech = None
            self._warn(f"The video gets captions but no voice. {error}")

    def add(self, frame: Frame, game: GameView, camera: CameraView) -> None:
        self._last = (shrink(frame.image, _LONGEST_PX), game, camera)
        self._write(frame.t)

    def finish(self) -> None:
        """The last picture stays until the last call has been heard."""
        while not self._playlist.empty:
            self._write(self._t + 0.1)
        if self._pictures:
            self._pictures.finish()
        self._container.mux(self._sound.encode(None))

    def _write(self, t: float) -> None:
        assert self._last
        self._t = t
        caption = self._caption if t <= self._caption_until_t else ("", "plain")
        picture = self._overlay.draw(*self._last, *caption)
        self._pictures = self._pictures or H264Track(self._container, picture, _X264, threads=2)
        self._pictures.write(t, picture)
        if (count := round(t * SAMPLE_RATE) - self._samples) > 0:
            sound = av.AudioFrame.from_ndarray(self._playlist.fill(count)[None], format="s16", layout="mono")
            sound.sample_rate, sound.pts = SAMPLE_RATE, self._samples
            self._container.mux(self._sound.encode(sound))
            self._samples += count
