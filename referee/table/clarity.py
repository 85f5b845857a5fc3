"""Whether the picture is fit to judge by: a lens that hunts for focus, or zooms by itself, makes cards seem to move."""

import math
from typing import Literal, TypeAlias

import cv2
import numpy as np

from referee.common.pixels import Image
from referee.vision.locator import CARD_LENGTH_PX, Prediction
from referee.vision.quads import length_px

Haze: TypeAlias = Literal["blurred", "zoomed"]

_NEAR, _FAR = (np.ones((side, side), np.uint8) for side in (3, 15))
_BOLDEST_PX = CARD_LENGTH_PX // 2
"""So long an edge is enough, as one card may be all that lies still."""
_LEAST_SHARPNESS = 0.36
"""An edge rises by this share of its height in two pixels when it is blurred by a twentieth of a card's length."""
_LEAST_CONTRAST = 25
_MOST_ZOOM = 1.1
_LEAST_CARDS, _FOUND = 3, 0.6
_UNSEEN_S = 1.5
"""With too few cards to measure for this long, the table has been cleared."""


class Clarity:
    def __init__(self) -> None:
        self._zoomed_t = -math.inf
        self.is_wider = False
        """It has zoomed out, so that all of the table is still in the picture."""

    def haze(self, flat: Image, prediction: Prediction, t: float) -> Haze | None:
        """For a drawing of the table from above, while there are cards on it."""
        if is_blurred(flat):
            return "blurred"
        # A cloth's checks pass for backs.
        faces = (card for card in prediction.cards if card.face_up and card.score > _FOUND)
        sizes = [length_px(card.corners) / CARD_LENGTH_PX for card in faces]
        usual = sum(1 / _MOST_ZOOM < size < _MOST_ZOOM for size in sizes)
        # At first all of them must have changed, as the cards in the players' hands look larger too.
        goes_on = t - self._zoomed_t < _UNSEEN_S and usual < len(sizes) / 2
        if goes_on or (len(sizes) >= _LEAST_CARDS and not usual):
            self._zoomed_t, self.is_wider = t, max(sizes) < 1
        elif usual > len(sizes) / 2:
            self._zoomed_t = -math.inf
        return "zoomed" if t - self._zoomed_t < _UNSEEN_S else None


def is_blurred(flat: Image) -> bool:
    grey = cv2.extractChannel(flat, 1)
    steepest, contrast = (_boldest_step(grey, reach) for reach in (_NEAR, _FAR))
    return contrast > _LEAST_CONTRAST and steepest < _LEAST_SHARPNESS * contrast


def _boldest_step(grey: Image, reach: Image) -> int:
    counts = cv2.calcHist([cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, reach)], [0], None, [256], [0, 256]).ravel()
    return int(np.searchsorted(counts.cumsum(), grey.size - _BOLDEST_PX * len(reach)))
