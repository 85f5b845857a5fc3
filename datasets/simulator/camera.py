"""The simulated camera, and the light that it films in."""

from dataclasses import dataclass, replace
from math import cos, radians, sin

import cv2
import numpy as np

from referee.common.pixels import Floats

_IN_VIEW_MM = np.array([(x, y) for x in (-300.0, 300.0) for y in (-225.0, 225.0)])
"""Both rows, and a margin for a bump."""


@dataclass(frozen=True)
class Camera:
    size_wh: tuple[int, int] = (1280, 720)
    fps: float = 30.0
    tilt_deg: float = 0.0
    """From straight down."""
    bearing_deg: float = 0.0
    """Where a tilted camera stands: 0 is behind player A, 90 at A's right. Equal to the rotation, it is upright."""
    rotation_deg: float = 0.0
    """How the table is turned in the picture. A half turn is added where player A would not be below or left."""
    zoom: float = 1.0
    """At 1 the game just fills the picture."""
    distance_mm: float = 850.0
    exposure_s: float = 1 / 90
    """How long movement smears for."""
    light: float = 1.0
    warmth: float = 0.0
    """From -1 for blue daylight to 1 for a yellow bulb."""
    noise: float = 2.0
    """The sensor noise's standard deviation, in levels of 255."""
    shadow: float = 0.3
    """The share of the light that a hand blocks."""
    heights: bool = False
    """Arms and carried cards are above the table, so they hide what is behind them and their shadows fall apart."""
    jointed: bool = False
    """Arms are jointed, not cut out, and held cards lean and bow. Both have height, with or without `heights`."""
    barrel: float = 0.0
    """How much further out the corners see than a true lens would: about 0.2 for a wide-angle one."""
    sway: float = 0.0
    """How far a hand-held picture wanders, as a share of its shorter side."""
    glare: float = 0.0
    """How white the middle of a lamp's reflection is, near the spit piles."""
    flicker: float = 0.0
    """The share by which the light rises and falls from frame to frame."""
    room: bool = False
    """The table ends just beyond the game, and the room shows past its edge."""

    def taking_in(self, points_mm: Floats, margin: float) -> "Camera":
        """Zoomed out, if need be, until those points are that share of the shorter side inside the picture."""
        half = np.array(self.size_wh) / 2
        out_px = np.abs(project(self.table_to_picture(), points_mm) - half)
        over = float((out_px / (half - margin * min(self.size_wh))).max())
        return replace(self, zoom=self.zoom / over) if over > 1 + 1e-9 else self

    def table_to_picture(self) -> Floats:
        """The homography from the table's millimetres to pixels, before any `barrel` or `sway`."""
        return on_table(self.space_to_picture())

    def space_to_picture(self) -> Floats:
        """The 3 by 4 projection to pixels from millimetres across, along and above the table."""
        c, s, far_mm = cos(radians(self.tilt_deg)), sin(radians(self.tilt_deg)), self.distance_mm
        pitch = np.array([[1, 0, 0, 0], [0, c, -s, 0], [0, -s / far_mm, -c / far_mm, 1]])
        bearing = np.eye(4)
        bearing[:3, :3] = _turn(self.bearing_deg)
        view = _turn(self.rotation_deg - self.bearing_deg) @ pitch @ bearing
        row_a, row_b = project(on_table(view), np.array([(0.0, 140.0), (0.0, -140.0)]))
        across, down = row_a - row_b
        if (down < 0) if abs(down) >= abs(across) else (across > 0):
            view = _turn(180) @ view
        corners, size = project(on_table(view), _IN_VIEW_MM), np.array(self.size_wh)
        low, high = corners.min(axis=0), corners.max(axis=0)
        scale = self.zoom * (size / (high - low)).min()
        x, y = size / 2 - scale * (low + high) / 2
        return np.asarray(np.array([[scale, 0, x], [0, scale, y], [0, 0, 1]]) @ view, float)


def on_table(projection: Floats, height_mm: float = 0.0) -> Floats:
    """The homography of the level plane at that height."""
    return np.asarray(projection @ np.array([[1, 0, 0], [0, 1, 0], [0, 0, height_mm], [0, 0, 1]]), float)


def project(homography: Floats, points: Floats) -> Floats:
    return np.asarray(cv2.perspectiveTransform(points[None].astype(float), homography)[0], float)


def _turn(degrees: float) -> Floats:
    c, s = cos(radians(degrees)), sin(radians(degrees))
    return np.array([[c, -s, 0], [s, c, 0], [0, 0, 1]])
