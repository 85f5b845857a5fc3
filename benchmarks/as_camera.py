"""The shared games, played to `live` as a camera gives them: a frame that comes while it is busy is lost."""

import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import cv2

from benchmarks.games import ALL_GAMES
from benchmarks.jointed import JOINTED_GAMES
from benchmarks.kitchen import READABLE_GAMES
from benchmarks.scoring import Score, print_faults, print_figures, score
from benchmarks.truth import read_truth
from referee.app.live import Listener, LiveGame, Setup
from referee.app.voice import Voice
from referee.engine import Referee
from referee.games.events.calls import Call
from referee.games.events.event import Event
from referee.sources import Frame, LiveSource, open_video


def run(data: Path) -> None:
    cv2.setNumThreads(1)  # as the command does
    for folder, names in (("games", ALL_GAMES), ("kitchen", READABLE_GAMES), ("jointed", JOINTED_GAMES)):
        total, dropped, frames = Score(), 0, 0
        for name in names:
            video = data / "test" / folder / f"{name}.mp4"
            with Voice(print, muted=True) as voice:
                take = _Take(video, voice)
                take.game.run()
            result = score(read_truth(video), take.events)
            print_faults(name, result.faults())
            total, dropped, frames = total + result, dropped + take.game.status().dropped, frames + take.frames
        print_figures(f"As a camera, {folder} (simulated), with {dropped / frames:.1%} of the frames dropped:", total)


class _Take(LiveSource, Listener):
    """One game. Its events are timed by the clock, so that the referee's thinking counts towards their delay."""

    def __init__(self, video: Path, voice: Voice) -> None:
        self.name, self._video = video.name, open_video(video)
        self.frames = 0
        self.events: list[Event] = []
        self.game = LiveGame(Setup(), self, voice)
        self.game.attach(self)

    def __iter__(self) -> Iterator[Frame]:
        for frame in self._video:
            time.sleep(max(0.0, frame.t - self._now()))
            self.frames += 1
            yield frame
        self.game.submit(Referee.finish).result()
        self.game.stop()

    def on_event(self, event: Event, call: Call | None) -> None:
        self.events.append(replace(event, decided=self._now()))

    def reconnect(self) -> None:
        raise NotImplementedError

    def close(self) -> None:
        self._video.close()
