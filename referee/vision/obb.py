"""A user's own model: the ONNX export of a stock Ultralytics oriented-box model, whose classes are cards."""

import ast
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

import cv2
import numpy as np

from referee.common.errors import RefereeError
from referee.common.pixels import Floats, Image
from referee.rules.cards import DECK, JOKER, Card
from referee.vision.finder import Detection
from referee.vision.locator import Located, Locator, Prediction
from referee.vision.names import card_named
from referee.vision.network import session_of
from referee.vision.quads import length_px, upright
from referee.vision.reader import Reader, Reading

LARGEST_MODEL_BYTES = 500_000_000
_LEAST_CONFIDENCE, _MOST_OVERLAP, _PADDING = 0.25, 0.5, 114
"""The first and last are Ultralytics' own."""
_CLASSES: list[Card | None] = [*DECK, JOKER, None]
_MOST_ZOOM = 2.5 / 640
"""For each pixel of the model's input. `models dataset` draws cards that much larger than the locator is shown them."""
_TILES, _TILE_CARDS = 3, 1.5
"""Cards are named several at a time: so many along each side of the input, each in a square of so many card lengths."""


@dataclass(frozen=True)
class Box:
    corners: Floats
    chances: Floats
    """For each of `_CLASSES`."""


class ObbModel:
    def __init__(self, path: Path) -> None:
        if path.stat().st_size > LARGEST_MODEL_BYTES:
            raise RefereeError(f"{path} is over {LARGEST_MODEL_BYTES // 10**6} MB, which is too large for a model.")
        try:
            self._session = session_of(path.read_bytes())
        except Exception:  # ONNX Runtime's errors share no narrower base.
            raise RefereeError(f"{path} is not an ONNX model. Make one with: yolo export format=onnx") from None
        facts = self._session.get_modelmeta().custom_metadata_map
        if facts.get("task") != "obb":
            raise RefereeError(f"{path} is not an Ultralytics model of oriented boxes. Train one with: yolo obb train")
        try:
            names = [card_named(str(name)) for name in ast.literal_eval(facts["names"]).values()]
            self.height, self.width = ast.literal_eval(facts["imgsz"])
            known = [*DECK, "joker", "back"]
            self._to_classes = np.array([[name == each for each in known] for name in names], np.float32)
            self.boxes(np.zeros((8, 8, 3), np.uint8))  # or it might fail only in a game
        except Exception:
            raise RefereeError(f"{path} does not run on one picture. Export it again with only format=onnx.") from None
        if not self._to_classes[:, : len(DECK)].any():
            raise RefereeError(f"The classes of {path} are not cards, such as QS. Train it on `models dataset`.")

    def start(self, bgr: Image, _: object) -> Callable[[], list[Detection]]:
        """As `CardFinder.start`."""
        return lambda: self.find(bgr)

    def find(self, bgr: Image) -> list[Detection]:
        """What Ultralytics' `predict` finds, but with one name for each card."""
        return [
            Detection(_CLASSES[box.chances.argmax()], float(box.chances.max()), box.corners) for box in self.boxes(bgr)
        ]

    def boxes(self, bgr: Image, most_zoom: float = np.inf) -> list[Box]:
        """Surest first."""
        zoom = min(self.height / len(bgr), self.width / bgr.shape[1], most_zoom)
        width, height = (max(1, round(side * zoom)) for side in bgr.shape[1::-1])
        left, top = (self.width - width) // 2, (self.height - height) // 2
        boxed = np.full((self.height, self.width, 3), _PADDING, np.uint8)
        boxed[top : top + height, left : left + width] = cv2.resize(bgr, (width, height))
        blob = cv2.dnn.blobFromImage(boxed, 1 / 255, swapRB=True)
        rows = self._session.run(None, {self._session.get_inputs()[0].name: blob})[0][0]
        if rows.shape[1] == 7:  # It has chosen a class for each box itself.
            places, angles = rows[:, :4], rows[:, 6]
            chances = self._to_classes[rows[:, 5].astype(int)] * rows[:, 4:5]
        else:
            places, angles, chances = rows[:4].T, rows[-1], rows[4:-1].T @ self._to_classes
        scores = chances.max(axis=1)
        sure = np.flatnonzero(scores > _LEAST_CONFIDENCE)
        rectangles = [(places[i, :2].tolist(), places[i, 2:].tolist(), float(np.degrees(angles[i]))) for i in sure]
        kept = cv2.dnn.NMSBoxesRotated(rectangles, scores[sure].tolist(), 0, _MOST_OVERLAP)
        return [Box(upright((cv2.boxPoints(rectangles[i]) - (left, top)) / zoom - 0.5), chances[sure[i]]) for i in kept]


class ObbLocator(Locator):
    """The model finds the cards. The built-in locator still maps the hands."""

    takes_any_size = False  # it would take as long over a part of the picture, and see the cards larger

    def __init__(self, model: ObbModel) -> None:
        super().__init__()
        self._model = model

    def predict(self, bgr: Image, min_score: float = 0.25, gain: float | None = None) -> Prediction:
        boxes = self._model.boxes(bgr, _MOST_ZOOM * self._model.width)
        cards = [Located(box.corners, min(1.0, float(box.chances.sum())), _is_face(box)) for box in boxes]
        return replace(super().predict(bgr, 2, gain), cards=[card for card in cards if card.score >= min_score])


class ObbReader(Reader):
    """The model names each card. The built-in reader still says what lies over it, and where its corners are."""

    def __init__(self, model: ObbModel) -> None:
        super().__init__()
        self._model = model

    def read(self, bgr: Image, quads: Sequence[Floats] | Floats) -> list[Reading]:
        lots = (quads[start : start + _TILES**2] for start in range(0, len(quads), _TILES**2))
        named = [chances for lot in lots for chances in self._name(bgr, lot)]
        return [_renamed(reading, chances) for reading, chances in zip(super().read(bgr, quads), named, strict=True)]

    def _name(self, bgr: Image, quads: Sequence[Floats] | Floats) -> list[Floats]:
        side = min(self._model.width, self._model.height) // _TILES
        mosaic, middles = np.full((_TILES * side, _TILES * side, 3), _PADDING, np.uint8), []
        for quad, (row, column) in zip(quads, product(range(0, len(mosaic), side), repeat=2), strict=False):
            reach = max(2, round(_TILE_CARDS * length_px(quad)))
            around = cv2.getRectSubPix(bgr, (min(reach, max(bgr.shape)),) * 2, quad.mean(axis=0).tolist())
            mosaic[row : row + side, column : column + side] = cv2.resize(around, (side, side))
            middles.append((column + side / 2, row + side / 2))
        boxes = self._model.boxes(mosaic)
        near = ([box for box in boxes if np.hypot(*(box.corners.mean(axis=0) - at)) < side / 8] for at in middles)
        return [found[0].chances if found else np.zeros(len(_CLASSES)) for found in near]


def _is_face(box: Box) -> bool:
    return bool(box.chances[:-1].sum() > box.chances[-1])


def _renamed(reading: Reading, chances: Floats) -> Reading:
    chances = (chances + 1e-9) / max(1.0, float(chances.sum()))
    faces, joker, back = chances[: len(DECK)], float(chances[-2]), float(chances[-1])
    face = float(faces.sum()) + joker
    return replace(
        reading, scores=faces / faces.sum(), face=face, back=back, joker=joker / face, letters=0 * reading.letters
    )
