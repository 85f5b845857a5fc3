"""Rank indices and small print. The stroked alphabet needs no font, and copies the narrow letters of card makers."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike
from PIL import Image as Pillow
from PIL import ImageDraw, ImageFont

from referee.common.pixels import Floats, Image
from referee.learning.art.paint import WHITE, arc, chance, curve, line, pick, resized, trimmed

Font = ImageFont.FreeTypeFont | ImageFont.ImageFont
Strokes = list[ArrayLike]


class Letters(NamedTuple):
    """The indices that differ from country to country."""

    ace: str
    jack: str
    queen: str
    king: str


ENGLISH = Letters("A", "J", "Q", "K")
FRENCH = Letters("1", "V", "D", "R")
GERMAN = Letters("A", "B", "D", "K")
DUTCH = Letters("A", "B", "V", "H")
SWEDISH = Letters("E", "Kn", "D", "K")
RUSSIAN = Letters("T", "B", "Д", "K")  # Three of its letters have the shapes of Latin ones.
PORTUGUESE = Letters("A", "V", "D", "R")
POLISH = Letters("A", "W", "D", "K")
FINNISH = Letters("1", "11", "12", "13")

_TALL_PX = 96
_WORDS = (
    "PLAYING CARD CO.|MADE IN|No. 92|TRADE MARK|LINEN FINISH|CLUB SPECIAL|POKER|BRIDGE|ROYAL|STANDARD|"
    "PLASTIC COATED|EST. 1885|QUALITY|CASINO|REG. PAT. OFF.|Superior|Classic|Victoria|Air Cushion|707"
)


def any_font(rng: Generator, fonts: Sequence[Path], size_px: int = _TALL_PX) -> Font:
    return ImageFont.truetype(pick(rng, fonts), size_px) if fonts else ImageFont.load_default(size_px)


def text_mask(text: str, font: Font, bold_px: int = 0) -> Image:
    left, top, right, bottom = (round(edge) for edge in font.getbbox(text, stroke_width=bold_px))
    page = Pillow.new("L", (right - left + 2, bottom - top + 2))
    ImageDraw.Draw(page).text((1 - left, 1 - top), text, 255, font, stroke_width=bold_px)
    return trimmed(np.array(page))


def can_print(text: str, font: Font) -> bool:
    """A font shows nothing, or one and the same box, for every character that it lacks."""
    lacking = bytes(font.getmask("\uffff"))
    return all(any(mask := bytes(font.getmask(character))) and mask != lacking for character in text)


def small_print(rng: Generator, font: Font, height_px: float, widest_px: float) -> Image:
    """The mask of a few words such as makers put on aces and boxes."""
    mask = text_mask(" ".join(pick(rng, _WORDS.split("|")) for _ in range(rng.integers(1, 3))), font)
    return resized(mask, min(widest_px, mask.shape[1] * height_px / mask.shape[0]), height_px)


def draw_ranks(
    rng: Generator, fonts: Sequence[Path], width_px: float, height_px: float, ranks: Sequence[str]
) -> list[Image]:
    """A mask for each index, in one typeface. A digit is about the given size."""
    characters = "".join(sorted(set("".join(ranks) + "18")))
    font = any_font(rng, fonts) if chance(rng, 0.6 if fonts else 0.12) else None
    if font:
        glyphs = _typeset(rng, font, "".join(each for each in characters if can_print(each, font)))
        if lacking := "".join(sorted(set(characters) - glyphs.keys())):
            scale = len(glyphs["8"]) / _TALL_PX
            for character, mask in _stroked(rng, 0.75, lacking).items():
                glyphs[character] = resized(mask, scale * mask.shape[1], scale * len(mask))
    else:
        glyphs = _stroked(rng, width_px / height_px, characters)
    tall, wide = glyphs["8"].shape
    gap = np.zeros((tall, round(wide * rng.uniform(0.08, 0.25))), np.uint8)
    widest_pair, widest_letter = width_px * rng.uniform(1.1, 1.55), width_px * rng.uniform(1.05, 1.3)

    def in_line(character: str) -> Image:
        glyph = glyphs[character]
        height = min(len(glyph), tall) if character.islower() else tall
        return np.pad(resized(glyph, glyph.shape[1], height), ((tall - height, 0), (0, 0)))

    def sized(rank: str) -> Image:
        mask = glyphs[rank] if len(rank) == 1 else np.hstack([in_line(rank[0]), gap, in_line(rank[1])])
        widest = widest_letter if len(rank) == 1 else widest_pair * (1.2 if rank == "Kn" else 1)
        height = height_px * float(np.clip(len(mask) / tall, 0.95, 1.12))
        return resized(mask, min(mask.shape[1] * width_px / wide, widest), height)

    return [sized(rank) for rank in ranks]


def _typeset(rng: Generator, font: Font, characters: str) -> dict[str, Image]:
    bold_px = pick(rng, (0, 0, 1, 2))
    glyphs = {character: text_mask(character, font, bold_px) for character in characters}
    if chance(rng, 0.4):
        glyphs["1"] = text_mask("I", font, bold_px)
    return glyphs


def _stroked(rng: Generator, aspect: float, characters: str) -> dict[str, Image]:
    weight = _TALL_PX * rng.uniform(0.085, 0.165) * min(1.0, aspect / 0.55)
    thin = weight * (rng.uniform(0.4, 0.7) if chance(rng, 0.25) else rng.uniform(0.85, 1))
    pen: Image = np.ones((round(thin), round(weight)), np.uint8)
    if chance(rng, 0.35):
        pen = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, pen.shape[::-1])
    serifs, square = chance(rng, 0.65), rng.uniform(2, 3.4)
    scale = _TALL_PX * aspect - weight, _TALL_PX - thin
    glyphs = {}
    alphabet = _digits(rng, serifs, square) | _letters(rng, serifs, square)
    for character in characters:
        mask = np.zeros((_TALL_PX + 40, round(_TALL_PX * aspect * 1.5) + 44), np.uint8)
        for stroke in alphabet[character]:
            line(mask, np.asarray(stroke) * scale + (24, 14), WHITE)
        glyphs[character] = trimmed(cv2.dilate(mask, pen))
    return glyphs


def _digits(rng: Generator, serifs: bool, square: float) -> dict[str, Strokes]:
    def bowl(y: float, ry: float, start: float = 0, end: float = 360, rx: float = 0.5) -> Floats:
        return arc(0.5, y, rx, ry, start, end, square)

    def serif(*points: tuple[float, float]) -> Strokes:
        return [points] if serifs else []

    low, waist, bar = rng.uniform(0.28, 0.34), rng.uniform(0.43, 0.49), rng.uniform(0.66, 0.76)
    curled = np.vstack([[(0, 1 - low)], bowl(0.26, 0.26, 180, rng.uniform(305, 335))])
    reaching = curve((0, 1 - low), (0, rng.uniform(0.05, 0.4)), (rng.uniform(0.6, 0.8), 0))
    six: Strokes = [bowl(1 - low, low), pick(rng, (curled, reaching))]
    neck = curve((0.98, 0.3), (0.9, 0.52), pick(rng, ((0, 0.58), (0.3, 0.75))), (0, 1))
    flat_three: Strokes = [[(0.04, 0), (0.95, 0), (0.4, 1 - 2 * low)], bowl(1 - low, low, -100, 155)]
    round_three: Strokes = [
        bowl(waist / 2, waist / 2, 200, 460, 0.45),
        bowl(0.5 + waist / 2, 0.5 - waist / 2, -95, 160),
    ]
    closed_four: Strokes = [[(0.75, 1), (0.75, 0), (-0.05, bar), (1.05, bar)]]
    open_four: Strokes = [[(0.75, 1), (0.75, 0.3)], [(0.45, 0), (0, bar), (1.05, bar)]]
    foot = rng.uniform(0.25, 0.45)
    stem: Strokes = [[(0.3, 0), (0.3, 1)]]
    flag: Strokes = [[(0, 0.16), (0.3, 0)]]
    return {
        "0": [bowl(0.5, 0.5, rx=rng.uniform(0.36, 0.48))],
        "1": pick(rng, (stem, stem, stem + flag, stem + flag + serif((0.05, 1), (0.55, 1)))),
        "2": [np.vstack([bowl(0.24, 0.24, 180, 370), neck, [(1, 1)]]), *serif((1, 1), (1, 0.86))],
        "3": flat_three + serif((0.04, 0), (0.04, 0.12)) if chance(rng, 0.55) else round_three,
        "4": (closed_four if chance(rng, 0.92) else open_four) + serif((0.5, 1), (1, 1)),
        "5": [np.vstack([[(0.92, 0), (0.08, 0)], bowl(1 - low, low, -150, 155)])],
        "6": six,
        "7": [[(0, 0), (1, 0)], curve((1, 0), (rng.uniform(foot, 0.68), 0.5), (foot, 1)), *serif((0, 0), (0, 0.14))],
        "8": [bowl(waist / 2, waist / 2, rx=rng.uniform(0.4, 0.48)), bowl(0.5 + waist / 2, 0.5 - waist / 2)],
        "9": [1 - np.asarray(stroke) for stroke in six],
    }


def _letters(rng: Generator, serifs: bool, square: float) -> dict[str, Strokes]:
    reach = rng.uniform(0.12, 0.22)

    def slabs(*ends: tuple[float, float]) -> Strokes:
        return [[(x - reach, y), (x + reach, y)] for x, y in ends] if serifs else []

    bar, fork, hook = rng.uniform(0.62, 0.76), rng.uniform(0.52, 0.68), rng.uniform(0.18, 0.27)
    waist = fork - 0.1

    def bow(top: float, bottom: float, right: float) -> Floats:
        half = (bottom - top) / 2
        return np.vstack([[(0.05, top)], arc(right - 0.45, top + half, 0.45, half, -90, 90, square), [(0.05, bottom)]])

    def spurs(*ends: tuple[float, float, float]) -> Strokes:
        return [[(x, y), (x, y + length)] for x, y, length in ends] if serifs else []

    stem: Strokes = [[(0.05, 0), (0.05, 1)], *slabs((0.05, 0), (0.05, 1))]
    tails = (
        curve((-0.12, 0.72), (0.6, 0.55), (0.6, 1.05), (1.18, 0.98)),
        curve((0.2, 0.8), (0.7, 0.55), (0.65, 1.15), (1.1, 1.05)),
        curve((0.55, 0.7), (1.1, 1.06)),
        curve((0.5, 1), (0.7, 1.16), (1.05, 1.12)),
    )
    return {
        "A": [
            [(0, 1), (0.55, 0), (1.1, 1)],
            [(0.55 * (1 - bar), bar), (0.55 * (1 + bar), bar)],
            *slabs((0, 1), (1.1, 1)),
        ],
        "J": [
            np.vstack([[(0.8, 0)], arc(0.4, 1 - hook, 0.4, hook, 0, rng.uniform(160, 195), square)]),
            *slabs((0.8, 0)),
        ],
        "Q": [arc(0.5, 0.5, 0.5, 0.5, square=square), pick(rng, tails)],
        "K": [
            [(0.05, 0), (0.05, 1)],
            [(0.95, 0), (0.05, fork)],
            [(0.38, fork * 0.64), (1, 1)],
            *slabs((0.05, 0), (0.05, 1), (0.92, 0), (0.97, 1)),
        ],
        "B": [*stem, bow(0, waist - 0.03, 0.88), bow(waist - 0.03, 1, 1)],
        "D": [*stem, bow(0, 1, 1.02)],
        "E": [
            *stem,
            [(0.95, 0), (0.05, 0)],
            [(0.05, waist), (0.7, waist)],
            [(0.05, 1), (1, 1)],
            *spurs((0.95, 0, 0.16), (1, 1, -0.18)),
        ],
        "H": [*stem, [(1, 0), (1, 1)], [(0.05, waist), (1, waist)], *slabs((1, 0), (1, 1))],
        "R": [*stem, bow(0, waist + 0.04, 0.95), [(bar - 0.25, waist + 0.04), (1, 1)], *slabs((1, 1))],
        "T": [[(0, 0), (1.1, 0)], [(0.55, 0), (0.55, 1)], *slabs((0.55, 1)), *spurs((0, 0, 0.2), (1.1, 0, 0.2))],
        "V": [[(0, 0), (0.55, 1), (1.1, 0)], *slabs((0, 0), (1.1, 0))],
        "W": [[(-0.05, 0), (0.28, 1), (0.62, 0.1), (0.96, 1), (1.3, 0)], *slabs((-0.05, 0), (1.3, 0))],
        "n": [[(0.05, 0.36), (0.05, 1)], np.vstack([arc(0.4, 0.56, 0.35, 0.2, 180, 360), [(0.75, 1)]])],
        "Д": [
            [(-0.05, 1.08), (-0.05, 0.9), (1.1, 0.9), (1.1, 1.08)],
            np.vstack([curve((0.08, 0.9), (0.32, 0.6), (0.32, 0)), [(0.92, 0), (0.92, 0.9)]]),
        ],
    }
