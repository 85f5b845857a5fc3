"""What the camera does to a picture of the table: a wide lens bends it, and a hand that holds the camera sways."""

from math import ceil, sin, tau

import cv2
import numpy as np
from numpy.random import Generator

from datasets.simulator.camera import Camera
from referee.common.pixels import Floats, Image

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
        if not self._maps:
            if not self._sway_px:
                return picture
            return cv2.warpAffine(picture, self._sway(t), self._camera.size_wh, borderMode=cv2.BORDER_REPLICATE)
        xs, ys = self._maps
        if self._sway_px:  # swaying the maps is far quicker than warping the picture twice
            xs, ys = (cv2.addWeighted(xs, a, ys, b, c) for a, b, c in cv2.invertAffineTransform(self._sway(t)).tolist())
        return cv2.remap(picture, xs, ys, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)

    def _sway(self, t: float) -> Floats:
        """From the larger picture to one that has only the margin that bending needs."""
        right, down, roll = (
            sum(share * sin(tau * hz * t + at) for hz, share, at in zip(_SWAYS_HZ, _SWAY_SHARES, phases, strict=True))
            for phases in self._phases
        )
        middle = np.divide(self._camera.size_wh, 2) + self.margin_px
        matrix = cv2.getRotationMatrix2D(middle.tolist(), roll * self._camera.sway * _ROLL_DEG_PER_SWAY, 1.0)
        shift_px = np.multiply((right, down), self._sway_px) + self._bent_px - self.margin_px
        return np.asarray(matrix + np.outer(shift_px, (0, 0, 1)), float)

    def _barrel_maps(self) -> tuple[cv2.typing.MatLike, cv2.typing.MatLike]:
        """Where each pixel of the frame comes from."""
        width, height = self._camera.size_wh
        ys, xs = np.mgrid[:height, :width].astype(np.float32)
        xs, ys = xs - width / 2, ys - height / 2
        outwards = 1 + self._camera.barrel * 4 * (xs**2 + ys**2) / (width**2 + height**2)
        return xs * outwards + width / 2 + self._bent_px[0], ys * outwards + height / 2 + self._bent_px[1]
