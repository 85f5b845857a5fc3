"""What light and a cheap camera do to a clean picture."""

from functools import cache

import cv2
import numpy as np
from numpy.random import Generator

from referee.common.pixels import Image, size_of
from referee.learning.art.optics import Glare, smeared
from referee.learning.training.stage import anywhere

_LEVELS = np.arange(256) / 255
_LIGHT_MAP_PX = 56


def photograph(bgra: Image, rng: Generator, harshness: float = 1.0) -> Image:
    """The picture as a camera might give it. `harshness` scales blur, noise and compression."""
    bgr = cv2.cvtColor(bgra, cv2.COLOR_BGRA2BGR)
    if rng.random() < 0.22:
        _glare(bgr, rng).paint(bgr)
    bgr = _light(bgr, rng)
    if rng.random() < 0.5:
        bgr = cv2.GaussianBlur(bgr, (0, 0), 0.3 + rng.exponential(0.35) * harshness)
    if rng.random() < 0.15:
        moved_px = anywhere(rng, 2.5) * harshness
        bgr = smeared(bgr, (moved_px.real, moved_px.imag), exactly=True)
    bgr = _expose(bgr, rng)
    if rng.random() < 0.7:
        x, y = rng.integers(128, size=2)
        noise = _noise()[rng.integers(3), y : y + len(bgr), x : x + len(bgr)]
        strength = min(rng.exponential(2.2), 10) * harshness / 32
        bgr = cv2.addWeighted(bgr, 1, noise, strength, -128 * strength)
    if rng.random() < 0.3:
        amount = rng.uniform(0.3, 1.3)
        bgr = cv2.addWeighted(bgr, 1 + amount, cv2.GaussianBlur(bgr, (0, 0), rng.uniform(0.7, 1.5)), -amount, 0)
    if rng.random() < 0.65 * harshness:
        quality = int(96 - 68 * rng.random() * harshness)
        bgr = np.asarray(cv2.imdecode(cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, quality])[1], 1))
    return bgr


def _light(bgr: Image, rng: Generator) -> Image:
    """Uneven light, and shadows with hard or soft edges, which are often bluer than the light."""
    size, knots = (_LIGHT_MAP_PX, _LIGHT_MAP_PX), rng.integers(2, 6)
    levels = rng.normal(0, rng.uniform(0.01, 0.16), (knots, knots, 1)) + rng.normal(0, 0.012, (knots, knots, 3))
    light: Image = cv2.resize(np.exp(levels).astype(np.float32), size, interpolation=cv2.INTER_CUBIC)
    if rng.random() < 0.3:
        shadow = np.zeros(size, np.float32)
        for _ in range(rng.integers(1, 3)):
            outline = rng.uniform(-0.6, 1.6, (rng.integers(3, 6), 2)) * _LIGHT_MAP_PX
            cv2.fillPoly(shadow, [outline.astype(np.int32)], 1)
        softened = cv2.GaussianBlur(shadow, (0, 0), 0.6 + rng.exponential(1.2))
        light *= 1 - softened[..., None] * (rng.uniform(0.2, 0.78) * rng.uniform([0.85, 0.95, 0.98], 1.03))
    light = cv2.resize(cv2.convertScaleAbs(light, alpha=128), bgr.shape[1::-1])
    return cv2.multiply(bgr, light, scale=1 / 128)


def _glare(bgr: Image, rng: Generator) -> Glare:
    x, y = (rng.uniform(0.12, 0.88, 2) * size_of(bgr)).astype(int).tolist()
    long, short = np.ceil(rng.uniform(0.12, 0.6, 2) * len(bgr)).astype(int).tolist()
    return Glare(size_of(bgr), (x, y), (long, short), rng.uniform(0.2, 0.9), rng.uniform(0, np.pi), rng.uniform(1, 3))


def _expose(bgr: Image, rng: Generator) -> Image:
    """Exposure from nearly dark to burnt out, the lamp's colour, and the camera's tone curve."""
    chance = rng.random()
    gain = (
        rng.uniform(0.2, 0.55) if chance < 0.22 else rng.uniform(1.1, 1.5) if chance > 0.88 else rng.uniform(0.6, 1.1)
    )
    warmth = rng.uniform(-0.25, 0.55) if rng.random() < 0.4 else rng.normal(0, 0.04)
    cast = np.exp(np.array([-warmth, -0.35 * warmth, 0]) + rng.normal(0, 0.025, 3))
    haze = min(rng.exponential(0.05), 0.35)
    curve = haze + (1 - haze) * _LEVELS ** np.exp(rng.normal(0, 0.22))
    table = np.clip(255 * gain * curve[:, None] * cast / cast.max(), 0, 255).astype(np.uint8)
    saturation = rng.uniform(0.55, 1.3)
    mixing = saturation * np.eye(3) + (1 - saturation) * np.array([0.11, 0.59, 0.3])
    return cv2.LUT(cv2.transform(bgr, mixing), table[None])


@cache
def _noise() -> Image:
    """Fine coloured, fine grey and blotchy noise, about 128 with a deviation of 32."""
    fine = np.random.default_rng(0).standard_normal((768, 768, 3), np.float32)
    kinds = fine, fine[..., :1].repeat(3, axis=2), 2.5 * cv2.GaussianBlur(fine, (0, 0), 0.9)
    return np.asarray(np.clip(128 + 32 * np.stack(kinds), 0, 255), np.uint8)
