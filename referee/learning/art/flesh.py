"""Draws bones as flesh: a depth map of round rods, which is then lit by its slopes."""

from math import ceil, floor, hypot
from typing import NamedTuple

import cv2
import numpy as np

from referee.common.pixels import Box, Floats, Image, overlap
from referee.learning.art import Figure
from referee.learning.art.paint import mix
from referee.learning.art.skeleton import Bones, Stuff

_FAR_MM = -4000.0
_STEEPEST = 2.4
"""A slope beyond this is an outline, or one finger in front of another."""
_SLOPES = 64


class Rods(NamedTuple):
    """Bones as the camera sees them."""

    ends_px: Floats
    radii_px: Floats
    near_mm: Floats
    """Of each end: the less its distance from the camera, the greater."""
    radii_mm: Floats
    stuffs: list[Stuff]

    @staticmethod
    def of(bones: Bones, projection: Floats) -> "Rods":
        seen = bones.ends_mm @ projection[:, :3].T + projection[:, 3]
        depths = np.maximum(seen[..., 2], 0.15)
        ahead = projection[2, :3]
        per_mm = float(np.linalg.norm(ahead))
        px_per_mm = np.linalg.norm(np.cross(projection[0, :3], ahead)) / per_mm
        ends_px, radii_px = seen[..., :2] / depths[..., None], bones.radii_mm * px_per_mm / depths
        return Rods(ends_px, radii_px, -depths / per_mm, bones.radii_mm, bones.stuffs)

    def box(self, frame: Box, margin_px: float) -> Box | None:
        """Round the parts that may be in the frame."""
        along = np.linspace(0, 1, 7)[:, None, None]
        points = self.ends_px[:, 0] + along * (self.ends_px[:, 1] - self.ends_px[:, 0])
        reach = self.radii_px.max(axis=1, keepdims=True) + margin_px
        lows, highs = (points - reach).reshape(-1, 2), (points + reach).reshape(-1, 2)
        if not (inside := ((highs > frame[:2]) & (lows < frame[2:])).all(axis=1)).any():
            return None
        (left, top), (right, bottom) = lows[inside].min(axis=0), highs[inside].max(axis=0)
        box = overlap((floor(left), floor(top), ceil(right), ceil(bottom)), frame)
        return box if min(box[2] - box[0], box[3] - box[1]) >= 4 else None


class Flesh:
    """One person's skin and sleeves, under one lamp."""

    def __init__(self, figure: Figure, to_lamp: Floats, contrast: float) -> None:
        """`to_lamp` is a unit vector: right, down, and towards the camera."""
        self._stripe_mm = figure.stripe_mm
        knuckle = mix(figure.skin, (40, 45, 150), 0.1)
        colors = [figure.skin, knuckle, figure.nails, figure.watch or figure.skin, *figure.cloth]
        self._colors = np.full((256, 1, 4), 255, np.uint8)
        self._colors[: len(Stuff), 0, :3] = np.clip(colors, 0, 255)
        down, right = np.meshgrid(*[np.linspace(_STEEPEST, -_STEEPEST, _SLOPES + 1)] * 2, indexing="ij")
        normals = np.dstack([right, down, np.ones_like(right)]) / np.sqrt(1 + right**2 + down**2)[..., None]
        facing = np.clip((normals @ to_lamp + 0.1) / 1.1, 0, 1) ** 1.2
        halfway = (to_lamp + np.array([0, 0, 1])) / np.linalg.norm(to_lamp + np.array([0, 0, 1]))
        light = 1.08 - contrast * (1 - facing) + figure.shine * np.maximum(normals @ halfway, 0) ** 20
        # Light that comes back out of skin is red, so its shade is warm.
        shades = [light**power for power in (1.15, 1.08, 0.92)]
        self._light = np.dstack([200 * shade for shade in shades] + [np.full_like(light, 200)]).clip(0, 255)
        self._light = self._light.astype(np.uint8)

    def draw(self, rods: Rods, box: Box, size_wh: tuple[int, int]) -> tuple[Image, Floats]:
        """That box of the picture at that size, as BGRA multiplied by its alpha, and how near each pixel is."""
        scales = np.divide(size_wh, (box[2] - box[0], box[3] - box[1]))
        ends, radii = (rods.ends_px - box[:2] + 0.5) * scales - 0.5, rods.radii_px * scales.mean()
        near, inside, stuff = self._relief(ends, radii, rods, size_wh)
        px_per_mm = float(radii[0, 0] / rods.radii_mm[0, 0])
        per_step, soft_px = _SLOPES / 4 / _STEEPEST * px_per_mm, 1 + 2 * round(1.9 * px_per_mm)
        slopes = (cv2.Sobel(near, -1, x, 1 - x, ksize=1, scale=per_step, delta=_SLOPES / 2) for x in (1, 0))
        across, down = (cv2.blur(np.clip(each, 0, _SLOPES), (soft_px, soft_px)) for each in slopes)
        light = cv2.remap(self._light, across, down, cv2.INTER_NEAREST)
        color = cv2.blur(self._colors.view(np.uint32).ravel().take(stuff)[..., None].view(np.uint8), (3, 3))
        alpha = cv2.convertScaleAbs(np.minimum(inside, 1), alpha=255)
        lit = cv2.multiply(color, light, scale=1 / 200)
        return cv2.multiply(lit, cv2.merge([alpha] * 4), scale=1 / 255), near

    def _relief(
        self, ends: Floats, radii: Floats, rods: Rods, size_wh: tuple[int, int]
    ) -> tuple[Floats, Floats, Image]:
        """For each pixel: how near it is, how far inside the outline, and what it is made of."""
        width, height = size_wh
        near, inside = np.full((height, width), _FAR_MM, np.float32), np.zeros((height, width), np.float32)
        stuffs = np.zeros((height, width), np.uint8)
        columns, rows = np.arange(width, dtype=np.float32), np.arange(height, dtype=np.float32)[:, None]
        lows = np.maximum((ends - radii[..., None]).min(axis=1) - 1, 0).astype(int).tolist()
        highs = np.minimum((ends + radii[..., None]).max(axis=1) + 3, size_wh).astype(int).tolist()
        each = zip(lows, highs, ends.tolist(), radii.tolist(), rods.near_mm.tolist(), strict=True)
        for bone, ((left, top), (right, bottom), ((x0, y0), (x1, y1)), (r0, r1), (z0, z1)) in enumerate(each):
            if left >= right or top >= bottom:
                continue
            part, stuff, mm_per_px = (
                np.s_[top:bottom, left:right],
                rods.stuffs[bone],
                float(rods.radii_mm[bone, 0]) / r0,
            )
            xs, ys, dx, dy = columns[left:right] - x0, rows[top:bottom] - y0, x1 - x0, y1 - y0
            squared = dx * dx + dy * dy + 1e-3
            along = xs * (dx / squared) + ys * (dy / squared)
            np.minimum(np.maximum(along, 0, out=along), 1, out=along)
            off, radius = np.sqrt((xs - along * dx) ** 2 + (ys - along * dy) ** 2), along * (r1 - r0) + (r0 + 0.5)
            if stuff == Stuff.CLOTH:
                along_mm = along * (hypot(dx, dy) * mm_per_px)
                radius += np.sin(along_mm * 0.16 + 2 * np.sin(along_mm * 0.05 + xs * (0.05 * mm_per_px))) / mm_per_px
            within = radius - off
            np.maximum(inside[part], within, out=inside[part])
            surface = np.sqrt(np.maximum(within, 0) * (radius + off)) * mm_per_px + (along * (z1 - z0) + z0)
            shows = (within > 0) & (surface > near[part])
            np.copyto(near[part], surface, where=shows)
            np.copyto(stuffs[part], int(stuff), where=shows)
            if stuff == Stuff.CLOTH:
                stuffs[part] += shows & ((along_mm / self._stripe_mm).astype(np.int32) & 1 > 0)
        return near, inside, stuffs
