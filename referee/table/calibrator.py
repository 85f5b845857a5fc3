"""Keeping the table in sight: calibrating at the start, afresh for each deal, and again after a bump."""

import math
from collections.abc import Sequence
from concurrent.futures import Future

import cv2
import numpy as np

from referee.area import TableArea
from referee.observation import Observation, Sight
from referee.pixels import Floats, Image
from referee.rules import Side
from referee.table.card_search import CardSearch, mirror, surest_outlines
from referee.table.cards import SURE, TOUCHED, TableCard
from referee.table.layout import Layout
from referee.table.observer import Observer
from referee.table.obstacles import Obstacle, find_obstacle
from referee.table.plane import fit_plane, project
from referee.table.prefetch import Prefetched
from referee.table.search import direction_of_a, find_table, plane_of
from referee.table.sizes import CARD_LENGTH_MM
from referee.table.studies import Studies
from referee.table.turning import Turning
from referee.vision.finder import Detection
from referee.vision.locator import Locator
from referee.vision.mirror import is_mirrored
from referee.vision.reader import Reader

_RECHECK_S = 0.4
"""Between looks round the table for rows that are not where they were."""
_SEARCH_S = 0.7
"""Between searches of the whole picture at every scale."""
_SEARCH_STILL_S = 3.0
"""The same, while the picture does not change."""
_AT_REST_S = 1.3
"""Rows that lie unchanged for this long are not being dealt."""
_SETTING_UP_S = 2.0
"""Rows that are found later than this, after other cards were seen, may not be a game's first."""
_CROSSWISE_DEG = 45.0
"""A card within this of lying along its row belongs to rows that run the other way."""


class Calibrator:
    def __init__(self, locator: Locator, reader: Reader, places: int, area: TableArea | None = None) -> None:
        self._locator, self._reader, self._places, self._area = locator, reader, places, area
        self.studies, self._turning = Studies(), Turning()
        self._card_search = CardSearch(locator, reader)
        self.observer: Observer | None = None
        self.mirrored = False
        """The camera shows a mirror image, so every picture is turned round before it is looked at."""
        self._mirror_faces = 0
        """How many faces that was judged on."""
        self.found: list[Detection] = []
        """The cards of the last search."""
        self.picture: Image | None = None
        self.obstacle: Obstacle | None = None
        """Why a table that is in the picture cannot be refereed."""
        self._first_search: tuple[float, bool] | None = None
        """When the first picture came, and whether it showed cards being dealt or gathered."""
        self.began_mid_game = False
        self.moves = 0
        """How often the camera was found to have moved."""
        self._recheck_t = self._search_t = self._moved_t = -math.inf
        self._still_searches = 0
        self._searched: Image | None = None
        self._turned_area: Floats | None = None
        """The profile's plane, once the camera has turned away from it in mid-game."""

    def look(self, picture: Image, t: float, ready: Prefetched | None = None) -> Observation | None:
        """None while the table is not in sight."""
        before = self.picture
        ready = ready if ready and self.observer and ready.canvas is self.observer.canvas else None
        self.picture = picture = ready.picture if ready else cv2.flip(picture, 1) if self.mirrored else picture
        if self.observer and before is not None and (turn := self._turning.between(before, picture)) is not None:
            self.observer.move(turn @ self.observer.canvas.to_picture)
            self._turned_area = turn @ self._area_plane(before, self._area) if self._area else None
            self.moves, ready = self.moves + 1, None
        if self.observer is None:
            self._search(picture, t)
            return self.observer.look(self.picture, t) if self.observer else None
        observer, to_picture = self.observer, self.observer.canvas.to_picture
        seen = observer.look(picture, t, ready)
        if seen and self._proves_mirrored(observer, picture):
            self.mirrored, self.observer, self._search_t = not self.mirrored, None, -math.inf
            return None
        if seen and t - self._recheck_t > _RECHECK_S and self._is_in_doubt(observer, t):
            self._recheck_t = t
            found = self._card_search.on_plane(picture, to_picture, least_faces=3)
            if len(found) >= 2:
                self._calibrate(picture, t, found)
            # On a plane that is badly out, only some of the cards are found.
            is_as_it_was = self.observer is observer and observer.canvas.to_picture is to_picture
            if is_as_it_was and observer.is_still and find_table(found, self._places) is None:
                self._search(picture, t)
        if self.observer is observer and observer.canvas.to_picture is to_picture:
            return seen
        self.moves += self.observer is observer
        return None

    def second_look(self, side: Side, start_t: float, end_t: float) -> Future[Sequence[Sight]]:
        return self.observer.second_look(side, start_t, end_t) if self.observer else self.studies.start(tuple)

    def _proves_mirrored(self, observer: Observer, picture: Image) -> bool:
        """Rows can be found half dealt, on too few faces to tell. So ask again as more show, until play starts."""
        if any(spot.anchored and spot.glimpsed_t is None for spot in observer.layout.piles.values()):
            self._mirror_faces = 2 * self._places
        faces = [card for card, *_ in observer.shown.values() if card.card and card.cover < TOUCHED]
        if not self._mirror_faces < len(faces) <= 2 * self._places:
            return False
        self._mirror_faces = len(faces)
        return is_mirrored(self._reader, picture, [card.best_reading.corners for card in faces])

    def _is_in_doubt(self, observer: Observer, t: float) -> bool:
        """The layout does not account for what is seen, or the middle is empty and new rows may be anywhere."""
        layout, shown = observer.layout, observer.shown
        in_rows = (shown[spot][0] for spot in layout.stock_spots() if spot in shown)
        crosswise = [card for card in in_rows if abs(card.turn_deg - 90) < _CROSSWISE_DEG]
        if _count_resting(observer.loose, t) > 1 or _count_resting(crosswise, t):
            return True
        if any(spot in shown for spot in layout.piles.values()):
            return not any(spot in shown for spot in layout.stock_spots())
        middle_is_empty = all(spot.empty_since is not None for spot in layout.piles.values())
        # Rows that are being dealt where they were before need no looking for.
        in_place = all(any(spot in shown for spot in row) for row in layout.rows.values())
        return not shown or (
            middle_is_empty and (not in_place or (observer.is_still and len(shown) < 2 * self._places))
        )

    def _search(self, picture: Image, t: float) -> None:
        thumbnail = cv2.resize(picture[::4, ::4], (64, 36), interpolation=cv2.INTER_AREA)
        still = self._searched is not None and cv2.absdiff(thumbnail, self._searched).max() < 12
        if t - self._search_t < (_SEARCH_STILL_S if still and self._still_searches > 1 else _SEARCH_S):
            return
        self._search_t, self._searched = t, thumbnail
        self._still_searches = self._still_searches + 1 if still else 0
        if self._area and self.observer is None:
            self._calibrate(picture, t, self._card_search.on_plane(picture, self._area_plane(picture, self._area)))
            if self.observer or self.picture is not picture:
                return
        self._calibrate(picture, t, self._card_search.everywhere(picture))

    def _area_plane(self, picture: Image, area: TableArea) -> Floats:
        """A profile's corners are those of the picture as the camera gives it."""
        if self._turned_area is not None:
            return self._turned_area
        if self.mirrored:
            area = TableArea(tuple((1 - x, y) for x, y in area.corners), area.size_mm)
        plane = plane_of(area, (picture.shape[1], picture.shape[0]))
        return plane if np.linalg.det(plane) * plane[2, 2] > 0 else plane @ np.diag([-1.0, 1.0, 1.0])

    def _calibrate(self, picture: Image, t: float, found: list[Detection]) -> None:
        observer = self.observer
        if observer is None and is_mirrored(self._reader, picture, [each.corners for each in found if each.card]):
            self.mirrored, self.picture = not self.mirrored, cv2.flip(picture, 1)
            found = mirror(found, picture.shape[1])
        towards_a = direction_of_a(observer.canvas.to_picture) if observer else None
        everywhere = found
        if self._area:
            plane = self._area_plane(picture, self._area)
            towards_a, reach_mm = direction_of_a(plane), np.add(self._area.size_mm, 2 * CARD_LENGTH_MM) / 2
            found = [each for each in found if np.all(np.abs(_centres_mm(plane, [each])) < reach_mm)]
        at_rest, self.found = _count_unmoved(found, self.found), found
        self._moved_t = t if at_rest < 0.8 * sum(each.card is not None for each in found) else self._moved_t
        self._first_search = self._first_search or (t, _is_between_deals(found))
        if observer and _allow_for_bump(observer, found):
            return
        table = find_table(found, self._places, towards_a)
        is_still = t - self._moved_t > _AT_REST_S
        if obstacle := find_obstacle(found, everywhere, self._places, self._area, table, is_still):
            self.obstacle, self.observer = obstacle, None
        elif table and self.obstacle and self.obstacle.is_lifted_by(table, self._places, is_still):
            self.obstacle = None
        if table is None or (self.obstacle and self.obstacle.places):
            return
        explained = _explained(table.to_picture, table.layout, found)
        # Cards being gathered can pass for a deal under way, so such a layout must hold still and explain much more.
        margin = 0 if table.fresh else 2 if at_rest >= 4 else math.inf
        if observer is None or explained > margin + _explained(observer.canvas.to_picture, observer.layout, found):
            first_t, was_between_deals = self._first_search
            self.began_mid_game, self.obstacle = was_between_deals and t - first_t > _SETTING_UP_S, None
            self.observer = Observer(self._locator, self._reader, self.studies, table.to_picture, table.layout)


def _is_between_deals(found: list[Detection]) -> bool:
    """Rows that are still face down, or piles with no rows. A deck or two lying by is neither."""
    faces = sum(each.card is not None and each.confidence > SURE for each in found)
    return faces >= 2 or sum(each.card is None for each in found) >= 4


def _count_resting(cards: list[TableCard], t: float) -> int:
    return sum(card.cover < TOUCHED and t - card.since > 0.2 for card in cards)


def _count_unmoved(found: list[Detection], before: list[Detection]) -> int:
    was_at = {each.card: each.corners.mean(axis=0) for each in before if each.card}
    return sum(math.dist(was_at[each.card], each.corners.mean(axis=0)) < 6 for each in found if each.card in was_at)


def _centres_mm(to_picture: Floats, found: list[Detection]) -> Floats:
    return np.asarray(project(np.linalg.inv(to_picture), np.array([each.corners for each in found])).mean(axis=1))


def _explained(to_picture: Floats, layout: Layout, found: list[Detection]) -> int:
    """How many of the faces a layout has a place for."""
    centres = _centres_mm(to_picture, [each for each in found if each.card])
    spots = np.array([spot.at_mm for spot in layout.stock_spots()])
    in_rows = np.linalg.norm(centres[:, None] - spots, axis=2).min(axis=1) < 0.3 * CARD_LENGTH_MM
    return int(in_rows.sum()) + min(2, sum(layout.in_middle((x, y)) for x, y in centres.tolist()))


def _allow_for_bump(observer: Observer, found: list[Detection]) -> bool:
    """If these are the cards that were on the table, seen from somewhere else, move the plane to match."""
    named = [each for each in found if each.card and each.confidence > SURE]
    if len(named) < 3:
        return False

    def shift_on(to_picture: Floats) -> Floats | None:
        centres = _centres_mm(to_picture, named).tolist()
        return observer.layout.shift_of([(each.card, (x, y)) for each, (x, y) in zip(named, centres, strict=True)])

    plane = np.linalg.inv(fit_plane(surest_outlines(found)))
    if shift_on(observer.canvas.to_picture) is None or (shift := shift_on(plane)) is None:
        return False
    observer.move(plane @ shift)
    return True
