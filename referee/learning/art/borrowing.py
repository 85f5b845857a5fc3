"""A court card's picture without its indices, so that any deck's art can be printed with any country's letters."""

import cv2
import numpy as np

from referee.common.pixels import Image
from referee.learning.art.paint import CARD_H, CARD_W

_INDEX_WIDTH, _INDEX_HEIGHT = 0.36 * CARD_W, 0.38 * CARD_H
_PICTURE = np.s_[round(0.06 * CARD_H) : -round(0.06 * CARD_H), round(0.16 * CARD_W) : -round(0.16 * CARD_W)]


def court_picture(face: Image) -> Image:
    """BGR, on white."""
    paper = np.maximum(np.percentile(face[8:-8:4, 6:-6:4, :3], 88, axis=(0, 1)), 90)
    picture = cv2.transform(face[..., :3].copy(), np.diag(255 / paper))
    ink = ((picture.min(axis=2) < 190) & (face[..., 3] > 250)).astype(np.uint8)
    _, marks, boxes, _ = cv2.connectedComponentsWithStats(ink)
    left, top, width, height = boxes[:, :4].T
    in_a_corner = ((left + width < _INDEX_WIDTH) | (left > CARD_W - _INDEX_WIDTH)) & (
        (top + height < _INDEX_HEIGHT) | (top > CARD_H - _INDEX_HEIGHT)
    )
    picture[cv2.dilate(in_a_corner[marks].astype(np.uint8), np.ones((5, 5), np.uint8)) > 0] = 255
    return picture[_PICTURE]
