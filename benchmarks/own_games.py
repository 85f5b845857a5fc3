"""Film half an hour of our own untidy games, with mixed cameras and house rules, and referee them."""

from pathlib import Path
from typing import Annotated

import typer

from benchmarks.mix import evening_camera, mixed_camera, mixed_game
from benchmarks.scoring import print_figures
from benchmarks.takes import RUNS, Count, Data, FilmOnly, Folder, Take, film_all, score_all, title_of
from datasets.simulator import EVENING, Camera, Game

FOLDER = RUNS / "own-games"
FIRST_SEED, MINUTES = 200_000, 30.0
_TWO_DEALS_EVERY, _EVENING_DEALS = 5, 3


def kitchen_game(seed: int) -> tuple[Game, Camera]:
    return mixed_game(seed, 1 if seed % _TWO_DEALS_EVERY else 2), mixed_camera(seed)


def evening_game(seed: int) -> tuple[Game, Camera]:
    return mixed_game(seed, _EVENING_DEALS, EVENING), evening_camera(seed)


def takes_for(
    minutes: float, first_seed: int, data: Path | None = None, folder: Path = FOLDER, evening: bool = False
) -> list[Take]:
    takes: list[Take] = []
    while not takes or sum(take.game.duration_s for take in takes) < 60 * minutes:
        takes.append(Take(first_seed + len(takes), evening_game if evening else kitchen_game, folder, data))
    return takes


def run(
    data: Data = None,
    first_seed: int = FIRST_SEED,
    minutes: float = MINUTES,
    evening: Annotated[bool, typer.Option("--evening", help="Games of three deals, from an empty table.")] = False,
    folder: Folder = FOLDER,
    film_only: FilmOnly = False,
    processes: Count = 2,
) -> None:
    """Film untidy games, unless they are filmed already, and referee them."""
    kind, takes = "Own simulated games", takes_for(minutes, first_seed, data, folder, evening)
    if film_only:
        film_all(kind, takes, processes)
    else:
        print_figures(title_of(kind, takes), score_all(takes, processes))


if __name__ == "__main__":
    typer.run(run)
