"""A person's build, skin and sleeves, for arms that are drawn in three dimensions."""

from dataclasses import dataclass

from numpy.random import Generator

from referee.learning.art.hands import skin_tone
from referee.learning.art.paint import Colour, any_colour, chance, hsv, mix, pick


@dataclass(frozen=True)
class Figure:
    size: float
    """1 is an adult whose hand is 19 cm long, and 0.65 a child of six."""
    girth: float
    skin: Colour
    nails: Colour
    cloth: tuple[Colour, Colour]
    """The sleeve's stripes, which are often alike."""
    stripe_mm: float
    bare: float
    """The share of the forearm that the sleeve leaves bare."""
    slack_mm: float
    watch: Colour | None
    shine: float
    """How much of the lamp the skin reflects."""


def draw_figure(rng: Generator, skin: Colour | None = None) -> Figure:
    skin, cloth = skin or skin_tone(rng), any_colour(rng)
    return Figure(
        size=rng.uniform(0.64, 0.85) if chance(rng, 0.4) else rng.uniform(0.85, 1.08),
        girth=rng.uniform(0.95, 1.22),
        skin=skin,
        nails=hsv(rng.uniform(0.75, 1.05), 0.8, 0.7) if chance(rng, 0.12) else mix(skin, (205, 200, 240), 0.4),
        cloth=(cloth, any_colour(rng) if chance(rng, 0.3) else mix(cloth, (0, 0, 0), 0.06)),
        stripe_mm=rng.uniform(8, 35),
        bare=pick(rng, (1.0, 1.0, rng.uniform(0.02, 0.15), rng.uniform(0.02, 0.15), rng.uniform(0.2, 0.8))),
        slack_mm=rng.uniform(2, 11),
        watch=any_colour(rng) if chance(rng, 0.2) else None,
        shine=rng.uniform(0.0, 0.16),
    )
