"""Keeping the table in sight: calibrating at the start, afresh for each deal, and again after a bump."""

import math

import cv2
import numpy as np

from referee.pixels import Floats, Image
from referee.rules import Card
from referee.table.area import TableArea
from referee.table.canvas import Canvas
from referee.table.cards import on_table
from referee.table.observer import Observer
from referee.table.plane import fit_plane, project
from referee.table.search import Table, card_sizes_px, direction_of_a, find_table, plane_of
from referee.table.sizes import CARD_LENGTH_MM
from referee.tracking.observation import Observation, Point
from referee.tracking.steady import SURE, TOUCHED
from referee.vision.finder import CardFinder, Detection
from referee.vision.locator import Locator
from referee.vision.quads import is_convex, length_px
from referee.vision.reader import Reader

_GLANCE_S = 0.35
"""Between looks round the table for rows that are not where they were."""
_SEARCH_S = 0.7
"""Between searches of the whole picture at every scale, which cost ten times as much."""
_GLANCE_HALF_MM = (520.0, 400.0)


class TableWatcher:
    def __init__(self, locator: Locator, reader: Reader, places: int, area: TableArea | None = None) -> None:
        self._locator, self._reader, self._places, self._area = locator, reader, places, area
        self._finder = CardFinder(locator, reader)
        self.observer: Observer | None = None
        self.mirrored = False
        """The camera shows a mirror image, so every picture is turned round before it is looked at."""
        self.found: list[Detection] = []
        """The cards of the last search."""
        self.picture: Image | None = None
        self.moves = 0
        """How often the camera was found to have moved."""
        self._glance_t = self._search_t = -math.inf
        self._searched: Image | None = None
        self._wide: Canvas | None = None

    def look(self, picture: Image, t: float) -> Observation | None:
        """None while the table is not in sight."""
        if self.picture is not None and self.picture.shape != picture.shape and self.observer:
            scale = np.divide(picture.shape[1::-1], self.picture.shape[1::-1])
            self.observer.move(np.diag([*scale, 1.0]) @ self.observer.canvas.to_picture)
        self.picture = picture = cv2.flip(picture, 1) if self.mirrored else picture
        if self.observer is None:
            self._search(picture, t)
            return self.observer.look(self.picture, t) if self.observer else None
        seen = self.observer.look(picture, t)
        if seen is None:
            self.moves += 1
        elif t - self._glance_t > _GLANCE_S and self._in_doubt(self.observer, t):
            self._glance_t = t
            observer, canvas = self.observer, self.observer.canvas
            if not self._glance(picture, canvas.to_picture, t):
                self._search(picture, t)
            if self.observer is not observer or observer.canvas is not canvas:
                return None
        return seen

    def _in_doubt(self, observer: Observer, t: float) -> bool:
        """The layout does not account for what is seen, or the middle is empty and new rows may be anywhere."""
        layout = observer.layout
        strays = sum(card.cover < TOUCHED and t - card.since > 0.2 for card in observer.loose)
        if strays > 1:
            return True
        if any(spot in observer.shown and observer.shown[spot].face_up for spot in layout.piles.values()):
            return not any(spot in observer.shown for spot in layout.stock_spots())
        faces = sum(card.face_up for card in observer.shown.values())
        return faces < 2 * self._places and (not observer.shown or self._middle_is_empty())

    def _middle_is_empty(self) -> bool:
        return self.observer is not None and all(
            spot.empty_since is not None for spot in self.observer.layout.piles.values()
        )

    def _glance(self, picture: Image, to_picture: Floats, t: float) -> bool:
        """Look widely, trusting the plane. Returns whether cards are the size that it predicts."""
        if self._wide is None or self._wide.to_picture is not to_picture:
            self._wide = Canvas(to_picture, self._view_half_mm(picture, to_picture))
        cards = on_table(self._locator.survey(self._wide.draw(picture), 0.5).cards, self._wide, t)
        if sum(card.looks_face_up for card in cards) >= 3:
            readings = self._reader.read(picture, [project(to_picture, card.corners_mm) for card in cards])
            found = [
                Detection(
                    each.card if each.face > each.back else None,
                    max(each.confidence, each.back),
                    each.corners,
                    each.mirrored,
                )
                for each in readings
                if (each.face + each.back) * (1 - each.covered) > 0.5 and is_convex(each.corners)
            ]
            self._calibrate(picture, found)
        return sum(abs(length_px(card.corners_mm) / CARD_LENGTH_MM - 1) < 0.12 for card in cards) >= 2

    def _view_half_mm(self, picture: Image, to_picture: Floats) -> tuple[float, float]:
        if self._area:
            return self._area.size_mm[0] / 2 + CARD_LENGTH_MM, self._area.size_mm[1] / 2 + CARD_LENGTH_MM
        corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * picture.shape[1::-1]
        x, y = np.minimum(
            np.abs(project(np.linalg.inv(to_picture), corners.astype(float))).max(axis=0), _GLANCE_HALF_MM
        )
        return float(x), float(y)

    def _search(self, picture: Image, t: float) -> None:
        if t - self._search_t < _SEARCH_S * (2 if self._middle_is_empty() else 1):
            return
        thumbnail = cv2.resize(picture[::4, ::4], (64, 36), interpolation=cv2.INTER_AREA)
        if (
            self._searched is not None
            and t - self._search_t < 5 * _SEARCH_S
            and cv2.absdiff(thumbnail, self._searched).max() < 12
        ):
            return
        self._search_t, self._searched = t, thumbnail
        if self._area and self.observer is None:
            self._glance(picture, self._area_plane(picture, self._area), t)
            if self.observer:
                return
        self._calibrate(picture, self._finder.find(picture, card_sizes_px(picture), quick=True))

    def _area_plane(self, picture: Image, area: TableArea) -> Floats:
        """A profile's corners are those of the picture as the camera gives it."""
        if self.mirrored:
            area = TableArea(tuple((1 - x, y) for x, y in area.corners), area.size_mm)
        plane = plane_of(area, (picture.shape[1], picture.shape[0]))
        return plane if np.linalg.det(plane) * plane[2, 2] > 0 else plane @ np.diag([-1.0, 1.0, 1.0])

    def _calibrate(self, picture: Image, found: list[Detection]) -> None:
        faces = [each.mirrored for each in found if each.card]
        if self.observer is None and len(faces) >= 3 and np.median(faces) > 0.5:
            self.mirrored = not self.mirrored
            self.picture = picture = cv2.flip(picture, 1)
            flip = np.array([[-1, 0, picture.shape[1] - 1], [0, 1, 0], [0, 0, 1]], float)
            found = [
                Detection(each.card, each.confidence, project(flip, each.corners)[[1, 0, 3, 2]], 1 - each.mirrored)
                for each in found
            ]
        towards_a = direction_of_a(self.observer.canvas.to_picture) if self.observer else None
        if self._area:
            plane = self._area_plane(picture, self._area)
            towards_a, reach = direction_of_a(plane), np.add(self._area.size_mm, 2 * CARD_LENGTH_MM) / 2
            found = [
                each
                for each in found
                if np.all(np.abs(project(np.linalg.inv(plane), each.corners.mean(axis=0))) < reach)
            ]
        self.found = found
        if len(found) < 3:
            return
        quads = np.array([each.corners for each in found], float)
        if self.observer and not self._middle_is_fresh() and self._recognise(self.observer, quads, found):
            return
        table = find_table(quads, [each.card is not None for each in found], self._places, towards_a)
        if table and (self.observer is None or self._is_elsewhere(self.observer, table)):
            self.observer = Observer(self._locator, self._reader, table.to_picture, table.layout)

    def _middle_is_fresh(self) -> bool:
        return self.observer is not None and not any(spot.anchored for spot in self.observer.layout.piles.values())

    def _recognise(self, observer: Observer, quads: Floats, found: list[Detection]) -> bool:
        """Whether these are the cards that were on the table before. If the camera has moved, allow for it."""
        layout = observer.layout
        named = [i for i, each in enumerate(found) if each.card and each.confidence > SURE]

        def named_at(to_plane: Floats) -> list[tuple[Card | None, Point]]:
            return [(found[i].card, tuple(project(to_plane, quads[i]).mean(axis=0))) for i in named]

        to_plane = fit_plane(quads)
        if layout.shift_of(named_at(np.linalg.inv(observer.canvas.to_picture))) is None:
            return False
        shift = layout.shift_of(named_at(to_plane))
        if shift is None:
            return False
        observer.move(np.linalg.inv(to_plane) @ shift)
        self.moves += 1
        return True

    def _is_elsewhere(self, observer: Observer, table: Table) -> bool:
        """Whether newly found rows should replace the ones being followed."""
        if not table.fresh and not self._middle_is_fresh() and len(observer.shown) > max(2, len(observer.loose)):
            return False
        if table.fresh and not self._middle_is_empty() and observer.shown:
            return False
        to_old = np.linalg.inv(observer.canvas.to_picture) @ table.to_picture
        new = project(to_old, np.array([spot.at_mm for spot in table.layout.stock_spots()]))
        old = np.array([spot.at_mm for spot in observer.layout.stock_spots()])
        return bool(np.linalg.norm(new - old, axis=1).max() > 0.3 * CARD_LENGTH_MM)
