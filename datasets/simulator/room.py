"""The room beyond the table's edge: a floor, things that stand on it, and the players' laps."""

import cv2
import numpy as np
from numpy.random import Generator

from datasets.simulator.sprites import Sprite
from referee.learning.art import draw_surface
from referee.table.observation import Point

_PX_PER_MM = 0.3
"""The room is further off than the table, so it is out of focus."""
_RIM_MM = 7.0


def cut_to_size(table: Sprite, edges_mm: Point, rng: Generator) -> None:
    """Paint a room over all of `table` that is further than `edges_mm` from its middle."""
    height, width = table.image.shape[:2]
    size = np.array([width, height]) * _PX_PER_MM / table.px_per_mm
    floor = cv2.resize(draw_surface(rng), size.round().astype(int).tolist(), interpolation=cv2.INTER_AREA)
    room = cv2.convertScaleAbs(floor, alpha=rng.uniform(0.35, 0.9))
    for _ in range(rng.integers(8, 20)):  # some are as small and as pale as a card
        thing = (size * rng.random(2)).tolist(), (rng.uniform(40, 350, 2) * _PX_PER_MM).tolist(), rng.uniform(0, 180)
        color = np.clip(rng.uniform(20, 240) + rng.uniform(-45, 45, 3), 0, 255).tolist()
        cv2.fillConvexPoly(room, cv2.boxPoints(thing).astype(np.int32), color, cv2.LINE_AA)
    for way in (-1, 1):
        lap_mm = np.array([rng.uniform(-50, 50), way * (edges_mm[1] + rng.uniform(120, 220))])
        lap = (size / 2 + lap_mm * _PX_PER_MM).tolist(), (460 * _PX_PER_MM, 340 * _PX_PER_MM), rng.uniform(-10, 10)
        cv2.ellipse(room, lap, rng.uniform(15, 220, 3).tolist(), -1, cv2.LINE_AA)
    left, top = (max(0, round(mid - mm * table.px_per_mm)) for mid, mm in zip(table.anchor_px, edges_mm, strict=True))
    top_of_table = table.image[top : height - top, left : width - left].copy()
    table.image[:] = cv2.resize(cv2.blur(room, (3, 3)), (width, height))
    rim = (0.55 * np.array(cv2.mean(top_of_table)[:3])).tolist()
    cv2.rectangle(table.image, (left, top), (width - left, height - top), rim, round(2 * _RIM_MM * table.px_per_mm))
    table.image[top : height - top, left : width - left] = top_of_table
