"""The shared games that have jointed hands, and those that are dealt in view."""

from pathlib import Path

from benchmarks.games import score_games
from benchmarks.scoring import Score, print_figures

JOINTED_GAMES = ("bent", "everyday", "lid", "match", "propped", "wary")
_DEALT_IN_VIEW = tuple(f"{number:02}" for number in range(10))


def run(data: Path) -> None:
    for folder, names in (("jointed", JOINTED_GAMES), ("dealing", _DEALT_IN_VIEW)):
        scores = score_games(data / "test" / folder, names)
        print_figures(f"The games in test/{folder} (simulated):", sum(scores.values(), Score()))
