"""Cutting cards out of photographs, whether or not the built-in reader can name them."""

from dataclasses import dataclass

import cv2
import numpy as np

from referee.art.paint import CARD_H, CARD_W, cut_card
from referee.pixels import Floats, Image
from referee.vision.finder import CardFinder
from referee.vision.locator import Locator
from referee.vision.quads import area, is_convex, length_px, shared_area
from referee.vision.reader import Reader, Reading

_LONGEST_PHOTO_PX = 6000
_TRIM_PX = 3
"""Of the cut-out's edge, where an inexact outline would leave a sliver of table."""


@dataclass(frozen=True, eq=False)
class Cutout:
    picture: Image
    """Upright, as `referee.art` has its cards."""
    corners: Floats
    """In the photo."""
    score: float
    """How sure the locator is that this is a card."""
    reading: Reading
    """The built-in reader's opinion, which for an unusual deck is worth little."""
    whole: bool
    """Whether all of it is in the photo."""


class Cutter:
    def __init__(self) -> None:
        self._reader = Reader()
        self._finder = CardFinder(Locator(), self._reader)

    def spread(self, photo: Image) -> list[Cutout]:
        """Every card in a photo of many, which are taken to be of one size."""
        photo = _shrunk(photo, _LONGEST_PHOTO_PX)
        longest = max(photo.shape)
        found = self._outlines(photo, longest / 32, longest / 5)
        if not found:
            return []
        lengths = np.array([length_px(quad) for quad, _ in found])
        alike = np.abs(np.log(lengths[:, None] / lengths)) < 0.4
        usual = alike[np.argmax(alike @ [score for _, score in found])]
        cutouts = self._cut(photo, [each for each, keep in zip(found, usual, strict=True) if keep])
        mirrored = np.mean([each.reading.mirrored for each in cutouts]) > 0.9
        if mirrored:  # Front cameras do this.
            flipped = [(each.corners * (-1, 1) + (photo.shape[1] - 1, 0))[[1, 0, 3, 2]] for each in cutouts]
            return self._cut(photo[:, ::-1].copy(), list(zip(flipped, (each.score for each in cutouts), strict=True)))
        return cutouts

    def single(self, photo: Image) -> Cutout | None:
        """The card in a photo of one card, which may fill the photo to its edges."""
        photo = _shrunk(photo, 1600)
        margin = max(photo.shape) // 8
        framed = cv2.copyMakeBorder(photo, margin, margin, margin, margin, cv2.BORDER_CONSTANT, value=(70, 70, 70))
        cutouts = self._cut(framed, self._outlines(framed, max(photo.shape) / 8, max(photo.shape)), margin)
        return max(cutouts, key=lambda each: each.score * area(each.corners) ** 0.25, default=None)

    def _outlines(self, photo: Image, shortest_px: float, longest_px: float) -> list[tuple[Floats, float]]:
        kept: list[tuple[Floats, float]] = []
        for found in sorted(self._finder.propose(photo, shortest_px, longest_px), key=lambda found: -found.score):
            if all(shared_area(found.corners, quad) < 0.3 * min(area(quad), area(found.corners)) for quad, _ in kept):
                kept.append((found.corners, found.score))
        return kept

    def _cut(self, photo: Image, outlines: list[tuple[Floats, float]], margin: int = 0) -> list[Cutout]:
        cutouts = []
        for quad, score in outlines:
            for _ in range(3):
                (reading,) = self._reader.read(photo, [quad])
                quad = reading.corners if is_convex(reading.corners) else quad
            slack = 0.03 * length_px(quad) - margin
            whole = bool((quad >= -slack).all() and (quad <= np.add(photo.shape[1::-1], slack)).all())
            cutouts.append(Cutout(_upright(photo, quad), quad, score, reading, whole))
        return cutouts


def _shrunk(photo: Image, longest_px: int) -> Image:
    scale = longest_px / max(photo.shape)
    size = [max(1, round(side * scale)) for side in photo.shape[1::-1]]
    return cv2.resize(photo, size, interpolation=cv2.INTER_AREA) if scale < 1 else photo


def _upright(photo: Image, quad: Floats) -> Image:
    # Warping skips pixels when it shrinks, so warp at the card's own size and shrink afterwards.
    zoom = max(1, round(length_px(quad) / CARD_H + 0.3))
    corners = np.array([[0, 0], [CARD_W, 0], [CARD_W, CARD_H], [0, CARD_H]], np.float32) * zoom - np.float32(0.5)
    mapping = cv2.getPerspectiveTransform(quad.astype(np.float32), corners)
    size = CARD_W * zoom, CARD_H * zoom
    large = cv2.warpPerspective(photo, mapping, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    inner = cv2.resize(large, (CARD_W, CARD_H), interpolation=cv2.INTER_AREA)[_TRIM_PX:-_TRIM_PX, _TRIM_PX:-_TRIM_PX]
    card = cv2.copyMakeBorder(inner, _TRIM_PX, _TRIM_PX, _TRIM_PX, _TRIM_PX, cv2.BORDER_REPLICATE)
    paper = np.percentile(card[::4, ::4], 95, axis=(0, 1))
    return cut_card(cv2.transform(card, np.diag(240 / np.maximum(paper, max(0.6 * paper.max(), 50)))), radius_px=16)
