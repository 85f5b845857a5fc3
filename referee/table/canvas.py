"""The table seen from straight above, at the size that the locator likes."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from referee.common.pixels import Floats, Image
from referee.table.observation import Point
from referee.table.plane import project, stretch_px_per_mm
from referee.table.sizes import CARD_LENGTH_MM
from referee.vision.locator import CARD_LENGTH_PX, STRIDE

PX_PER_MM = CARD_LENGTH_PX / CARD_LENGTH_MM
_SIZE_STEP_PX = 32
_WIDEST_HALF_MM = (520.0, 400.0)


def whole_table_mm(to_picture: Floats, picture: Image) -> tuple[float, float]:
    """The half size of a canvas that shows all of the picture where a game could be."""
    corners = np.array([[0.0, 0], [1, 0], [1, 1], [0, 1]]) * picture.shape[1::-1]
    x, y = np.minimum(np.abs(project(np.linalg.inv(to_picture), corners)).max(axis=0), _WIDEST_HALF_MM).tolist()
    return x, y


@dataclass(frozen=True, eq=False)
class Canvas:
    to_picture: Floats
    """From the table's millimetres to the camera's pixels."""
    half_size_mm: tuple[float, float]
    """What to show either side of the origin, at least."""

    @cached_property
    def to_table(self) -> Floats:
        return np.linalg.inv(self.to_picture)

    @cached_property
    def size_px(self) -> tuple[int, int]:
        width, height = (
            max(1, round(2 * half * PX_PER_MM / _SIZE_STEP_PX + 0.2)) * _SIZE_STEP_PX for half in self.half_size_mm
        )
        return width, height

    @cached_property
    def _middle_px(self) -> Floats:
        return np.asarray((np.array(self.size_px, float) - 1) / 2)

    def to_mm(self, points_px: Floats) -> Floats:
        return np.asarray((points_px - self._middle_px) / PX_PER_MM)

    def to_px(self, points_mm: Floats) -> Floats:
        return np.asarray(points_mm * PX_PER_MM + self._middle_px)

    def to_cells(self, points_mm: Floats) -> Floats:
        """Where points fall in the locator's maps."""
        return ((self.to_px(points_mm) + 0.5) / STRIDE - 0.5).astype(np.float32)

    def cells_to_mm(self, cells: Floats) -> Floats:
        return self.to_mm((cells + 0.5) * STRIDE - 0.5)

    @cached_property
    def _maps(self) -> tuple[Image, Image]:
        """Samples at twice the size, to be averaged: sampling once would alias pips and cloth."""
        grid = np.dstack(np.meshgrid(*(np.arange(2 * side, dtype=np.float32) for side in self.size_px)))
        (x_mm, y_mm), step_mm = self.to_mm(np.full(2, -0.25)), 0.5 / PX_PER_MM
        to_picture = self.to_picture @ np.array([[step_mm, 0, x_mm], [0, step_mm, y_mm], [0, 0, 1]])
        points = cv2.perspectiveTransform(grid, to_picture).clip(-1e4, 1e4)
        return cv2.convertMaps(points[..., 0], points[..., 1], cv2.CV_16SC2, nninterpolation=not self._is_coarse)

    @cached_property
    def _is_coarse(self) -> bool:
        """The camera has so few pixels here that the nearest one is not near enough."""
        return bool(stretch_px_per_mm(self.to_picture, np.zeros(2))[1] < 1.5 * PX_PER_MM)

    def shows(self, at_mm: Point, picture_wh: tuple[int, int]) -> bool:
        """Beyond the picture its edge is drawn out, and a card there is only a smear."""
        x, y, scale = (self.to_picture @ (*at_mm, 1.0)).tolist()
        return bool(0 < x / scale < picture_wh[0] and 0 < y / scale < picture_wh[1])

    def sample(self, cells: Floats | Image, points_mm: Floats) -> Floats:
        """A map's values at points of shape (rows, columns, 2)."""
        points = self.to_cells(points_mm)
        x, y = points[..., 0], points[..., 1]
        return np.asarray(cv2.remap(cells, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE))

    def draw(self, picture: Image) -> Image:
        method = cv2.INTER_LINEAR if self._is_coarse else cv2.INTER_NEAREST
        large = cv2.remap(picture, *self._maps, method, borderMode=cv2.BORDER_REPLICATE)
        return cv2.resize(large, self.size_px, interpolation=cv2.INTER_AREA)
