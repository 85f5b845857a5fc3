"""The back of a hand, fingers to the left, modelled as a relief of rounded bones and then lit."""

import cv2
import numpy as np
from numpy.random import Generator

from referee.common.pixels import Floats, Image
from referee.learning.art.paint import (
    WHITE,
    Colour,
    arc,
    blank,
    chance,
    curve,
    fill,
    hsv,
    line,
    mix,
    noise,
    pick,
    shaded,
    stamp,
    with_alpha,
)

_W, _H = 310, 300
_WRIST = np.array([_W + 8, _H / 2])
# Index to little finger: the knuckle, the length and the half width, in pixels.
_FINGERS = (((146, 186), 122, 14.0), ((140, 159), 132, 14.2), ((145, 133), 123, 13.4), ((158, 109), 97, 12.0))
# How much of each finger's length shows from above, and how far the fingers and the thumb are spread, in radians.
_POSES = {
    "flat": ((1, 1, 1, 1), 0.02, 0.45),
    "spread": ((1, 1, 1, 1), 0.17, 0.85),
    "resting": ((0.92, 0.88, 0.84, 0.8), 0.07, 0.55),
    "pinching": ((0.9, 0.82, 0.6, 0.52), 0.0, 0.25),
    "pressing": ((0.97, 0.95, 0.45, 0.42), 0.03, 0.4),
    "pointing": ((1, 0.4, 0.36, 0.36), 0.03, 0.3),
    "fist": ((0.36, 0.35, 0.34, 0.35), 0.0, 0.3),
}


def skin_tone(rng: Generator) -> Colour:
    """Any tone from the darkest to the palest, evenly."""
    ladder = np.array([(30, 40, 62), (48, 70, 110), (78, 115, 165), (120, 160, 208), (160, 188, 232), (196, 210, 245)])
    place = rng.uniform(0, len(ladder) - 1)
    blue, green, red = (np.interp(place, range(len(ladder)), ink) * rng.uniform(0.97, 1.03) for ink in ladder.T)
    return blue, green, red


def draw_hand(rng: Generator) -> Image:
    """A left or right hand whose wrist is cut off by the right edge."""
    skin, build = skin_tone(rng), rng.uniform(0.9, 1.12)
    shown, spread, thumb_angle = pick(rng, list(_POSES.values()))
    polish = hsv(rng.uniform(0.75, 1.05), 0.8, 0.7) if chance(rng, 0.12) else mix(skin, (205, 200, 240), 0.45)
    relief, colour = np.zeros((_H, _W), np.float32), blank(_W, _H, skin)
    for place, ((knuckle, length, radius), share) in enumerate(zip(_FINGERS, shown, strict=True)):
        wrist = _WRIST + np.array([-25, (1.5 - place) * 9])
        _raise_limb(relief, curve(wrist, knuckle), 29 * build, (radius + 3) * build, lift=7)
        angle = (1.4 - place) * spread + rng.uniform(-0.035, 0.035)
        path = _digit(knuckle, angle, length * share * rng.uniform(0.95, 1.02), rng.uniform(-0.1, 0.04))
        _raise_limb(relief, path, radius * build, radius * build * (0.98 - 0.24 * share), lift=5)
        _mark_digit(colour, path, radius * build, skin, polish if share > 0.7 else None)
        line(colour, curve(wrist, knuckle)[5:], mix(skin, WHITE, 0.04), 4)
    _raise_limb(relief, curve((_W - 50, _H / 2), _WRIST), 41 * build, 40 * build, lift=0)
    root, angle = np.array([262.0, 168.0]), thumb_angle + rng.uniform(-0.08, 0.08)
    ball = _digit(root, angle + 0.3, 72, 0)
    thumb = _digit(ball[-1], angle, 84, rng.uniform(-0.45, 0.1))
    _raise_limb(relief, curve(ball[-3], (175, 184)), 17, 15, lift=0)
    _raise_limb(relief, ball, 28 * build, 18 * build, lift=2)
    _raise_limb(relief, thumb, 17 * build, 12.5 * build, lift=2)
    _mark_digit(colour, thumb, 15 * build, skin, polish)
    hand = _lit(rng, relief, colour)
    left, top, _, height = cv2.boundingRect(hand[..., 3].copy())
    return np.ascontiguousarray(hand[top : top + height, left:][:: pick(rng, (-1, 1))])


def _digit(start: Floats | tuple[int, int], angle: float, length: float, bend: float) -> Floats:
    middle = start + np.array([-np.cos(angle), np.sin(angle)]) * length / 2
    return curve(start, middle, middle + np.array([-np.cos(angle + bend), np.sin(angle + bend)]) * length / 2)


def _raise_limb(relief: Floats, path: Floats, first_radius: float, last_radius: float, lift: float) -> None:
    """Add a tapering tube."""
    mask = np.zeros(relief.shape, np.uint8)
    radii = np.linspace(first_radius, last_radius, len(path))
    for start, end, radius in zip(path, path[1:], radii[1:], strict=False):
        line(mask, [start, end], WHITE, radius * 2)
    depth = cv2.distanceTransform((mask > 127).astype(np.uint8), cv2.DIST_L2, 5)
    widest = max(first_radius, last_radius)
    dome = np.sqrt(np.maximum(depth * (2 * widest - np.minimum(depth, widest)), 0))
    np.maximum(relief, dome * 0.7 + lift * np.minimum(depth / 6, 1), out=relief)


def _mark_digit(colour: Image, path: Floats, radius: float, skin: Colour, nail: Colour | None) -> None:
    along = (path[-1] - path[-3]) / np.linalg.norm(path[-1] - path[-3])
    axes = np.array([along, (-along[1], along[0])])
    flush = np.zeros((41, 41), np.uint8)
    cv2.circle(flush, (20, 20), 9, (70,), -1)
    for joint in (0, 6, 10):
        stamp(colour, cv2.blur(flush, (13, 13)), path[joint, 0], path[joint, 1], mix(skin, (40, 45, 150), 0.45))
    for joint in (6, 10) if nail else ():
        for offset in (-3, 0, 3):
            crease = curve((offset, -radius * 0.5), (offset * 1.9, 0), (offset, radius * 0.5))
            line(colour, crease @ axes + path[joint], mix(skin, (20, 25, 70), 0.17))
    if nail:
        outline = arc(-1.5, 0, radius * 0.66, radius * 0.48, square=2.6) @ axes + path[-1]
        fill(colour, outline, nail)
        line(colour, outline, mix(skin, (20, 25, 70), 0.15))


def _lit(rng: Generator, relief: Floats, colour: Image) -> Image:
    alpha = cv2.GaussianBlur((relief > 0).astype(np.uint8) * 255, (0, 0), 0.9)
    smooth = cv2.GaussianBlur(relief, (0, 0), 2.2)
    slope_y, slope_x = np.gradient(smooth)
    lamp_x, lamp_y = rng.uniform(-0.5, 0.5, 2)
    facing = (1 + lamp_x * slope_x + lamp_y * slope_y) / np.sqrt(1 + slope_x**2 + slope_y**2)
    hollows = np.minimum(smooth - cv2.GaussianBlur(relief, (0, 0), 6), 0)
    mottle = 0.012 * noise(rng, _W, _H, 2, 2) + 0.018 * noise(rng, _W, _H, 22, 14)
    return with_alpha(shaded(colour, 0.55 + 0.46 * np.clip(facing, 0, 1.15) + 0.025 * hollows + mottle), alpha)
