"""The contact sheet: each cut-out under the name that it will be learned by."""

from pathlib import Path

import cv2

from referee.common.errors import RefereeError
from referee.common.pixels import Image
from referee.common.storage import replacing
from referee.learning.art.paint import WHITE, Colour, blank, box, line, resized, stamp
from referee.learning.decks.gathered import Gathered
from referee.rules import DECK, RANKS, SUITS

_CARD_W, _CARD_H = 125, 175
_CELL_W, _CELL_H = 141, 222
_GROUND: Colour = (52, 74, 38)
_WARNING: Colour = (80, 200, 255)


def write_sheet(deck: Gathered, path: Path) -> None:
    sheet = blank(_CELL_W * (len(RANKS) + bool(deck.backs) + bool(deck.jokers)), _CELL_H * len(SUITS), _GROUND)
    for card in DECK:
        picture = deck.faces[card].picture if card in deck.faces else None
        fault = deck.faults.get(card, "a stand-in?" * (card in deck.stand_ins)).partition(":")[0]
        _add_cell(sheet, *divmod(card.index, len(RANKS)), picture, str(card), fault)
    for row, back in enumerate(deck.backs):
        _add_cell(sheet, row, len(RANKS), back.picture, "back", "")
    for row, joker in enumerate(deck.jokers):
        _add_cell(sheet, row, len(RANKS) + bool(deck.backs), joker.picture, "joker", "")
    try:
        with replacing(path) as scratch:
            scratch.write_bytes(cv2.imencode(".png", sheet)[1].tobytes())
    except OSError as error:
        raise RefereeError(f"Cannot write {path}: {error.strerror}.") from None


def _add_cell(sheet: Image, row: int, column: int, picture: Image | None, name: str, fault: str) -> None:
    left, top = column * _CELL_W + 8, row * _CELL_H + 36
    if picture is not None:
        small = resized(picture, _CARD_W, _CARD_H)
        stamp(sheet, small[..., 3], left + _CARD_W / 2, top + _CARD_H / 2, small[..., :3].copy())
    if fault:
        line(sheet, box(left - 2, top - 2, left + _CARD_W + 1, top + _CARD_H + 1, 8), _WARNING, 3, closed=True)
    text, size, colour = (f"{name} {fault}", 0.47, _WARNING) if fault else (name, 0.7, WHITE)
    cv2.putText(sheet, text, (left, top - 10), cv2.FONT_HERSHEY_SIMPLEX, size, colour, 1, cv2.LINE_AA)
