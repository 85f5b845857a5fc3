"""Whose arms are over the table, and where their fingertips are."""

import cv2
import numpy as np

from referee.pixels import Floats
from referee.rules import PLAYERS
from referee.table.canvas import Canvas
from referee.tracking.observation import Hand
from referee.vision.locator import Survey

_MIN_HAND_CELLS = 7
"""About a third of a child's hand."""
_MIN_ARM_CELLS = 4


def owners(survey: Survey) -> Floats:
    """For each cell, the share of it under A's arms and under B's. A reaches up the canvas and B down it."""
    count, labels, stats, _ = cv2.connectedComponentsWithStats((survey.arm > 0.3).astype(np.uint8))
    of_a = survey.heading[..., 1] < 0
    real = np.zeros(labels.shape, np.uint8)
    for label in range(1, count):
        _, top, _, height, area = stats[label]
        if area < _MIN_ARM_CELLS:
            continue
        part = labels == label
        real[part] = 1
        from_b, from_a = top == 0, top + height == labels.shape[0]
        votes = float(of_a[part].mean())
        # One arm has one owner. Only where two may have met does each cell's heading decide.
        if not (from_a and from_b) and not 0.25 < votes < 0.75:
            of_a[cv2.dilate(part.astype(np.uint8), np.ones((3, 3), np.uint8)) > 0] = (
                from_a if from_a != from_b else votes > 0.5
            )
    arm = survey.arm * cv2.dilate(real, np.ones((3, 3), np.uint8))
    return np.dstack([arm * of_a, arm * ~of_a]).astype(np.float32)


def find_hands(survey: Survey, owned: Floats, canvas: Canvas) -> list[Hand]:
    hands = []
    for index, player in enumerate(PLAYERS):
        share = np.minimum(survey.hand, owned[..., index])
        count, labels, stats, _ = cv2.connectedComponentsWithStats((share > 0.3).astype(np.uint8))
        for label in range(1, count):
            if stats[label, cv2.CC_STAT_AREA] < _MIN_HAND_CELLS:
                continue
            rows, columns = np.nonzero(labels == label)
            cells, weights = np.column_stack([columns, rows]), share[rows, columns]
            heading = weights @ survey.heading[rows, columns]
            ahead = cells @ (heading / (np.linalg.norm(heading) + 1e-6))
            # A soft maximum moves smoothly with the hand, where the foremost cell would jump.
            weights = weights**2 * np.exp(1.2 * (ahead - ahead.max()))
            x, y = canvas.cells_to_mm(weights @ cells / weights.sum())
            hands.append(Hand(player, (float(x), float(y))))
    return hands
