"""The mix of untidy games that the benchmarks play. Everything about a game follows from its seed."""

from dataclasses import replace
from random import Random

from datasets.simulator import KITCHEN, Camera, Game, Style, play_game
from referee.rules import Rules

RULES = [
    Rules.named(names.split())
    for names in (
        "",
        "both-hands",
        "four-piles",
        "equal-ranks",
        "",
        "stack-ranks",
        "no-wrap",
        "own-decks",
        "",
        "alternate-colors",
        "eleven-pile",
        "equal-ranks no-wrap both-hands",
        "four-piles stack-ranks",
        "own-decks alternate-colors stack-ranks",
    )
]
"""Taken in turn, so that a few seeds in a row try them all."""
SPEED_RULES = [
    Rules.named(["speed", *names.split()])
    for names in ("", "alternate-colors", "", "equal-ranks", "", "no-wrap", "alternate-colors equal-ranks no-wrap")
]
VIEWS = [
    Camera(),
    Camera(fps=20, tilt_deg=44, bearing_deg=90, rotation_deg=90, sway=0.018),
    Camera(fps=15, tilt_deg=30, rotation_deg=8),
    Camera(fps=20, tilt_deg=10, rotation_deg=-15, exposure_s=1 / 35, light=0.55, warmth=0.7, noise=4),
    Camera(fps=15, tilt_deg=63, bearing_deg=90, rotation_deg=86, distance_mm=700),
    Camera(fps=24, tilt_deg=8, rotation_deg=3, distance_mm=600, barrel=0.22),
    Camera(fps=25, tilt_deg=35, bearing_deg=40, rotation_deg=25, shadow=0.45),
    Camera((1920, 1080), 15, tilt_deg=20, bearing_deg=90, rotation_deg=90, warmth=-0.4),
    Camera(fps=15, tilt_deg=33, bearing_deg=-10, rotation_deg=-5, barrel=0.1, sway=0.008),
]
"""Also taken in turn. Their number shares no factor with that of the rules, so each meets each."""


def mixed_game(seed: int, max_deals: int, style: Style = KITCHEN) -> Game:
    return play_game(seed, RULES[seed % len(RULES)], style, max_deals)


def mixed_camera(seed: int) -> Camera:
    rng, view = Random(f"camera {seed}"), VIEWS[seed % len(VIEWS)]
    return replace(
        view,
        heights=True,
        # A view from the table's end already has room to spare on both sides.
        zoom=rng.uniform(0.82, 0.95) * (1.15 if view.tilt_deg > 40 else 1.0),
        glare=rng.uniform(0.4, 0.75) * (rng.random() < 0.25),
        flicker=rng.uniform(0.03, 0.08) * (rng.random() < 0.25),
    )


def evening_camera(seed: int) -> Camera:
    """The same views, half of them at a small table. They take 15 frames a second, which is quick to film."""
    return replace(mixed_camera(seed), fps=15, room=Random(f"room {seed}").random() < 0.5)
