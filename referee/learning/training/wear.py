"""Changes to one card's print, so that the reader meets far more decks than there are."""

import cv2
import numpy as np
from numpy.random import Generator

from referee.common.pixels import Image
from referee.learning.training.props import FACE_SIZE, Props, pick
from referee.learning.training.sprite import Sprite
from referee.rules.cards import Card

_WIDTH, _HEIGHT = FACE_SIZE
_ROWS, _COLUMNS = np.indices((_HEIGHT, _WIDTH), np.float32)


def reprint(face: Sprite, card: Card, props: Props, rng: Generator, index_is_legible: bool) -> Sprite:
    """The same card from another maker, after some years of play."""
    bgra = face.bgra.copy()
    if props.swaps_centres and str(card) == "AS" and rng.random() < 0.35:
        _print_logo(bgra, pick(props.logos, rng))
    elif props.swaps_centres and index_is_legible and rng.random() < (0.3 if card.rank in (1, 11, 12, 13) else 0.12):
        _replace_centre(bgra, card, props, rng)
    if rng.random() < 0.25:  # Bolder or finer strokes.
        changed = (cv2.erode if rng.random() < 0.6 else cv2.dilate)(bgra, np.ones((2, 2), np.uint8))
        bgra = cv2.addWeighted(bgra, 0.3, changed, 0.7, 0)
    if rng.random() < 0.6:
        bgra = _move_print(bgra, rng)
    if rng.random() < 0.5:
        bgra = _change_inks(bgra, rng)
    if rng.random() < 0.15:
        _scuff(bgra, rng)
    bgra[..., 3] = face.bgra[..., 3]
    return Sprite(_bend(bgra, rng) if rng.random() < 0.2 else bgra)


def _print_logo(bgra: Image, logo: Image) -> None:
    """Makers sign the ace of spades, so a black ace with a strange middle is nearly always that one."""
    middle = np.s_[_HEIGHT // 9 : -_HEIGHT // 9, _WIDTH // 5 : -_WIDTH // 5]
    bgra[middle] = logo[middle]


def _replace_centre(bgra: Image, card: Card, props: Props, rng: Generator) -> None:
    """Put another picture in the middle, so that the index has to decide. Makers fill it with anything."""
    chance = rng.random()
    if chance < 0.65:
        pack = props.pack(rng)
        alike = [other for other in pack.cards if other.rank > 10 and card.rank > 10]
        donor = pack.face(pick(alike or pack.cards, rng)).bgra
    else:
        donor = cv2.resize((props.back(rng) if chance < 0.85 else props.joker(rng)).bgra, FACE_SIZE)
        if card.rank == 1 and not card.red:
            donor = cv2.cvtColor(cv2.cvtColor(donor, cv2.COLOR_BGRA2GRAY), cv2.COLOR_GRAY2BGRA)
    middle = np.zeros((_HEIGHT, _WIDTH), np.uint8)
    axes = int(_WIDTH * rng.uniform(0.22, 0.34)), int(_HEIGHT * rng.uniform(0.25, 0.42))
    cv2.ellipse(middle, (_WIDTH // 2, _HEIGHT // 2), axes, 0, 0, 360, 1, -1)
    cv2.copyTo(donor, middle, bgra)


def _move_print(bgra: Image, rng: Generator) -> Image:
    """Wider or narrower margins, off centre."""
    zoom_x, zoom_y = rng.uniform(0.9, 1.02), rng.uniform(0.93, 1.015)
    x, y = rng.normal(0, 1.0, 2) + np.array([(1 - zoom_x) * _WIDTH, (1 - zoom_y) * _HEIGHT]) / 2
    paper = np.median(bgra[20:-20:8, 2], axis=0).tolist()
    bgra[bgra[..., 3] < 250] = paper
    return cv2.warpAffine(bgra, np.array([[zoom_x, 0, x], [0, zoom_y, y]]), FACE_SIZE, borderValue=paper)


def _change_inks(bgra: Image, rng: Generator) -> Image:
    """Reds from orange to maroon and blacks from grey to navy, on the same paper."""
    inks = np.eye(3) * rng.uniform(0.75, 1.25) + rng.normal(0, 0.05, (3, 3))
    darkening = rng.uniform(0, 0.4) * rng.integers(2)
    inks[2] += np.array([0, darkening, -darkening])
    colours = np.eye(4, 5)
    colours[:3, :3], colours[:3, 4] = inks, 240 * (1 - inks.sum(axis=1))
    return cv2.transform(bgra, colours)


def _scuff(bgra: Image, rng: Generator) -> None:
    """Creases, and a grubby edge."""
    for _ in range(rng.integers(3)):
        start, end = (rng.uniform(-0.2, 1.2, (2, 2)) * FACE_SIZE).astype(int).tolist()
        cv2.line(bgra, start, end, (*[rng.uniform(190, 250)] * 3, 255), 1, cv2.LINE_AA)
    cv2.rectangle(bgra, (0, 0), (_WIDTH - 1, _HEIGHT - 1), (*[rng.uniform(130, 255)] * 3, 255), int(rng.integers(1, 3)))


def _bend(bgra: Image, rng: Generator) -> Image:
    """Bow the card between its corners, with the shading that a curve brings."""
    along = _ROWS / _HEIGHT if rng.random() < 0.6 else _COLUMNS / _WIDTH
    bow = 4 * along * (1 - along)
    x, y = rng.normal(0, 2.2, 2).tolist()
    bent = cv2.remap(bgra, _COLUMNS + x * bow, _ROWS + y * bow, cv2.INTER_LINEAR)
    shade = cv2.convertScaleAbs(1 - rng.uniform(0, 0.25) * np.abs(along - rng.random()), alpha=255)
    return cv2.multiply(bent, cv2.cvtColor(shade, cv2.COLOR_GRAY2BGRA), scale=1 / 255)
