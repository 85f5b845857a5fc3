"""Arms to paste into lessons: cut-outs with a drawn forearm, and jointed ones that pinch a card."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from referee.common.pixels import Image
from referee.learning.art import draw_figure, with_forearm
from referee.learning.art.flesh import Flesh, Rods
from referee.learning.art.paint import chance, pick
from referee.learning.art.skeleton import Grasp, Grip, HandPose, Kind, bones
from referee.learning.training.sprite import Sprite

_KINDS: tuple[Kind, ...] = ("fingers", "fingers", "thumb", "thumb", "top", "top", "press", "flat", "rest")
_HAND_MM, _WRIST_BONE = 190, 25
_PX_PER_MM, _CAMERA_MM = 0.9, 900
_WINDOW_MM = np.array([-60, -190, 640, 190])
"""Round the fingertips, with the elbow to the right."""


@dataclass(frozen=True)
class ArmSprite:
    sprite: Sprite
    """Fingers to the left."""
    hand_px: float
    """From the left edge to the wrist."""
    open_hand_px: float
    """How long the hand would be with its fingers straight."""
    tip_px: tuple[float, float]
    """Where it holds a card."""
    beneath: Sprite | None = None
    """The fingers or thumb that would be under that card, which `sprite` then lacks."""


def cut_out_arm(hand: Image, rng: Generator) -> ArmSprite:
    arm = with_forearm(hand, rng)
    fingertips = np.nonzero(arm.image[:, : int(0.15 * arm.hand_px), 3] > 127)[0]
    tip_px = float(fingertips.mean()) if fingertips.size else len(arm.image) / 2
    return ArmSprite(Sprite(arm.image), arm.hand_px, arm.hand_px, (0, tip_px))


def jointed_arm(rng: Generator) -> ArmSprite:
    """In any grip, seen from above or aslant, under a lamp of its own."""
    figure, grip = draw_figure(rng), Grip(pick(rng, _KINDS), int(rng.integers(1 << 30)))
    height_mm, closed = pick(rng, (0.0, 20.0, 20.0)), pick(rng, (1.0, 1.0, 1.0, rng.random()))
    far_mm = rng.uniform(0, 280)  # which sets how high the elbow is
    pose = HandPose("A", True, (0, far_mm), (0, far_mm + 400), height_mm, Grasp(grip, grip, 1, closed))
    skeleton = bones(pose, figure)
    x, y, z = np.moveaxis(skeleton.ends_mm - (0, far_mm, height_mm), -1, 0)
    skeleton = skeleton._replace(ends_mm=np.stack([y, -x, z], axis=-1))

    # A slanted view that has been flattened: the card's plane keeps its shape, and what is above it is drawn aside.
    slant, towards = math.tan(rng.uniform(0, 0.8) * chance(rng, 0.6)), rng.uniform(0, 2 * math.pi)
    aside = slant * np.array([math.cos(towards), math.sin(towards)]) * (0.4, 1)
    projection = np.vstack([np.column_stack([np.eye(2), aside, (0, 0)]) * _PX_PER_MM, (0, 0, -1 / _CAMERA_MM, 1)])
    rods = Rods.of(skeleton, projection)
    left, top, right, bottom = (_WINDOW_MM * _PX_PER_MM).astype(int).tolist()
    box = rods.box((left, top, right, bottom), 2)
    assert box
    to_lamp = np.append(rng.normal(0, 0.45, 2), 1)
    flesh = Flesh(figure, to_lamp / np.linalg.norm(to_lamp), rng.uniform(0.25, 0.8))
    image, near_mm = flesh.draw(rods, box, (box[2] - box[0], box[3] - box[1]))
    image = cv2.cvtColor(image, cv2.COLOR_mRGBA2RGBA)
    beneath = image.copy()
    above = (near_mm > -_CAMERA_MM).astype(np.uint8)
    image[above == 0, 3] = beneath[cv2.erode(above, np.ones((3, 3), np.uint8)) == 1, 3] = 0
    hand_px = float(rods.ends_px[_WRIST_BONE, 0, 0]) - box[0]
    return ArmSprite(Sprite(image), hand_px, _HAND_MM * figure.size * _PX_PER_MM, (-box[0], -box[1]), Sprite(beneath))
