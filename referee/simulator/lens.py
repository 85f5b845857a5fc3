"""What the camera does to a picture of the table: a wide lens bends it, and a hand that holds the camera sways."""

from math import ceil, sin, tau

import cv2
import numpy as np
from numpy.random import Generator

from referee.pixels import Image
from referee.simulator.camera import Camera

_SWAYS_HZ = (0.07, 0.19, 0.45, 1.3)
_SWAY_SHARES = (0.5, 0.3, 0.15, 0.05)
_ROLL_DEG_PER_SWAY = 50.0


class Lens:
    """Takes pictures that are `margin_px` larger than the frame all round, since it shows what lies beyond."""

    def __init__(self, camera: Camera, rng: Generator) -> None:
        self._camera, (width, height) = camera, camera.size_wh
        self._sway_px = camera.sway * min(camera.size_wh)
        # Rolling moves the corners too, by about as much again.
        self._bent_px = ceil(camera.barrel * width / 2), ceil(camera.barrel * height / 2)
        self.margin_px = self._bent_px[0] + ceil(2 * self._sway_px), self._bent_px[1] + ceil(2 * self._sway_px)
        self._phases = rng.uniform(0, tau, (3, len(_SWAYS_HZ)))
        self._maps = self._barrel_maps() if camera.barrel else None

    def show(self, picture: Image, t: float) -> Image:
        if self._sway_px:
            picture = self._swayed(picture, t)
        if self._maps:
            picture = cv2.remap(picture, self._maps[0], self._maps[1], cv2.INTER_LINEAR)
        return picture

    def _swayed(self, picture: Image, t: float) -> Image:
        right, down, roll = (
            sum(share * sin(tau * hz * t + at) for hz, share, at in zip(_SWAYS_HZ, _SWAY_SHARES, phases, strict=True))
            for phases in self._phases
        )
        (width, height), (bent_x, bent_y) = self._camera.size_wh, self._bent_px
        middle = picture.shape[1] / 2, picture.shape[0] / 2
        matrix = cv2.getRotationMatrix2D(middle, roll * self._camera.sway * _ROLL_DEG_PER_SWAY, 1.0)
        matrix[0, 2] += right * self._sway_px + bent_x - self.margin_px[0]
        matrix[1, 2] += down * self._sway_px + bent_y - self.margin_px[1]
        size_wh = width + 2 * bent_x, height + 2 * bent_y
        return cv2.warpAffine(picture, matrix, size_wh, borderMode=cv2.BORDER_REPLICATE)

    def _barrel_maps(self) -> tuple[cv2.typing.MatLike, cv2.typing.MatLike]:
        """Where each pixel of the frame comes from."""
        width, height = self._camera.size_wh
        ys, xs = np.mgrid[:height, :width].astype(np.float32)
        xs, ys = xs - width / 2, ys - height / 2
        outwards = 1 + self._camera.barrel * 4 * (xs**2 + ys**2) / (width**2 + height**2)
        return xs * outwards + width / 2 + self._bent_px[0], ys * outwards + height / 2 + self._bent_px[1]
