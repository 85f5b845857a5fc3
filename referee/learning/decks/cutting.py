"""Cutting cards out of photographs, whether or not the built-in reader can name them."""

from dataclasses import dataclass, replace
from itertools import compress

import cv2
import numpy as np

from referee.common.pixels import Floats, Image
from referee.learning.art.paint import CARD_H, CARD_W, cut_card, rounded, white_of
from referee.learning.decks.shapes import card_shapes, frame_outline, has_card_shape, is_close_up, overlap, scan_outline
from referee.vision.edges import snap_to_edges, weakest_edge
from referee.vision.finder import CardFinder
from referee.vision.locator import Locator
from referee.vision.mirror import is_mirrored
from referee.vision.quads import area, length_px, shared_area
from referee.vision.reader import Reader, Reading
from referee.vision.refinement import refine, widen

_LONGEST_SPREAD_PX = 6000
_LONGEST_SINGLE_PX = 1200
_LEAST_SCORE = 0.3
_SHAPE_SCORE = 0.45
"""What a card-shaped patch adds to the locator's score."""
_LEAST_EDGE = 0.6
_LARGEST_PANEL = 0.6
"""Of a card: the framed picture on a court or a back."""
_TRIM_PX = 3
"""Of the cut-out's edge, where an inexact outline would leave a sliver of table."""


@dataclass(frozen=True, eq=False)
class Cutout:
    picture: Image
    """Upright, as `referee.learning.art` has its cards."""
    corners: Floats
    """In the photo."""
    score: float
    """How sure it is that this is a card, up to 1."""
    reading: Reading
    """The built-in reader's opinion, which for an unusual deck is worth little."""
    whole: bool
    """Whether all of it is in the photo."""
    stands_clear: bool
    """Whether the photo shows an edge, and table beyond it, on all four sides."""


@dataclass(frozen=True)
class _Outline:
    corners: Floats
    score: float
    exact: bool
    """Traced from the card's edge, so there is nothing for the reader to correct."""


class Cutter:
    def __init__(self) -> None:
        self._reader = Reader()
        self._finder = CardFinder(Locator(), self._reader)

    def spread(self, photo: Image) -> list[Cutout]:
        """Every card in a photo of many, which are taken to be of about one size."""
        photo = _shrunk(photo, _LONGEST_SPREAD_PX)
        outlines = self._outlines(photo, max(photo.shape) / 32, max(photo.shape) / 5)
        if not outlines:
            return []
        lengths = np.array([length_px(each.corners) for each in outlines])
        alike = np.abs(np.log(lengths[:, None] / lengths)) < 0.35
        usual = alike[np.argmax(alike @ [each.score**4 for each in outlines])]
        outlines = _apart([each for each, keep in zip(outlines, usual, strict=True) if keep])
        if not is_mirrored(self._reader, photo, [each.corners for each in outlines]):
            return [self._cut(photo, each) for each in outlines]
        photo = cv2.flip(photo, 1)  # Front cameras mirror their pictures.
        flipped = [(each.corners * (-1, 1) + (photo.shape[1] - 1, 0))[[1, 0, 3, 2]] for each in outlines]
        return [self._cut(photo, replace(each, corners=quad)) for each, quad in zip(outlines, flipped, strict=True)]

    def single(self, photo: Image) -> Cutout | None:
        """The card in a photo of one card, or in a scan that it fills to the edges."""
        photo = _shrunk(photo, _LONGEST_SINGLE_PX)
        if (frame := scan_outline(photo)) is not None:
            return self._cut(photo, _Outline(frame, 1.0, exact=True))
        outlines = self._outlines(photo, max(photo.shape) / 8, max(photo.shape))
        inside = [each for each in outlines if area(each.corners) < 0.95 * photo[..., 0].size]
        best = max(inside, key=lambda each: each.score * length_px(each.corners) ** 0.5, default=None)
        return None if best is None else self._cut(photo, best)

    def within(self, photo: Image, box: Floats) -> Cutout:
        """The card that a label puts a box round. Its true corners are near, as a box has no perspective."""
        return self._cut(photo, _Outline(snap_to_edges(photo, box)[0], 1.0, exact=True))

    def card_in(self, picture: Image, face_up: bool) -> Image | None:
        """For `load_art`. Art is mostly cropped to the card already, and then has no table for a card to lie on."""
        if scan_outline(picture) is not None:
            return picture
        frame, cutout = frame_outline(picture), self.single(picture)
        share = area(cutout.corners) / area(frame) if cutout and cutout.whole else 1
        # The reader sees a face in the whole of a close-up too, so it is asked about the frame only after this.
        has_rim = is_close_up(picture)
        if cutout and share < 0.9:
            is_read = face_up and share > _LARGEST_PANEL and cutout.stands_clear and cutout.reading.confidence > 0.9
            if is_read or (has_rim and (cutout.stands_clear or cutout.reading.face + cutout.reading.back > 0.5)):
                return cutout.picture
        if has_rim and face_up:  # A back may only have a dark border.
            return None
        (reading,) = self._reader.read(picture, [frame])
        fills = has_card_shape(picture) and np.abs(reading.corners - frame).mean() < 0.04 * length_px(frame)
        if face_up and fills and reading.face * (1 - reading.joker) > 0.5:
            return picture
        # A table can pass for a joker or a back, and so can the panel inside a back's border.
        is_a_card = cutout and cutout.stands_clear and max(cutout.reading.face, cutout.reading.back) > 0.9
        if cutout and is_a_card and share < _LARGEST_PANEL:
            return cutout.picture
        if has_card_shape(picture) and (not face_up or (fills and reading.face > 0.5)):
            return picture
        return cutout.picture if cutout and cutout.whole and cutout.reading.face > 0.5 else None

    def _outlines(self, photo: Image, shortest_px: float, longest_px: float) -> list[_Outline]:
        """What the locator finds and what has a card's shape, surest first. They may overlap."""
        located: list[_Outline] = []
        for found in sorted(self._finder.propose(photo, shortest_px, longest_px), key=lambda found: -found.score):
            if all(overlap(found.corners, other.corners) < 0.7 for other in located):
                located.append(_Outline(found.corners, found.score, exact=False))
        traced = []
        # Largest first, so that a card's edge claims the locator's outline before a frame printed inside it can.
        for shape in sorted(card_shapes(photo, shortest_px, longest_px), key=area, reverse=True):
            agree = [overlap(each.corners, shape) > 0.72 for each in located]
            score = max((each.score for each in compress(located, agree)), default=0)
            located = [each for each, claimed in zip(located, agree, strict=True) if not claimed]
            traced.append(_Outline(shape, score + _SHAPE_SCORE, exact=True))
        return sorted(traced + [each for each in located if each.score > _LEAST_SCORE], key=lambda each: -each.score)

    def _cut(self, photo: Image, outline: _Outline) -> Cutout:
        quads = (
            [outline.corners]
            if outline.exact
            else [
                widen(self._reader, photo, outline.corners, refine(self._reader, photo, outline.corners)).corners,
                outline.corners,
            ]
        )
        # A refinement looks for a card that nothing covers, so it can wander off one that is covered.
        tried = list(zip(quads, self._reader.read(photo, quads), strict=True))
        quad, reading = next((each for each in tried if each[1].face + each[1].back > 0.5), tried[0])
        slack_px = 0.03 * length_px(quad)
        whole = bool((quad >= -slack_px).all() and (quad <= np.add(photo.shape[1::-1], slack_px)).all())
        stands_clear = weakest_edge(photo, quad) > _LEAST_EDGE
        return Cutout(_upright(photo, quad), quad, min(outline.score, 1.0), reading, whole, stands_clear)


def _apart(outlines: list[_Outline]) -> list[_Outline]:
    kept: list[_Outline] = []
    for each in outlines:
        if all(shared_area(each.corners, other.corners) < 0.3 * area(each.corners) for other in kept):
            kept.append(each)
    return kept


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
    edge = ~np.pad(rounded(CARD_W - 2 * _TRIM_PX, CARD_H - 2 * _TRIM_PX, 20), _TRIM_PX)
    card = cv2.inpaint(cv2.resize(large, (CARD_W, CARD_H), interpolation=cv2.INTER_AREA), edge, 1, cv2.INPAINT_NS)
    return cut_card(cv2.transform(card, np.diag(240 / white_of(card, 0.95))))
