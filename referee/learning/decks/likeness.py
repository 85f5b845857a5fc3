"""What can be told from a cut-out without reading it: its ink, its sharpness, and whether it is another's twin."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from referee.common.pixels import Floats, Image
from referee.learning.decks.cutting import Cutout
from referee.vision.quads import length_px

SHORTEST_CARD_PX = 80
_LEAST_CONTRAST = 30
_LEAST_SHARPNESS = 0.075
_ALIGNING = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 20, 1e-3)


def flaw(cutout: Cutout) -> str | None:
    """Why a card cannot be learned from this cut-out, if it cannot."""
    if not cutout.whole:
        return "it is cut off by the edge of the photo"
    if cutout.reading.face > 0.8 and (cutout.reading.covered > 0.85 or cutout.reading.fingers > 0.2):
        return "something lies on it"
    if length_px(cutout.corners) < SHORTEST_CARD_PX:
        return f"it is under {SHORTEST_CARD_PX} pixels long"
    ink = ink_of(cutout.picture)
    contrast = np.percentile(ink, 99.7)
    if contrast < _LEAST_CONTRAST:
        return "it is blank, or lost in glare"
    if np.percentile(np.hypot(*np.gradient(ink)), 99.7) < _LEAST_SHARPNESS * contrast:
        return "it is blurred"
    return None


def inkiness(picture: Image) -> float:
    return float(ink_of(picture).mean())


def lookalikes(pictures: Sequence[Image]) -> Iterator[tuple[int, int, float]]:
    """Each picture with the one most like it, either way up, and how much they differ where they differ most.

    The difference is a share of the ink's strength: near 0 for one card seen twice, near 1 for a different pip.
    """
    if len(pictures) < 2:
        return
    inks = [cv2.resize(ink_of(picture), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA) for picture in pictures]
    coarse = np.stack([cv2.GaussianBlur(ink, (0, 0), 2)[1::2, 1::2].ravel() for ink in inks])
    turned = np.stack([cv2.GaussianBlur(ink[::-1, ::-1], (0, 0), 2)[1::2, 1::2].ravel() for ink in inks])
    with np.errstate(invalid="ignore", divide="ignore"):
        likeness = np.nan_to_num(np.corrcoef(coarse, np.vstack([coarse, turned]))[: len(inks), len(inks) :])
    likeness[np.tile(np.eye(len(inks), dtype=bool), 2)] = 0
    for first, row in enumerate(likeness):
        for nearest in np.argsort(-row)[:2]:
            is_turned, second = divmod(int(nearest), len(inks))
            if row[nearest] > 0.8:
                yield first, second, _difference(inks[first], inks[second][::-1, ::-1] if is_turned else inks[second])


def ink_of(picture: Image) -> Floats:
    """How far each pixel is from the paper, whose shade is taken from the margins. The card's edge is left out."""
    inner = picture[8:-8, 6:-6, :3]
    paper = np.empty((2, 2, 3), np.uint8)
    for row, half in enumerate(np.split(inner, 2)):
        for column, quarter in enumerate(np.split(half, 2, axis=1)):
            paper[row, column] = np.median(np.vstack([quarter[-row], quarter[:, -column]]), axis=0)
    return np.asarray(cv2.absdiff(inner, cv2.resize(paper, inner.shape[1::-1])).max(axis=2), np.float32)


def _difference(first: Image, second: Image) -> float:
    first, second = (cv2.GaussianBlur(ink / (np.percentile(ink, 99) + 1), (0, 0), 1.2) for ink in (first, second))
    try:
        _, warp = cv2.findTransformECC(first, second, np.eye(3, dtype=np.float32), cv2.MOTION_HOMOGRAPHY, _ALIGNING)
    except cv2.error:  # It raises when the pictures are too unlike to align.
        return 1.0
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    aligned = cv2.warpPerspective(second, warp, first.shape[::-1], first.copy(), flags, cv2.BORDER_TRANSPARENT)
    return float(np.abs(first - aligned)[3:-3, 3:-3].max())
