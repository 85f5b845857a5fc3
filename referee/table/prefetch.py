"""The part of a look that needs no earlier one, so that a second core can do it for frames still to be judged."""

from dataclasses import dataclass

import cv2

from referee.common.pixels import Image
from referee.sources import Frame
from referee.table.canvas import Canvas
from referee.table.changes import Changes
from referee.vision.locator import Locator, Prediction


@dataclass(frozen=True, slots=True)
class Prefetched:
    """It saves time and changes nothing: a look does it again if the canvas has moved, or the prediction is lacking."""

    canvas: Canvas
    picture: Image
    flat: Image
    prediction: Prediction | None


class Prefetcher:
    def __init__(self, locator: Locator) -> None:
        self._locator, self._changes = locator, Changes()

    def prepare(self, frame: Frame, canvas: Canvas, mirrored: bool) -> Prefetched:
        picture = cv2.flip(frame.image, 1) if mirrored else frame.image
        flat = canvas.draw(picture)
        return Prefetched(
            canvas, picture, flat, None if self._changes.find(flat) is None else self._locator.predict(flat)
        )
