"""Card backs: engraved, patterned, plain or pictorial, with or without a white border."""

import numpy as np
from numpy.random import Generator

from referee.common.pixels import Image
from referee.learning.art.lettering import any_font, small_print
from referee.learning.art.ornaments import scrollwork
from referee.learning.art.paint import (
    CARD_H,
    CARD_W,
    WHITE,
    Colour,
    any_colour,
    arc,
    blank,
    box,
    chance,
    cut_card,
    dot,
    fill,
    half_turn,
    hsv,
    line,
    mix,
    noise,
    pick,
    rosette,
    rounded,
    stamp,
)
from referee.learning.art.patterns import PATTERNS, harlequin, lattice, tiled

_X, _Y = (CARD_W - 1) / 2, (CARD_H - 1) / 2


def draw_back(rng: Generator) -> Image:
    paper = hsv(0.13, rng.uniform(0, 0.07), rng.uniform(0.94, 1))
    usual_hue = pick(rng, (0.99, 0.99, 0.62, 0.62, rng.random())) + rng.uniform(-0.025, 0.025)
    ink = hsv(usual_hue, rng.uniform(0.65, 0.95), rng.uniform(0.35, 0.85))
    ink = pick(rng, (ink, ink, ink, ink, ink, ink, mix(ink, WHITE, 0.55), hsv(0, 0, 0.12)))
    second = paper if chance(rng, 0.75) else hsv(rng.uniform(0.1, 0.15), 0.55, 0.9)
    ground, figure = (ink, second) if chance(rng, 0.85) else (paper, ink)
    design = pick(rng, (_engraved, _engraved, _engraved, _fine, _fine, _fine, _printed, _badge, _landscape))
    image = design(rng, ground, figure)
    if chance(rng, 0.25):
        return cut_card(image)
    border = int(rng.integers(9, 21))
    if chance(rng, 0.6):
        frame = box(border + 5, border + 5, CARD_W - border - 6, CARD_H - border - 6, 4)
        line(image, frame, ground, 10, closed=True)
        line(image, frame, figure, pick(rng, (1, 2)), closed=True)
    card = blank(CARD_W, CARD_H, paper)
    window = rounded(CARD_W - 2 * border, CARD_H - 2 * border, pick(rng, (0, 6, 10)))
    stamp(card, window, CARD_W / 2, CARD_H / 2, image[border:-border, border:-border])
    return cut_card(card)


def _engraved(rng: Generator, ground: Colour, figure: Colour) -> Image:
    image = blank(CARD_W, CARD_H, ground)
    curls = scrollwork(rng, CARD_W, CARD_H // 2, int(rng.integers(50, 130)))
    stamp(image, np.vstack([curls, half_turn(curls)]), CARD_W / 2, CARD_H / 2, figure)
    _medallions(rng, image, ground, figure)
    return image


def _fine(rng: Generator, ground: Colour, figure: Colour) -> Image:
    tile = pick(rng, (lattice, harlequin))(rng, int(rng.integers(9, 28)), (ground, figure))
    image = tiled(tile, CARD_W, CARD_H)
    if chance(rng, 0.4):
        _medallions(rng, image, ground, figure)
    return image


def _printed(rng: Generator, ground: Colour, figure: Colour) -> Image:
    return tiled(pick(rng, PATTERNS)(rng, int(rng.integers(20, 90)), (ground, figure, any_colour(rng))), CARD_W, CARD_H)


def _badge(rng: Generator, ground: Colour, figure: Colour) -> Image:
    """An advertiser's back."""
    image = blank(CARD_W, CARD_H, ground)
    _medallions(rng, image, ground, figure)
    words = small_print(rng, any_font(rng, (), 32), rng.uniform(14, 30), 170)
    stamp(image, words, _X, 52, figure)
    stamp(image, half_turn(words), _X, CARD_H - 52, figure)
    return image


def _landscape(rng: Generator, ground: Colour, figure: Colour) -> Image:
    """A souvenir's back."""
    sky = np.linspace(any_colour(rng), figure, CARD_H).astype(np.uint8)
    image = np.repeat(sky[:, None], CARD_W, axis=1)
    dot(image, rng.uniform(40, 210), rng.uniform(40, 140), rng.uniform(15, 45), any_colour(rng))
    for level in np.sort(rng.uniform(110, 310, 4)):
        ridge = level + 22 * noise(rng, CARD_W, 2, rng.uniform(20, 90), 1)[0]
        hill = np.vstack([np.stack([np.arange(CARD_W), ridge], axis=1), [(CARD_W, CARD_H), (0, CARD_H)]])
        fill(image, hill, mix(ground, any_colour(rng), 0.6))
    return image


def _medallions(rng: Generator, image: Image, ground: Colour, figure: Colour) -> None:
    offsets = pick(rng, ((0,), (-72, 72)))
    radius, petals, square = rng.uniform(32, 58), 2 * int(rng.integers(3, 10)), pick(rng, (1.1, 2, 2, 2))
    for y in np.add(offsets, _Y):
        fill(image, arc(_X, y, radius, radius, square=square), ground)
        line(image, arc(_X, y, radius, radius, square=square), figure, 2)
        for share, colour in ((0.72, figure), (0.52, ground), (0.28, figure)):
            fill(image, rosette(_X, y, radius * share, petals, 0.4), colour)
