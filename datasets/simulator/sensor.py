"""What happens to a picture besides the game: the mount is bumped, the light changes, and the sensor is noisy."""

from math import cos, dist, exp, sin, tau

import cv2
import numpy as np
from numpy.random import Generator

from datasets.simulator.camera import Camera, project
from datasets.simulator.game import Game
from referee.common.pixels import Floats, Image
from referee.learning.art.optics import Glare

_NOISE_ROWS = 97
_FLICKER_HZ = 6.7
"""The beat between the lamp and the shutter."""


class Mount:
    """Each bump leaves the camera a little off its first aim, never so far that a row is lost."""

    def __init__(self, game: Game, camera: Camera, rng: Generator) -> None:
        self._middle = camera.size_wh[0] / 2, camera.size_wh[1] / 2
        self._bumps = []
        heading = rng.uniform(0, tau)
        for mishap in game.mishaps:
            if mishap.kind == "bump":
                heading += rng.uniform(0.3, 0.7) * tau
                far_px = rng.uniform(0.02, 0.04) * min(camera.size_wh)
                self._bumps.append((mishap, (1.5 * far_px * cos(heading), far_px * sin(heading), rng.uniform(-3, 3))))

    def knocked(self, t: float) -> tuple[float, ...]:
        """Pixels right, pixels down and degrees."""
        now: tuple[float, ...] = (0.0, 0.0, 0.0)
        for bump, after in self._bumps:
            gone = min(1.0, max(0.0, (t - bump.start) / (bump.end - bump.start)))
            share = 1 - (1 - gone) ** 2 * cos(1.5 * tau * gone)
            now = tuple(a + (b - a) * share for a, b in zip(now, after, strict=True))
        return now

    def shift(self, knocked: tuple[float, ...]) -> Floats:
        matrix = np.vstack([cv2.getRotationMatrix2D(self._middle, knocked[2], 1.0), (0, 0, 1)]).astype(float)
        matrix[:2, 2] += knocked[:2]
        return matrix


class Sensor:
    """Uneven light, a second lamp that is switched, the exposure catching up with it, and noise."""

    def __init__(self, game: Game, camera: Camera, rng: Generator) -> None:
        self._rng, self._noise_sd, self._flicker = rng, camera.noise, camera.flicker
        self._switches_s = [mishap.start for mishap in game.mishaps if mishap.kind == "lights"]
        other_light = camera.light * (0.6 if camera.light > 0.7 else 1.5)
        self._lights = [
            _light_map(camera, rng, camera.light, camera.warmth),
            _light_map(camera, rng, other_light, camera.warmth + (-0.7 if camera.warmth > 0.3 else 0.7)),
        ]
        self._first_dims = other_light < camera.light
        width, height = camera.size_wh
        grain = rng.standard_normal((height + _NOISE_ROWS, width, 3), np.float32)
        noise = cv2.convertScaleAbs(grain, alpha=camera.noise, beta=128)
        # Adding one byte and taking another away is several times quicker than adding a signed one.
        self._brighter, self._darker = np.maximum(noise, 128) - 128, 128 - np.minimum(noise, 128)

    def expose(self, picture: Image, t: float) -> Image:
        switches_s = [at_s for at_s in self._switches_s if at_s <= t]
        switched, gain = len(switches_s) % 2, 1 + self._flicker * sin(tau * _FLICKER_HZ * t)
        if switches_s:
            gain += (-0.45 if switched == self._first_dims else 0.45) * exp((switches_s[-1] - t) / 0.35)
        cv2.multiply(picture, self._lights[switched], dst=picture, scale=gain / 255)
        if self._noise_sd:
            row = self._rng.integers(_NOISE_ROWS)
            cv2.add(picture, self._brighter[row : row + len(picture)], dst=picture)
            cv2.subtract(picture, self._darker[row : row + len(picture)], dst=picture)
        return picture


def random_glare(camera: Camera, rng: Generator) -> Glare | None:
    if not camera.glare:
        return None
    at_mm = rng.uniform(-130, 130), rng.uniform(-70, 70)
    middle, edge = project(camera.table_to_picture(), np.array([at_mm, (at_mm[0] + rng.uniform(110, 170), at_mm[1])]))
    (x, y), radius_px = middle.round().astype(int).tolist(), round(dist(middle, edge))
    return Glare(camera.size_wh, (x, y), (radius_px, radius_px), camera.glare)


def _light_map(camera: Camera, rng: Generator, level: float, warmth: float) -> Image:
    ys, xs = np.mgrid[-1:1:18j, -1:1:32j]
    falloff = 1 - 0.08 * ((xs - rng.uniform(-0.5, 0.5)) ** 2 + (ys - rng.uniform(-0.5, 0.5)) ** 2)
    tint = np.array([1 - 0.2 * warmth, 1, 1 + 0.14 * warmth])
    small = np.clip(250 * level * falloff[..., None] * tint / tint.max(), 0, 255).astype(np.float32)
    return np.asarray(cv2.convertScaleAbs(cv2.resize(small, camera.size_wh, interpolation=cv2.INTER_CUBIC)))
