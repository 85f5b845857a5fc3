"""Paint scenes from one viewpoint. What has not moved since the last frame is not painted again."""

from math import cos, dist, radians, sin

import cv2
import numpy as np

from referee.pixels import Floats, Image
from referee.simulator.camera import Camera, project
from referee.simulator.props import TABLE_MM, Props
from referee.simulator.scene import ArmPose, Pose, Scene, Spot, Stack
from referee.simulator.sprites import Box, Patch, Shadow, Sprite, project_sprite
from referee.tracking.observation import Point

_FLOOR = (46, 50, 56)
_STILL = (0.0, 0.0)
_HELD_CARDS_SHOWN = 12
_ARM_ENDS_MM = TABLE_MM[1] / 2 + 50


class Painter:
    def __init__(self, props: Props, camera: Camera, view: Floats, shadows_towards: Point) -> None:
        self._props, self._view, self._frame = props, view, (0, 0, *camera.size_wh)
        px_per_mm = dist(*project(view, np.array([(0.0, 0.0), (1.0, 0.0)])))

        def shadow(height_mm: float, depth: float) -> Shadow:
            right, down = (round(way * height_mm * px_per_mm) for way in shadows_towards)
            return Shadow((right, down), 3 + 2 * round(height_mm * px_per_mm * 0.6), depth)

        self._lying, self._lifted = shadow(0.6, 0.3), shadow(6, camera.shadow)
        self._raised = shadow(13, camera.shadow)
        to_picture = view @ props.table.to_table((0, 0), (1, 0))
        self._bare = cv2.warpPerspective(props.table.image, to_picture, camera.size_wh, borderValue=_FLOOR)
        for sprite, at_mm in props.clutter:
            if patch := self._patch(sprite, at_mm, (cos(at_mm[1]), sin(at_mm[1])), self._lying):
                patch.paint(self._bare)
        self._still = self._bare.copy()
        self._stacks: dict[Spot, Stack] = {}
        self._cards: dict[Pose, Patch] = {}
        self._resting: dict[tuple[str, bool], tuple[Point, Patch | None]] = {}

    def paint(self, scene: Scene, earlier: Scene) -> Image:
        """`earlier` is the scene when the shutter opened."""
        if scene.stacks != self._stacks:
            self._restack(dict(scene.stacks))
        picture = self._still.copy()
        patches = [self._patch(self._props.mug, scene.mug_mm, (0.8, 0.6), self._raised)] if scene.mug_mm else []
        were = {(arm.player, arm.right): arm for arm in earlier.arms}
        for arm in scene.arms:
            was = were.get((arm.player, arm.right), arm)
            if arm.load:
                moved_px = self._moved_px(was.load.pose(-1).at_mm, arm.load.pose(-1).at_mm) if was.load else _STILL
                lowest, *others = arm.load.poses[-_HELD_CARDS_SHOWN:]
                patches.append(self._card(lowest, self._lifted, moved_px))
                patches += [self._card(pose, self._lying, moved_px) for pose in others]
            patches.append(self._arm(arm, was))
        for patch in filter(None, patches):
            patch.paint(picture)
        return picture

    def _restack(self, stacks: dict[Spot, Stack]) -> None:
        before = self._cards
        poses = [pose for stack in stacks.values() for pose in stack]
        self._cards = {pose: patch for pose in poses if (patch := before.get(pose) or self._card(pose, self._lying))}
        self._stacks = stacks
        either = before | self._cards
        if boxes := [either[pose].box for pose in before.keys() ^ self._cards.keys()]:
            lefts, tops, rights, bottoms = zip(*boxes, strict=True)
            self._repaint((min(lefts), min(tops), max(rights), max(bottoms)))

    def _repaint(self, box: Box) -> None:
        part = np.s_[box[1] : box[3], box[0] : box[2]]
        self._still[part] = self._bare[part]
        for patch in self._cards.values():
            patch.paint(self._still, box)

    def _card(self, pose: Pose, shadow: Shadow, moved_px: Point = _STILL) -> Patch | None:
        sprite, turn = self._props.card(pose), radians(pose.turn_deg + 180 * (pose.card.index % 2))
        to_table = sprite.to_table(pose.at_mm, (cos(turn), sin(turn)), max(0.05, pose.width))
        return project_sprite(sprite.image, self._view @ to_table, self._frame, shadow, moved_px)

    def _arm(self, arm: ArmPose, was: ArmPose) -> Patch | None:
        key, (x, y), still = (arm.player, arm.right), arm.tip_mm, arm.tip_mm == was.tip_mm
        if still and key in self._resting and self._resting[key][0] == arm.tip_mm:
            return self._resting[key][1]
        sprite, length_mm = self._props.arms[key], dist(arm.tip_mm, arm.elbow_mm)
        to_table = sprite.to_table(arm.tip_mm, ((arm.elbow_mm[0] - x) / length_mm, (arm.elbow_mm[1] - y) / length_mm))
        to_edge_mm = _ARM_ENDS_MM - (y if arm.player == "A" else -y)
        image = sprite.image[:, : round(to_edge_mm * sprite.px_per_mm)]
        moved_px = self._moved_px(was.tip_mm, arm.tip_mm)
        patch = project_sprite(image, self._view @ to_table, self._frame, self._raised, moved_px)
        if still:
            self._resting[key] = arm.tip_mm, patch
        return patch

    def _patch(self, sprite: Sprite, at_mm: Point, heading: Point, shadow: Shadow) -> Patch | None:
        return project_sprite(sprite.image, self._view @ sprite.to_table(at_mm, heading), self._frame, shadow, _STILL)

    def _moved_px(self, from_mm: Point, to_mm: Point) -> Point:
        before, after = project(self._view, np.array([from_mm, to_mm])).tolist()
        return after[0] - before[0], after[1] - before[1]
