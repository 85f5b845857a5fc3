"""Whether an outline that a person has drawn fits the cards on the table."""

from collections.abc import Sequence

import cv2
import numpy as np

from referee.area import TableArea
from referee.errors import RefereeError
from referee.pixels import Floats

_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32)
_LEAST_IN_A_ROW = 3
"""More than the two spit piles, and fewer than a whole row, of which a card may go unseen."""
_LEAST_ROWS_APART = 1.5
"""In card lengths. The spit piles lie between the rows."""


def check_holds_both_rows(area: TableArea, cards: Sequence[Floats]) -> None:
    """`cards` are the corners of each card in view, as fractions of the picture."""
    if not _holds_both_rows(area, cards):
        raise RefereeError(
            "This outline does not hold both rows. Deal them, and put the A corners behind one row "
            "and the B corners behind the other."
        )


def _holds_both_rows(area: TableArea, cards: Sequence[Floats]) -> bool:
    if not cards:
        return False
    to_square = cv2.getPerspectiveTransform(np.array(area.corners, np.float32), _SQUARE)
    quads = cv2.perspectiveTransform(np.array(cards, np.float32), to_square)
    quads = quads[np.all(np.abs(quads.mean(axis=1) - 0.5) < 0.5, axis=1)]
    if not len(quads):
        return False
    from_a = quads[..., 1].mean(axis=1) / np.median(np.ptp(quads[..., 1], axis=1))
    level_with = np.abs(from_a[:, None] - from_a) < 0.4
    in_rows = from_a[level_with.sum(axis=1) >= _LEAST_IN_A_ROW]
    return len(in_rows) > 0 and bool(np.ptp(in_rows) > _LEAST_ROWS_APART)
