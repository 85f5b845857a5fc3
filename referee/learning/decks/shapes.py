"""Card-shaped patches found by contrast alone. They owe nothing to the print, so they suit any deck."""

from collections.abc import Iterator
from itertools import product

import cv2
import numpy as np

from referee.common.pixels import Floats, Image
from referee.vision.quads import area, length_px, shared_area, upright

_WORKING_PX = 1800
_LEVELS = range(24, 240, 14)
_WIDTH_TO_LENGTH = (0.5, 0.9)
_LEAST_FILL = 0.96
_LEAST_RISE = 0.08
"""From table to paper, as a share of the paper's paleness. Uneven light on a card gives less."""


def card_shapes(photo: Image, shortest_px: float, longest_px: float) -> list[Floats]:
    """Outlines of patches that are paler or darker than what surrounds them, and keep their shape at several levels."""
    scale = min(1.0, _WORKING_PX / max(photo.shape))
    size = [max(1, round(side * scale)) for side in photo.shape[1::-1]]
    blue, green, red = cv2.split(cv2.resize(photo, size, interpolation=cv2.INTER_AREA))
    # On a coloured table a white card stands out in the least of the three, and a black card in the greatest.
    views = [cv2.GaussianBlur(pick(pick(blue, green), red), (3, 3), 0) for pick in (cv2.min, cv2.max)]
    groups: list[list[Floats]] = []
    centres = np.empty((0, 2))
    for paleness, level in product(views, _LEVELS):
        for quad in _quads(cv2.compare(paleness, np.full_like(paleness, level), cv2.CMP_GT), shortest_px * scale):
            if length_px(quad) > longest_px * scale:
                continue
            near = np.flatnonzero(np.hypot(*(centres - quad.mean(axis=0)).T) < 0.05 * length_px(quad))
            same = [groups[i] for i in near if overlap(groups[i][0], quad) > 0.92]
            if same:
                same[0].append(quad)
            else:
                groups.append([quad])
                centres = np.vstack([centres, quad.mean(axis=0)])
    steady = [sorted(group, key=area)[len(group) // 2] for group in groups if len(group) > 1]
    return [((quad + 0.5) / scale - 0.5).astype(np.float32) for quad in steady]


def scan_outline(photo: Image) -> Floats | None:
    """The outline of the whole picture, if it is one card: paper all round, with an index in opposite corners."""
    height, width = photo.shape[:2]
    if not has_card_shape(photo) or is_close_up(photo):
        return None
    paleness = cv2.resize(photo if height > width else np.rot90(photo), (100, 140), interpolation=cv2.INTER_AREA)
    paleness = paleness.min(axis=2) / max(np.percentile(paleness.min(axis=2), 90), 1)
    margins = np.concatenate([paleness[3], paleness[-4], paleness[:, 2], paleness[:, -3]])
    corners = [paleness[::down, ::across][6:26, 4:16] for down in (1, -1) for across in (1, -1)]
    inked = [np.mean(corner < 0.6) > 0.03 for corner in corners]
    if np.mean(margins > 0.65) < 0.75 or not ((inked[0] and inked[3]) or (inked[1] and inked[2])):
        return None
    return frame_outline(photo)


def is_close_up(photo: Image) -> bool:
    """A rim of table shows round the card. In a picture that is cropped to the card, nothing is paler than the rim."""
    paleness = cv2.resize(photo, (100, 100), interpolation=cv2.INTER_AREA).min(axis=2)
    inwards = (np.median(np.rot90(paleness, side)[2:30, 25:75], axis=1) for side in range(4))
    rises = [(profile.max() - profile[:2].mean()) / max(np.percentile(paleness, 98), 1) for profile in inwards]
    return sum(rise > _LEAST_RISE for rise in rises) >= 3


def has_card_shape(photo: Image) -> bool:
    return bool(0.58 < min(photo.shape[:2]) / max(photo.shape[:2]) < 0.78)


def frame_outline(photo: Image) -> Floats:
    height, width = photo.shape[:2]
    frame = np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32) - np.float32(0.5)
    return np.asarray(frame if height > width else np.roll(frame, 1, axis=0))


def overlap(first: Floats, second: Floats) -> float:
    return shared_area(first, second) / max(area(first), area(second))


def _quads(mask: Image, shortest_px: float) -> Iterator[Floats]:
    for contour in cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        filled = cv2.contourArea(contour)
        if filled < 0.5 * shortest_px**2 or filled < _LEAST_FILL * cv2.contourArea(cv2.convexHull(contour)):
            continue
        quad: Floats = cv2.approxPolyN(contour.astype(np.float32), 4).reshape(-1, 2).astype(np.float32)
        if len(quad) < 4 or filled < _LEAST_FILL * area(quad):
            continue
        quad = upright(quad)
        if _WIDTH_TO_LENGTH[0] < length_px(np.roll(quad, 1, axis=0)) / length_px(quad) < _WIDTH_TO_LENGTH[1]:
            yield quad
