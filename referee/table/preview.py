"""What the calibrator sees, for the person who is aiming the camera."""

import math

import numpy as np

from referee.common.area import TableArea
from referee.common.pixels import Floats, Image, size_of
from referee.common.view import CameraView, Mark
from referee.table.advice import Face, advise
from referee.table.calibrator import Calibrator
from referee.table.cards import ON_TOP, TOUCHED, TableCard
from referee.table.frame import area_of
from referee.table.observer import Observer
from referee.table.plane import project
from referee.table.sizes import CARD_LENGTH_MM

_ADVISE_S = 2.0
_LEAST_SHOWN = 0.5
_SHOWN_S = 3.0
"""Arms hide a whole row for less than this."""
_ENDS_MM = np.array([[0, 0.4], [0, -0.4]]) * CARD_LENGTH_MM


class Preview:
    def __init__(self, calibrator: Calibrator) -> None:
        self._calibrator = calibrator
        self._t = 0.0
        self._advised_t = -math.inf
        self._advice: tuple[str, ...] = ()

    def count_frame(self, t: float) -> None:
        self._t = t

    def view(self) -> CameraView:
        calibrator, picture, observer = self._calibrator, self._calibrator.picture, self._calibrator.observer
        if picture is None:
            return CameraView()
        t = self._t
        if t - self._advised_t >= _ADVISE_S:
            self._advised_t, self._advice = t, self._advise(picture, t)
        if observer is None or not calibrator.reviser.has_found_game:
            return CameraView(self.marks(), None, self._advice)
        to_picture, size = observer.canvas.to_picture, size_of(picture)
        area = area_of(to_picture, observer.layout, size)
        corners = self._fractions(np.array(area.corners) * size, picture)
        lines = self._lines_in_view(observer, picture)
        places = tuple(self._fractions(project(to_picture, line), picture) for line in lines) if lines else None
        return CameraView(self.marks(), TableArea(corners, area.size_mm), self._advice, places=places)

    def marks(self) -> tuple[Mark, ...]:
        picture, observer = self._calibrator.picture, self._calibrator.observer
        if picture is None:
            return ()
        if observer is None:
            return tuple(Mark(self._fractions(each.corners, picture), each.name) for each in self._calibrator.found)
        cards = [card for card in observer.cards if card.on_top > ON_TOP]
        corners_mm = np.array([card.corners_mm for card in cards]).reshape(-1, 2)
        corners = self._fractions(project(observer.canvas.to_picture, corners_mm), picture)
        return tuple(Mark(corners[4 * n : 4 * n + 4], _label(card)) for n, card in enumerate(cards))

    def _lines_in_view(self, observer: Observer, picture: Image) -> list[Floats] | None:
        """Both rows, or Speed's piles, if each lies whole in the picture and has lately shown a card."""
        layout = observer.layout
        lines = list(layout.rows.values()) if layout.rows["A"] else [list(layout.piles.values())]
        points = [np.array([slot.at_mm for slot in line]) for line in lines]
        ends = project(observer.canvas.to_picture, np.vstack(points)[:, None] + _ENDS_MM)
        is_whole = np.all((ends > 0) & (ends < picture.shape[1::-1]))
        is_showing = all(any(self._t - slot.shown_t < _SHOWN_S for slot in line) for line in lines)
        return points if is_whole and is_showing else None

    def _fractions(self, points_px: Floats, picture: Image) -> tuple[tuple[float, float], ...]:
        fractions = (points_px / picture.shape[1::-1]).tolist()
        return tuple((1 - x if self._calibrator.seating.mirrored else x, y) for x, y in fractions)

    def _advise(self, picture: Image, t: float) -> tuple[str, ...]:
        observer, is_speed = self._calibrator.observer, not self._calibrator.reviser.places
        if observer is None:
            faces = [Face(each.corners, each.confidence) for each in self._calibrator.found if each.card]
            return advise(picture, faces, False, is_speed)
        resting = [
            card
            for card in observer.cards
            if card.face_up and card.on_top > ON_TOP and card.cover < TOUCHED and t - card.since > 0.3
        ]
        faces = [Face(card.best_reading.corners, card.confidence) for card in resting]
        in_view = self._calibrator.reviser.has_found_game and self._lines_in_view(observer, picture) is not None
        return advise(picture, faces, in_view, is_speed)


def _label(card: TableCard) -> str:
    return "back" if not card.face_up else str(card.card) if card.confidence >= _LEAST_SHOWN else "?"
