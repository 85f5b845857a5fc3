"""The letter in a court card's corner, which differs from country to country and is too small for the reader."""

from pathlib import Path

import cv2
import numpy as np

from referee.common.pixels import Floats, Image
from referee.vision.network import Network, model_file, softmax

JACK, QUEEN, KING, EITHER = np.array([[1, 0, 0], [0, 1, 0], [0, 0, 1], [0.5, 0.5, 0]])
MEANINGS = {
    **{"J": JACK, "Q": QUEEN, "K": KING, "V": EITHER, "D": QUEEN, "R": KING, "B": JACK, "H": KING},
    **{"Kn": JACK, "W": JACK, "Д": QUEEN, "11": JACK, "12": QUEEN, "13": KING},
}
LETTERS = tuple(MEANINGS)
NO_LETTER = len(LETTERS)
"""The network's last output."""
CORNER_SIZE = (40, 56)
CORNER = np.array([[-0.05, -0.03], [0.31, -0.03], [0.31, 0.33], [-0.05, 0.33]], np.float32)
"""In shares of the card's width and length."""

_UNIT_SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32)
_FINE = 3
_RANKS = np.stack(list(MEANINGS.values()))
_ENGLISH = np.arange(len(LETTERS)) < 3
_PRIORS = np.where(_ENGLISH, 1, 0.01)
"""Low enough that a letter too blurred to read leaves the reader's answer nearly as it was."""
_READER_ERRORS = np.where(_ENGLISH, 0.005, 0.3)
"""The reader goes mostly by the picture, and knows the English pattern best."""
_LEAST_LIKELIHOOD = 0.002


class IndexReader:
    def __init__(self, model: Path | None = None) -> None:
        self._network = Network(model or model_file("index"), len(LETTERS) + 1)

    def read(self, bgr: Image, quad: Floats, by_picture: Floats) -> tuple[Floats, Floats]:
        """The chance of each of `LETTERS`, and of jack, queen and king, for which the reader gave `by_picture`."""
        chances = softmax(self._network(np.stack([_corner(bgr, np.roll(quad, turn, axis=0)) for turn in (0, 2)])))
        likelihoods = (chances[:, :NO_LETTER] + chances[:, NO_LETTER:] / len(LETTERS) + _LEAST_LIKELIHOOD).prod(axis=0)
        joint = (likelihoods * _PRIORS)[:, None] * _RANKS * (by_picture + _READER_ERRORS[:, None])
        return joint.sum(axis=1) / joint.sum(), joint.sum(axis=0) / joint.sum()


def _corner(bgr: Image, quad: Floats) -> Image:
    """Sampled finely and averaged, or a large card would lose its thin strokes."""
    size = _FINE * np.array(CORNER_SIZE)
    outline = cv2.perspectiveTransform(
        CORNER[None], cv2.getPerspectiveTransform(_UNIT_SQUARE, quad.astype(np.float32))
    )[0]
    to_picture = cv2.getPerspectiveTransform((_UNIT_SQUARE * size - 0.5).astype(np.float32), outline)
    fine = cv2.warpPerspective(bgr, to_picture, size.tolist(), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
    corner = cv2.resize(fine, CORNER_SIZE, interpolation=cv2.INTER_AREA)
    levels = corner.max(axis=2)
    inner = np.sort(levels[8:-8, 8:-4], axis=None, kind="stable")
    darkest, middle, palest = (float(inner[round(share * (inner.size - 1))]) for share in (0.03, 0.5, 0.97))
    if middle < 0.5 * palest and middle - darkest < (palest - middle) / 3:  # a pale letter on a black card
        corner = cv2.cvtColor(cv2.bitwise_not(cv2.convertScaleAbs(levels, alpha=230 / palest)), cv2.COLOR_GRAY2BGR)
    return on_white(corner)


def on_white(corner: Image) -> Image:
    """Undo dim and coloured light."""
    sample = corner[6::2, 6::2].reshape(-1, 3)
    rank = int(0.9 * len(sample))
    return cv2.transform(corner, np.diag(220 / np.maximum(np.partition(sample, rank, axis=0)[rank], 16)))
