"""The mistakes that the models make, at rates taken from recorded observations (`benchmarks/errors.py`)."""

from random import Random
from typing import Literal, NamedTuple

from referee.rules import RANKS, SUITS, Card
from referee.table.observation import Chances

# Chances that a card, as it now lies, is read that way. The mistake lasts until something passes over the card.
_ON_PILE = {"missed": 0.015, "wrong": 0.0015, "poor": 0.008, "soft": 0.014}
_IN_ROW = {"missed": 0.002, "wrong": 0.0003, "poor": 0.002, "soft": 0.006}
_BENEATH_SHOWS = 0.3
"""That the card under one that is missed reads as the top."""


class Quirk(NamedTuple):
    """How a card that lies still is read."""

    kind: Literal["read", "missed", "beneath"]
    chances: Chances


def quirk(rng: Random, card: Card, on_pile: bool) -> Quirk:
    luck = rng.random()
    for name, chance in (_ON_PILE if on_pile else _IN_ROW).items():
        if (luck := luck - chance) >= 0:
            continue
        if name == "missed":
            return Quirk("beneath" if on_pile and rng.random() < _BENEATH_SHOWS else "missed", ())
        if name == "wrong":
            return Quirk("read", _reading(rng, card, rng.uniform(0.85, 0.97), right=False))
        confidence = rng.uniform(0.25, 0.8) if name == "poor" else rng.uniform(0.8, 0.98)
        return Quirk("read", _reading(rng, card, confidence, rng.random() < confidence or name == "soft"))
    return Quirk("read", ((card, rng.uniform(0.98, 0.999)),))


def under_fingers(rng: Random, card: Card, cover: float) -> Chances:
    """A fresh reading of a card that is moving or partly hidden."""
    confidence = (
        rng.uniform(0.15, 0.85) if rng.random() < 0.12 + 0.6 * cover else 0.99 - (0.08 + 0.15 * cover) * rng.random()
    )
    return _reading(rng, card, confidence, rng.random() < confidence**0.7 or confidence > 0.93)


def _reading(rng: Random, card: Card, confidence: float, right: bool) -> Chances:
    """The runner-up is another rank, or the other suit of its colour."""
    if card.rank and rng.random() < 0.3:
        other = Card(card.rank, SUITS[-1 - SUITS.index(card.suit)])
    else:
        other = Card((card.rank + rng.randrange(len(RANKS) - 1)) % len(RANKS) + 1, card.suit or SUITS[0])
    second = min(0.9 * confidence, 1 - confidence) * rng.random() ** 2
    return ((card, confidence), (other, second)) if right else ((other, confidence), (card, second))
