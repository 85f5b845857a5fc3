"""Drawing the referee's view over a frame."""

from collections.abc import Mapping

import cv2
import numpy as np

from referee.app.report.lettering import lettering
from referee.common.pixels import Image
from referee.common.view import CameraView, GameView
from referee.rules import PLAYERS, Player

Colour = tuple[int, int, int]

# The pages' colours, as BGR.
_PANEL, _INK, _GOLD = (22, 25, 12), (230, 241, 244), (87, 200, 255)
_TONES = {"fault": (128, 138, 255), "go": (168, 224, 123), "result": _GOLD, "plain": _INK}
_PLAYER_COLOURS = {"A": _GOLD, "B": (255, 205, 127)}


class Overlay:
    def __init__(self, names: Mapping[Player, str]) -> None:
        self._names = names

    def draw(self, image: Image, game: GameView, camera: CameraView, caption: str, tone: str) -> Image:
        """The picture with its cards marked, and a strip below it, so that no words cover the table."""
        height, width = image.shape[:2]
        unit = max(1, min(height, width) // 90)
        canvas = cv2.copyMakeBorder(image, 0, 12 * unit, 0, 0, cv2.BORDER_CONSTANT, value=_PANEL)
        for mark in camera.marks:
            corners = (np.array(mark.corners) * (width, height)).round().astype(np.int32)
            cv2.polylines(canvas[:height], [corners], True, _GOLD, max(1, unit // 4), cv2.LINE_AA)
            if mark.label != "back":
                x, y = int(corners[:, 0].mean()), int(corners[:, 1].max())
                box = (x - 4 * unit, y - 2 * unit, 8 * unit, 4 * unit)
                cv2.rectangle(canvas[:height], box, _PANEL, cv2.FILLED)
                _write(canvas[:height], mark.label, box, _INK)

        side = width // 5
        for player, x in zip(PLAYERS, (0, width - side), strict=True):
            colour = _PLAYER_COLOURS[player]
            _write(canvas, self._names[player], (x, height + unit, side, 5 * unit), colour)
            if player in game.cards:
                count = f"{'about ' if game.estimated else ''}{game.cards[player]} left"
                _write(canvas, count, (x, height + 6 * unit, side, 5 * unit), _INK)
        if caption:
            box = (side, height + 2 * unit, width - 2 * side, 8 * unit)
            cv2.rectangle(canvas, box, _TONES[tone], cv2.FILLED)
            _write(canvas, caption, box, _PANEL)
        return canvas


def _write(canvas: Image, text: str, box_xywh: tuple[int, int, int, int], colour: Colour) -> None:
    """A card's label may hang over the picture's edge."""
    x, y, width, height = box_xywh
    box = canvas[max(0, y) : max(0, y + height), max(0, x) : max(0, x + width)]
    if box.size:
        ink = lettering(text, width, height)[max(0, -y) :, max(0, -x) :][: box.shape[0], : box.shape[1]]
        plain = cv2.rectangle(np.empty_like(box), (0, 0, width, height), colour, cv2.FILLED)
        box[:] = cv2.blendLinear(box, plain, 1 - ink, ink)
