"""The ways that cards, hands and clutter lie on a table."""

import cmath
import math
from functools import partial

import cv2
import numpy as np
from numpy.random import Generator

from referee.common.pixels import Floats
from referee.learning.training.props import Props, pick
from referee.learning.training.sprite import Sprite
from referee.learning.training.stage import Stage, any_angle, anywhere, rectangle
from referee.rules import JOKER


class Dealer:
    """Lays one deck on a stage.

    A `novelty` deck has pictures for faces. The locator must find those too, as only the reader learns a user's deck.
    """

    def __init__(self, stage: Stage, props: Props, rng: Generator, novelty: bool = False) -> None:
        self.stage, self.props, self.rng = stage, props, rng
        self.pack, self.back = props.pack(rng), props.back(rng)
        self._novelty_inks = _strange_inks(rng) if novelty else None
        self._dark_inks = _dark_inks(rng) if rng.random() < props.dark_share else None

    def printed(self, face: Sprite) -> Sprite:
        """A face on this deck's paper, which now and then is black."""
        return face if self._dark_inks is None else Sprite(cv2.transform(face.bgra, self._dark_inks))

    def somewhere(self, spread: float = 1.0) -> complex:
        return complex(*self.rng.uniform(-1, 1, 2)) * self.stage.reach * spread

    def card(self, centre: complex, angle: float, face_chance: float = 1.0, smear: complex = 0j) -> None:
        card = pick(self.pack.cards, self.rng) if self.rng.random() < face_chance else None
        sprite = self.pack.face(card) if card else self.back
        angle += math.pi * self.rng.integers(2)
        if card and self.rng.random() < 0.02:
            self.stage.lay_card(self.printed(self.props.joker(self.rng)), JOKER, centre, angle, smear)
        elif card and self._novelty_inks is not None:
            face = sprite if self.rng.random() < 0.5 else self.props.joker(self.rng)
            self.stage.lay_card(Sprite(cv2.transform(face.bgra, self._novelty_inks)), None, centre, angle, smear, True)
        else:
            self.stage.lay_card(self.printed(sprite) if card else sprite, card, centre, angle, smear)

    def beneath_stock(self, centre: complex, angle: float) -> None:
        """The face-down cards of a stock pile: squared up, untidy or fanned."""
        rng = self.rng
        untidiness = rng.uniform(0.005, 0.06)
        step = cmath.rect(rng.uniform(0.05, 0.2), angle + rng.integers(4) * math.pi / 2) if rng.random() < 0.3 else 0
        for depth in range(rng.integers(4), 0, -1):
            self.card(centre + depth * step + anywhere(rng, untidiness), angle + rng.normal(0, 1.5 * untidiness), 0.08)

    def beneath_spit(self, centre: complex, angle: float, most: int = 26) -> None:
        """The cards under the top of a heap. Each lands near the last, often so near that their indices touch."""
        rng = self.rng
        scatter, twist = rng.uniform(0.04, 0.3), 0.06 * 20 ** rng.random()
        middle, place, turn, poses = anywhere(rng, scatter / 2), 0j, 0.0, []
        for _ in range(round(most ** rng.random())):
            if rng.random() < 0.4:
                place, turn = place + anywhere(rng, 0.11), turn + rng.normal(0, 0.12)
            else:
                place, turn = middle + anywhere(rng, scatter), rng.normal(0, twist)
            poses.append((centre + place, angle + turn))
        for pose in reversed(poses):
            self.card(*pose)

    def heaps(self) -> list[complex]:
        """The piles of any card game, some with a thick stock beside them."""
        rng, first = self.rng, self.somewhere(0.55)
        places = [first, first + cmath.rect(rng.uniform(1.2, 2.2), any_angle(rng))][: rng.integers(1, 3)]
        for centre in places:
            angle = any_angle(rng)
            if rng.random() < 0.3:
                stock, step = centre + cmath.rect(rng.uniform(0.9, 1.4), any_angle(rng)), anywhere(rng, 0.025)
                for depth in range(5):
                    self.card(stock + depth * step, angle + rng.normal(0, 0.02), 0)
            self.beneath_spit(centre, angle, most=36)
            self.card(centre, angle)
        return places

    def spit_table(self) -> list[complex]:
        """Part of a game: two rows with the spit piles between them. Gives the places in view."""
        rng, middle = self.rng, self.somewhere(0.6)
        pitch, gap = self.stage.card_width + rng.uniform(0.04, 0.45), rng.uniform(1.15, 2.0)
        places, slop = [], rng.uniform(0.02, 0.11)
        for place in (complex(column * pitch, row * gap) for row in (-1, 1) for column in range(-3, 4)):
            centre, angle = middle + place + anywhere(rng, slop), rng.normal(0, 1.8 * slop)
            if rng.random() < 0.75 and max(abs(centre.real), abs(centre.imag)) < self.stage.reach + 0.4:
                self.beneath_stock(centre, angle)
                self.card(centre, angle, 0.72)
                places.append(centre)
        for side in (-1, 1):
            centre, angle = middle + side * rng.uniform(0.55, 1.1) + anywhere(rng, 0.18), rng.normal(0, 0.7)
            if rng.random() < 0.9:
                self.beneath_spit(centre, angle)
                self.card(centre, angle, 0.97)
                if rng.random() < 0.2:  # Tossed half off the heap.
                    self.card(centre + cmath.rect(rng.uniform(0.4, 0.9), any_angle(rng)), any_angle(rng))
            places.append(centre)
        return places

    def loose_cards(self) -> list[complex]:
        """Cards as people photograph them: strewn, in rows that touch, fanned, and in runs."""
        rng, places = self.rng, []
        for _ in range(rng.integers(1, 3) + int(self.stage.reach > 2)):
            centre, angle, chance = self.somewhere(0.6), any_angle(rng), rng.random()
            across, count = cmath.rect(1, angle), int(rng.integers(2, 6))
            if chance < 0.35:
                spread = rng.uniform(0.35, 1.1)
                poses = [(centre + anywhere(rng, spread), any_angle(rng)) for _ in range(count)]
            elif chance < 0.65:
                pitch, slop = self.stage.card_width + rng.uniform(-0.03, 0.14), rng.uniform(0, 0.05)
                poses = [
                    (centre + across * complex(pitch * (column - count / 2), row) + anywhere(rng, slop / 2), angle)
                    for row in np.arange(rng.integers(1, 3)) * rng.uniform(1.0, 1.2)
                    for column in rng.permutation(count)
                ]
                poses = [(place, angle + rng.normal(0, slop)) for place, angle in poses]
            else:
                step = across * cmath.rect(rng.uniform(0.12, 0.7), rng.integers(4) * math.pi / 2 + rng.normal(0, 0.3))
                twist = rng.normal(0, 0.25)
                poses = [(centre + step * n + anywhere(rng, 0.04), angle + twist * n) for n in range(-1, count - 1)]
            face_chance = 0.95 if rng.random() < 0.85 else 0.3
            for place, turn in poses:
                self.card(place, turn, face_chance)
                places.append(place)
        return places

    def reach_for(self, place: complex, heading: float, carrying: bool) -> None:
        """An arm, still or moving, perhaps with a card under its fingertips."""
        rng, forward = self.rng, cmath.rect(1, heading)
        smear = cmath.rect(rng.exponential(0.2), heading + rng.normal(0, 0.8)) if rng.random() < 0.55 else 0.001
        smear *= min(1, 0.9 / abs(smear))
        held = partial(self.card, place, heading + math.pi / 2 + rng.normal(0, 0.5), 0.8, smear) if carrying else None
        tip = place + forward * rng.uniform(-0.5, 0.35) + anywhere(rng, 0.1)
        self.stage.lay_arm(pick(self.props.arms, rng), tip, heading, smear, held)

    def clutter(self, centre: complex) -> None:
        """Something that is no card, though it may be shaped like one."""
        rng = self.rng
        thing = pick(self.props.clutter, rng) if rng.random() < 0.7 else self._printed_sheet()
        scale = rng.uniform(0.8, 3.0) / max(thing.width, thing.height)
        self.stage.lay_thing(thing, rectangle(centre, any_angle(rng), thing.width * scale, thing.height * scale))

    def blank(self) -> Sprite:
        """A blank card."""
        blank = self.back.bgra[::3, ::3].copy()
        blank[..., :3] = 240
        return Sprite(blank)

    def _printed_sheet(self) -> Sprite:
        """A book, a mat or a sheet of paper with a picture on it."""
        rng, surface = self.rng, self.props.surface(self.rng)
        height, width = rng.integers(60, 130, 2)
        sheet = np.full((height, width, 4), 255, np.uint8)
        sheet[..., :3] = rng.uniform(200, 250)
        top, left = rng.integers(0, 28, 2) * (rng.random() < 0.5)
        picture = surface[::3, ::3][: height - 2 * top, : width - 2 * left]
        sheet[top : top + picture.shape[0], left : left + picture.shape[1], :3] = picture
        return Sprite(sheet)


def _dark_inks(rng: Generator) -> Floats:
    """A colour transform for BGRA that turns paper black and black ink pale, and leaves red ink red."""
    inks, reversal = np.eye(4, 5), rng.uniform(1.55, 2)
    inks[:3, :3] -= reversal * np.array([0.11, 0.59, 0.3])
    inks[:3, 4] = 240 * (reversal - 1) + rng.uniform(8, 45)
    inks[:3] *= rng.uniform(0.6, 1, (3, 1)) ** rng.integers(2)
    return inks


def _strange_inks(rng: Generator) -> Floats:
    """A colour transform for BGRA that gives tinted paper, or pale print on black."""
    inks = np.eye(4, 5)
    if rng.random() < 0.3:
        inks[:3, :3], inks[:3, 4] = -np.eye(3), 255 + rng.uniform(0, 40)
    else:
        inks[:3, :3] = rng.permutation(np.eye(3)) * rng.uniform(0.65, 1, 3)
    return inks
