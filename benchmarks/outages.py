"""What the referee says when the picture is lost for a while and the players go on."""

from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from itertools import product
from multiprocessing import get_context
from pathlib import Path
from random import Random

from benchmarks.games import ALL_GAMES
from benchmarks.scoring import Score, print_faults, print_figures, score
from benchmarks.truth import Record, read_truth
from referee.engine import Referee
from referee.sources import open_video

_LENGTHS_S = (0.3, 0.6, 1.0, 2.0, 4.0, 8.0, 15.0)
_BETWEEN_S = (12.0, 25.0)
_SETTLED_S = 3.0
"""Events count as findable from this long after the picture is back, until this long before it is next lost."""


def run(data: Path, first_seed: int = 1000, repeats: int = 4) -> None:
    games = [data / "test" / "games" / f"{name}.mp4" for name in ALL_GAMES]
    takes, total, count = list(product(games, range(first_seed, first_seed + repeats))), Score(), 0
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        for (game, seed), (result, gaps) in zip(takes, pool.map(_referee, takes), strict=True):
            total, count = total + result, count + len(gaps)
            print_faults(f"{game.stem}, seed {seed}, outages {gaps}", result.faults())
    lengths = f"{min(_LENGTHS_S):g} to {max(_LENGTHS_S):g} s"
    print_figures(f"Outages: {count} of {lengths}, cut from the six simulated games", total)


def _referee(take: tuple[Path, int]) -> tuple[Score, list[tuple[float, float]]]:
    game, seed = take
    truth = read_truth(game)
    referee = Referee()
    with open_video(game) as video:
        gaps = list(_gaps(Random(f"{game.stem} {seed}"), video.duration_s or 0.0))
        frames = (frame for frame in video if not any(start < frame.t < end for start, end in gaps))
        events = [event for frame in frames for event in referee.update(frame)] + referee.finish()

    def in_view(true: Record) -> bool:
        return not any(start - _SETTLED_S < true["t"] < end + _SETTLED_S for start, end in gaps)

    # The start of a deal is called without its counts, which an outage leaves as estimates.
    truth = [true | {"countable": False} if true["type"] == "deal" else true for true in truth]
    result = score(truth, events)
    found = [(true, told) for true, told in result.found if in_view(true)]
    return replace(result, found=found, missed=list(filter(in_view, result.missed))), gaps


def _gaps(random: Random, duration_s: float) -> Iterator[tuple[float, float]]:
    start = random.uniform(1.0, _BETWEEN_S[0])
    while (end := start + random.choice(_LENGTHS_S)) < duration_s:
        yield round(start, 1), round(end, 1)
        start = end + random.uniform(*_BETWEEN_S)
