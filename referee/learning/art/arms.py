"""Gives a hand, drawn or photographed, a forearm that reaches out of the picture."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from referee.common.pixels import Floats, Image
from referee.learning.art.paint import any_colour, blank, chance, dot, line, noise, pick, shaded
from referee.learning.art.patterns import PATTERNS, tiled

_FOREARM_HANDS = 2.6


@dataclass(frozen=True)
class Arm:
    image: Image
    """BGRA with the fingers to the left. The forearm leaves by the middle of the right edge."""
    hand_px: int
    """The length of the part that is hand, from the left edge."""


def with_forearm(hand: Image, rng: Generator) -> Arm:
    """Extend a BGRA hand whose wrist is cut off by its right edge."""
    hand = _without_cut_edge(hand)
    hand_px = hand.shape[1]
    wrist = np.flatnonzero(hand[:, -1, 3] > 127)
    middle, radius = (wrist[0] + wrist[-1]) / 2, (wrist[-1] - wrist[0] + 1) / 2
    elbow_radius = max(radius * 1.05, hand_px * rng.uniform(0.19, 0.24))
    half = int(max(middle, hand.shape[0] - middle, elbow_radius * 1.45)) + 2
    length = round(hand_px * _FOREARM_HANDS)
    top = half - round(middle)
    image = np.zeros((2 * half, hand_px + length, 4), np.uint8)
    image[top : top + hand.shape[0], :hand_px] = hand

    radii = radius + (elbow_radius - radius) * np.sin(np.minimum(np.arange(length) / hand_px, np.pi / 2)) ** 1.5
    offsets = (np.arange(2 * half) - (top + middle))[:, None]
    forearm = image[:, hand_px:]
    forearm[..., :3] = _skin(rng, hand, middle, radius, offsets / radii)
    forearm[..., 3] = _coverage(offsets, radii)
    if chance(rng, 0.18):
        _add_watch(rng, forearm, radius)
    if chance(rng, 0.62):
        start = round(hand_px * pick(rng, (0, 0, rng.uniform(0, 0.3), rng.uniform(0.3, 1.1))))
        _add_sleeve(rng, forearm[:, start:], offsets, radii[start:], hand_px)
    return Arm(image, hand_px)


def _without_cut_edge(hand: Image) -> Image:
    """Cut-outs fade or slant at the cut, so end at the last column that is as wide as its neighbours."""
    widths = (hand[..., 3] > 127).sum(axis=0)
    last = np.flatnonzero(widths)[-1] + 1
    near = widths[max(0, last - 20) : last]
    return hand[:, : last - len(near) + np.flatnonzero(near >= 0.9 * np.median(near))[-1] + 1]


def _coverage(offsets: Floats, radii: Floats) -> Image:
    return np.asarray(np.clip(radii - np.abs(offsets) + 0.5, 0, 1) * 255, np.uint8)


def _roundness(across: Floats) -> Floats:
    return np.asarray(0.62 + 0.42 * np.sqrt(np.maximum(1 - across**2, 0)))


def _skin(rng: Generator, hand: Image, middle: float, radius: float, across: Floats) -> Image:
    """The wrist's own colours drawn out, fading into a smooth cylinder of the hand's colour."""
    height, length = across.shape
    rows = (middle + np.clip(across, -0.94, 0.94) * radius).round().astype(int).clip(0, hand.shape[0] - 1)
    wrist = cv2.blur(hand[:, -3:, :3], (3, 5))[:, 1][rows]
    back = hand[:, hand.shape[1] // 2 :]
    blue, green, red = np.median(back[back[..., 3] > 127][:, :3], axis=0)
    cylinder = shaded(blank(length, height, (blue, green, red)), _roundness(across))
    kept = np.tile(np.exp(-np.arange(length, dtype=np.float32) / (radius * 0.9)), (height, 1)).astype(np.float32)
    mottle = 0.012 * noise(rng, length, height, 3, 2) + 0.018 * noise(rng, length, height, 60, 20) * (1 - kept)
    return shaded(cv2.blendLinear(wrist, cylinder, kept, 1 - kept), 1 + mottle)


def _add_watch(rng: Generator, forearm: Image, radius: float) -> None:
    height, width = forearm.shape[0], round(radius * 1.2)
    x, y = width / 2, height / 2
    picture = forearm[:, :width, :3].copy()
    line(picture, [(x, 0), (x, height)], any_colour(rng), radius * rng.uniform(0.25, 0.55))
    dot(picture, x, y, radius * 0.52, pick(rng, ((190, 190, 190), (90, 175, 210), (35, 35, 35))))
    dot(picture, x, y, radius * 0.43, pick(rng, ((240, 240, 240), (25, 22, 20))))
    line(picture, [(x + radius * 0.3, y), (x, y), (x - radius * 0.1, y - radius * 0.25)], (120, 120, 120), 2)
    forearm[:, :width, :3] = picture


def _add_sleeve(rng: Generator, forearm: Image, offsets: Floats, radii: Floats, hand_px: int) -> None:
    height, length = forearm.shape[:2]
    colours = [any_colour(rng) for _ in range(3)]
    cloth = blank(length, height, colours[0])
    if chance(rng, 0.4):
        cloth = tiled(pick(rng, PATTERNS)(rng, round(hand_px * rng.uniform(0.08, 0.35)) + 4, colours), length, height)
    cuff = round(hand_px * rng.uniform(0.08, 0.2))
    slack = 1.06 + rng.uniform(0.05, 0.24) * np.clip((np.arange(length) - cuff) / (hand_px * 0.2), 0, 1)
    wide = radii * (slack + 0.02 * noise(rng, length, 2, hand_px * 0.15, 1)[0])
    folds = rng.uniform(0.03, 0.08) * noise(rng, length, height, hand_px * 0.09, hand_px * 0.35)
    light = _roundness(offsets / wide) + folds + 0.015 * noise(rng, length, height, 2, 2)
    light[:, cuff : cuff + 2] *= 0.8
    forearm[..., :3] = shaded(cloth, light)
    forearm[..., 3] = _coverage(offsets, wide)
