"""The four suit signs, in the range of shapes that card makers give them."""

import numpy as np
from numpy.random import Generator

from referee.common.pixels import Floats, Image
from referee.learning.art.paint import WHITE, arc, chance, curve, fill, trimmed

_SIZE_PX = 160


def draw_pips(rng: Generator) -> dict[str, Image]:
    """A mask for each suit, to be stretched to size. Outlines are right halves, with x and y from 0 to 1."""
    body = rng.uniform(0.74, 0.86)
    spade = _heart(rng, notch=rng.uniform(0.1, 0.26)) * (1, -body) + (0, body)
    return {
        "C": _mirrored(_club(rng)),
        "D": _mirrored([_diamond(rng)], narrowing=rng.uniform(0.82, 1)),
        "H": _mirrored([_heart(rng, notch=rng.uniform(0.14, 0.3))]),
        "S": _mirrored([spade, _stem(rng)], narrowing=rng.uniform(0.88, 1)),
    }


def _heart(rng: Generator, notch: float) -> Floats:
    top, widest = rng.uniform(0.46, 0.56), rng.uniform(0.24, 0.33)
    hollow = rng.uniform(0.08, 0.45), rng.uniform(0.66, 0.8)
    return np.vstack(
        [
            curve((0, notch), (0.06, 0.08), (top - 0.26, 0), (top, 0)),
            curve((top, 0), (top + 0.28, 0), (1, widest - 0.17), (1, widest)),
            curve((1, widest), (1, widest + rng.uniform(0.17, 0.3)), hollow, (0, 1)),
        ]
    )


def _diamond(rng: Generator) -> Floats:
    hollow = rng.uniform(0, 0.11) if chance(rng, 0.7) else 0
    upper = curve((0, 0), (0.5 - hollow, 0.25 + hollow / 2), (1, 0.5))
    return np.vstack([upper, upper[::-1] * (1, -1) + (0, 1)])


def _club(rng: Generator) -> list[Floats]:
    radius, low, neck = rng.uniform(0.4, 0.5), rng.uniform(0.54, 0.62), rng.uniform(0.04, 0.13)
    tall = radius * rng.uniform(0.46, 0.52)
    return [
        arc(0, tall, radius, tall),
        arc(1 - radius, low, radius, tall),
        np.array(
            [(0, tall), (neck * 2, tall), (neck, low - 0.1), (0.5, low - neck), (0.5, low + neck), (0, low + 0.04)]
        ),
        _stem(rng),
    ]


def _stem(rng: Generator) -> Floats:
    neck, foot = rng.uniform(0.03, 0.1), rng.uniform(0.2, 0.48)
    return np.vstack([[(0, 0.5)], curve((neck, 0.5), (neck, rng.uniform(0.78, 1)), (foot, 1)), [(0, 1)]])


def _mirrored(halves: list[Floats], narrowing: float = 1) -> Image:
    mask = np.zeros((_SIZE_PX, _SIZE_PX), np.uint8)
    middle = (_SIZE_PX - 1) / 2
    for half in halves:
        for side in (-1, 1):
            fill(mask, half * (side * middle * narrowing, _SIZE_PX - 1) + (middle, 0), WHITE)
    return mask if narrowing < 1 else trimmed(mask)
