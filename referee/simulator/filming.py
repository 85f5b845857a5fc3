"""Film a simulated game, and save a film as video."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import chain
from math import cos, dist, exp, sin, tau
from pathlib import Path

import av
import cv2
import numpy as np
from numpy.random import Generator

from referee.art import Art
from referee.errors import RefereeError
from referee.pixels import Floats, Image
from referee.simulator.camera import Camera, project
from referee.simulator.game import Game
from referee.simulator.painter import Painter
from referee.simulator.props import Props
from referee.simulator.sprites import smeared
from referee.storage import replacing

_OVERHEAD = Camera()
_OVERSAMPLING = 1.3
_NOISE_ROWS = 97
_TICK_S = Fraction(1, 90_000)


def film(
    game: Game, art: Art, seed: int, camera: Camera = _OVERHEAD, clutter: int = 0
) -> Iterator[tuple[float, Image]]:
    """Each frame's time and its BGR picture. `clutter` is how many odd things lie beside the game."""
    rng, view = np.random.default_rng(seed), camera.table_to_picture()
    middle, *steps = project(view, np.array([(0.0, 0.0), (1.0, 0.0), (0.0, 1.0)]))
    props = Props(art, rng, _OVERSAMPLING * max(dist(middle, step) for step in steps), clutter)
    heading = rng.uniform(0, tau)
    mount, sensor = _Mount(game, camera, rng), _Sensor(game, camera, rng)
    dropped = [mishap for mishap in game.mishaps if mishap.kind == "dropped_frames"]
    painter, painted_from = None, None
    for frame in range(int(game.duration_s * camera.fps) + 1):
        t = frame / camera.fps
        if any(mishap.start <= t < mishap.end for mishap in dropped):
            continue
        opened_s = max(0.0, t - camera.exposure_s)
        knocked, before = mount.knocked(t), mount.knocked(opened_s)
        if painter is None or knocked != painted_from:
            painter = Painter(props, camera, mount.shift(knocked) @ view, (cos(heading), sin(heading)))
            painted_from = knocked
        picture = painter.paint(game.scene_at(t), game.scene_at(opened_s))
        yield t, sensor.expose(smeared(picture, (knocked[0] - before[0], knocked[1] - before[1])), t)


def write_video(frames: Iterable[tuple[float, Image]], path: Path) -> None:
    """H.264 with each frame's true time. The file appears only once it is whole."""
    frames = iter(frames)
    if (first := next(frames, None)) is None:
        raise RefereeError(f"There are no frames to write to {path}.")
    with replacing(path) as scratch, av.open(str(scratch), "w") as container:
        stream = container.add_stream("libx264", options={"preset": "veryfast", "crf": "22"})
        stream.height, stream.width = first[1].shape[:2]
        stream.pix_fmt, stream.time_base, stream.codec_context.time_base = "yuv420p", _TICK_S, _TICK_S
        for t, image in chain([first], frames):
            frame = av.VideoFrame.from_ndarray(image, format="bgr24")
            frame.pts, frame.time_base = round(t / _TICK_S), _TICK_S
            container.mux(stream.encode(frame))
        container.mux(stream.encode())


class _Mount:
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


class _Sensor:
    """Uneven light, a second lamp that is switched, the exposure catching up with it, and noise."""

    def __init__(self, game: Game, camera: Camera, rng: Generator) -> None:
        self._rng, self._noise_sd = rng, camera.noise
        self._switches_s = [mishap.start for mishap in game.mishaps if mishap.kind == "lights"]
        other_light = camera.light * (0.6 if camera.light > 0.7 else 1.5)
        self._lights = [
            _light_map(camera, rng, camera.light, camera.warmth),
            _light_map(camera, rng, other_light, camera.warmth + (-0.7 if camera.warmth > 0.3 else 0.7)),
        ]
        self._first_dims = other_light < camera.light
        width, height = camera.size_wh
        grain = rng.standard_normal((height + _NOISE_ROWS, width, 3), np.float32)
        self._noise = cv2.convertScaleAbs(grain, alpha=camera.noise, beta=128)

    def expose(self, picture: Image, t: float) -> Image:
        switches_s = [at_s for at_s in self._switches_s if at_s <= t]
        switched, gain = len(switches_s) % 2, 1.0
        if switches_s:
            gain += (-0.45 if switched == self._first_dims else 0.45) * exp((switches_s[-1] - t) / 0.35)
        cv2.multiply(picture, self._lights[switched], dst=picture, scale=gain / 255)
        if self._noise_sd:
            row = self._rng.integers(_NOISE_ROWS)
            cv2.addWeighted(picture, 1, self._noise[row : row + len(picture)], 1, -128, dst=picture)
        return picture


def _light_map(camera: Camera, rng: Generator, level: float, warmth: float) -> Image:
    ys, xs = np.mgrid[-1:1:18j, -1:1:32j]
    falloff = 1 - 0.08 * ((xs - rng.uniform(-0.5, 0.5)) ** 2 + (ys - rng.uniform(-0.5, 0.5)) ** 2)
    tint = np.array([1 - 0.2 * warmth, 1, 1 + 0.14 * warmth])
    small = np.clip(250 * level * falloff[..., None] * tint / tint.max(), 0, 255).astype(np.float32)
    return np.asarray(cv2.convertScaleAbs(cv2.resize(small, camera.size_wh, interpolation=cv2.INTER_CUBIC)))
