"""The games that speed and file forms are measured on: a data folder's, or else the like, filmed with drawn art."""

import hashlib
from dataclasses import replace
from pathlib import Path

from benchmarks.process import ROOT
from datasets.simulator import CALM, Camera, film, play_game, write_video
from referee.learning.art import drawn_art

FOLDER = ROOT / "runs" / "footage"
_STYLE = replace(CALM, illegal=0.08)
_TAKES = {
    "plain": (3000, _STYLE, 1, Camera()),
    "fast": (3001, replace(_STYLE, pace=1.6), 1, Camera(tilt_deg=15)),
    "sideways": (3002, _STYLE, 1, Camera((1920, 1080), tilt_deg=20, bearing_deg=90, rotation_deg=90)),
    "whole-game": (3003, _STYLE, 3, Camera(tilt_deg=10)),
}
"""The seed, the players' style, the most deals and the camera."""


def game_video(data: Path | None, name: str) -> Path:
    if data:
        return data.resolve() / "test" / "games" / f"{name}.mp4"
    seed, style, deals, camera = _TAKES[name]
    game = play_game(seed, style=style, max_deals=deals)
    # The folder is named after what is shown, so that a stale film is never measured.
    path = FOLDER / hashlib.sha256(repr((game.truth, camera)).encode()).hexdigest()[:8] / f"{name}.mp4"
    if not path.exists():
        print(f"Filming {game.duration_s:.0f} s of {name} with drawn art, once", flush=True)
        write_video(film(game, drawn_art(seed, decks=1, surfaces=1, hands=2), seed, camera), path)
    return path
