"""Film 20 games of Speed, with mixed cameras and house rules, and referee them."""

from dataclasses import replace

import typer

from benchmarks.mix import SPEED_RULES, evening_camera
from benchmarks.scoring import print_figures
from benchmarks.takes import RUNS, Count, Data, FilmOnly, Folder, Take, film_all, score_all, title_of
from referee.simulator import EVENING, Camera, Game, play_game

FOLDER = RUNS / "speed-games"
FIRST_SEED, COUNT = 400_000, 20
_STYLE = replace(EVENING, empty_table=0.5)


def speed_game(seed: int) -> tuple[Game, Camera]:
    return play_game(seed, SPEED_RULES[seed % len(SPEED_RULES)], _STYLE), evening_camera(seed)


def run(
    data: Data = None,
    first_seed: int = FIRST_SEED,
    count: Count = COUNT,
    folder: Folder = FOLDER,
    film_only: FilmOnly = False,
    processes: Count = 2,
) -> None:
    """Film games of Speed, unless they are filmed already, and referee them."""
    kind, takes = "Simulated games of Speed", [Take(first_seed + n, speed_game, folder, data) for n in range(count)]
    if film_only:
        film_all(kind, takes, processes)
        return
    total = score_all(takes, processes)
    print_figures(title_of(kind, takes), total)
    right, of = total.ratio("game_end")
    wrong = sum(told["type"] == "game_end" for told in total.false_calls)
    print(f"  winners: {right} right, {of - right} missed, {wrong} wrong")


if __name__ == "__main__":
    typer.run(run)
