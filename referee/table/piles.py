"""The spit piles as regions: whether one has changed, and a refinement of it, now or a moment ago."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from referee.common.pixels import Floats, Image
from referee.table.canvas import PX_PER_MM, Canvas
from referee.table.cards import ON_TOP, TableCard, is_card_long, lie_alike, size_of_card
from referee.table.flicker import flicker_gains
from referee.table.glance import Glance
from referee.table.observation import Point
from referee.table.plane import project
from referee.vision.language import Language
from referee.vision.locator import Locator
from referee.vision.quads import length_px
from referee.vision.reader import Reader
from referee.vision.refinement import refine, widen

REACH_MM = 85.0
"""A card whose middle is this near a pile's may be on it. Real piles are two cards wide."""
_HALF_SIDE_MM = REACH_MM + 45
_SQUARE = np.array([[-1.0, -1], [1, -1], [1, 1], [-1, 1]])
_KEPT_S = 4.0
_CLEAR = 0.02
"""The share of a pile's region that may be under an arm while it counts as in plain view."""
_NEW_PRINT = 0.2
"""The share of a card's brightness by which a part of a pile must differ, to have changed."""
_VIEWS = ((1.0, 0), (1.45, 30))
"""The scales and turns at which the locator is shown a pile. It fails differently on each."""
_MOST_OUTLINES, _MOST_FRAMES = 3, 3
_SURE_ENOUGH = 0.8
"""A top that is read this surely is searched for no further: its name would stay, and a call is waiting."""


class _Snapshot(NamedTuple):
    t: float
    cover: float
    at_mm: Point
    picture: Image
    """Only the part round the pile."""
    to_picture: Floats


class PileRegion:
    """Keeps the last few seconds of one spit pile, at full size."""

    def __init__(self, locator: Locator, reader: Reader, language: Language) -> None:
        self._locator, self._reader, self._language = locator, reader, language
        self._snapshots: deque[_Snapshot] = deque()
        self._last_clear: Glance | None = None

    def keep(self, picture: Image, canvas: Canvas, at_mm: Point, cover: float, t: float) -> None:
        corners = project(canvas.to_picture, _SQUARE * _HALF_SIDE_MM + at_mm)
        size = picture.shape[1::-1]
        left, top = np.clip(corners.min(axis=0), 0, np.subtract(size, 2)).astype(int)
        right, bottom = np.clip(corners.max(axis=0), (left + 2, top + 2), size).astype(int)
        to_part = np.array([[1.0, 0, -left], [0, 1, -top], [0, 0, 1]]) @ canvas.to_picture
        self._snapshots.append(_Snapshot(t, cover, at_mm, picture[top:bottom, left:right].copy(), to_part))
        while len(self._snapshots) > 1 and self._snapshots[1].t < t - _KEPT_S:
            self._snapshots.popleft()

    @property
    def has_frames(self) -> bool:
        return bool(self._snapshots)

    @property
    def is_clear(self) -> bool:
        return self._snapshots[-1].cover <= _CLEAR

    def change(self, glance: Glance, at_mm: Point) -> float:
        """If the pile is in plain view, the share of it that looks different from when it last was."""
        if not self.is_clear:
            return 0.0
        before, self._last_clear = self._last_clear, glance
        if before is None or before.flat.shape != glance.flat.shape:
            return 0.0
        x, y = glance.canvas.to_px(np.array(at_mm)).tolist()
        side = round(1.2 * REACH_MM * PX_PER_MM)
        now, then = (
            cv2.blur(cv2.getRectSubPix(each.flat, (side, side), (x, y))[..., 1], (3, 3)).astype(np.float32)
            for each in (glance, before)
        )
        changed = _differs(now, then)
        if changed.any():
            gains = flicker_gains(before.light, glance.light, glance.canvas, glance.canvas.size_px)
            changed &= gains is None or _differs(now, then * cv2.getRectSubPix(gains, (side, side), (x, y)))
        return float(np.mean(changed))

    def refine(self, start_t: float, end_t: float) -> Callable[[], list[TableCard]]:
        """A job for any thread: find and read the top cards in the clearest frames between two times."""
        kept = list(self._snapshots)
        shown = [
            i for i, each in enumerate(kept) if each.t <= end_t and (i + 1 == len(kept) or kept[i + 1].t > start_t)
        ]
        covers = [kept[i].cover for i in shown]
        # Between one hand and the next there is a moment when the least is hidden.
        lulls = [
            kept[i]
            for n, i in enumerate(shown)
            if covers[n] <= min(covers[max(0, n - 2) : n + 1]) and covers[n] < min(covers[n + 1 : n + 3], default=1.0)
        ]
        return lambda: [card for each in lulls[-_MOST_FRAMES:] for card in self._top_cards(each)]

    def _top_cards(self, snapshot: _Snapshot) -> list[TableCard]:
        found: list[TableCard] = []
        for rank, outline in enumerate(self._outlines(snapshot)):
            rough = project(snapshot.to_picture, outline.corners_mm).astype(np.float32)
            fitted = refine(self._reader, snapshot.picture, rough)
            if not rank:  # the others are mostly covered cards, which no outline would make sure
                fitted = widen(self._reader, snapshot.picture, rough, fitted, _SURE_ENOUGH)
            corners_mm = project(np.linalg.inv(snapshot.to_picture), fitted.corners)
            card = TableCard.outlined(corners_mm, max(outline.score, fitted.certainty), snapshot.t, True)
            card.add(fitted.reading, self._language, snapshot.t)
            card.cover, card.size = fitted.reading.fingers, size_of_card(corners_mm)
            is_new = all(card.card != other.card for other in found)
            if card.face_up and card.on_top > ON_TOP and is_card_long(length_px(corners_mm)) and is_new:
                found.append(card)
        return found

    def _outlines(self, snapshot: _Snapshot) -> list[TableCard]:
        found = []
        for scale, turn_deg in _VIEWS:
            half_px = 16 * round(scale * PX_PER_MM * _HALF_SIDE_MM / 16)
            to_view = np.vstack([cv2.getRotationMatrix2D(snapshot.at_mm, turn_deg, 2 * scale * PX_PER_MM), [0, 0, 1]])
            to_view[:2, 2] += 2 * half_px - np.array(snapshot.at_mm)
            large = cv2.warpPerspective(
                snapshot.picture,
                to_view @ np.linalg.inv(snapshot.to_picture),
                (4 * half_px, 4 * half_px),
                borderMode=cv2.BORDER_REPLICATE,
            )
            view = cv2.resize(large, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
            for each in self._locator.predict(view, min_score=0.1).cards:
                corners_mm = project(np.linalg.inv(to_view), 2 * each.corners + 0.5)
                on_pile = np.linalg.norm(corners_mm.mean(axis=0) - snapshot.at_mm) < REACH_MM
                if each.face_up and on_pile and is_card_long(length_px(corners_mm)):
                    found.append(TableCard.outlined(corners_mm, each.score, snapshot.t, True))
        kept: list[TableCard] = []
        for card in sorted(found, key=lambda card: -card.score):
            if not any(lie_alike(card, other, slack=3) for other in kept):
                kept.append(card)
        return kept[:_MOST_OUTLINES]


def _differs(now: Floats, then: Floats) -> NDArray[np.bool_]:
    return np.asarray(np.abs(now / (now.max() + 1) - then / (then.max() + 1)) > _NEW_PRINT)
