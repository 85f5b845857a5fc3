import math
from dataclasses import replace

import cv2
import numpy as np
import pytest

from referee.learning.art import drawn_art
from referee.learning.training.arms import cut_out_arm
from referee.learning.training.sprite import Sprite
from referee.learning.training.stage import Stage
from referee.rules import Card
from referee.vision.finder import CardFinder
from referee.vision.locator import Locator
from referee.vision.reader import Reader


class Table:
    """Green felt seen from above. Places are complex numbers, in card lengths from the middle."""

    def __init__(self, art, size_px=640, card_px=120, tilt_deg=0):
        self.art, self.deck = art, art.decks[0]
        self.stage = Stage(size_px, card_px, math.radians(tilt_deg), 0, np.random.default_rng(3))
        self.stage.pixels[:] = (60, 110, 40, 0)

    def lay(self, name, place=0j, angle=0.0):
        card = None if name == "back" else Card.parse(name)
        self.stage.lay_card(Sprite(self.deck.faces[card] if card else self.deck.backs[0]), card, place, angle)
        return self.stage.laid[-1].quad

    def reach(self, tip, heading):
        arm = cut_out_arm(self.art.hands[0], np.random.default_rng(0))
        self.stage.lay_arm(replace(arm, tip_px=(0, arm.sprite.height / 2)), tip, heading)

    @property
    def picture(self):
        return cv2.cvtColor(self.stage.pixels, cv2.COLOR_BGRA2BGR)


@pytest.fixture(scope="session")
def art():
    return drawn_art(11, decks=3, surfaces=4, hands=2)


@pytest.fixture
def table(art):
    return lambda **view: Table(art, **view)


@pytest.fixture(scope="session")
def locator():
    return Locator()


@pytest.fixture(scope="session")
def reader():
    return Reader()


@pytest.fixture(scope="session")
def finder(locator, reader):
    return CardFinder(locator, reader)
