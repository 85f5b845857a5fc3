"""Simulated photographs of a deck laid out for `train`, and a deck made to defeat the built-in reader."""

from collections.abc import Sequence

import cv2
import numpy as np

from referee.common.pixels import Image
from referee.learning.art import Deck, draw_deck, draw_surface
from referee.learning.art.paint import CARD_H, CARD_W, arc, blank, cut_card, fill, hsv, line, resized, rosette, stamp
from referee.learning.art.patterns import floral, tiled
from referee.learning.art.pips import draw_pips
from referee.rules import DECK, Card


def suit_rows(deck: Deck, suits: str = "CDHS") -> list[list[Image | None]]:
    return [[deck.faces[Card(rank, suit)] for rank in range(1, 14)] for suit in suits]


def photograph_rows(rows: Sequence[Sequence[Image | None]], seed: int = 0, card_px: int = 140) -> Image:
    """Cards laid by hand and seen from a little in front. None leaves a gap."""
    rng = np.random.default_rng(seed)
    pitch = np.array([0.84, 1.16]) * card_px
    width, height = (pitch * (max(map(len, rows)) + 1, len(rows) + 1)).astype(int).tolist()
    table = tiled(draw_surface(rng), width, height)
    side = round(1.3 * card_px)
    for row, cards in enumerate(rows):
        for column, card in enumerate(cards):
            if card is not None:
                small = resized(card, card_px * CARD_W / CARD_H, card_px)
                middle = small.shape[1] / 2, small.shape[0] / 2
                turning = cv2.getRotationMatrix2D(middle, rng.normal(0, 2) + 180 * rng.integers(2), 1)
                turning[:, 2] += np.subtract(side / 2, middle)
                laid = cv2.warpAffine(small, turning, (side, side))
                x, y = pitch * (column + 1, row + 1) + rng.normal(0, (0.012, 0.025)) * card_px
                stamp(table, cv2.blur(laid[..., 3], (5, 5)) // 2, x + 1, y + 1, (0, 0, 0))
                stamp(table, laid[..., 3], x, y, laid[..., :3].copy())
    frame = np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32)
    seen = frame + np.array([[1, 0.3], [-1, 0], [0, -0.2], [0, 0]], np.float32) * 0.12 * height
    view = cv2.warpPerspective(
        table, cv2.getPerspectiveTransform(frame, seen), (width, height), borderMode=cv2.BORDER_REPLICATE
    )
    light = np.linspace(0.95, 0.75, width)[:, None] * (0.88, 0.96, 1)
    return np.asarray(np.clip(view * light + rng.normal(0, 2, (height, width, 1)), 0, 255), np.uint8)


def foreign_deck(seed: int = 0) -> Deck:
    """Indices in an invented script, flowers in place of pips and courts, and a white back with a small crest."""
    rng = np.random.default_rng(seed)
    pips, runes = draw_pips(rng), rng.uniform((10, 14), (38, 58), (13, 6, 2))
    faces = {}
    for card in DECK:
        ink = hsv(0.99, 0.9, 0.8) if card.red else hsv(0, 0, 0.1)
        image = blank(CARD_W, CARD_H, (250, 250, 250))
        flowers = floral(rng, 170, [(250, 250, 250), *(hsv(rng.random(), 0.7, 0.7) for _ in range(3))])
        stamp(image, np.full((170, 170), 255, np.uint8)[:, :150], CARD_W / 2, CARD_H / 2, flowers[:, :150].copy())
        fill(image, rosette(CARD_W / 2, CARD_H / 2, 16 + 4 * card.rank, card.rank + 2, 0.5), ink)
        for _ in range(2):
            line(image, runes[card.rank - 1], ink, 4)
            stamp(image, resized(pips[card.suit], 28, 32), 25, 84, ink)
            image = cv2.rotate(image, cv2.ROTATE_180)
        faces[card] = cut_card(image)
    back = blank(CARD_W, CARD_H, (245, 248, 250))
    line(back, arc(CARD_W / 2, CARD_H / 2, 52, 66), (40, 40, 40), 3)
    stamp(back, resized(pips["S"], 60, 72), CARD_W / 2, CARD_H / 2, (40, 40, 40))
    return Deck("foreign", faces, [cut_card(back)])


def ordinary_deck() -> Deck:
    return draw_deck(np.random.default_rng(8))
