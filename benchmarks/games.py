"""The shared tidy games, refereed with default settings."""

import tempfile
from collections.abc import Iterable
from pathlib import Path

from benchmarks.process import review
from benchmarks.scoring import Score, print_faults, print_figures, score
from benchmarks.truth import read_truth
from referee.games.events.event import Event
from referee.games.events.log import read_log

SINGLE_DEALS = ("plain", "fast", "oblique", "dim", "sideways")
ALL_GAMES = (*SINGLE_DEALS, "whole-game")


def run(data: Path) -> None:
    scores = score_games(data / "test" / "games", ALL_GAMES)
    print_figures("The five single deals (simulated):", sum((scores[name] for name in SINGLE_DEALS), Score()))
    print_figures("All six games (simulated):", sum(scores.values(), Score()))


def score_games(folder: Path, names: Iterable[str]) -> dict[str, Score]:
    """Each game's faults are printed as it ends."""
    scores = {}
    for name in names:
        video = folder / f"{name}.mp4"
        scores[name] = score(read_truth(video), reviewed(video))
        print_faults(name, scores[name].faults())
    return scores


def reviewed(video: Path) -> list[Event]:
    """The events that the `review` command logs."""
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder) / "events.jsonl"
        review(video, log)
        return list(read_log(log)[1])
