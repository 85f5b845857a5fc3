"""Running the locator on only the parts of a picture that have changed."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from referee.common.pixels import Floats, Image
from referee.vision.locator import CARD_LENGTH_PX, COARSEST_STRIDE, STRIDE, Located, Locator, Prediction, gain_for

_REACH_CELLS = 2
"""How far from a change the middle of a card can be, and its outline or score still differ."""
_CONTEXT_CELLS = 3
"""And how far beyond that the locator must see: half a card."""
_BLOCK_CELLS = COARSEST_STRIDE // STRIDE
_MOST_OF_IT = 0.8


class _Span(NamedTuple):
    """Cells along one side of the picture."""

    start: int
    stop: int

    def grown(self, cells: int, limit: int) -> "_Span":
        return _Span(max(0, self.start - cells), min(limit, self.stop + cells))

    def in_blocks(self) -> "_Span":
        """A still card then falls on the network's coarsest cells as it did before, and does not seem to move."""
        return _Span(self.start - self.start % _BLOCK_CELLS, self.stop + -self.stop % _BLOCK_CELLS)


class _Window(NamedTuple):
    kept: tuple[_Span, ...]
    """The rows and the columns that are told afresh."""
    shown: tuple[_Span, ...]

    @property
    def cells(self) -> int:
        return math.prod(span.stop - span.start for span in self.shown)

    def holds(self, middle_px: tuple[float, float], slack_px: float = 0.0) -> bool:
        return all(
            span.start * STRIDE - slack_px <= at_px < span.stop * STRIDE + slack_px
            for span, at_px in zip(self.kept, middle_px[::-1], strict=True)
        )


def predict_changes(locator: Locator, bgr: Image, before: Prediction, changed: NDArray[np.bool_]) -> Prediction:
    """Nearly what `predict` would give, from what it gave before and the cells that have changed since."""
    windows = list(_windows(changed))
    if not locator.takes_any_size or sum(window.cells for window in windows) > _MOST_OF_IT * changed.size:
        return locator.predict(bgr)
    gain, cards = gain_for(bgr), before.cards
    maps = [each.copy() for each in _maps(before)]
    for window in windows:
        rows, columns = window.shown
        part = bgr[rows.start * STRIDE : rows.stop * STRIDE, columns.start * STRIDE : columns.stop * STRIDE]
        found = locator.predict(part, gain=gain)
        kept = tuple(slice(*span) for span in window.kept)
        within = tuple(slice(a - start, b - start) for (a, b), (start, _) in zip(*window, strict=True))
        for whole, new in zip(maps, _maps(found), strict=True):
            whole[kept] = new[within]
        origin_px = np.array([columns.start, rows.start], np.float32) * STRIDE
        cards = _renewed(cards, [replace(card, corners=card.corners + origin_px) for card in found.cards], window)
    return Prediction(sorted(cards, key=lambda card: -card.score), *maps)


def _maps(prediction: Prediction) -> tuple[Floats, ...]:
    return prediction.arm, prediction.hand, prediction.card, prediction.heading


def _windows(changed: NDArray[np.bool_]) -> Iterator[_Window]:
    """One for each group of changes: usually, for each hand."""
    side = 2 * (_REACH_CELLS + _CONTEXT_CELLS) + 1
    count, groups = cv2.connectedComponents(cv2.dilate(changed.view(np.uint8), np.ones((side, side), np.uint8)))
    for group in range(1, count):
        left, top, width, height = cv2.boundingRect((changed & (groups == group)).view(np.uint8))
        spans = list(zip((_Span(top, top + height), _Span(left, left + width)), changed.shape, strict=True))
        yield _Window(
            tuple(span.grown(_REACH_CELLS, limit) for span, limit in spans),
            tuple(span.grown(_REACH_CELLS + _CONTEXT_CELLS, limit).in_blocks() for span, limit in spans),
        )


def _renewed(old: list[Located], found: list[Located], window: _Window) -> list[Located]:
    """A card that lies on the window's edge is neither lost nor told twice."""
    new = [card for card in found if window.holds(card.middle, slack_px=STRIDE / 2)]
    return new + [
        card
        for card in old
        if not window.holds(card.middle)
        and all(math.dist(card.middle, other.middle) > 0.3 * CARD_LENGTH_PX for other in new)
    ]
