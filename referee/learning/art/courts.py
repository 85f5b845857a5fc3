"""Double-headed jacks, queens and kings."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from referee.common.pixels import Floats, Image
from referee.learning.art.paint import (
    WHITE,
    Colour,
    arc,
    blank,
    chance,
    curve,
    dot,
    fill,
    half_turn,
    hsv,
    line,
    mix,
    pick,
    resized,
    rosette,
)

JACK, QUEEN, KING = 11, 12, 13
_W, _H = 200, 330
_FROM_FIGURE = np.array([_W / 2, _H / 2]), np.array([(_W - 1) / 2, 0])


@dataclass(frozen=True)
class Palette:
    paper: Colour
    outline: Colour
    gold: Colour
    skin: Colour
    cloths: tuple[Colour, ...]


def draw_palette(rng: Generator, paper: Colour, red: Colour, black: Colour) -> Palette:
    blue = hsv(rng.uniform(0.57, 0.68), rng.uniform(0.55, 0.95), rng.uniform(0.45, 0.8))
    gold = hsv(rng.uniform(0.11, 0.16), rng.uniform(0.55, 0.95), rng.uniform(0.85, 1))
    green = hsv(rng.uniform(0.3, 0.45), 0.7, 0.55)
    fancy = tuple(hsv(rng.random(), rng.uniform(0.25, 0.8), rng.uniform(0.4, 0.95)) for _ in range(3))
    english = (red, red, black, gold, blue)
    cloths = pick(rng, (english, english, english, (red, black, gold), (red, blue, green, gold), (red, *fancy)))
    skin = paper if chance(rng, 0.65) else hsv(0.07, rng.uniform(0.12, 0.45), rng.uniform(0.8, 1))
    return Palette(paper, pick(rng, (mix(blue, black, 0.3), black)), gold, skin, cloths)


def draw_court(rng: Generator, rank: int, palette: Palette, width_px: int, height_px: int) -> Image:
    """The picture on a court card, leaving its top left corner clear for a pip."""
    figure = _Figure(rng, palette)
    figure.robe()
    figure.emblem(rank)
    figure.head(rank)
    picture = figure.image
    picture[_H // 2 :] = half_turn(picture[: _H // 2])
    figure.belt()
    return resized(picture, width_px, height_px)


class _Figure:
    """The upper half of a figure, where x runs from -1 to 1 and y from the top edge at 0 to the waist at 1."""

    def __init__(self, rng: Generator, palette: Palette) -> None:
        self.rng, self.palette = rng, palette
        self.image = blank(_W, _H, palette.paper)
        self.middle = rng.uniform(-0.02, 0.16)
        self.neck = rng.uniform(0.52, 0.6)

    def robe(self) -> None:
        rng, x, neck = self.rng, self.middle, self.neck
        reach, slope = rng.uniform(0.85, 1.45), rng.uniform(0, 0.12)
        left = curve((-reach, 1.02), (-reach, neck + slope), (-0.6, neck + slope / 2), (x - 0.25, neck - 0.04))
        right = curve((x + 0.25, neck - 0.04), (0.6, neck + slope / 2), (reach, neck + slope), (reach, 1.02))
        outline = np.vstack([left, right])
        self.shape(outline, self.cloth())
        bow, lean = rng.uniform(-0.3, 0.25), pick(rng, (0, 0, 0.3, -0.3))
        for out in (0.92, 0.58, 0.25):
            width, colour, motif = rng.uniform(10, 22), self.cloth(), int(rng.integers(4))
            for side in (-1, 1):
                path = (x + side * out, neck - 0.05), (side * (out + bow), 0.8), (side * out * 0.8 + lean, 1.04)
                self.ribbon(curve(*path, steps=9), width, colour, motif)
        if chance(rng, 0.5):
            sash = curve((-0.7, neck), (-0.2, 0.85), (0.7, 1.05), steps=13) * (pick(rng, (-1, 1)), 1)
            self.ribbon(sash, rng.uniform(12, 22), self.cloth(), int(rng.integers(4)))
        outside = np.full((_H, _W), 255, np.uint8)
        fill(outside, _placed(outline), (0, 0, 0))
        cv2.copyTo(blank(_W, _H, self.palette.paper), outside, self.image)
        self.stroke(outline)
        collar = curve((x - 0.42, neck - 0.02), (x, neck + rng.uniform(0.14, 0.34)), (x + 0.42, neck - 0.02), steps=9)
        self.shape(collar, self.palette.paper)
        self.ribbon(collar, rng.uniform(8, 14), pick(rng, (self.palette.gold, self.palette.paper)), 0)

    def emblem(self, rank: int) -> None:
        """A flower, a sword or a halberd, and the hand that holds it."""
        rng, palette = self.rng, self.palette
        x = rng.uniform(0.72, 0.86)
        if rank == QUEEN:
            self.stroke(curve((x - 0.15, 0.85), (x + 0.1, 0.65), (x, 0.42)), 2)
            flower = rosette(0, 0, 0.17, int(rng.integers(5, 9)), 0.45) * (1, _W / _H) + (x, 0.42)
            self.shape(flower, pick(rng, (palette.gold, palette.cloths[0])))
            self.shape(arc(x, 0.42, 0.05, 0.03), palette.paper)
        elif rank == KING and chance(rng, 0.8):
            self.shape([(x - 0.06, 0.7), (x - 0.06, 0.14), (x, 0.04), (x + 0.06, 0.14), (x + 0.06, 0.7)], palette.paper)
            self.stroke([(x, 0.12), (x, 0.7)])
            self.shape(arc(x, 0.71, 0.17, 0.025), palette.gold)
        else:
            self.shape([(x - 0.03, 0.8), (x - 0.03, 0.1), (x, 0.02), (x + 0.03, 0.1), (x + 0.03, 0.8)], palette.gold)
            self.shape(np.vstack([[(x, 0.2)], arc(x, 0.2, 0.16, 0.11, -60, 60)]), self.cloth())
        self.shape(arc(x - 0.04, 0.8, 0.11, 0.055, square=2.8), palette.skin)
        for y in (0.785, 0.815):
            self.stroke([(x - 0.04, y), (x + 0.06, y)])

    def head(self, rank: int) -> None:
        rng, palette, x, chin = self.rng, self.palette, self.middle, self.neck - 0.02
        brow, wide = rng.uniform(0.16, 0.22), rng.uniform(0.21, 0.29)
        gaze, tall = pick(rng, (-1, 1)) * rng.uniform(0.02, 0.09), chin - brow
        hair = pick(rng, (palette.gold, palette.paper, palette.paper, mix(palette.outline, WHITE, 0.6)))
        for side in (-1, 1):
            fall = chin + (0.06 if rank == QUEEN else -0.04)
            lock = curve((side * wide * 1.15, brow), (side * wide * 1.4, 0.4), (side * wide * 1.75, fall))
            self.shape(
                np.vstack([lock + np.array([x, 0]), [(x, fall), (x, brow)]]), self.cloth() if rank == QUEEN else hair
            )
            for share in (0.72, 0.86):
                self.stroke(lock * (share, 1) + (x, 0))
            if rank != QUEEN:
                self.shape(arc(x + side * wide * 1.55, fall, 0.075, 0.04), hair)
        self.shape(arc(x, chin, wide * 0.55, 0.07), palette.skin)
        x += gaze / 2
        self.shape(arc(x, brow + tall * 0.4, wide, tall * 0.58, square=2.3), palette.skin)
        if rank == KING:
            jaw = arc(x, brow + tall * 0.62, wide, tall * 0.55, 0, 180)
            self.shape(np.vstack([jaw, arc(x, brow + tall * 0.62, wide, tall * 0.25, 180, 0)]), hair)
            for across in np.linspace(-0.6, 0.6, 5) * wide:
                self.stroke([(x + across, brow + tall * 0.88), (x + across * 0.8, brow + tall * 1.08)])
        self.features(x + gaze / 2, brow, tall, gaze, moustache=rank != QUEEN and chance(rng, 0.7))
        self.hat(rank, self.middle, brow, wide * 1.15)

    def features(self, x: float, brow: float, tall: float, gaze: float, moustache: bool) -> None:
        eyes, nose = brow + tall * 0.3, brow + tall * 0.56
        for side in (-0.1, 0.1):
            self.stroke(arc(x + side, eyes - 0.02, 0.06, 0.022, 200, 340))
            fill(self.image, _placed(arc(x + side, eyes, 0.03, 0.008)), self.palette.outline)
            if moustache:
                self.stroke(curve((x, nose + 0.02), (x + side, nose + 0.06), (x + side * 1.4, nose + 0.015)))
        self.stroke([(x + gaze / 4, eyes), (x + np.sign(gaze) * 0.05, nose), (x, nose + 0.006)])
        fill(self.image, _placed(arc(x, brow + tall * 0.74, 0.045, 0.006)), self.palette.cloths[0])

    def hat(self, rank: int, x: float, brow: float, wide: float) -> None:
        rng, palette = self.rng, self.palette
        top, flare = rng.uniform(0, 0.05), wide * rng.uniform(1.15, 1.5)
        base = [(x + wide, brow), (x - wide, brow)]
        if rank == JACK or chance(rng, 0.5):
            self.shape([(x - flare, top), (x + flare, top), *base], palette.cloths[0] if rank == JACK else self.cloth())
        if rank != JACK:
            points = np.linspace(-flare, flare, 2 * rng.integers(3, 6) + 1)
            self.shape([*((x + at, top + i % 2 * brow * 0.45) for i, at in enumerate(points)), *base], palette.gold)
        self.ribbon(curve((x - wide, brow - 0.01), (x + wide, brow - 0.01), steps=7), 6, palette.gold, 0)

    def belt(self) -> None:
        """Hides the seam between the halves."""
        rng = self.rng
        rise, reach = rng.uniform(-0.2, 0.2), rng.uniform(0.45, 0.72)
        if chance(rng, 0.7):
            path = curve((-reach, 1 - rise), (reach, 1 + rise), steps=11)
            self.ribbon(path, rng.uniform(10, 22), self.cloth(), int(rng.integers(4)))
        if chance(rng, 0.6):
            self.shape(rosette(0, 0, 0.22, 8, 0.25) * (1, _W / _H) + (0, 1), self.palette.gold)
            self.shape(arc(0, 1, 0.09, 0.055), self.cloth())

    def cloth(self) -> Colour:
        return pick(self.rng, self.palette.cloths)

    def shape(self, points: ArrayLike, colour: Colour) -> None:
        fill(self.image, _placed(points), colour)
        line(self.image, _placed(points), self.palette.outline, closed=True)

    def stroke(self, points: ArrayLike, width: float = 1) -> None:
        line(self.image, _placed(points), self.palette.outline, width)

    def ribbon(self, path: Floats, width: float, colour: Colour, motif: int) -> None:
        """A band of cloth with dots, a zigzag, rungs or piping along it."""
        points = _placed(path)
        along = np.gradient(points, axis=0)
        across = along[:, ::-1] * (1, -1) / np.hypot(*along.T)[:, None] * width / 2
        for spread, ink in ((1.3, self.palette.paper), (1.0, colour)):
            band = np.vstack([points + across * spread, (points - across * spread)[::-1]])
            fill(self.image, band, ink)
            line(self.image, band, self.palette.outline, closed=True)
        ink = self.palette.outline if sum(colour) > 380 else pick(self.rng, (self.palette.paper, self.palette.gold))
        if motif == 0:
            for x, y in points[1:-1]:
                dot(self.image, x, y, width * 0.17, ink)
        elif motif == 1:
            line(self.image, points + across * 0.7 * (-1) ** np.arange(len(points))[:, None], ink, 2)
        elif motif == 2:
            for point, step in zip(points, across * 0.7, strict=True):
                line(self.image, [point - step, point + step], ink, 2)
        else:
            line(self.image, points, ink, 2)


def _placed(points: ArrayLike) -> Floats:
    scale, origin = _FROM_FIGURE
    return np.asarray(np.asarray(points) * scale + origin)
