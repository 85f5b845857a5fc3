"""Where the uncovered cards and the arms are."""

import math
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np

from referee.common.pixels import Floats, Image
from referee.vision.network import Network, model_file, sigmoid
from referee.vision.quads import UNIT_PX, decode_shape, is_convex

CARD_LENGTH_PX = 46
"""The size to scale cards to. It finds those from 34 to 84 px long."""
STRIDE = 8
"""The side of a cell of the maps. Cell (row, column) covers the pixels from STRIDE * (column, row) on."""

# What the network says about each cell.
FACE, BACK, ARM, HAND, CARD = range(5)
HEADING = slice(5, 7)
OFFSET = slice(7, 9)
SHAPE = slice(9, 17)
OUTPUTS = 17
OFFSET_UNIT_PX = 16

COARSEST_STRIDE = 32
_MAX_GAIN = 5.0


@dataclass(frozen=True)
class Located:
    corners: Floats
    """4 x 2, clockwise; corners[0] to corners[1] is a short edge."""
    score: float
    """How sure it is that this is a card with no other card on it. Fingers may hide half of it."""
    face_up: bool

    @cached_property
    def middle(self) -> tuple[float, float]:
        (x1, y1), (x2, y2), (x3, y3), (x4, y4) = self.corners.tolist()
        return (x1 + x2 + x3 + x4) / 4, (y1 + y2 + y3 + y4) / 4


@dataclass(frozen=True, slots=True)
class Prediction:
    """The cards, best first, and maps that give the share of each cell that something takes."""

    cards: list[Located]
    arm: Floats
    """Hands, forearms and sleeves."""
    hand: Floats
    card: Floats
    """Any visible part of any card, covered or not."""
    heading: Floats
    """Rows x columns x 2: a unit (x, y) from elbow to fingertips. It means nothing where there is no arm."""


class Locator:
    takes_any_size = True

    def __init__(self, model: Path | None = None) -> None:
        self._network = Network(model or model_file("locator"), OUTPUTS)

    def predict(self, bgr: Image, min_score: float = 0.25, gain: float | None = None) -> Prediction:
        """Look at a picture of any size and exposure. For a part of one, give the `gain_for` the whole."""
        height, width = bgr.shape[:2]
        below, beside = -height % COARSEST_STRIDE, -width % COARSEST_STRIDE
        padded = cv2.copyMakeBorder(brighten(bgr, gain), 0, below, 0, beside, cv2.BORDER_CONSTANT)
        cells = self._network(padded[None])[0, : -(-height // STRIDE), : -(-width // STRIDE)]
        shares = sigmoid(cells[..., : CARD + 1])
        heading = cells[..., HEADING]
        heading = heading / (np.hypot(heading[..., :1], heading[..., 1:]) + 1e-6)
        cards = _gather_cards(cells, shares, min_score)
        return Prediction(cards, shares[..., ARM], shares[..., HAND], shares[..., CARD], heading)


def brighten(bgr: Image, gain: float | None = None) -> Image:
    return cv2.convertScaleAbs(bgr, alpha=gain or gain_for(bgr))


def gain_for(bgr: Image) -> float:
    """What raises a dim picture until its brightest things, which are usually cards, are nearly white."""
    sample = bgr[::4, ::4]
    levels = np.maximum(np.maximum(sample[..., 0], sample[..., 1]), sample[..., 2]).ravel()
    rank = int(0.99 * levels.size)
    peak = float(np.partition(levels, rank)[rank])
    return min(max(225 / (peak + 1), 1.0), _MAX_GAIN)


def _gather_cards(cells: Floats, shares: Floats, min_score: float) -> list[Located]:
    """Every cell near a card's middle votes for its outline; merge the votes for each card."""
    scores = shares[..., FACE] + shares[..., BACK]
    rows, columns = np.nonzero(scores >= min_score)
    scores, votes = scores[rows, columns], cells[rows, columns]
    centres = np.stack([columns, rows], axis=1) * STRIDE + (STRIDE - 1) / 2 + votes[:, OFFSET] * OFFSET_UNIT_PX
    points, shapes = centres @ (1, 1j), votes[:, SHAPE]
    free = np.ones(len(votes), bool)
    cards = []
    for best in np.argsort(-scores).tolist():
        if not free[best]:
            continue
        reach_px = 0.3 * 2 * UNIT_PX * math.exp(shapes[best, 2])
        distances_px = np.abs(points - points[best])
        near = np.flatnonzero(free & (distances_px <= reach_px / 3))
        agree = near[np.abs(shapes[near] - shapes[best]).max(axis=1) < 0.4]
        free &= distances_px > reach_px
        weights = scores[agree] ** 2
        weights /= weights.sum()
        merged = weights @ votes[agree]
        corners = decode_shape(weights @ centres[agree], merged[SHAPE])
        if is_convex(corners):
            cards.append(Located(corners, min(float(scores[best]), 1.0), bool(merged[FACE] > merged[BACK])))
    return cards
