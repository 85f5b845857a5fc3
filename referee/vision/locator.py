"""Where the uncovered cards and the arms are."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from referee.common.pixels import Floats, Image
from referee.vision.network import Network, model_file, sigmoid
from referee.vision.quads import decode_shape, is_convex, length_px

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

_COARSEST_STRIDE = 32
_MAX_GAIN = 5.0


@dataclass(frozen=True, slots=True)
class Located:
    corners: Floats
    """4 x 2, clockwise; corners[0] to corners[1] is a short edge."""
    score: float
    """How sure it is that this is a card with no other card on it. Fingers may hide half of it."""
    face_up: bool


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
    def __init__(self, model: Path | None = None) -> None:
        self._network = Network(model or model_file("locator"), OUTPUTS)

    def predict(self, bgr: Image, min_score: float = 0.25) -> Prediction:
        """Look at a picture of any size and exposure."""
        height, width = bgr.shape[:2]
        below, beside = -height % _COARSEST_STRIDE, -width % _COARSEST_STRIDE
        padded = cv2.copyMakeBorder(brighten(bgr), 0, below, 0, beside, cv2.BORDER_CONSTANT)
        cells = self._network(padded[None])[0, : -(-height // STRIDE), : -(-width // STRIDE)]
        shares = sigmoid(cells[..., : CARD + 1])
        heading = cells[..., HEADING]
        heading = heading / (np.hypot(heading[..., :1], heading[..., 1:]) + 1e-6)
        cards = _gather_cards(cells, shares, min_score)
        return Prediction(cards, shares[..., ARM], shares[..., HAND], shares[..., CARD], heading)


def brighten(bgr: Image) -> Image:
    """Raise a dim picture until its brightest things, which are usually cards, are nearly white."""
    sample = bgr[::4, ::4]
    levels = np.maximum(np.maximum(sample[..., 0], sample[..., 1]), sample[..., 2]).ravel()
    rank = int(0.99 * levels.size)
    peak = float(np.partition(levels, rank)[rank])
    return cv2.convertScaleAbs(bgr, alpha=min(max(225 / (peak + 1), 1.0), _MAX_GAIN))


def _gather_cards(cells: Floats, shares: Floats, min_score: float) -> list[Located]:
    """Every cell near a card's middle votes for its outline; merge the votes for each card."""
    scores = shares[..., FACE] + shares[..., BACK]
    rows, columns = np.nonzero(scores >= min_score)
    scores, votes = scores[rows, columns], cells[rows, columns]
    centres = np.stack([columns, rows], axis=1) * STRIDE + (STRIDE - 1) / 2 + votes[:, OFFSET] * OFFSET_UNIT_PX
    shapes = votes[:, SHAPE]
    free = np.ones(len(votes), bool)
    cards = []
    for best in np.argsort(-scores):
        if not free[best]:
            continue
        reach_px = 0.3 * length_px(decode_shape(centres[best], shapes[best]))
        distances_px = np.hypot(*(centres - centres[best]).T)
        agree = free & (distances_px <= reach_px / 3) & (np.abs(shapes - shapes[best]).max(axis=1) < 0.4)
        free &= distances_px > reach_px
        weights = scores[agree] ** 2 / np.sum(scores[agree] ** 2)
        corners = decode_shape(weights @ centres[agree], weights @ shapes[agree])
        if is_convex(corners):
            face_up = weights @ votes[agree, FACE] > weights @ votes[agree, BACK]
            cards.append(Located(corners, min(float(scores[best]), 1.0), bool(face_up)))
    return cards
