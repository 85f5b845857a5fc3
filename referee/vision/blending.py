"""Telling a back or a joker from a patch of patterned table, which the models take for one where lines frame it."""

from collections.abc import Iterable

import cv2
import numpy as np

from referee.common.pixels import Floats, Image
from referee.rules import JOKER, Card

_VIEW = (64, 80)
_CARD = np.array([[14, 14], [50, 14], [50, 66], [14, 66]], np.float32)
_AROUND = np.full(_VIEW[::-1], 255, np.uint8)
_AROUND[11:69, 11:53] = 0
_WITHIN = np.zeros_like(_AROUND)
_WITHIN[15:65, 15:49] = 255
_MOST_ALIKE = 0.62
"""In generated scenes, about nine in ten bare patches share more than this, and one back in fifty."""

_MOST_JOKERS = 4
"""Two decks have no more."""


def is_only_table(bgr: Image, quad: Floats) -> bool:
    """Most of the colours within an outline also lie around it, in the same amounts."""
    to_picture = cv2.getPerspectiveTransform(_CARD, np.asarray(quad, np.float32))
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    view = cv2.warpPerspective(bgr, to_picture, _VIEW, flags=flags, borderMode=cv2.BORDER_REPLICATE)
    peak = max(20.0, float(np.percentile(view[_WITHIN > 0], 95)))
    view = cv2.convertScaleAbs(cv2.blur(view, (2, 2)), alpha=200 / peak)
    within, around = (cv2.calcHist([view], [0, 1, 2], mask, [6] * 3, [0, 256] * 3) for mask in (_WITHIN, _AROUND))
    return bool(np.minimum(within / within.sum(), around / around.sum()).sum() > _MOST_ALIKE)


def are_jokers_printed(cards: Iterable[Card | None]) -> bool:
    """Any picture in a frame can pass for a joker, so a cloth of tiles gives more of them than a deck could."""
    return sum(card == JOKER for card in cards) > _MOST_JOKERS
