"""Printed things that can pass for a joker: play mats and cloths with emblems in frames, and labels."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from referee.common.pixels import Image
from referee.learning.art.lettering import any_font, small_print
from referee.learning.art.ornaments import scrollwork
from referee.learning.art.paint import (
    BLACK,
    WHITE,
    Colour,
    any_colour,
    arc,
    blank,
    box,
    chance,
    dot,
    fill,
    line,
    mix,
    noise,
    pick,
    resized,
    rosette,
    shaded,
    stamp,
    trimmed,
    with_alpha,
)
from referee.learning.art.patterns import tiled
from referee.learning.art.pips import draw_pips

_SIZE, _EMBLEM_PX = 512, 96


def draw_emblem(rng: Generator, fonts: Sequence[Path] = ()) -> Image:
    """The mask of a small figure: a crest, a creature, a flower, a word or a pip."""
    mask, middle = np.zeros((_EMBLEM_PX, _EMBLEM_PX), np.uint8), _EMBLEM_PX / 2
    kind = pick(rng, ("blot", "blot", "shapes", "shapes", "flower", "scroll", "word", "pip"))
    if kind == "blot":
        grain, far = rng.uniform(8, 28), np.hypot(*(np.indices(mask.shape) - middle)) / middle
        mask[noise(rng, _EMBLEM_PX, _EMBLEM_PX, grain, grain) * rng.uniform(0.15, 0.5) + 0.65 > far] = 255
    elif kind == "shapes":
        for _ in range(rng.integers(3, 12)):
            fill(mask, rng.normal(middle, 17, (rng.integers(3, 6), 2)), WHITE)
            x, y = rng.normal(middle, 13, 2)
            dot(mask, x, y, rng.uniform(2, 14), pick(rng, (WHITE, WHITE, BLACK)))
    elif kind == "flower":
        fill(mask, rosette(middle, middle, middle - 2, int(rng.integers(3, 12)), rng.uniform(0.2, 0.8)), WHITE)
        dot(mask, middle, middle, rng.uniform(0, 16), BLACK)
    elif kind == "scroll":
        mask = scrollwork(rng, _EMBLEM_PX, _EMBLEM_PX, int(rng.integers(6, 30)))
    elif kind == "word":
        stamp(mask, small_print(rng, any_font(rng, fonts, 48), 26, _EMBLEM_PX - 4), middle, middle, mask + 255)
    else:
        mask = resized(pick(rng, list(draw_pips(rng).values())), _EMBLEM_PX, _EMBLEM_PX)
    if kind in ("blot", "shapes") and chance(rng, 0.5):
        mask = np.maximum(mask, mask[:, ::-1])
    dot(mask, middle, middle, 1, WHITE)  # so that it is never empty
    return trimmed(mask)


def draw_mat(rng: Generator, fonts: Sequence[Path] = (), pictures: Sequence[Image] = ()) -> Image:
    """A repeating print, tone on tone or in colours. Its emblems may be printed with one of the BGR `pictures`."""
    ground = any_colour(rng)
    inks = [any_colour(rng) for _ in range(3)]
    if chance(rng, 0.6):
        inks = [mix(ground, pick(rng, (BLACK, BLACK, WHITE)), rng.uniform(0.15, 0.8)) for _ in range(3)]
    width = int(40 * 4 ** rng.random())
    height = round(width * pick(rng, (1, 1, 1.4, rng.uniform(1, 1.6))))
    cells = [blank(width, height, ground) for _ in range(pick(rng, (1, 1, 2, 4)))]
    frame, inset = pick(rng, ("none", "box", "box", "box", "panel", "oval")), rng.uniform(0, 0.1) * width
    outline = box(inset, inset, width - inset, height - inset, pick(rng, (0, 0, 0.1)) * width)
    if frame == "oval":
        outline = arc(width / 2, height / 2, width / 2 - inset, height / 2 - inset)
    line_px, share = rng.uniform(0.01, 0.06) * width, rng.uniform(0.3, 0.85)
    for cell in cells:
        if frame == "panel":
            fill(cell, outline, mix(ground, inks[2], rng.uniform(0.3, 1)))
        elif frame != "none":
            line(cell, outline, inks[0], line_px, closed=True)
        emblem = draw_emblem(rng, fonts)
        scale = share * width / max(emblem.shape)
        emblem = resized(emblem, emblem.shape[1] * scale, len(emblem) * scale)
        picture = resized(pick(rng, pictures), *emblem.shape[::-1]) if pictures and chance(rng, 0.2) else None
        stamp(cell, emblem, width / 2, height / 2, inks[1] if picture is None else picture)
    row = np.hstack(cells)
    repeat = np.vstack([row, np.roll(row, pick(rng, (0, width, width // 2)), axis=1)])
    mat = cv2.GaussianBlur(tiled(repeat, _SIZE, _SIZE), (0, 0), rng.uniform(0.3, 1))
    return shaded(mat, 1 + rng.uniform(0, 0.04) * noise(rng, _SIZE, _SIZE, 1.5, 1.5))


def draw_label(rng: Generator, fonts: Sequence[Path] = (), pictures: Sequence[Image] = ()) -> Image:
    """A sticker, a ticket or a window on a screen: emblems and lines of print, square-cut and with no index."""
    width, height = int(rng.integers(180, 330)), int(rng.integers(240, 400))
    label = blank(width, height, pick(rng, (WHITE, (235, 238, 240), any_colour(rng))))
    font, ink, top = any_font(rng, fonts, 32), pick(rng, ((40, 40, 40), any_colour(rng))), rng.uniform(0, 30)
    if chance(rng, 0.4):
        fill(label, box(0, 0, width, top := rng.uniform(20, 70)), any_colour(rng))
    emblem_at = rng.uniform(0, 0.6) * height
    while top < height - 20:
        part = small_print(rng, font, rng.uniform(9, 28), width * rng.uniform(0.4, 0.95))
        colour: Colour | Image = ink
        if top > emblem_at:
            side, emblem_at = rng.uniform(0.25, 0.7) * width, rng.uniform(top + 100, 3 * height)
            part = resized(draw_emblem(rng, fonts), side, side)
            colour = resized(pick(rng, pictures), side, side) if pictures and chance(rng, 0.3) else any_colour(rng)
        left = pick(rng, (10 + part.shape[1] / 2, width / 2))
        stamp(label, part, left, top + len(part) / 2, colour)
        top += len(part) + rng.uniform(4, 30)
    return with_alpha(label, np.full((height, width), 255, np.uint8))
