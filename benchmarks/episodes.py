"""Hours of simulated play, filmed straight into the referee and kept as observations.

Three sets share no seed, deck or camera: one to fit on, one to choose thresholds on, and one for the figures.
"""

from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import cache, partial
from multiprocessing import get_context
from pathlib import Path
from random import Random
from typing import Literal, NamedTuple, TypeAlias

import cv2

from benchmarks.mix import RULES, SPEED_RULES
from benchmarks.recordings import Recording, Whereabouts, record_frames, save
from datasets.simulator import KITCHEN, LIFELIKE, Camera, Film, Game, play_game, skin_colored_table
from referee.learning.art import Art, drawn_art, load_art
from referee.rules import SIDES
from referee.sources import Frame

Purpose: TypeAlias = Literal["fit", "choose", "measure"]
FOLDER = Path("runs/episodes")
FIRST_SEEDS: dict[Purpose, int] = {"fit": 500_000, "choose": 600_000, "measure": 730_000}
_SPEED_SHARE, _DRAWN_SHARE, _SKIN_COLORED_SHARE = 0.3, 0.25, 0.15
_LONGEST_S, _MEASURED_DEALS, _CUT_OUTS_EVERY = 150.0, 2, 3
_CHOOSES_EVERY = 4
"""Every fourth deck of the training art is kept for choosing thresholds."""


class Episode(NamedTuple):
    """A deal or two. Everything about it follows from the seed."""

    seed: int
    purpose: Purpose
    data: Path | None
    """A data folder whose art it is filmed with. Without one, all the art is drawn."""

    @property
    def is_jointed(self) -> bool:
        return self.seed % _CUT_OUTS_EVERY != FIRST_SEEDS[self.purpose] % _CUT_OUTS_EVERY

    def game(self) -> Game:
        rng = Random(f"episode {self.seed}")
        rules = rng.choice(SPEED_RULES if rng.random() < _SPEED_SHARE else RULES)
        style = replace(KITCHEN, pace=rng.uniform(0.9, 1.5), loose_rows=rng.random() < 0.4, shoves=0.7)
        if self.is_jointed:
            style = replace(LIFELIKE, pace=style.pace, loose_rows=style.loose_rows, feints=0.06, empty_table=0.15)
        if self.purpose == "measure":
            return play_game(self.seed, rules, replace(style, empty_table=0.5, waits_for_call=True), _MEASURED_DEALS)
        game = play_game(self.seed, rules, style, max_deals=1)
        return replace(game, duration_s=min(game.duration_s, _LONGEST_S))

    def camera(self) -> Camera:
        rng = Random(f"episode camera {self.seed}")
        tilt_deg = rng.choice([rng.uniform(0, 15), rng.uniform(0, 40), rng.uniform(10, 45), rng.uniform(35, 62)])
        # A low camera stands at the table's end, as the players are in the way anywhere else.
        bearing_deg = 90 + rng.uniform(-10, 10) if tilt_deg > 36 else rng.choice([0, 90]) + rng.uniform(-40, 40)
        is_dim = rng.random() < 0.25
        return Camera(
            size_wh=rng.choice([(1280, 720), (1280, 720), (960, 720)]),
            fps=rng.choice([15, 15, 20, 24, 30, 30]),
            tilt_deg=tilt_deg,
            bearing_deg=bearing_deg,
            rotation_deg=90 * round(bearing_deg / 90) + rng.uniform(-12, 12),
            zoom=rng.uniform(0.75, 0.97) * (1.15 if tilt_deg > 40 else 1.0),
            distance_mm=rng.uniform(600, 1000),
            exposure_s=1 / (rng.uniform(30, 50) if is_dim else rng.uniform(55, 150)),
            light=rng.uniform(0.45, 0.7) if is_dim else rng.uniform(0.8, 1.0),
            warmth=rng.uniform(-0.5, 0.8),
            noise=rng.uniform(3, 5) if is_dim else rng.uniform(1, 3),
            shadow=rng.uniform(0.15, 0.5),
            heights=True,
            jointed=self.is_jointed,
            barrel=rng.uniform(0.08, 0.22) * (rng.random() < 0.15),
            sway=rng.uniform(0.005, 0.018) * (rng.random() < 0.1),
            glare=rng.uniform(0.4, 0.75) * (rng.random() < 0.2),
            flicker=rng.uniform(0.03, 0.08) * (rng.random() < 0.2),
        )

    def art(self) -> Art:
        rng = Random(f"episode art {self.seed}")
        if self.data is None or (self.purpose != "measure" and rng.random() < _DRAWN_SHARE):
            art = drawn_art(self.seed, decks=1, surfaces=1, hands=2)
        else:
            art = _art_for(self.purpose, self.data)
        if rng.random() < _SKIN_COLORED_SHARE:
            return skin_colored_table(art, rng.randrange(len(art.hands)), rng.randrange(len(art.surfaces)))
        return art

    def record(self) -> Recording:
        game = self.game()
        film = Film(game, self.art(), self.seed, self.camera(), clutter=2)
        frames = (Frame(t, partial(film.picture_at, t)) for t in film.times())
        recording = record_frames(frames, game.rules, [true for true in game.truth if true["t"] < game.duration_s])
        for seen in recording.observations:
            now = _whereabouts(game, seen.t)
            if not recording.whereabouts or recording.whereabouts[-1][1:] != now[1:]:
                recording.whereabouts.append(now)
        return recording

    def keep(self, folder: Path) -> Path:
        """Record it, unless that was done before."""
        path = folder / self.purpose / f"{self.seed}.pickle"
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            save(self.record(), path)
        return path


def recorded(purpose: Purpose, hours: float, data: Path | None, folder: Path, processes: int) -> list[Path]:
    """The recordings of that many hours. Those that are not in the folder yet are made."""
    episodes: list[Episode] = []
    total_s = 0.0
    while total_s < 3600 * hours:
        episodes.append(Episode(FIRST_SEEDS[purpose] + len(episodes), purpose, data))
        total_s += episodes[-1].game().duration_s
    with ProcessPoolExecutor(processes, get_context("spawn"), cv2.setNumThreads, (1,)) as pool:
        return list(pool.map(partial(Episode.keep, folder=folder), episodes))


def _whereabouts(game: Game, t: float) -> Whereabouts:
    scene = game.scene_at(t)
    piles = tuple(tuple(pose.card for pose in scene.stacks.get(side, ()) if pose.face_up) for side in SIDES)
    return Whereabouts(t, piles, frozenset(pose.card for arm in scene.arms if arm.load for pose in arm.load.before))


@cache
def _art_for(purpose: Purpose, data: Path) -> Art:
    if purpose == "measure":
        return load_art(data / "test")
    art = load_art(data / "train")
    decks = [deck for n, deck in enumerate(art.decks, 1) if (n % _CHOOSES_EVERY == 0) == (purpose == "choose")]
    # Families play with real cards, and few of these decks are photographs.
    return replace(art, decks=[deck for deck in decks for _ in range(3 if deck.name.startswith("photo") else 1)])
