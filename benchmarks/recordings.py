"""Record what the camera's stages observe in a filmed game, so that a tracker can be tried on it in a second.

python -m benchmarks.recordings record FOLDER VIDEO...
python -m benchmarks.recordings replay FOLDER [NAME...]
"""

import pickle
from collections.abc import Iterable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, NamedTuple
from unittest.mock import patch

import cv2
import typer

from benchmarks.scoring import Score, print_faults, print_figures, score
from benchmarks.truth import Record, read_truth
from referee import engine
from referee.common.storage import replacing
from referee.games.events.event import Event
from referee.rules import Card, Rules, Side
from referee.sources import Frame, open_video
from referee.table.observation import Observation, Revision, SecondLook, TableDetection
from referee.tracking.tracker import Tracker

app = typer.Typer(help=__doc__)


class Whereabouts(NamedTuple):
    """Where the cards that matter truly were, from time `t` on."""

    t: float
    piles: tuple[tuple[Card, ...], ...]
    """The left one and the right one, each from the bottom up."""
    in_hand: frozenset[Card]


@dataclass
class Recording:
    """A scratch file: it is pickled, and is made again whenever the models or `table` change."""

    rules: Rules
    truth: list[Record]
    looks: list[Observation | Revision] = field(default_factory=list)
    second_looks: dict[tuple[Side, float], list[TableDetection]] = field(default_factory=dict)
    """By pile and frame. A tracker that asks for others than were recorded gets nothing."""
    whereabouts: list[Whereabouts] = field(default_factory=list)
    """Only for our own simulator's games."""

    @property
    def observations(self) -> list[Observation]:
        """As they were first made."""
        return [seen for seen in self.looks if isinstance(seen, Observation)]

    def replay(self) -> list[Event]:
        tracker = Tracker(self.rules, self.second_look)
        return [event for seen in self.looks for event in tracker.take_in(seen)] + tracker.finish()

    def second_look(self, side: Side, start_t: float, end_t: float) -> Future[Sequence[TableDetection]]:
        kept = (
            detections
            for (pile, t), detections in self.second_looks.items()
            if pile == side and start_t - 0.2 <= t <= end_t
        )
        found: Future[Sequence[TableDetection]] = Future()
        found.set_result([detection for detections in kept for detection in detections])
        return found


def record_video(video: Path) -> Recording:
    """House rules are read from a `.rules` file beside the video, if there is one."""
    named = video.with_suffix(".rules")
    rules = Rules.named(named.read_text("utf-8").split() if named.exists() else [])
    with open_video(video) as frames:
        return record_frames(frames, rules, read_truth(video))


def record_frames(frames: Iterable[Frame], rules: Rules, truth: list[Record]) -> Recording:
    recording = Recording(rules, truth)

    class Tapped(Tracker):
        def __init__(self, rules: Rules, second_look: SecondLook) -> None:
            def tapped(side: Side, start_t: float, end_t: float) -> Future[Sequence[TableDetection]]:
                found = second_look(side, start_t, end_t)
                detections = found.result()
                for t in {detection.read_t for detection in detections}:
                    recording.second_looks[side, t] = [detection for detection in detections if detection.read_t == t]
                return found

            super().__init__(rules, tapped)

        def take_in(self, seen: Observation | Revision) -> list[Event]:
            recording.looks.append(seen)
            return super().take_in(seen)

    with patch.object(engine, "Tracker", Tapped):
        referee = engine.Referee(recording.rules)
        for frame in frames:
            referee.update(frame)
    return recording


def save(recording: Recording, path: Path) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(pickle.dumps(vars(recording)))


def load(path: Path) -> Recording:
    return Recording(**pickle.loads(path.read_bytes()))


@app.command()
def record(folder: Path, videos: list[Path]) -> None:
    cv2.setNumThreads(1)
    folder.mkdir(parents=True, exist_ok=True)
    for video in videos:
        save(record_video(video), folder / f"{video.stem}.pickle")


@app.command()
def replay(folder: Path, names: Annotated[list[str] | None, typer.Argument()] = None) -> None:
    total = Score()
    for path in [folder / f"{name}.pickle" for name in names] if names else sorted(folder.glob("*.pickle")):
        recording = load(path)
        result = score(recording.truth, recording.replay())
        print_faults(path.stem, result.faults())
        total += result
    print_figures("Recorded observations:", total)


if __name__ == "__main__":
    app()
