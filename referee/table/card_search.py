"""Looking for cards all over the picture, when it is not known where the rows are."""

from dataclasses import replace

import numpy as np

from referee.common.pixels import Floats, Image
from referee.table.canvas import Canvas, whole_table_mm
from referee.table.cards import ON_TOP, on_table
from referee.table.plane import fit_plane, project
from referee.vision.finder import CardFinder, Detection, without_printed_jokers
from referee.vision.language import Language
from referee.vision.locator import Locator
from referee.vision.quads import is_convex
from referee.vision.reader import Reader

_FIX_A_PLANE = 4


class CardSearch:
    def __init__(self, locator: Locator, reader: Reader) -> None:
        self._locator, self._reader = locator, reader
        self._finder = CardFinder(locator, reader)
        self._canvas: Canvas | None = None

    def everywhere(self, picture: Image) -> list[Detection]:
        """Knowing nothing: try every size that a card can have in a picture that holds two rows."""
        sizes_px = max(45.0, min(picture.shape[:2]) / 14), max(picture.shape[:2]) / 3.5
        found = self._finder.find(picture, sizes_px, quick=True)
        # Far cards in a tilted picture are found better once the near ones have shown how to flatten it.
        for _ in range(2 if 0 < len(found) < _FIX_A_PLANE else min(1, len(found))):
            flattened = self.on_plane(picture, np.linalg.inv(fit_plane(surest_outlines(found))))
            found = flattened if len(flattened) >= len(found) else found
        return found

    def on_plane(self, picture: Image, to_picture: Floats, least_faces: int = 0) -> list[Detection]:
        """Knowing the plane, at a tenth of the cost. With too few faces to be worth reading, none is named."""
        if self._canvas is None or self._canvas.to_picture is not to_picture:
            self._canvas = Canvas(to_picture, whole_table_mm(to_picture, picture))
        cards = on_table(self._locator.predict(self._canvas.draw(picture), 0.4).cards, self._canvas, 0.0)
        quads = [project(to_picture, card.corners_mm) for card in cards]
        if sum(card.looks_face_up for card in cards) < least_faces:
            return [Detection(None, card.score, quad) for card, quad in zip(cards, quads, strict=True)]
        found = []
        for card, reading in zip(cards, self._reader.read(picture, quads), strict=True):
            card.add(reading, Language(), 0.0)
            if card.on_top > ON_TOP and reading.face + reading.back > 0.5 and is_convex(reading.corners):
                found.append(Detection(card.card, card.confidence, reading.corners))
        return without_printed_jokers(found)


def surest_outlines(found: list[Detection]) -> Floats:
    """The faces, if there are enough to fix the plane: a box or a pattern in the cloth can pass for a back."""
    faces = [each for each in found if each.card]
    return np.array([each.corners for each in (faces if len(faces) >= _FIX_A_PLANE else found)], float)


def mirror(found: list[Detection], width_px: int) -> list[Detection]:
    flip = np.array([[-1.0, 0, width_px - 1], [0, 1, 0], [0, 0, 1]])
    return [replace(each, corners=project(flip, each.corners)[[1, 0, 3, 2]]) for each in found]
