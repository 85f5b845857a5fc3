"""The game that `demo` referees: one deal with an illegal play, a race, a stall and a slap.

python -m datasets.simulator.demo films it again, into the package.
"""

from collections.abc import Iterator
from dataclasses import replace

from numpy.random import default_rng

from datasets.simulator.camera import Camera
from datasets.simulator.filming import film, write_video
from datasets.simulator.game import Game, play_game
from datasets.simulator.style import CALM
from referee.cli.demo import CLIP
from referee.common.pixels import Image
from referee.learning.art import draw_back, draw_hand, drawn_art

_GAME_SEED = 154
"""Found by search. A change to how the players behave needs a new one."""
_ART_SEED, _BACK_SEED, _HAND_SEEDS = 5, 15, (12, 23)
_STYLE = replace(CALM, pace=1.0, untidy=0.4, illegal=0.08, left=0, overlooks=0, contested=1, near_ties=0, hovering=0.1)
_CAMERA = Camera(tilt_deg=12, zoom=0.87, noise=0.0, warmth=0.1, exposure_s=1 / 120)
_AFTER_SLAP_S = 5.0


def demo_game() -> Game:
    game = play_game(_GAME_SEED, style=_STYLE, max_deals=1)
    return replace(game, duration_s=game.truth[-1]["t"] + _AFTER_SLAP_S)


def demo_film() -> Iterator[tuple[float, Image]]:
    art = replace(
        drawn_art(_ART_SEED, decks=1, surfaces=1, hands=0),
        backs=[draw_back(default_rng(_BACK_SEED))],
        hands=[draw_hand(default_rng(seed)) for seed in _HAND_SEEDS],
    )
    return film(demo_game(), art, _ART_SEED, _CAMERA)


if __name__ == "__main__":
    write_video(demo_film(), CLIP, preset="slow", crf=26)
