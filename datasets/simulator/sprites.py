"""Flat pictures laid on the table: in perspective, smeared by movement, with a shadow."""

from dataclasses import dataclass
from math import ceil, floor

import cv2
import numpy as np

from referee.common.pixels import Box, Floats, Image, overlap
from referee.learning.art.optics import shifted_whole, smeared
from referee.table.observation import Point


@dataclass(frozen=True)
class Sprite:
    image: Image
    """BGRA, with the colours multiplied by the alpha."""
    px_per_mm: float
    anchor_px: Point

    @staticmethod
    def of(image: Image, width_mm: float, px_per_mm: float, anchor: Point = (0.5, 0.5)) -> "Sprite":
        """Scale a BGRA picture. `anchor` is the point that is placed, as shares of its width and height."""
        width = max(2, round(width_mm * px_per_mm))
        height = max(2, round(width * image.shape[0] / image.shape[1]))
        scaled = cv2.resize(cv2.cvtColor(image, cv2.COLOR_RGBA2mRGBA), (width, height), interpolation=cv2.INTER_AREA)
        return Sprite(scaled, width / width_mm, (anchor[0] * width - 0.5, anchor[1] * height - 0.5))

    def to_table(self, at_mm: Point, heading: Point, narrowed: float = 1.0) -> Floats:
        """From its pixels to millimetres. `heading` is the unit vector that its x axis lies along."""
        c, s = heading[0] / self.px_per_mm, heading[1] / self.px_per_mm
        (x, y), (u, v) = at_mm, self.anchor_px
        a, b = c * narrowed, s * narrowed
        return np.array([[a, -s, x - a * u + s * v], [b, c, y - b * u - c * v], [0, 0, 1]])


@dataclass(frozen=True)
class Shadow:
    offset_px: tuple[int, int]
    blur_px: int
    depth: float


@dataclass(frozen=True)
class Patch:
    """A sprite as it appears in the picture, ready to be painted again and again."""

    box: Box
    color: Image | None
    """None for a shadow alone."""
    through: Image
    """How much of what lies beneath still shows."""

    def paint(self, picture: Image, within: Box | None = None) -> None:
        left, top, right, bottom = self.box if within is None else overlap(self.box, within)
        if left < right and top < bottom:
            part = np.s_[top - self.box[1] : bottom - self.box[1], left - self.box[0] : right - self.box[0]]
            area = picture[top:bottom, left:right]
            cv2.multiply(area, self.through[part], dst=area, scale=1 / 255)
            if self.color is not None:
                cv2.add(area, self.color[part], dst=area)


def project_sprite(image: Image, to_picture: Floats, frame: Box, shadow: Shadow, moved_px: Point) -> Patch | None:
    """None if it falls outside `frame`."""
    height, width = image.shape[:2]
    corners = to_picture @ np.array([[0, width, width, 0], [0, 0, height, height], [1, 1, 1, 1]])
    xs, ys = (corners[:2] / np.maximum(corners[2], 0.05)).tolist()
    xs, ys = xs + [x + shadow.offset_px[0] for x in xs], ys + [y + shadow.offset_px[1] for y in ys]
    wider, taller = (shadow.blur_px // 2 + abs(moved) / 2 + 2 for moved in moved_px)
    box = floor(min(xs) - wider), floor(min(ys) - taller), ceil(max(xs) + wider), ceil(max(ys) + taller)
    left, top, right, bottom = box = overlap(box, frame)
    if right - left < 2 or bottom - top < 2:
        return None
    to_patch = np.array([[1, 0, -left], [0, 1, -top], [0, 0, 1]]) @ to_picture
    warped = smeared(cv2.warpPerspective(image, to_patch, (right - left, bottom - top)), moved_px)
    alpha = cv2.extractChannel(warped, 3)
    shade = shifted_whole(cv2.blur(alpha, (shadow.blur_px, shadow.blur_px)), *shadow.offset_px)
    lit = cv2.convertScaleAbs(shade, alpha=-shadow.depth, beta=255)
    through = cv2.multiply(cv2.bitwise_not(alpha), lit, scale=1 / 255)
    return Patch(box, cv2.cvtColor(warped, cv2.COLOR_BGRA2BGR), cv2.cvtColor(through, cv2.COLOR_GRAY2BGR))
