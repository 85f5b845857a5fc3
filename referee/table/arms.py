"""Whose arms are over the table, and where their fingertips are."""

from typing import TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

from referee.common.pixels import Floats
from referee.rules import PLAYERS
from referee.table.canvas import PX_PER_MM, Canvas
from referee.table.observation import Hand
from referee.vision.locator import STRIDE, Prediction

_MIN_HAND_CELLS = 7
"""About a third of a child's hand."""
_MIN_ARM_CELLS = 4
_EDGE_CELLS = 2
_FAR_MM = 200.0
_OWN_END = 0.1
"""The share of the canvas at each end, behind a row, that only that player's arms reach."""

Mask: TypeAlias = NDArray[np.bool_]


def owners(prediction: Prediction, stirred: Mask) -> Floats:
    """For each cell, the share of it under A's arms and under B's. A reaches up the canvas and B down it.

    `stirred` is the cells that have changed lately.
    """
    count, labels, stats, _ = cv2.connectedComponentsWithStats((prediction.arm > 0.3).astype(np.uint8))
    depth = labels.shape[0]
    owned = np.zeros((*labels.shape, 2), np.uint8)
    for label in range(1, count):
        left, top, width, height, area = stats[label]
        if area < _MIN_ARM_CELLS:
            continue
        part = labels == label
        attached = min(left, top, labels.shape[1] - left - width, depth - top - height) <= _EDGE_CELLS
        if not attached and stirred[part].mean() < 0.1:  # a knot in skin-coloured wood
            continue
        from_a, from_b = top + height > (1 - _OWN_END) * depth, top < _OWN_END * depth
        of_a = _part_of_a(part, prediction) if from_a and from_b else part & (depth - top - height < top)
        owned[of_a, 0], owned[part & ~of_a, 1] = 1, 1
    near = cv2.blur(owned.astype(np.float32), (3, 3)) + 9 * owned
    return np.asarray(prediction.arm[..., None] * near / (near.sum(axis=2, keepdims=True) + 1e-6), np.float32)


def _part_of_a(part: Mask, prediction: Prediction) -> Mask:
    """Where two players' arms meet, the way each cell points decides, as long as it joins up with that player."""
    points_up = part & (cv2.blur(prediction.heading[..., 1] * prediction.arm, (3, 3)) < 0)
    ends = np.flatnonzero(part.any(axis=1)).tolist()
    points_up[ends[-1] - 2 :], points_up[: ends[0] + 3] = part[ends[-1] - 2 :], False
    of_a = _joined_to(points_up, ends[-1])
    return part & ~_joined_to(part & ~of_a, ends[0])


def _joined_to(mask: Mask, row: int) -> Mask:
    _, labels = cv2.connectedComponents(mask.astype(np.uint8))
    return mask & np.isin(labels, labels[row])


def arm_gaps_mm(arms: Floats) -> Floats:
    """For each cell, how far away the nearest arm is."""
    cells = cv2.distanceTransform((arms < 0.3).astype(np.uint8), cv2.DIST_L2, 3)
    return np.minimum(np.minimum(cells, _FAR_MM) * np.float32(STRIDE / PX_PER_MM), _FAR_MM)


def find_hands(prediction: Prediction, owned: Floats, canvas: Canvas) -> list[Hand]:
    hands = []
    for index, player in enumerate(PLAYERS):
        share = np.minimum(prediction.hand, owned[..., index])
        count, labels, stats, _ = cv2.connectedComponentsWithStats((share > 0.3).astype(np.uint8))
        for label in range(1, count):
            if stats[label, cv2.CC_STAT_AREA] < _MIN_HAND_CELLS:
                continue
            rows, columns = np.nonzero(labels == label)
            cells, weights = np.column_stack([columns, rows]), share[rows, columns]
            heading = weights @ prediction.heading[rows, columns]
            ahead = cells @ (heading / (np.linalg.norm(heading) + 1e-6))
            # A soft maximum moves smoothly with the hand, where the foremost cell would jump.
            weights = weights**2 * np.exp(1.2 * (ahead - ahead.max()))
            x, y = canvas.cells_to_mm(weights @ cells / weights.sum())
            hands.append(Hand(player, (float(x), float(y))))
    return hands
