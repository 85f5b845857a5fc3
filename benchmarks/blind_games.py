"""A thousand hard games without pictures, through the tracker alone."""

import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path

from benchmarks.scoring import Score
from benchmarks.trial import Trial, try_tracker
from referee.rules import HOUSE_RULES, Rules
from referee.simulator import HARD, play_game

RULES = [
    Rules(),
    *(Rules.named([name]) for name in HOUSE_RULES),
    Rules.named(["four-piles", "stack-ranks"]),
    Rules.named(["own-decks", "alternate-colors", "stack-ranks"]),
]
_MAX_DEALS = 3


def run(data: Path, first_seed: int = 100_000, games: int = 1000) -> None:
    seeds, total, stuck = range(first_seed, first_seed + games), Score(), 0
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        for seed, trial in zip(seeds, pool.map(try_seed, seeds, chunksize=5), strict=True):
            total += trial.score
            stuck += bool(trial.stuck)
            for fault in [f"false call {told}" for told in trial.score.false_calls] + [
                f"stuck {how}" for how in trial.stuck
            ]:
                print(f"seed {seed}: {fault}", file=sys.stderr)
    print(f"Games without pictures: {games}, of up to {_MAX_DEALS} deals, seeds {seeds[0]} to {seeds[-1]}")
    print(*(f"  {line}" for line in total.summary()), f"  games with a stuck referee: {stuck}", sep="\n")


def try_seed(seed: int) -> Trial:
    trial = try_tracker(play_game(seed, RULES[seed % len(RULES)], HARD, _MAX_DEALS), seed)
    return replace(trial, events=[])  # too many to send between processes
