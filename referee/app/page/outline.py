"""Whether an outline that a person has drawn holds the rows that the referee has found."""

from collections.abc import Iterable

import cv2
import numpy as np

from referee.common.area import TableArea
from referee.common.errors import RefereeError
from referee.common.view import Places

_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32)


def check_holds_both_rows(area: TableArea, found: Iterable[Places | None]) -> None:
    """`found` is where the referee has placed the piles: by itself, and with the outline's help."""
    if not any(_holds(area, places) for places in found if places):
        raise RefereeError(
            "This outline does not hold both rows. Deal them, and put the A corners behind one row "
            "and the B corners behind the other."
        )


def _holds(area: TableArea, places: Places) -> bool:
    to_square = cv2.getPerspectiveTransform(np.array(area.corners, np.float32), _SQUARE)
    lines = [cv2.perspectiveTransform(np.array([line], np.float32), to_square)[0] for line in places]
    is_inside = all(np.all((line > 0) & (line < 1)) for line in lines)
    return is_inside and all(np.ptp(line[:, 0]) > np.ptp(line[:, 1]) for line in lines)
