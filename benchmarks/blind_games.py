"""A thousand untidy games without pictures, through the tracker alone."""

from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path

from benchmarks.mix import mixed_game
from benchmarks.scoring import Score, print_faults, print_figures
from benchmarks.trial import Trial, try_tracker

_MAX_DEALS = 3


def run(data: Path | None, first_seed: int = 400_000, games: int = 1000) -> None:
    seeds, total, stuck = range(first_seed, first_seed + games), Score(), 0
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        for seed, trial in zip(seeds, pool.map(try_seed, seeds, chunksize=5), strict=True):
            total += trial.score
            stuck += bool(trial.stuck)
            false_calls = Score(invented=trial.score.false_calls).faults()  # the misses would bury them
            print_faults(f"seed {seed}", false_calls + [f"stuck {how}" for how in trial.stuck])
    print_figures(f"Games without pictures: {games}, of up to {_MAX_DEALS} deals, seeds {first_seed} on", total)
    print(f"  games with a stuck referee: {stuck}")


def try_seed(seed: int) -> Trial:
    trial = try_tracker(mixed_game(seed, _MAX_DEALS), seed)
    return replace(trial, events=[])  # too many to send between processes
