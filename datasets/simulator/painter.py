"""Paint scenes from one viewpoint. What has not moved since the last frame is not painted again."""

from math import atan2, cos, dist, radians, sin

import cv2
import numpy as np

from datasets.simulator.camera import Camera, on_table, project
from datasets.simulator.jointed import JointedArms, Lamp
from datasets.simulator.props import TABLE_MM, Props
from datasets.simulator.scene import HELD_CARDS_SHOWN, ArmPose, Pose, Scene, Stack, StackName
from datasets.simulator.sprites import Patch, Shadow, Sprite, project_sprite
from referee.common.pixels import Box, Floats, Image
from referee.table.observation import Point

_FLOOR = (46, 50, 56)
_STILL = (0.0, 0.0)
_ARM_ENDS_MM = TABLE_MM[1] / 2 + 50
_FINGER_MM, _WRIST_BACK_MM = 9.0, 150.0
ARM_SLOPE = 0.17
"""How steeply an arm rises from its fingertips."""
_ROUNDNESS = 0.7
"""An arm is no ribbon: it is drawn rolled this share of the way towards the camera, so that it keeps its width."""
_SHADOW_PER_HEIGHT = 0.45


class Painter:
    def __init__(
        self, props: Props, camera: Camera, projection: Floats, shadows_towards: Point, lamp: Lamp | None = None
    ) -> None:
        """`projection` is as from `Camera.space_to_picture`. With a `lamp` to light them, the arms are jointed."""
        self._jointed = JointedArms(props, camera, projection, lamp) if lamp else None
        self._props, self._camera, self._frame = props, camera, (0, 0, *camera.size_wh)
        self._projection, self._shadows_towards = projection, shadows_towards
        self._view = view = on_table(projection)
        self._eye_mm = np.linalg.solve(projection[:, :3], -projection[:, 3])
        self._px_per_mm = px_per_mm = dist(*project(view, np.array([(0.0, 0.0), (1.0, 0.0)])))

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
        self._stacks: dict[StackName, Stack] = {}
        self._cards: dict[Pose, Patch] = {}
        self._resting: dict[tuple[str, bool], tuple[tuple[Point, float], Patch | None]] = {}

    def paint(self, scene: Scene, earlier: Scene) -> Image:
        """`earlier` is the scene when the shutter opened."""
        if scene.stacks != self._stacks:
            self._restack(dict(scene.stacks))
        picture = self._still.copy()
        patches = [self._patch(self._props.mug, scene.mug_mm, (0.8, 0.6), self._raised)] if scene.mug_mm else []
        if scene.box_mm:
            patches.append(self._patch(self._props.box, scene.box_mm, (0.99, 0.14), self._lifted))
        were = {(arm.player, arm.right): arm for arm in earlier.arms}
        arms = [(arm, were.get((arm.player, arm.right), arm)) for arm in scene.arms]
        patches += self._jointed.patches(arms) if self._jointed else self._cut_outs(arms)
        for patch in filter(None, patches):
            patch.paint(picture)
        return picture

    def _cut_outs(self, arms: list[tuple[ArmPose, ArmPose]]) -> list[Patch | None]:
        patches = []
        for arm, was in arms:
            if arm.load:
                moved_px = self._moved_px(was.load.pose(-1).at_mm, arm.load.pose(-1).at_mm) if was.load else _STILL
                lowest, *others = arm.load.poses[-HELD_CARDS_SHOWN:]
                height_mm = arm.height_mm * self._camera.heights
                shadow = self._cast(lowest.at_mm, height_mm + 2) if self._camera.heights else self._lifted
                patches.append(self._card(lowest, shadow, moved_px, height_mm))
                patches += [self._card(pose, self._lying, moved_px, height_mm) for pose in others]
            patches.append(self._arm(arm, was))
        return patches

    def _restack(self, stacks: dict[StackName, Stack]) -> None:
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

    def _card(self, pose: Pose, shadow: Shadow, moved_px: Point = _STILL, height_mm: float = 0.0) -> Patch | None:
        sprite, turn = self._props.card(pose), radians(pose.turn_deg + 180 * (pose.card.index % 2))
        to_table = sprite.to_table(pose.at_mm, (cos(turn), sin(turn)), max(0.05, pose.width))
        to_picture = on_table(self._projection, height_mm) @ to_table
        return project_sprite(sprite.image, to_picture, self._frame, shadow, moved_px)

    def _arm(self, arm: ArmPose, was: ArmPose) -> Patch | None:
        key, (x, y), still = (arm.player, arm.right), arm.tip_mm, arm.tip_mm == was.tip_mm
        if still and key in self._resting and self._resting[key][0] == (arm.tip_mm, arm.height_mm):
            return self._resting[key][1]
        sprite, length_mm = self._props.arms[key], dist(arm.tip_mm, arm.elbow_mm)
        heading = (arm.elbow_mm[0] - x) / length_mm, (arm.elbow_mm[1] - y) / length_mm
        if self._camera.heights:
            to_picture = self._projection @ self._in_the_air(arm, heading) @ sprite.to_table((0, 0), (1, 0))
            wrist_mm = x + _WRIST_BACK_MM * heading[0], y + _WRIST_BACK_MM * heading[1]
            shadow = self._cast(wrist_mm, arm.height_mm + _FINGER_MM + ARM_SLOPE * _WRIST_BACK_MM)
        else:
            to_picture, shadow = self._view @ sprite.to_table(arm.tip_mm, heading), self._raised
        to_edge_mm = _ARM_ENDS_MM - (y if arm.player == "A" else -y)
        image = sprite.image[:, : round(to_edge_mm * sprite.px_per_mm)]
        moved_px = self._moved_px(was.tip_mm, arm.tip_mm)
        patch = project_sprite(image, to_picture, self._frame, shadow, moved_px)
        if still:
            self._resting[key] = (arm.tip_mm, arm.height_mm), patch
        return patch

    def _in_the_air(self, arm: ArmPose, heading: Point) -> Floats:
        """From millimetres along and across an arm, to space."""
        tip = np.array([*arm.tip_mm, arm.height_mm + _FINGER_MM])
        along, level = np.array([*heading, ARM_SLOPE]), np.array([-heading[1], heading[0], 0.0])
        up, to_eye = np.array([-ARM_SLOPE * heading[0], -ARM_SLOPE * heading[1], 1.0]), self._eye_mm - tip
        roll = _ROUNDNESS * atan2(to_eye @ level, to_eye @ up)
        across = cos(roll) * level - sin(roll) * up
        return np.vstack([np.column_stack([along, across, tip]), (0, 0, 1)])

    def _cast(self, at_mm: Point, height_mm: float) -> Shadow:
        """The shadow of something that far above the table: further off, and softer, the higher it is."""
        above, below = (self._projection @ (*at_mm, z_mm, 1) for z_mm in (height_mm, 0))
        aside_px = _SHADOW_PER_HEIGHT * height_mm * self._px_per_mm
        right, down = below[:2] / below[2] - above[:2] / above[2] + np.multiply(self._shadows_towards, aside_px)
        return Shadow((round(right), round(down)), 3 + 2 * round(0.6 * aside_px), self._camera.shadow)

    def _patch(self, sprite: Sprite, at_mm: Point, heading: Point, shadow: Shadow) -> Patch | None:
        return project_sprite(sprite.image, self._view @ sprite.to_table(at_mm, heading), self._frame, shadow, _STILL)

    def _moved_px(self, from_mm: Point, to_mm: Point) -> Point:
        before, after = project(self._view, np.array([from_mm, to_mm])).tolist()
        return after[0] - before[0], after[1] - before[1]
