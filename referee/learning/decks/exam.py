"""Marking a reader on fresh views of the user's cards, which training never sees."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from referee.common.pixels import Floats, Image
from referee.learning.art import Deck, draw_surface
from referee.learning.training.camera import photograph
from referee.learning.training.props import pick
from referee.learning.training.sprite import Sprite
from referee.learning.training.stage import Stage, any_angle
from referee.rules import JOKER, Card
from referee.vision.reader import Reader

_SEED = 1
_CARD_PX = (75, 150)
_STEEPEST_TILT = math.radians(40)
_SURE = 0.5
_GOOD_ENOUGH, _WEAK = 0.95, 2 / 3


@dataclass(frozen=True)
class Marks:
    by_card: dict[Card | None, float]
    """The share of each card's views that were read right. None is the back."""

    @property
    def accuracy(self) -> float:
        return float(np.mean(list(self.by_card.values())))

    @property
    def weak_cards(self) -> list[Card]:
        """The faces that are misread or not read in over a third of their views."""
        return [card for card, share in self.by_card.items() if card and share < _WEAK]

    @property
    def is_good(self) -> bool:
        return self.accuracy >= _GOOD_ENOUGH and min(self.by_card.values()) >= _WEAK


class Exam:
    """Each card on assorted tables, at assorted sizes and angles, in assorted light. The same for every reader."""

    def __init__(self, deck: Deck, views_per_card: int) -> None:
        rng = np.random.default_rng(_SEED)
        surfaces = [draw_surface(rng) for _ in range(12)]
        pictures: dict[Card | None, list[Image]] = {card: [face] for card, face in deck.faces.items()}
        if deck.jokers:
            pictures[JOKER] = deck.jokers
        if deck.backs:
            pictures[None] = deck.backs
        self._views = {card: list(_views(each, surfaces, views_per_card, rng)) for card, each in pictures.items()}

    def __len__(self) -> int:
        return sum(map(len, self._views.values()))

    def mark(self, reader: Reader) -> Marks:
        def is_right(card: Card | None, view: Image, quad: Floats) -> bool:
            (reading,) = reader.read(view, [quad])
            sure = reading.back if card is None else reading.confidence * (reading.card == card)
            return sure * (1 - reading.covered) > _SURE

        views = self._views.items()
        return Marks({card: float(np.mean([is_right(card, *view) for view in each])) for card, each in views})


def _views(pictures: list[Image], surfaces: list[Image], count: int, rng: Generator) -> Iterator[tuple[Image, Floats]]:
    sprites = [Sprite(picture) for picture in pictures]
    for _ in range(count):
        card_px = rng.uniform(*_CARD_PX)
        stage = Stage(int(1.6 * card_px), card_px, rng.uniform(0, _STEEPEST_TILT), any_angle(rng), rng)
        stage.spread(pick(surfaces, rng))
        stage.lay_card(pick(sprites, rng), None, 0j, math.pi * rng.integers(2))
        yield photograph(stage.pixels, rng), stage.laid[0].quad + rng.normal(0, 0.01 * card_px, (4, 2))
