"""Film a simulated game, and save a film as video."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import chain
from math import cos, dist, sin, tau
from pathlib import Path

import av
import numpy as np

from datasets.simulator.camera import Camera, project
from datasets.simulator.game import Game
from datasets.simulator.jointed import Lamp
from datasets.simulator.lens import Lens
from datasets.simulator.painter import Painter
from datasets.simulator.props import Props
from datasets.simulator.sensor import Mount, Sensor, random_glare
from referee.common.errors import RefereeError
from referee.common.pixels import Floats, Image
from referee.common.storage import replacing
from referee.learning.art import Art
from referee.learning.art.optics import smeared

_OVERHEAD = Camera()
_OVERSAMPLING = 1.3
_MARGIN, _BUMP_MARGIN = 0.015, 0.06
"""Between loose rows and the edge of the picture, as shares of its shorter side."""
_TICK_S = Fraction(1, 90_000)


def film(
    game: Game, art: Art, seed: int, camera: Camera = _OVERHEAD, clutter: int = 0
) -> Iterator[tuple[float, Image]]:
    """Each frame's time and its BGR picture. `clutter` is how many odd things lie beside the game."""
    filmed = Film(game, art, seed, camera, clutter)
    for t in filmed.times():
        yield t, filmed.picture_at(t)


class Film:
    """A game in front of a camera. Only the pictures that are asked for are drawn."""

    def __init__(self, game: Game, art: Art, seed: int, camera: Camera = _OVERHEAD, clutter: int = 0) -> None:
        self.game = game
        self.camera = camera = framed(camera, game)
        rng, view = np.random.default_rng(seed), camera.table_to_picture()
        # Streams of their own, so that the rest of a seed's film does not depend on them.
        lens_rng, glare_rng, room_rng, figure_rng = (np.random.default_rng([seed, stream]) for stream in range(1, 5))
        middle, *steps = project(view, np.array([(0.0, 0.0), (1.0, 0.0), (0.0, 1.0)]))
        self._props = Props(art, rng, _OVERSAMPLING * max(dist(middle, step) for step in steps), clutter)
        self._props.set_around(np.abs(_corners_mm(game)).max(axis=0), camera.room, room_rng)
        self._props.seat_figures(art, figure_rng)
        heading = rng.uniform(0, tau)
        self._shadows_towards = cos(heading), sin(heading)
        self._lamp = Lamp.random(self._shadows_towards, figure_rng) if camera.jointed else None
        self._mount, self._sensor = Mount(game, camera, rng), Sensor(game, camera, rng)
        self._lens, self._glare = Lens(camera, lens_rng), random_glare(camera, glare_rng)
        self._painter: tuple[tuple[float, ...], Painter] | None = None
        self._last: tuple[object, Image] | None = None

    def times(self) -> list[float]:
        """Of every frame that the camera gives, which leaves out those that it drops."""
        dropped = [mishap for mishap in self.game.mishaps if mishap.kind == "dropped_frames"]
        times = (frame / self.camera.fps for frame in range(int(self.game.duration_s * self.camera.fps) + 1))
        return [t for t in times if not any(mishap.start <= t < mishap.end for mishap in dropped)]

    def picture_at(self, t: float) -> Image:
        """BGR, and the caller's to keep. Only its noise depends on which pictures were drawn before."""
        opened_s = max(0.0, t - self.camera.exposure_s)
        knocked, before = self._mount.knocked(t), self._mount.knocked(opened_s)
        scenes = self.game.scene_at(t), self.game.scene_at(opened_s)
        if self._last and self._last[0] == (scenes, knocked):
            picture = self._last[1].copy()
        else:
            picture = self._lens.show(self._painter_from(knocked).paint(*scenes), t)
            if self._glare:
                self._glare.paint(picture)
            still = scenes[0] == scenes[1] and not self.camera.sway  # so the next frame may differ only in its noise
            self._last = ((scenes, knocked), picture.copy()) if still else None
        return self._sensor.expose(smeared(picture, (knocked[0] - before[0], knocked[1] - before[1])), t)

    def _painter_from(self, knocked: tuple[float, ...]) -> Painter:
        if self._painter is None or self._painter[0] != knocked:
            (right, down), (width, height) = self._lens.margin_px, self.camera.size_wh
            canvas = replace(self.camera, size_wh=(width + 2 * right, height + 2 * down))
            to_canvas = np.array([[1, 0, right], [0, 1, down], [0, 0, 1]])
            projection = to_canvas @ self._mount.shift(knocked) @ self.camera.space_to_picture()
            self._painter = knocked, Painter(self._props, canvas, projection, self._shadows_towards, self._lamp)
        return self._painter[1]


def framed(camera: Camera, game: Game) -> Camera:
    """The camera as `film` sets it up: zoomed out if loose rows would leave the picture, even after a bump."""
    if not game.layout.rows:
        return camera
    bumped = any(mishap.kind == "bump" and mishap.start < game.duration_s for mishap in game.mishaps)
    return camera.taking_in(_corners_mm(game), _MARGIN + camera.sway + _BUMP_MARGIN * bumped)


def _corners_mm(game: Game) -> Floats:
    """Of every pile of every deal, with a little to spare for cards that lie askew."""
    homes = np.array([at_mm for layout in game.layouts.values for at_mm in layout.homes.values()])
    return np.concatenate([homes + np.array([x, y]) for x in (-40, 40) for y in (-52, 52)])


def write_video(frames: Iterable[tuple[float, Image]], path: Path, preset: str = "veryfast", crf: int = 22) -> None:
    """H.264 with each frame's true time. The file appears only once it is whole."""
    frames = iter(frames)
    if (first := next(frames, None)) is None:
        raise RefereeError(f"There are no frames to write to {path}.")
    with replacing(path) as scratch, av.open(str(scratch), "w") as container:
        stream = container.add_stream("libx264", options={"preset": preset, "crf": str(crf)})
        stream.height, stream.width = first[1].shape[:2]
        stream.pix_fmt, stream.time_base, stream.codec_context.time_base = "yuv420p", _TICK_S, _TICK_S
        for t, image in chain([first], frames):
            frame = av.VideoFrame.from_ndarray(image, format="bgr24")
            frame.pts, frame.time_base = round(t / _TICK_S), _TICK_S
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
