"""Paints jointed arms, the cards that lean and bow in their fingers, and the shadows of both."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import asin, cos, dist, hypot, radians, sin
from random import Random
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from datasets.simulator.camera import Camera, on_table, project
from datasets.simulator.props import Props
from datasets.simulator.scene import CARD_LENGTH_MM, CARD_WIDTH_MM, HELD_CARDS_SHOWN, ArmPose, Pose
from datasets.simulator.sprites import Patch, Shadow, Sprite, project_sprite
from referee.common.pixels import Box, Floats, Image
from referee.learning.art.flesh import Flesh, Rods
from referee.learning.art.optics import smeared
from referee.learning.art.skeleton import Bones, Stuff, bones, lifted
from referee.table.observation import Point

_FLESH_PX_PER_MM, _SMEARED_PX_PER_MM, _SHADOW_PX_PER_MM = 1.0, 0.55, 0.22
"""Arms are drawn no finer than this, and enlarged."""
_CARD_EDGE = Shadow((0, 0), 3, 0.3)
_CARD_CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (CARD_WIDTH_MM / 2, CARD_LENGTH_MM / 2)
_BOWS_UP_TO = 2
"""More cards than this are too stiff."""


@dataclass(frozen=True)
class Lamp:
    shadow_per_mm: Point
    """How far a shadow falls aside, for each millimetre of height."""
    softness: float
    contrast: float

    @staticmethod
    def random(towards: Point, rng: Generator) -> "Lamp":
        slant = rng.uniform(0.2, 0.8)
        return Lamp((slant * towards[0], slant * towards[1]), rng.uniform(0.5, 1.6), rng.uniform(0.35, 0.7))


class _Drawn(NamedTuple):
    poses: tuple[ArmPose, ArmPose]
    shadow: Patch | None
    patches: list[Patch]


class JointedArms:
    def __init__(self, props: Props, camera: Camera, projection: Floats, lamp: Lamp) -> None:
        self._props, self._projection, self._lamp, self._depth = props, projection, lamp, camera.shadow
        self._frame, self._view = (0, 0, *camera.size_wh), on_table(projection)
        self._eye_mm = np.linalg.solve(projection[:, :3], -projection[:, 3])
        ahead = projection[2, :3] / np.linalg.norm(projection[2, :3])
        right, down = (row - ahead * (row @ ahead) for row in projection[:2, :3])
        self._px_per_mm = float(np.linalg.norm(right))
        self._to_lamp = np.array([-lamp.shadow_per_mm[0], -lamp.shadow_per_mm[1], 1]) / hypot(1, *lamp.shadow_per_mm)
        seen = np.array([right / self._px_per_mm, down / self._px_per_mm, -ahead]) @ self._to_lamp
        self._flesh = {player: Flesh(figure, seen, lamp.contrast) for player, figure in props.figures.items()}
        self._drawn: dict[tuple[str, bool], _Drawn] = {}

    def patches(self, arms: Sequence[tuple[ArmPose, ArmPose]]) -> list[Patch]:
        """In the order to paint them. Each arm comes with its pose when the shutter opened."""
        drawn = []
        for arm, was in arms:
            key = arm.player, arm.right
            if key not in self._drawn or self._drawn[key].poses != (arm, was):
                self._drawn[key] = self._draw(arm, was)
            drawn.append(self._drawn[key])
        return [each.shadow for each in drawn if each.shadow] + [patch for each in drawn for patch in each.patches]

    def _draw(self, arm: ArmPose, was: ArmPose) -> _Drawn:
        frame, moved_px = self._frame, self._moved_px(was.tip_mm, arm.tip_mm)
        skeleton = bones(arm.hand, self._props.figures[arm.player])
        poses = arm.load.poses[-HELD_CARDS_SHOWN:] if arm.load else ()
        plane = self._card_plane(arm)
        shadow = self._shadow(skeleton, [plane @ _outline(pose) for pose in poses if lifted(arm.hand)])
        card_moved_px = self._moved_px(was.load.pose(-1).at_mm, poses[-1].at_mm) if was.load and poses else moved_px
        cards = [patch for pose in poses if (patch := self._card(arm, pose, plane, card_moved_px))]
        rods = Rods.of(skeleton, self._projection)
        if not (box := rods.box(frame, 3 + hypot(*moved_px) / 2)):
            return _Drawn((arm, was), shadow, cards)
        finest = _SMEARED_PX_PER_MM if hypot(*moved_px) > 3 * self._px_per_mm else _FLESH_PX_PER_MM
        scale = min(1.0, finest / self._px_per_mm)
        small, near_mm = self._flesh[arm.player].draw(rods, box, _size(box, scale))
        smear_px = moved_px[0] * scale, moved_px[1] * scale
        if cards:
            front = cv2.extractChannel(small, 3) * self._in_front(near_mm, box, plane)
            front = cv2.resize(smeared(front, smear_px), _size(box))
            cards = [self._under(card, front, box) for card in cards]
        image = cv2.resize(smeared(small, smear_px), _size(box))
        through = cv2.cvtColor(cv2.bitwise_not(cv2.extractChannel(image, 3)), cv2.COLOR_GRAY2BGR)
        return _Drawn((arm, was), shadow, [Patch(box, cv2.cvtColor(image, cv2.COLOR_BGRA2BGR), through), *cards])

    def _card_plane(self, arm: ArmPose) -> Floats:
        """4 x 3, from where a held card is over the table to where it is in space. It leans about the fingertips."""
        height_mm = arm.height_mm if not arm.load or arm.load.fall_mm is None else arm.load.fall_mm
        rng, (x, y) = Random(arm.grasp.after.seed), arm.tip_mm
        steepest = asin(min(1.0, height_mm / CARD_LENGTH_MM))  # or its far edge would be in the table
        droop = min(steepest, max(-steepest, radians(rng.triangular(-22, 30, 8))))
        lean = hypot(droop, twist := min(steepest, radians(18)) * rng.uniform(-1, 1))
        ahead = np.subtract(arm.tip_mm, arm.elbow_mm) / dist(arm.tip_mm, arm.elbow_mm)
        down = (droop * ahead + twist * np.array([-ahead[1], ahead[0]])) / max(lean, 1e-9)
        tipped = np.vstack([np.eye(2) - (1 - cos(lean)) * np.outer(down, down), -sin(lean) * down])
        return np.vstack([np.column_stack([tipped, np.array([x, y, height_mm]) - tipped @ (x, y)]), (0, 0, 1)])

    def _card(self, arm: ArmPose, pose: Pose, plane: Floats, moved_px: Point) -> Patch | None:
        sprite, turn = self._props.card(pose), radians(pose.turn_deg + 180 * (pose.card.index % 2))
        lying = pose.at_mm, (cos(turn), sin(turn)), max(0.05, pose.width)
        if lifted(arm.hand) and arm.load and len(arm.load.before) <= _BOWS_UP_TO:
            bow_mm = Random(-1 - arm.grasp.after.seed).triangular(-7, 7) * lifted(arm.hand)
            sprite = self._bowed(sprite, plane @ sprite.to_table(*lying), bow_mm)
        to_picture = self._projection @ plane @ sprite.to_table(*lying)
        return project_sprite(sprite.image, to_picture, self._frame, _CARD_EDGE, moved_px)

    def _bowed(self, sprite: Sprite, to_space: Floats, bow_mm: float) -> Sprite:
        """The flat picture that looks, from the camera, like the card with its ends that far above its middle."""
        across, down, corner = to_space[:3].T
        normal = np.cross(across, down) / np.linalg.norm(np.cross(across, down))
        *to_eye_px, to_eye_mm = np.linalg.solve(np.column_stack([across, down, normal]), self._eye_mm - corner)
        shift_px = np.clip(-bow_mm * np.array(to_eye_px) / max(to_eye_mm, 1.0), -20, 20)
        (height, width), pad = sprite.image.shape[:2], int(np.abs(shift_px).max()) + 1
        rows = np.arange(-pad, height + pad, dtype=np.float32)[:, None]
        along = 2 * rows / height - 1
        xs = np.arange(-pad, width + pad, dtype=np.float32) - float(shift_px[0]) * along**2
        ys = np.repeat(rows - float(shift_px[1]) * along**2, xs.shape[1], axis=1)
        image = cv2.remap(sprite.image, xs, ys, cv2.INTER_LINEAR)
        slopes = 4 * bow_mm / CARD_LENGTH_MM * along[:, 0]
        facing = normal @ self._to_lamp - slopes * (down @ self._to_lamp) / np.linalg.norm(down)
        light = np.full((len(rows), 1, 4), 200, np.uint8)
        light[:, 0, :3] = 200 * (1 + self._lamp.contrast * (facing - self._to_lamp[2])).clip(0.5, 1.08)[:, None]
        image = cv2.multiply(image, cv2.repeat(light, 1, image.shape[1]), scale=1 / 200)
        return Sprite(image, sprite.px_per_mm, (sprite.anchor_px[0] + pad, sprite.anchor_px[1] + pad))

    def _in_front(self, near_mm: Floats, box: Box, plane: Floats) -> Image:
        """Which pixels of an arm are nearer than the plane of its cards."""
        # The inverse of a plane's depth is linear in the picture.
        per_x, per_y, rest = np.linalg.inv(self._projection @ plane)[2] * np.linalg.norm(self._projection[2, :3])
        xs = np.linspace(box[0], box[2], near_mm.shape[1], dtype=np.float32) * np.float32(per_x)
        ys = np.linspace(box[1], box[3], len(near_mm), dtype=np.float32)[:, None] * np.float32(per_y)
        return np.asarray(near_mm * (xs + (ys + np.float32(rest))) > -1)

    def _under(self, card: Patch, front: Image, box: Box) -> Patch:
        """The card less what the fingers hide of it, and shaded round them."""
        shift = np.array([[1.0, 0, box[0] - card.box[0]], [0, 1, box[1] - card.box[1]]])
        hidden = cv2.warpAffine(front, shift, _size(card.box), flags=cv2.INTER_NEAREST)
        shift[:, 2] += np.multiply(self._lamp.shadow_per_mm, 9 * self._px_per_mm)
        soft_px = 1 + 2 * round(4 * self._lamp.softness * self._px_per_mm)
        shade = cv2.blur(cv2.warpAffine(front, shift, _size(card.box), flags=cv2.INTER_NEAREST), (soft_px, soft_px))
        shows = cv2.bitwise_not(hidden)
        lit = cv2.multiply(shows, cv2.convertScaleAbs(shade, alpha=-self._depth, beta=255), scale=1 / 255)
        lit = cv2.cvtColor(lit, cv2.COLOR_GRAY2BGR)
        color = None if card.color is None else cv2.multiply(card.color, lit, scale=1 / 255)
        covers = cv2.multiply(cv2.bitwise_not(card.through), cv2.cvtColor(shows, cv2.COLOR_GRAY2BGR), scale=1 / 255)
        return Patch(card.box, color, cv2.bitwise_not(covers))

    def _shadow(self, skeleton: Bones, cards: Sequence[Floats]) -> Patch | None:
        """What is low throws a sharp shadow close by, and what is high a soft one further off."""
        fall = np.array([[1, 0, self._lamp.shadow_per_mm[0], 0], [0, 1, self._lamp.shadow_per_mm[1], 0], [0, 0, 0, 1]])
        fallen = skeleton.ends_mm @ np.vstack([fall[:2, :3], (0, 0, 0)]).T
        rods = Rods.of(skeleton._replace(ends_mm=fallen), self._projection)
        margin_mm = CARD_LENGTH_MM if cards else 28 * self._lamp.softness
        if not self._depth or not (box := rods.box(self._frame, margin_mm * self._px_per_mm)):
            return None
        size = _size(box, _SHADOW_PX_PER_MM / self._px_per_mm)
        scales = np.divide(size, _size(box))

        def sixteenths(points_px: Floats) -> Image:
            return np.asarray(16 * ((points_px - box[:2]) * scales - 0.5), np.int32)

        sharp, soft = np.zeros((2, size[1], size[0]), np.uint8)
        widths = np.maximum(rods.radii_px.sum(axis=1) * scales[0], 1).round().astype(int).tolist()
        lows = (skeleton.ends_mm[..., 2].mean(axis=1) < 45).tolist()
        for ends, width, low, stuff in zip(sixteenths(rods.ends_px).tolist(), widths, lows, rods.stuffs, strict=True):
            if stuff != Stuff.NAIL:
                cv2.line(sharp if low else soft, ends[0], ends[1], (255,), width, cv2.LINE_8, 4)
        for corners in cards:
            outline = sixteenths(project(self._view, (fall @ corners)[:2].T))
            cv2.fillConvexPoly(sharp, outline, (255,), cv2.LINE_AA, 4)
        near, far = (
            cv2.GaussianBlur(mask, (0, 0), blur_mm * self._lamp.softness * _SHADOW_PX_PER_MM)
            for mask, blur_mm in ((sharp, 4), (cv2.max(sharp, soft), 11))
        )
        lit = cv2.convertScaleAbs(cv2.max(near, far), alpha=-self._depth, beta=255)
        through = cv2.cvtColor(cv2.resize(lit, _size(box)), cv2.COLOR_GRAY2BGR)
        return Patch(box, None, through)

    def _moved_px(self, from_mm: Point, to_mm: Point) -> Point:
        before, after = project(self._view, np.array([from_mm, to_mm])).tolist()
        return after[0] - before[0], after[1] - before[1]


def _outline(pose: Pose) -> Floats:
    """3 x 4: a card's corners over the table."""
    c, s = cos(radians(pose.turn_deg)), sin(radians(pose.turn_deg))
    corners = _CARD_CORNERS * (pose.width, 1) @ np.array([[c, s], [-s, c]]) + pose.at_mm
    return np.vstack([corners.T, np.ones(4)])


def _size(box: Box, scale: float = 1.0) -> tuple[int, int]:
    return max(2, round((box[2] - box[0]) * scale)), max(2, round((box[3] - box[1]) * scale))
