"""Film 20 games of Speed, with mixed cameras and house rules, and referee them."""

from collections.abc import Sequence
from dataclasses import replace

import typer

from benchmarks.mix import SPEED_RULES, evening_camera
from benchmarks.scoring import print_figures
from benchmarks.takes import RUNS, Series, Take, score_all
from datasets.simulator import EVENING, Camera, Game, play_game

FOLDER = RUNS / "speed-games"
FIRST_SEED, COUNT = 400_000, 20
_STYLE = replace(EVENING, empty_table=0.5)


def speed_game(seed: int) -> tuple[Game, Camera]:
    return play_game(seed, SPEED_RULES[seed % len(SPEED_RULES)], _STYLE), evening_camera(seed)


def report(title: str, takes: Sequence[Take], processes: int) -> None:
    total = score_all(takes, processes)
    print_figures(title, total)
    right, of = total.ratio("game_end")
    wrong = sum(told["type"] == "game_end" for told in total.false_calls)
    print(f"  winners: {right} right, {of - right} missed, {wrong} wrong")


run = Series("Simulated games of Speed", speed_game, report).command(FIRST_SEED, COUNT, FOLDER)

if __name__ == "__main__":
    typer.run(run)
