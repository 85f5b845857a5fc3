"""The index reader's lessons: one corner of a court card."""

import cv2
import numpy as np
from numpy.random import Generator

from referee.common.pixels import Floats, Image
from referee.learning.art.paint import CARD_H, CARD_W, any_colour, blank, chance, hsv, line, resized, stamp
from referee.learning.training.props import Props, pick
from referee.vision.index import CORNER, CORNER_SIZE, LETTERS, NO_LETTER, on_white

_AROUND_PX = 24
_WIDTH, _HEIGHT = 100, 135
"""Of the card's corner, at the size that art has."""
_PAPER = (240, 240, 240)


def draw_corner(props: Props, rng: Generator) -> tuple[Image, Floats]:
    """A corner as the index reader is shown it, and the number of its letter."""
    pack = props.pack(rng)
    card = pick([card for card in pack.cards if card.rank > 10] or pack.cards, rng)
    face = pack.face(card).bgra[..., :3]
    if card.rank > 10 and chance(rng, 0.15):
        letter = pack.letters[card.rank - 10]
        corner = resized(face[: len(face) * _HEIGHT // CARD_H, : face.shape[1] * _WIDTH // CARD_W], _WIDTH, _HEIGHT)
    else:
        letter = pick((*LETTERS, "J", "Q", "K", "K", "Kn", ""), rng)
        corner = _print(letter, face, props, rng)
    around = _PAPER if chance(rng, 0.4) else any_colour(rng)
    picture = cv2.copyMakeBorder(corner, _AROUND_PX, 0, _AROUND_PX, 0, cv2.BORDER_CONSTANT, value=around)
    for _ in range(rng.poisson(0.5)):  # The edges and the print of the cards beneath.
        ends = rng.uniform(0, (_AROUND_PX, _HEIGHT), (2, 2))[:, :: pick((1, -1), rng)]
        line(picture, ends, any_colour(rng), rng.uniform(1, 6))
    if chance(rng, 0.04):
        letter, picture = "", resized(props.surface(rng)[:150, :150], *picture.shape[1::-1])
    return on_white(_film(picture, rng)), np.array(
        [LETTERS.index(letter) if letter in LETTERS else NO_LETTER], np.float32
    )


def _print(letter: str, face: Image, props: Props, rng: Generator) -> Image:
    """A letter and its pip, beside a piece of a court's picture."""
    masks, pips = props.typeface(rng)
    corner, mask = blank(_WIDTH, _HEIGHT, _PAPER), masks[letter or "K"]
    ink = hsv(rng.uniform(-0.03, 0.03), 0.9, rng.uniform(0.65, 1)) if chance(rng, 0.5) else hsv(0.6, 0.2, 0.15)
    ink = any_colour(rng) if chance(rng, 0.06) else ink
    tall, wide = mask.shape
    left, top = rng.uniform(3, 15), rng.uniform(8, 24)
    margin, head = min(round(left + wide + rng.uniform(0, 8)), _WIDTH - 5), int(rng.integers(14, 60))
    x, y = rng.integers((30, 8), (60, 40))
    corner[head:, margin:] = resized(face[y : y + 70, x : x + 45], _WIDTH - margin, _HEIGHT - head)
    if chance(rng, 0.6):
        line(corner, [(margin, _HEIGHT), (margin, head), (_WIDTH, head)], hsv(0.6, rng.random(), 0.3))
    pip = pick(pips, rng)
    if chance(rng, 0.7):
        size = rng.uniform(28, 52)
        stamp(corner, resized(pip, size, 1.15 * size), margin + size / 2 + rng.uniform(0, 6), top + 0.65 * size, ink)
    if letter:
        stamp(corner, cv2.flip(mask, 1) if chance(rng, 0.03) else mask, left + wide / 2, top + tall / 2, ink)
        size = masks["K"].shape[1] * rng.uniform(0.7, 1.1)
        stamp(
            corner, resized(pip, size, 1.15 * size), left + wide / 2, top + tall + 0.6 * size + rng.uniform(2, 9), ink
        )
    return corner


def _film(picture: Image, rng: Generator) -> Image:
    """As on a card from 75 to 400 px long, cut out from slightly wrong corners."""
    size = np.array(picture.shape[1::-1])
    small = np.rint(size * np.minimum(75 * 5.3 ** rng.random() / CARD_H * rng.uniform(0.8, 1, 2), 0.6))
    seen = cv2.GaussianBlur(resized(picture, *small), (0, 0), rng.uniform(0.2, 0.8))
    if chance(rng, 0.4):
        seen = cv2.addWeighted(seen, 1.7, cv2.GaussianBlur(seen, (0, 0), 1), -0.7, 0)
    if chance(rng, 0.4):
        quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(45, 95))]
        seen = np.asarray(cv2.imdecode(cv2.imencode(".jpg", seen, quality)[1], cv2.IMREAD_COLOR))
    outline = CORNER * (CARD_W, CARD_H) + _AROUND_PX + rng.normal(0, 4, 2) + rng.normal(0, 2.5, (4, 2))
    frame = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * CORNER_SIZE - 0.5
    mapping = cv2.getPerspectiveTransform((outline * small / size - 0.5).astype(np.float32), frame.astype(np.float32))
    return cv2.warpPerspective(seen, mapping, CORNER_SIZE, borderMode=cv2.BORDER_REPLICATE)
