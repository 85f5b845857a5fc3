"""A card's print is much the same after a half turn. The scraps of other cards around it on a heap are not."""

import cv2
import numpy as np

from referee.common.pixels import Floats, Image
from referee.vision.reader import CROP_CORNERS, PAPER_LEVEL, straighten, whiten

_SHRINK = 2
_MIDDLE = np.s_[18:-18, 13:-13]
_CARD = np.s_[8:-8, 5:-5]


def symmetry(bgr: Image, quad: Floats) -> float:
    """How well the print within an outline matches itself turned round, up to 1."""
    ink = _ink(bgr, quad)[_CARD]
    return float(cv2.matchTemplate(ink, cv2.flip(ink, -1), cv2.TM_CCOEFF_NORMED)[0, 0])


def centred(bgr: Image, quad: Floats) -> Floats:
    """The outline moved onto the point about which the print near its middle turns into itself."""
    ink = _ink(bgr, quad)
    matches = cv2.matchTemplate(ink, cv2.flip(ink, -1)[_MIDDLE], cv2.TM_CCOEFF_NORMED)
    shift = np.subtract(cv2.minMaxLoc(matches)[3], (_MIDDLE[1].start, _MIDDLE[0].start)) * _SHRINK / 2
    to_picture = cv2.getPerspectiveTransform(CROP_CORNERS, np.asarray(quad, np.float32))
    return np.asarray(cv2.perspectiveTransform((CROP_CORNERS + shift)[None], to_picture)[0], np.float32)


def _ink(bgr: Image, quad: Floats) -> Image:
    small = cv2.resize(
        whiten(straighten(bgr, quad)), None, fx=1 / _SHRINK, fy=1 / _SHRINK, interpolation=cv2.INTER_AREA
    )
    ink: Image = np.maximum(0.8 * PAPER_LEVEL - small.min(axis=2), 0).astype(np.float32)
    return cv2.GaussianBlur(ink, (0, 0), 1.2)
