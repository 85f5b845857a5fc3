"""Film half an hour of our own untidy games, with mixed cameras and house rules, and referee them."""

import hashlib
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache, cached_property
from multiprocessing import get_context
from pathlib import Path
from typing import Annotated

import cv2
import typer

from benchmarks.mix import mixed_camera, mixed_game
from benchmarks.scoring import Score, print_faults, print_figures, score
from benchmarks.truth import read_truth, write_truth
from referee.art import Art, drawn_art, load_art
from referee.engine import Referee
from referee.rules import Rules
from referee.simulator import Game, film, skin_colored_table, write_video
from referee.source import open_video

RUNS = Path(__file__).parents[1] / "runs" / "own-games"
FIRST_SEED, MINUTES = 200_000, 30.0
_TWO_DEALS_EVERY, _SKIN_COLORED_EVERY = 5, 4


@dataclass(frozen=True)
class Take:
    """One game to film. Everything about it follows from the seed."""

    seed: int
    data: Path | None = None
    """A data folder whose test art it is filmed with, in place of drawn art."""
    folder: Path = RUNS

    @cached_property
    def game(self) -> Game:
        return mixed_game(self.seed, 1 if self.seed % _TWO_DEALS_EVERY else 2)

    @property
    def video(self) -> Path:
        """Named after what it shows, so that the film of a game that has since changed is never scored."""
        cards = [(true["t"], true["card"], true["pile"]) for true in self.game.truth if "card" in true]
        digest = hashlib.sha256(repr((cards, mixed_camera(self.seed))).encode()).hexdigest()[:8]
        return self.folder / f"{self.seed}-{'test' if self.data else 'drawn'}-{digest}.mp4"

    def film(self) -> Path:
        """The video, made unless it is there already, with its truth and its house rules beside it."""
        video = self.video
        write_truth(video, self.game.truth)
        video.with_suffix(".rules").write_text(" ".join(self.game.rules.names) + "\n", "utf-8")
        if not video.exists():
            write_video(
                film(self.game, self._art(), self.seed, mixed_camera(self.seed), clutter=2), video, quickly=True
            )
        return video

    def _art(self) -> Art:
        art = _test_art(self.data) if self.data else drawn_art(self.seed, decks=2, surfaces=1, hands=2)
        if self.seed % _SKIN_COLORED_EVERY:
            return art
        turn = self.seed // _SKIN_COLORED_EVERY
        wood = -1 - turn % min(4, len(art.surfaces))  # the test art's woods sort last
        return skin_colored_table(art, 7 * turn % len(art.hands), wood)


def takes_for(minutes: float, first_seed: int, data: Path | None = None, folder: Path = RUNS) -> list[Take]:
    takes: list[Take] = []
    while sum(take.game.duration_s for take in takes) < 60 * minutes:
        takes.append(Take(first_seed + len(takes), data, folder))
    return takes


def referee_film(video: Path) -> Score:
    engine = Referee(Rules.named(video.with_suffix(".rules").read_text("utf-8").split()))
    with open_video(video) as frames:
        events = [event for frame in frames for event in engine.update(frame)]
    return score(read_truth(video), events + engine.finish())


def run(
    data: Annotated[
        Path | None, typer.Option(exists=True, file_okay=False, help="Film with this data folder's test art.")
    ] = None,
    first_seed: int = FIRST_SEED,
    minutes: float = MINUTES,
    folder: Annotated[Path, typer.Option(help="Where the films are kept.")] = RUNS,
    film_only: Annotated[bool, typer.Option("--film-only", help="Do not referee them.")] = False,
    processes: Annotated[int, typer.Option(min=1)] = 2,
) -> None:
    """Film untidy games, unless they are filmed already, and referee them."""
    takes, total = takes_for(minutes, first_seed, data, folder), Score()
    filmed_s = sum(take.game.duration_s for take in takes)
    title = f"Own simulated games: {len(takes)}, {filmed_s / 60:.1f} minutes, seeds {first_seed} on"
    with ProcessPoolExecutor(processes, get_context("spawn"), initializer=cv2.setNumThreads, initargs=(1,)) as pool:
        videos = list(pool.map(Take.film, takes))
        if film_only:
            print(f"{title}, are in {folder}")
            return
        for take, result in zip(takes, pool.map(referee_film, videos), strict=True):
            total += result
            print_faults(f"seed {take.seed}", result.faults())
    print_figures(title, total)


@cache
def _test_art(data: Path) -> Art:
    return load_art(data / "test")


if __name__ == "__main__":
    typer.run(run)
