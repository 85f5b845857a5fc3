"""Where the table has changed, which is what decides whether the models run."""

import cv2
import numpy as np

from referee.common.pixels import Floats, Image
from referee.vision.locator import STRIDE

_CHANGE = 0.05
"""The change in a cell, as a share of the brightness of a card, that is more than noise."""


class Changes:
    def __init__(self) -> None:
        self._cells: Image | None = None

    def find(self, flat: Image) -> Floats | None:
        """The share of each of the locator's cells that differs from the last changed drawing; None if none do."""
        cells = cv2.resize(flat, None, fx=2 / STRIDE, fy=2 / STRIDE, interpolation=cv2.INTER_AREA)
        before = self._cells
        if before is None or before.shape != cells.shape:
            changed = np.ones(cells.shape[:2], np.float32)
        else:
            difference = cv2.cvtColor(cv2.absdiff(cells, before), cv2.COLOR_BGR2GRAY)
            changed = (difference > 3 + _CHANGE * float(cells.max())).astype(np.float32)
            if np.count_nonzero(changed) < 3:
                return None
        self._cells = cells
        return np.asarray(cv2.resize(changed, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), np.float32)
