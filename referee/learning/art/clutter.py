"""Things that lie on a table and are not cards, seen from above, at about the scale of the cards."""

import numpy as np
from numpy.random import Generator

from referee.common.pixels import Image
from referee.learning.art.backs import draw_back
from referee.learning.art.lettering import any_font, small_print
from referee.learning.art.paint import (
    BLACK,
    WHITE,
    any_colour,
    arc,
    blank,
    box,
    chance,
    dot,
    fill,
    hsv,
    line,
    mix,
    noise,
    pick,
    resized,
    rounded,
    shaded,
    stamp,
    with_alpha,
)
from referee.learning.art.patterns import PATTERNS, tiled
from referee.learning.art.pips import draw_pips


def draw_clutter(rng: Generator) -> Image:
    kinds = (_phone, _phone, _coaster, _mug, _plate, _paper, _paper, _card_box, _card_box, _keyboard, _remote)
    thing = pick(rng, kinds)(rng)
    height, width = thing.shape[:2]
    thing[..., :3] = shaded(thing[..., :3], 0.98 + 0.025 * noise(rng, width, height, 160, 160))
    return thing


def _slab(image: Image, radius: int) -> Image:
    return with_alpha(image, rounded(image.shape[1], image.shape[0], radius))


def _phone(rng: Generator) -> Image:
    width, height = 280, int(rng.integers(520, 600))
    image = blank(width, height, any_colour(rng))
    if chance(rng, 0.3):
        fill(image, box(20, 20, 120, 130, 24), (35, 35, 35))
        for y in (52, 100):
            dot(image, 55, y, 18, (80, 70, 65))
        return _slab(image, 36)
    lit, bezel = chance(rng, 0.45), pick(rng, (10, 10, 55))
    fill(image, box(10, bezel, width - 10, height - bezel, 24), any_colour(rng) if lit else (22, 20, 20))
    if lit:
        for y in range(80, int(rng.integers(200, height - 90)), 68):
            for x in range(28, width - 50, 60):
                fill(image, box(x, y, x + 44, y + 44, 10), any_colour(rng))
    return _slab(image, 36)


def _coaster(rng: Generator) -> Image:
    size = int(rng.integers(340, 410))
    colours = [any_colour(rng) for _ in range(3)]
    if chance(rng, 0.5):
        image = tiled(pick(rng, PATTERNS)(rng, int(rng.integers(40, 200)), colours), size, size)
    else:
        ground = pick(rng, (hsv(0.08, 0.5, 0.72), colours[0]))
        image = shaded(blank(size, size, ground), 1 + 0.05 * noise(rng, size, size, 4, 4))
        stamp(image, small_print(rng, any_font(rng, (), 48), 50, size * 0.65), size / 2, size / 2, colours[1])
    radius = pick(rng, (size // 2 - 1, 30))
    line(image, box(16, 16, size - 17, size - 17, radius - 16), colours[2], rng.uniform(2, 12), closed=True)
    return _slab(image, radius)


def _mug(rng: Generator) -> Image:
    glaze = any_colour(rng)
    image, alpha = blank(430, 340, glaze), np.zeros((340, 430), np.uint8)
    dot(alpha, 170, 170, 166, WHITE)
    fill(alpha, box(300, 145, 426, 195, 22), WHITE)
    dot(image, 170, 170, 148, mix(pick(rng, (glaze, WHITE)), BLACK, 0.25))
    dot(image, 176, 174, 126, hsv(0.07, rng.uniform(0.4, 0.8), rng.uniform(0.12, 0.7)))
    line(image, arc(170, 170, 157, 157, 190, 260), mix(glaze, WHITE, 0.7), 5)
    return with_alpha(image, alpha)


def _plate(rng: Generator) -> Image:
    china = hsv(rng.random(), rng.uniform(0, 0.05), rng.uniform(0.88, 1))
    image, square = blank(600, 600, china), pick(rng, (2, 2, 5))
    well = rng.uniform(170, 230)
    line(image, arc(300, 300, well, well, square=square), mix(china, BLACK, 0.12), 8)
    if chance(rng, 0.5):
        line(image, arc(300, 300, 275, 275, square=square), any_colour(rng), rng.uniform(2, 24))
    alpha = np.zeros((600, 600), np.uint8)
    fill(alpha, arc(300, 300, 298, 298, square=square), WHITE)
    return with_alpha(image, alpha)


def _paper(rng: Generator) -> Image:
    width, height = pick(rng, ((250, 350), (220, 340), (300, 300), (300, 500), (420, 590), (230, 620)))
    image = blank(width, height, hsv(pick(rng, (0.15, rng.random())), pick(rng, (0, 0.02, 0.06, 0.4)), 0.97))
    kind, font = pick(rng, ("blank", "blank", "printed", "printed", "ruled")), any_font(rng, (), 24)
    for y in range(40, height - 25, int(rng.integers(22, 40))):
        if kind == "printed":
            words = small_print(rng, font, 13, width - 50)
            stamp(image, words, 25 + words.shape[1] / 2, y, (50, 45, 45))
        elif kind == "ruled":
            line(image, [(0, y), (width, y)], (220, 190, 160))
            xs = np.arange(24, rng.uniform(28, width - 20), 3)
            line(image, np.stack([xs, y - 8 + rng.uniform(-6, 6, len(xs))], axis=1), (130, 60, 40))
    return _slab(image, pick(rng, (0, 0, 0, 12)))


def _card_box(rng: Generator) -> Image:
    """A box shows a large pip or the cards' back, under its maker's name and beside its own side wall."""
    ink, (width, height) = hsv(pick(rng, (0.99, 0.62, rng.random())), 0.85, rng.uniform(0.3, 0.8)), (266, 366)
    ground, figure = pick(rng, ((ink, WHITE), (WHITE, ink)))
    image, font = blank(width, height, ground), any_font(rng, (), 48)
    if chance(rng, 0.3):
        image[70:300] = resized(draw_back(rng)[40:-40, 25:-25, :3], width, 230)
    else:
        stamp(image, resized(draw_pips(rng)["S"], 140, 160), width / 2, 185, figure)
    line(image, box(10, 10, width - 11, height - 11), figure, 3, closed=True)
    for y, tall in ((44, 36), (314, 18), (338, 13)):
        stamp(image, small_print(rng, font, tall, 220), width / 2, y, figure)
    wall = blank(int(rng.integers(10, 50)), height, mix(ink, BLACK, 0.35))
    return _slab(np.hstack([image, wall]), 2)


def _keyboard(rng: Generator) -> Image:
    case, keys = (hsv(0, 0, pick(rng, (0.1, 0.2, 0.75, 0.93))) for _ in range(2))
    image = blank(900, 380, mix(case, BLACK, 0.2))
    for row, y in enumerate(range(18, 340, 70)):
        for x in range(16 + row % 3 * 16, 830, 70):
            fill(image, box(x, y, x + 60, y + 60, 7), keys)
            line(image, rng.uniform(14, 32, (4, 2)) + np.array([x, y]), (128, 128, 128), 2)
    return _slab(image, 16)


def _remote(rng: Generator) -> Image:
    image, buttons = blank(180, 660, hsv(0, 0, pick(rng, (0.1, 0.15, 0.6, 0.92)))), any_colour(rng)
    for y in range(50, 620, 54):
        for x in (40, 90, 140):
            fill(image, arc(x, y, 18, 13, square=3), buttons if chance(rng, 0.85) else any_colour(rng))
    dot(image, 90, 320, 72, (60, 60, 60))
    dot(image, 90, 320, 28, buttons)
    return _slab(image, 40)
