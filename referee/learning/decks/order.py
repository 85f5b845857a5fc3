"""Finds cards in the wrong place without reading them: each should be like the others of its rank and suit."""

from collections.abc import Mapping, Sequence
from itertools import product

import cv2
import numpy as np

from referee.common.pixels import Floats, Image
from referee.learning.decks.likeness import ink_of
from referee.rules import DECK, Card

# Rows and columns of a card at half its size, less its edge.
_INDEX, _INDEX_PIP = np.s_[0:21, 0:16], np.s_[18:44, 0:18]
_HALF_FACE = np.s_[0:40, 0:28]
"""At an eighth of its size, where only the pips' layout is left."""
_LEAST_GAIN = 0.8
"""How much better two cards must fit each other's place. Lower, and a deck that is in order may be refused."""


def misplaced(faces: Mapping[Card, Image]) -> dict[Card, Card]:
    """For a whole deck: each place that holds the wrong card, and the card that it holds."""
    pictures = [faces[card] for card in DECK]
    inks = [ink_of(picture) for picture in pictures]
    index = _unlikeness([_shrunk(ink, 2) for ink in inks], _INDEX, 3)
    layout = _unlikeness([_shrunk(ink, 8) for ink in inks], _HALF_FACE, 1)
    pip = _unlikeness([_shrunk(picture[8:-8, 6:-6, :3], 2) for picture in pictures], _INDEX_PIP, 3)
    ranks, suits = np.array([card.rank for card in DECK]), np.array([card.suit for card in DECK])

    order = np.arange(len(DECK))
    for _ in DECK:
        as_laid = np.ix_(order, order)
        by_rank, by_suit = _gains((index + layout)[as_laid] / 2, ranks), _gains(pip[as_laid], suits)
        gains = np.where(ranks[:, None] == ranks, by_suit, by_rank)
        if gains.max() < _LEAST_GAIN:
            break
        pair = np.array(np.unravel_index(gains.argmax(), gains.shape))
        order[pair] = order[pair[::-1]]
    return {DECK[place]: card for place, card in zip(order, DECK, strict=True) if DECK[place] != card}


def _gains(unlikeness: Floats, groups: Floats) -> Floats:
    """For each two cards, what they gain together by joining each other's group."""
    fits = {group: np.nanmedian(unlikeness[:, groups == group], axis=1) for group in set(groups)}
    at_place = np.stack([fits[group] for group in groups], axis=1)
    gains = at_place.diagonal()[:, None] - at_place
    return np.asarray(gains + gains.T)


def _unlikeness(pictures: Sequence[Floats], part: tuple[slice, slice], slack_px: int) -> Floats:
    """Of each two cards in one part, at both ends and either way up. It is NaN for a card and itself."""
    ends = np.stack([end for picture in pictures for end in (picture, picture[::-1, ::-1])])
    ends = np.pad(ends, [(0, 0), (slack_px, slack_px), (slack_px, slack_px)] + [(0, 0)] * (ends.ndim - 3), "edge")

    def patches(down: int, across: int) -> Floats:
        flat = ends[:, down:, across:][:, *part].reshape(len(ends), -1)
        flat = flat - flat.mean(axis=1, keepdims=True)
        return np.asarray(flat / (np.linalg.norm(flat, axis=1, keepdims=True) + 1e-6))

    centred = patches(slack_px, slack_px)
    alike = np.max([centred @ patches(*shift).T for shift in product(range(2 * slack_px + 1), repeat=2)], axis=0)
    alike = np.maximum(alike, alike.T)
    alike = np.maximum(alike[::2, ::2] + alike[1::2, 1::2], alike[::2, 1::2] + alike[1::2, ::2]) / 2
    np.fill_diagonal(alike, np.nan)
    return np.asarray(np.log(1.03 - alike))


def _shrunk(picture: Image | Floats, times: int) -> Floats:
    small = cv2.resize(picture.astype(np.float32), None, fx=1 / times, fy=1 / times, interpolation=cv2.INTER_AREA)
    return np.asarray(cv2.GaussianBlur(small, (0, 0), 0.8), np.float32)
