"""Referee half an hour of our own hard games, filmed with the test art under every house rule."""

import hashlib
import json
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache
from itertools import count
from multiprocessing import get_context
from pathlib import Path

import cv2

import referee
from benchmarks.scoring import Score, score
from referee.art import Art, load_art
from referee.engine import Referee
from referee.events.event import Event
from referee.rules import HOUSE_RULES, Rules
from referee.simulator import HARD, Camera, Game, film, play_game, skin_colored_table, write_video
from referee.source import open_video
from referee.storage import replacing

RUNS = Path(__file__).parents[1] / "runs" / "own-games"
RULES = [Rules(), *(Rules.named([name]) for name in HOUSE_RULES), Rules.named(["four-piles", "stack-ranks"])]
CAMERAS = [
    Camera(),
    Camera(tilt_deg=30, rotation_deg=8, zoom=0.95),
    Camera((1920, 1080), tilt_deg=20, bearing_deg=90, rotation_deg=90, warmth=-0.4),
    Camera(fps=20, tilt_deg=10, rotation_deg=-15, exposure_s=1 / 35, light=0.55, warmth=0.7, noise=4),
    Camera(fps=25, tilt_deg=35, bearing_deg=40, rotation_deg=25, shadow=0.45),
]
_MAX_DEALS = 2
_SKIN_COLORED_EVERY = 4
_OFF_CAMERA = ("scoring", "observer", "demo", "trial")


@dataclass(frozen=True)
class Take:
    """One filmed game. Everything about it follows from the seed."""

    seed: int
    data: Path

    @property
    def game(self) -> Game:
        return play_game(self.seed, RULES[self.seed % len(RULES)], HARD, _MAX_DEALS)

    def video(self) -> Path:
        """Filmed on first use, with its truth beside it."""
        path = RUNS / _source_hash() / f"{self.seed}.mp4"
        if not path.exists():
            game, art = self.game, _art(self.data)
            if self.seed % _SKIN_COLORED_EVERY == 0:
                turn = self.seed // _SKIN_COLORED_EVERY
                art = skin_colored_table(art, 7 * turn % len(art.hands), -1 - turn % 4)  # the woods sort last
            with replacing(path.with_suffix(".truth.jsonl")) as scratch:
                scratch.write_text("".join(json.dumps(record) + "\n" for record in game.truth), "utf-8")
            write_video(film(game, art, self.seed, CAMERAS[self.seed % len(CAMERAS)], clutter=2), path)
        return path


def run(data: Path, first_seed: int = 200_000, minutes: float = 30) -> None:
    takes, filmed_s = [], 0.0
    for seed in count(first_seed):
        takes.append(Take(seed, data))
        filmed_s += takes[-1].game.duration_s
        if filmed_s >= 60 * minutes:
            break
    total = Score()
    with ProcessPoolExecutor(2, get_context("spawn"), initializer=cv2.setNumThreads, initargs=(1,)) as pool:
        for take, result in zip(takes, pool.map(referee_take, takes), strict=True):
            total += result
            for verdict, records in (("missed", result.missed), ("invented", result.invented)):
                for record in records:
                    print(f"seed {take.seed}: {verdict} {record}", file=sys.stderr)
    print(f"Own simulated games: {filmed_s / 60:.1f} minutes, seeds {first_seed} to {takes[-1].seed}")
    print(*(f"  {line}" for line in total.summary()), sep="\n")


def referee_take(take: Take) -> Score:
    game = take.game
    engine = Referee(game.rules)
    events: list[Event] = []
    with open_video(take.video()) as video:
        for frame in video:
            events += engine.update(frame)
    return score(game.truth, events + engine.finish())


@cache
def _art(data: Path) -> Art:
    return load_art(data / "test")


@cache
def _source_hash() -> str:
    """Of all the code that decides what a film shows, so that a stale film is never scored."""
    package = Path(referee.__file__).parent
    sources = [path for folder in ("simulator", "art", "rules") for path in sorted((package / folder).glob("*.py"))]
    code = b"".join(path.read_bytes() for path in sources if path.stem not in _OFF_CAMERA)
    return hashlib.sha256(code + repr((RULES, CAMERAS, _MAX_DEALS, _SKIN_COLORED_EVERY)).encode()).hexdigest()[:12]
