"""Where the joints of a hand and its arm are, for each grip."""

from enum import IntEnum
from functools import lru_cache
from math import cos, dist, radians, sin
from random import Random
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from referee.common.pixels import Floats
from referee.learning.art import Figure
from referee.rules import Player
from referee.table.observation import Point

Kind: TypeAlias = Literal["fingers", "thumb", "top", "press", "flat", "rest"]
"""The first two are pinches, named for what lies on the card's face. `top` is fingertips alone."""


class Grip(NamedTuple):
    kind: Kind = "rest"
    seed: int = 0
    """Chooses the angle of every joint, and how a held card leans and bows."""


class Grasp(NamedTuple):
    """A hand that is `share` of the way from one grip to the next."""

    before: Grip = Grip()
    after: Grip = Grip()
    share: float = 1.0
    closed: float = 0.0
    """From 0 for fingers that are open and lifted, to 1 for fingers on the card."""


class HandPose(NamedTuple):
    player: Player
    right: bool
    tip_mm: Point
    elbow_mm: Point
    height_mm: float
    grasp: Grasp


class Stuff(IntEnum):
    SKIN, KNUCKLE, NAIL, WATCH, CLOTH, STRIPE = range(6)


class Bones(NamedTuple):
    """Tapering rods with round ends, in millimetres across, along and above the table."""

    ends_mm: Floats
    """Bones x 2 x 3."""
    radii_mm: Floats
    """Bones x 2."""
    stuffs: list[Stuff]


# An adult's hand, from the wrist: forwards, towards the thumb, and out of the back of the hand.
_KNUCKLES = np.array([(88.0, 24, 0), (91, 3, 3), (85, -16, 0), (76, -33, -5)])
_PHALANGES = np.array([(42.0, 24, 16), (46, 28, 17), (43, 27, 17), (34, 19, 15)])
_THUMB_ROOT, _THUMB = np.array([26.0, 19, -10]), np.array([46.0, 34, 26])
_FOREARM_MM, _PAD_MM = 255.0, 7.5
_ASIDE, _UP = np.eye(3)[1:]
# The joints: four for each finger, four for the thumb, four at the heel of the hand, the wrist, and five nails.
_INDEX_TIP, _THUMB_TIP, _HEEL, _WRIST, _NAILS = 3, 19, 20, 24, 25
_FINGER_JOINTS, _THUMB_JOINTS = slice(0, 16), slice(16, 20)
_DIGIT_RADII = [*np.outer((1, 1.02, 0.96, 0.87), (11, 9.6, 8.3, 7.4)).ravel(), 18, 12.5, 10.5, 8.8]
_RADII = np.array(_DIGIT_RADII + [17, 18, 18, 17, 24] + [4.6] * 5)
_LINKS = np.array(
    [(joint, joint + 1) for joint in range(20) if joint % 4 != 3]
    + [(_HEEL + finger, 4 * finger) for finger in range(4)]
    + [(_HEEL + 1, 17)]
    + [(_NAILS + digit, _NAILS + digit) for digit in range(5)]
)
_STUFFS = [Stuff.SKIN, Stuff.SKIN, Stuff.KNUCKLE] * 5 + [Stuff.SKIN] * 5 + [Stuff.NAIL] * 5


class _Ranges(NamedTuple):
    """In degrees."""

    curl: tuple[float, float]
    """Of the index finger, at each of its first two joints."""
    cascade: tuple[float, float]
    """How much more each further finger curls."""
    spread: tuple[float, float]
    roll: tuple[float, float]
    """The thumb's side rises."""
    wrist_mm: tuple[float, float]
    """Its height above the fingertips."""


_RANGES: dict[Kind, _Ranges] = {
    "fingers": _Ranges((30, 46), (-5, 10), (0, 6), (12, 52), (30, 65)),
    "thumb": _Ranges((36, 52), (0, 9), (-1, 3), (55, 105), (15, 45)),
    "top": _Ranges((14, 36), (-3, 7), (0, 8), (-3, 18), (35, 70)),
    "press": _Ranges((8, 26), (-2, 5), (0, 8), (-3, 12), (25, 55)),
    "flat": _Ranges((0, 5), (-1, 1), (1, 11), (-2, 4), (12, 20)),
    "rest": _Ranges((10, 48), (0, 7), (0, 7), (0, 35), (14, 26)),
}


def lifted(arm: HandPose) -> float:
    """How far a held card is clear of the table, from 0 to 1: there is room for a finger beneath it."""
    return min(1.0, max(0.0, (arm.height_mm - 3) / 10))


def bones(arm: HandPose, figure: Figure) -> Bones:
    grasp, size, length_mm = arm.grasp, figure.size, dist(arm.tip_mm, arm.elbow_mm)
    pinched = grasp.closed * lifted(arm)
    shares = np.array([1 - grasp.closed, grasp.closed - pinched, pinched])
    before, after = (np.tensordot(shares, _poses(grip), 1) for grip in (grasp.before, grasp.after))
    x, y = ((tip - elbow) / length_mm for tip, elbow in zip(arm.tip_mm, arm.elbow_mm, strict=True))
    side = 1 if arm.right else -1
    axes = np.array([(x, y, 0), (side * y, -side * x, 0), (0, 0, 1)])
    joints = size * (before + (after - before) * grasp.share) @ axes + (*arm.tip_mm, arm.height_mm)
    thick, wrist, near = size * figure.girth, joints[_WRIST], 1 if arm.player == "A" else -1
    # The elbow comes up off the table as the hand reaches out.
    rise = 0.08 + 0.3 * min(1.0, max(0.0, 1 - near * arm.tip_mm[1] / 280))
    elbow = wrist + size * _FOREARM_MM * np.array([-x * cos(rise), -y * cos(rise), sin(rise)])
    shoulder = np.array([0.5 * elbow[0] + 90 * side * near, near * max(720, near * elbow[1] + 200), elbow[2] + 110])

    def forearm(start: float, end: float, more_mm: float, stuff: Stuff) -> tuple[Floats, Floats, Stuff]:
        radii = thick * np.interp((start, end), (0, 0.12, 0.7, 1), (24, 24.5, 38, 39)) + more_mm
        return wrist + np.outer((start, end), elbow - wrist), radii, stuff

    # A sleeve's round end reaches further than its middle.
    cuff = min(1.0, figure.bare + 0.1)
    parts = [forearm(0, 0.12, 0, Stuff.SKIN), forearm(0.12, min(cuff, 0.7), 0, Stuff.SKIN)]
    if cuff > 0.7:
        parts.append(forearm(0.7, cuff, 0, Stuff.SKIN))
    if cuff < 1:
        parts.append(forearm(cuff, 1, figure.slack_mm + 2, Stuff.CLOTH))
    if figure.watch and not arm.right:
        parts.append(forearm(0.07, 0.1, 1.5, Stuff.WATCH))
    upper = (Stuff.CLOTH, figure.slack_mm + 2) if cuff < 1 else (Stuff.SKIN, 0)
    parts.append((np.array([elbow, shoulder]), thick * np.array([39, 46]) + upper[1], upper[0]))
    ends, radii, stuffs = zip(*parts, strict=True)
    return Bones(
        np.concatenate([joints[_LINKS], ends]), np.vstack([thick * _RADII[_LINKS], *radii]), [*_STUFFS, *stuffs]
    )


@lru_cache(maxsize=32)
def _poses(grip: Grip) -> Floats:
    """The joints when open, when touching a card on the table, and when holding one in the air.

    They are measured from the point that is touched: along the forearm, towards the thumb's side, and up.
    """
    rng, kind = Random(grip.seed), grip.kind
    curl, cascade, spread, roll, wrist_mm = (rng.uniform(*each) for each in _RANGES[kind])
    curls = np.array([curl + cascade * finger + rng.uniform(-3, 3) * (finger > 0) for finger in range(4)])
    if kind in ("top", "press") and rng.random() < 0.35:  # only one or two fingers are out
        curls[rng.choice((1, 2)) :] += 40
    yaw, thumb_out = radians(rng.uniform(-18, 22)), rng.random()
    hand = _hand(curls, spread)
    turn = _turn(0, 1, yaw) @ _turn(0, 2, _pitch(hand[_INDEX_TIP], roll, wrist_mm)) @ _turn(1, 2, radians(roll))

    def posed(joints: Floats, gap_mm: float, beneath: bool) -> Floats:
        """`gap_mm` is between finger and thumb, and `beneath` is whether one of them is under the card."""
        joints = joints @ turn.T
        tip = joints[_INDEX_TIP].copy()
        back = (joints[_WRIST] - tip) * (1, 1, 0) / np.hypot(*(joints[_WRIST] - tip)[:2])
        if kind == "thumb":
            thumb = tip + _UP * (2 * _PAD_MM + 2) - back * gap_mm
        elif kind == "fingers":
            thumb = tip - _UP * (2 * _PAD_MM + 2) * beneath + (back + 0.35 * _ASIDE) * (gap_mm + 4)
        else:
            thumb = joints[16] + _turn(0, 1, yaw + 0.3 + 0.6 * thumb_out) @ (94, 0, 0)
            thumb[2] = tip[2] + 2
        joints[_THUMB_JOINTS] = _thumb(joints[16], thumb, turn @ (-0.3, 1, 0.1))
        joints[_NAILS + 4] = joints[_THUMB_TIP] + turn @ (0, 5, 2)
        if kind == "thumb":
            tip = joints[_THUMB_TIP].copy()
        elif kind != "fingers":
            tip[1] = joints[7, 1] if kind == "flat" else (tip[1] + joints[7, 1]) / 2
        joints += (-0.3 * _PAD_MM, 0, _PAD_MM) - tip
        # What would be in the table is pressed up against it.
        floor_mm = -_PAD_MM - 2 if beneath else _PAD_MM - 2
        joints[:, 2] = np.maximum(joints[:, 2], floor_mm + 0.25 * (joints[:, 2] - floor_mm))
        return joints

    touching = posed(hand, 24, False)
    if kind in ("press", "flat", "rest"):
        return np.array([touching] * 3)
    opened = posed(_hand(curls - rng.uniform(2, 12), spread + 3), 34, False)
    away = opened[_WRIST] * (1, 1, 0) / np.hypot(*opened[_WRIST, :2])
    opened += away * rng.uniform(-4, 20) + (0, 0, rng.uniform(6, 24))
    return np.array([opened, touching, touching if kind == "top" else posed(hand, 0, True)])


def _hand(curls_deg: Floats, spread_deg: float) -> Floats:
    """Every joint but the thumb's, in the hand's own axes."""
    bends = np.radians(np.outer(curls_deg, (0.9, 2.0, 2.55)))
    splays = np.radians(spread_deg * np.array([1.2, 0.1, -1, -2.2]))[:, None]
    ways = np.stack([np.cos(bends) * np.cos(splays), np.cos(bends) * np.sin(splays), -np.sin(bends)], axis=2)
    fingers = np.cumsum(np.concatenate([_KNUCKLES[:, None], ways * _PHALANGES[..., None]], axis=1), axis=1)
    backs = np.column_stack([np.sin(bends[:, 2]), np.zeros(4), np.cos(bends[:, 2])])
    joints = np.zeros((len(_RADII), 3))
    joints[_FINGER_JOINTS], joints[_THUMB_JOINTS] = fingers.reshape(-1, 3), _THUMB_ROOT
    joints[_HEEL:_WRIST] = _KNUCKLES * (0, 0.52, 1) + (20, 0, 0)
    joints[_NAILS:-1] = fingers[:, 3] + 4 * backs
    return joints


def _thumb(root: Floats, tip: Floats, outwards: Floats) -> Floats:
    """Its joints, bowed `outwards` as far as they must be for it to end at `tip`."""
    chord = tip - root
    length = float(np.linalg.norm(chord))
    out = outwards - chord * (outwards @ chord) / length**2
    bow = 0.4 * np.sqrt(max(_THUMB.sum() ** 2 - length**2, 250))
    shares = np.cumsum([0, *_THUMB]) / _THUMB.sum()
    return np.asarray(root + np.outer(shares, chord) + np.outer((0, bow, 0.75 * bow, 0), out / np.linalg.norm(out)))


def _pitch(tip: Floats, roll_deg: float, wrist_mm: float) -> float:
    """How far a rolled hand must tip up for its wrist to be that high above that fingertip."""
    x, _, z = _turn(1, 2, radians(roll_deg)) @ tip
    return float(-np.arcsin(wrist_mm / np.hypot(x, z)) - np.arctan2(z, x))


def _turn(axis: int, towards: int, angle: float) -> Floats:
    matrix = np.eye(3)
    matrix[axis, axis] = matrix[towards, towards] = cos(angle)
    matrix[towards, axis], matrix[axis, towards] = sin(angle), -sin(angle)
    return matrix
