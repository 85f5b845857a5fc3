"""Simulated games that are filmed once, kept on disk, and refereed from there."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache, cached_property, partial
from multiprocessing import get_context
from pathlib import Path
from typing import Annotated, TypeAlias, TypeVar

import cv2
import typer

from benchmarks.scoring import Score, print_faults, score
from benchmarks.truth import read_truth, write_truth
from datasets.simulator import Camera, Game, film, framed, skin_colored_table, write_video
from referee.engine import Referee
from referee.games.events.event import Event
from referee.learning.art import Art, drawn_art, load_art
from referee.sources import open_video

RUNS = Path(__file__).parents[1] / "runs"
_SKIN_COLORED_EVERY = 4

Data: TypeAlias = Annotated[
    Path | None, typer.Option(exists=True, file_okay=False, help="Film with this data folder's test art.")
]
Folder: TypeAlias = Annotated[Path, typer.Option(help="Where the films are kept.")]
FilmOnly: TypeAlias = Annotated[bool, typer.Option("--film-only", help="Do not referee them.")]
Count: TypeAlias = Annotated[int, typer.Option(min=1)]

T = TypeVar("T")


@dataclass(frozen=True)
class Take:
    """One game to film. Everything about it follows from the seed."""

    seed: int
    plan: Callable[[int], tuple[Game, Camera]]
    """From the seed to the game and its camera."""
    folder: Path
    data: Path | None = None
    """A data folder whose test art it is filmed with, in place of drawn art."""

    @cached_property
    def _planned(self) -> tuple[Game, Camera]:
        return self.plan(self.seed)

    @property
    def game(self) -> Game:
        return self._planned[0]

    @property
    def camera(self) -> Camera:
        return framed(self._planned[1], self.game)

    @property
    def video(self) -> Path:
        """Named after what it shows, so that the film of a game that has since changed is never scored."""
        cards = [(true["t"], true["card"], true["pile"]) for true in self.game.truth if "card" in true]
        digest = hashlib.sha256(repr((cards, self._planned[1])).encode()).hexdigest()[:8]
        return self.folder / f"{self.seed}-{'test' if self.data else 'drawn'}-{digest}.mp4"

    def film(self) -> Path:
        """The video, made unless it is there already, with its truth and its house rules beside it."""
        video = self.video
        write_truth(video, self.game.truth)
        video.with_suffix(".rules").write_text(" ".join(self.game.rules.names) + "\n", "utf-8")
        if not video.exists():
            write_video(
                film(self.game, self._art(), self.seed, self.camera, clutter=2), video, preset="ultrafast", crf=25
            )
        return video

    def referee(self, watch: Callable[[float, Referee], None] | None = None) -> list[Event]:
        """All that the referee makes of the film. `watch` is given each frame's time, once it has been judged."""
        engine, events = Referee(self.game.rules), []
        with open_video(self.video) as frames:
            for frame in frames:
                events += engine.update(frame)
                if watch:
                    watch(frame.t, engine)
        return events + engine.finish()

    def score(self) -> Score:
        return score(read_truth(self.video), self.referee())

    def _art(self) -> Art:
        art = _test_art(self.data) if self.data else drawn_art(self.seed, decks=2, surfaces=1, hands=2)
        if self.seed % _SKIN_COLORED_EVERY:
            return art
        turn = self.seed // _SKIN_COLORED_EVERY
        wood = -1 - turn % min(4, len(art.surfaces))  # the test art's woods sort last
        return skin_colored_table(art, 7 * turn % len(art.hands), wood)


@dataclass(frozen=True)
class Series:
    """A benchmark that films some games, a seed each, and reports on them."""

    kind: str
    plan: Callable[[int], tuple[Game, Camera]]
    report: Callable[[str, Sequence[Take], int], None]
    """Given a title, the takes and the number of processes, it referees them and prints the figures."""

    def command(self, first_seed: int, count: int, folder: Path) -> Callable[..., None]:
        """For `typer.run`, with those defaults."""

        def run(
            data: Data = None,
            first_seed: int = first_seed,
            count: Count = count,
            folder: Folder = folder,
            film_only: FilmOnly = False,
            processes: Count = 2,
        ) -> None:
            """Film the games, unless they are filmed already, and referee them."""
            takes = [Take(first_seed + number, self.plan, folder, data) for number in range(count)]
            if film_only:
                film_all(self.kind, takes, processes)
            else:
                self.report(title_of(self.kind, takes), takes, processes)

        return run


def title_of(kind: str, takes: Sequence[Take]) -> str:
    minutes = sum(take.game.duration_s for take in takes) / 60
    return f"{kind}: {len(takes)}, {minutes:.1f} minutes, seeds {takes[0].seed} on"


def film_all(kind: str, takes: Sequence[Take], processes: int) -> None:
    list(_each(Take.film, takes, processes))
    print(f"{title_of(kind, takes)}, are in {takes[0].folder}")


def judge_all(judge: Callable[[Take], T], takes: Sequence[Take], processes: int) -> Iterator[tuple[Take, T]]:
    """Each take with what `judge` makes of its film, as soon as that is known."""
    return zip(takes, _each(partial(_film_and_judge, judge), takes, processes), strict=True)


def score_all(takes: Sequence[Take], processes: int) -> Score:
    """The total. Each game's faults are printed on the way."""
    total = Score()
    for take, result in judge_all(Take.score, takes, processes):
        total += result
        print_faults(f"seed {take.seed}", result.faults())
    return total


def _film_and_judge(judge: Callable[[Take], T], take: Take) -> T:
    take.film()
    return judge(take)


def _each(work: Callable[[Take], T], takes: Sequence[Take], processes: int) -> Iterator[T]:
    with ProcessPoolExecutor(processes, get_context("spawn"), initializer=cv2.setNumThreads, initargs=(1,)) as pool:
        yield from pool.map(work, takes)


@cache
def _test_art(data: Path) -> Art:
    return load_art(data / "test")
