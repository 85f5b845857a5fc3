"""Table tops and cloths. Each wraps round at its edges."""

import numpy as np
from numpy.random import Generator

from referee.common.pixels import Floats, Image
from referee.learning.art.paint import any_colour, blank, chance, hsv, mix, noise, pick, shaded
from referee.learning.art.patterns import PATTERNS, tiled

_SIZE = 512


def draw_surface(rng: Generator) -> Image:
    kind = pick(rng, (_wood, _wood, _wood, _wood, _felt, _felt, _cloth, _cloth, _cloth, _marble, _plain))
    return np.ascontiguousarray(np.rot90(kind(rng), int(rng.integers(2))))


def _noise(rng: Generator, grain_x: float, grain_y: float | None = None) -> Floats:
    return noise(rng, _SIZE, _SIZE, grain_x, grain_y or grain_x)


def _wood(rng: Generator) -> Image:
    """From birch to walnut, which is also the range of skin."""
    value = rng.uniform(0.28, 0.93)
    colour = hsv(rng.uniform(0.035, 0.075) + 0.035 * value, rng.uniform(0.5, 0.85) - 0.33 * value, value)
    rings = np.arange(_SIZE)[:, None] / _SIZE * rng.integers(10, 30) + _noise(rng, 256, 64) * rng.uniform(0.3, 1.1)
    grain = (
        (0.5 - (rings % 1) ** 3) * rng.uniform(0.04, 0.18) + 0.035 * _noise(rng, 70, 1.5) + 0.03 * _noise(rng, 256, 20)
    )
    if chance(rng, 0.5):
        for plank in np.split(grain, pick(rng, (2, 4, 8))):
            plank[:] = np.roll(plank, rng.integers(_SIZE), axis=1) + rng.uniform(-0.07, 0.07)
            plank[:2] -= rng.uniform(0.05, 0.4)
    return shaded(blank(_SIZE, _SIZE, colour), 0.97 + grain)


def _felt(rng: Generator) -> Image:
    colour = hsv(pick(rng, (0.36, 0.4, 0.44, 0.6, 0.98, rng.random())), rng.uniform(0.5, 0.9), rng.uniform(0.25, 0.6))
    return shaded(blank(_SIZE, _SIZE, colour), 1 + 0.04 * _noise(rng, 1.5) + 0.02 * _noise(rng, 60))


def _cloth(rng: Generator) -> Image:
    colours = [any_colour(rng) for _ in range(4)]
    if chance(rng, 0.4):
        colours[0] = hsv(0.12, rng.uniform(0, 0.12), 0.93)
    cloth = tiled(pick(rng, PATTERNS)(rng, pick(rng, (32, 64, 128, 128, 256)), colours), _SIZE, _SIZE)
    weave = 0.02 * (_noise(rng, 14, 1.3) + _noise(rng, 1.3, 14))
    return shaded(cloth, 0.97 + weave + 0.025 * _noise(rng, 170, 60))


def _marble(rng: Generator) -> Image:
    stone = hsv(rng.random(), rng.uniform(0, 0.12), pick(rng, (0.93, 0.88, 0.7, 0.2)))
    vein = mix(stone, (110, 115, 120), rng.uniform(0.5, 1))
    swirl = _noise(rng, 170) + 0.35 * _noise(rng, 45) + 0.1 * _noise(rng, 10)
    share = np.exp(-np.abs(swirl) * rng.uniform(4, 16))[..., None]
    image = np.asarray(stone + share * np.subtract(vein, stone), np.uint8)
    return shaded(image, 1 + 0.02 * swirl + pick(rng, (0.01, 0.01, 0.1)) * _noise(rng, 3))


def _plain(rng: Generator) -> Image:
    colour = hsv(rng.random(), rng.uniform(0, 0.06), pick(rng, (0.96, 0.92, 0.85, 0.65, 0.4, 0.12)))
    return shaded(blank(_SIZE, _SIZE, colour), 1 + 0.008 * _noise(rng, 2) + 0.01 * _noise(rng, 130))
