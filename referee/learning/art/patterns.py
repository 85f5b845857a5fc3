"""Repeating prints for tablecloths, sleeves and card backs. Each is a square that wraps round at its edges."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.random import Generator

from referee.common.pixels import Image
from referee.learning.art.paint import Colour, arc, blank, chance, dot, fill, line, pick, rosette

Pattern = Callable[[Generator, int, Sequence[Colour]], Image]
"""Draws one repeat of the given size. The first colour is the ground."""


def tiled(tile: Image, width: int, height: int) -> Image:
    return np.tile(tile, (height // tile.shape[0] + 1, width // tile.shape[1] + 1, 1))[:height, :width].copy()


def stripes(rng: Generator, size: int, colours: Sequence[Colour]) -> Image:
    tile = blank(size, size, colours[0])
    for _ in range(rng.integers(1, 5)):
        start = rng.integers(size)
        tile[:, start : start + max(1, round(size * rng.uniform(0.03, 0.4)))] = pick(rng, colours[1:])
    return tile


def tartan(rng: Generator, size: int, colours: Sequence[Colour]) -> Image:
    warp = stripes(rng, size, colours)
    return np.asarray(warp // 2 + warp.transpose(1, 0, 2) // 2)


def gingham(rng: Generator, size: int, colours: Sequence[Colour]) -> Image:
    dyed = np.arange(size) < size // 2
    share = dyed[:, None] ^ dyed if chance(rng, 0.3) else dyed[:, None] / 2 + dyed / 2
    return np.asarray(colours[0] + share[..., None] * np.subtract(colours[1], colours[0]), np.uint8)


def spots(rng: Generator, size: int, colours: Sequence[Colour]) -> Image:
    tile, radius = blank(size, size, colours[0]), size * rng.uniform(0.08, 0.28)
    for x, y in ((0, 0), (0, size), (size, 0), (size, size), (size / 2, size / 2)):
        dot(tile, x, y, radius, colours[1])
    return tile


def lattice(rng: Generator, size: int, colours: Sequence[Colour]) -> Image:
    tile, width = blank(size, size, colours[0]), size * rng.uniform(0.03, 0.14)
    if chance(rng, 0.5):
        line(tile, [(0, 0), (size, size)], colours[1], width)
        line(tile, [(size, 0), (0, size)], colours[1], width)
    else:
        radius = size * pick(rng, (0.5, 0.71))
        for x, y in ((0, 0), (0, size), (size, 0), (size, size)):
            line(tile, arc(x, y, radius, radius), colours[1], width)
    if chance(rng, 0.5):
        fill(tile, rosette(size / 2, size / 2, size * 0.2, 4, 0.6), colours[-1])
    return tile


def harlequin(rng: Generator, size: int, colours: Sequence[Colour]) -> Image:
    tile, middle = blank(size, size, colours[0]), (size - 1) / 2
    for colour, share in zip((colours[1], colours[0]), (rng.uniform(0.55, 0.9), rng.uniform(0, 0.4)), strict=True):
        fill(tile, np.array([(-1, 0), (0, -1), (1, 0), (0, 1)]) * middle * share + middle, colour)
    return tile


def floral(rng: Generator, size: int, colours: Sequence[Colour]) -> Image:
    tile = blank(size, size, colours[0])
    for _ in range(rng.integers(4, 16)):
        x, y = rng.uniform(0, size, 2)
        radius, colour = size * rng.uniform(0.05, 0.18), pick(rng, colours[1:])
        flower = rosette(x, y, radius, pick(rng, (2, 2, 5, 6, 8)), rng.uniform(0.4, 0.8), rng.uniform(0, 7))
        for across in (0, size if x < size / 2 else -size):
            for down in (0, size if y < size / 2 else -size):
                fill(tile, np.add(flower, (across, down)), colour)
                dot(tile, x + across, y + down, radius * 0.18, colours[-1])
    return tile


PATTERNS: tuple[Pattern, ...] = (stripes, tartan, tartan, gingham, spots, lattice, harlequin, floral, floral)
