"""Brushes shared by everything that is drawn. Colours are BGR, points are (x, y) and y runs down."""

import colorsys
from collections.abc import Sequence
from functools import lru_cache
from typing import TypeAlias, TypeVar

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from referee.common.pixels import Floats, Image

Colour: TypeAlias = tuple[float, float, float]
T = TypeVar("T")

CARD_W, CARD_H = 250, 350
WHITE: Colour = (255, 255, 255)
BLACK: Colour = (0, 0, 0)
_SUBPIXEL_BITS = 3


def pick(rng: Generator, options: Sequence[T]) -> T:
    return options[int(rng.integers(len(options)))]


def chance(rng: Generator, probability: float) -> bool:
    return rng.random() < probability


def hsv(hue: float, saturation: float, value: float) -> Colour:
    red, green, blue = colorsys.hsv_to_rgb(hue % 1, saturation, value)
    return blue * 255, green * 255, red * 255


def mix(first: Colour, second: Colour, share: float) -> Colour:
    blue, green, red = (a + (b - a) * share for a, b in zip(first, second, strict=True))
    return blue, green, red


def any_colour(rng: Generator) -> Colour:
    """A colour of household things, among which white, grey and black are common."""
    if chance(rng, 0.3):
        return hsv(rng.random(), rng.uniform(0, 0.07), pick(rng, (0.12, 0.3, 0.6, 0.9, 0.95)) + rng.uniform(0, 0.04))
    return hsv(rng.random(), rng.uniform(0.2, 0.9), rng.uniform(0.25, 0.95))


def blank(width: int, height: int, colour: Colour) -> Image:
    image = np.empty((height, width, 3), np.uint8)
    cv2.rectangle(image, (0, 0), (width, height), colour, cv2.FILLED)
    return image


def curve(*controls: ArrayLike, steps: int = 14) -> Floats:
    """Points along a Bezier curve of any degree."""
    along = np.linspace(0, 1, steps)[:, None]
    points = np.asarray(controls, float)[:, None, :]
    while len(points) > 1:
        points = points[:-1] * (1 - along) + points[1:] * along
    return np.asarray(points[0])


def arc(x: float, y: float, rx: float, ry: float, start: float = 0, end: float = 360, square: float = 2) -> Floats:
    """Points along an ellipse, in degrees clockwise from the right. `square` above 2 makes it boxier."""
    angles = np.radians(np.linspace(start, end, 33))
    unit = np.stack([np.cos(angles), np.sin(angles)], axis=1)
    return np.asarray(unit / ((np.abs(unit) ** square).sum(axis=1, keepdims=True) ** (1 / square)) * (rx, ry) + (x, y))


def box(left: float, top: float, right: float, bottom: float, radius: float = 0) -> Floats:
    r = radius
    return np.vstack(
        [
            arc(left + r, top + r, r, r, 180, 270),
            arc(right - r, top + r, r, r, 270, 360),
            arc(right - r, bottom - r, r, r, 0, 90),
            arc(left + r, bottom - r, r, r, 90, 180),
        ]
    )


def rosette(x: float, y: float, radius: float, petals: int, depth: float, turn: float = 0) -> Floats:
    angles = np.linspace(0, 2 * np.pi, petals * 8 + 1)
    reach = radius * (1 - depth + depth * np.abs(np.cos(angles * petals / 2)))
    return np.stack([x + reach * np.cos(angles + turn), y + reach * np.sin(angles + turn)], axis=1)


def _fixed(points: ArrayLike) -> Image:
    return np.asarray(np.asarray(points) * 2**_SUBPIXEL_BITS, np.int32)


def fill(image: Image, points: ArrayLike, colour: Colour) -> None:
    cv2.fillPoly(image, [_fixed(points)], colour, cv2.LINE_AA, _SUBPIXEL_BITS)


def line(image: Image, points: ArrayLike, colour: Colour, width: float = 1, closed: bool = False) -> None:
    cv2.polylines(image, [_fixed(points)], closed, colour, max(1, round(width)), cv2.LINE_AA, _SUBPIXEL_BITS)


def dot(image: Image, x: float, y: float, radius: float, colour: Colour) -> None:
    scale = 2**_SUBPIXEL_BITS
    cv2.circle(image, (int(x * scale), int(y * scale)), int(radius * scale), colour, -1, cv2.LINE_AA, _SUBPIXEL_BITS)


def resized(image: Image, width: float, height: float) -> Image:
    shrinking = width < image.shape[1]
    size = max(1, round(width)), max(1, round(height))
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA if shrinking else cv2.INTER_LINEAR)


def trimmed(mask: Image) -> Image:
    left, top, width, height = cv2.boundingRect(mask)
    return mask[top : top + height, left : left + width]


def half_turn(image: Image) -> Image:
    return cv2.rotate(image, cv2.ROTATE_180)


def stamp(image: Image, mask: Image, x: float, y: float, ink: Colour | Image) -> None:
    """Print through a mask centred on (x, y), in one colour or with a picture of the mask's size."""
    height, width = mask.shape
    left, top = round(x - width / 2), round(y - height / 2)
    region = image[max(top, 0) : max(top + height, 0), max(left, 0) : max(left + width, 0)]
    if region.size:
        seen = np.s_[max(-top, 0) :, max(-left, 0) :]
        rows, columns = region.shape[:2]
        picture = ink[seen][:rows, :columns] if isinstance(ink, np.ndarray) else blank(columns, rows, ink)
        weight = mask[seen][:rows, :columns] * np.float32(1 / 255)
        region[:] = cv2.blendLinear(picture, region, weight, 1 - weight)


def noise(rng: Generator, width: int, height: int, grain_x: float, grain_y: float) -> Floats:
    """Smooth noise of unit spread that wraps round at the edges, with blobs of about the given size in pixels."""
    columns, rows = (max(2, round(size / grain)) for size, grain in ((width, grain_x), (height, grain_y)))
    coarse = rng.standard_normal((rows, columns), np.float32)
    scaling = np.array([[columns / width, 0, 0], [0, rows / height, 0]])
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    return np.asarray(cv2.warpAffine(coarse, scaling, (width, height), flags=flags, borderMode=cv2.BORDER_WRAP))


def shaded(image: Image, light: Floats) -> Image:
    """The picture with each pixel's brightness multiplied."""
    return np.asarray(np.clip(image * light[..., None].astype(np.float32), 0, 255), np.uint8)


@lru_cache(maxsize=32)
def rounded(width: int, height: int, radius: int) -> Image:
    """The mask of a rectangle with round corners. It is shared, so do not write to it."""
    mask = np.zeros((height, width), np.uint8)
    fill(mask, box(0, 0, width - 1, height - 1, radius), WHITE)
    return mask


def with_alpha(image: Image, alpha: Image) -> Image:
    merged = cv2.cvtColor(image, cv2.COLOR_BGR2BGRA)
    merged[..., 3] = alpha
    return merged


def cut_card(image: Image, radius_px: int = 13) -> Image:
    return with_alpha(image, rounded(CARD_W, CARD_H, radius_px))


def white_of(card: Image, share: float) -> Floats:
    """The colour of a card's paper, which that share of it is no paler than. For a black card, that of its print."""
    middle, paper, palest = np.percentile(card[6:-6:4, 4:-4:4, :3], (40, 100 * share, 99.5), axis=(0, 1))
    white = palest if middle.max() < 0.3 * palest.max() else paper
    return np.asarray(np.maximum(white, max(0.6 * white.max(), 50)))
