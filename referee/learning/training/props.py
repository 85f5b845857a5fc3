"""Everything that a generated scene is made of, ready to be pasted quickly."""

from collections import deque
from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

import cv2
import numpy as np
from numpy.random import Generator

from referee.common.pixels import Image
from referee.learning.art import (
    Art,
    Deck,
    draw_back,
    draw_clutter,
    draw_deck,
    draw_hand,
    draw_joker,
    draw_logo,
    draw_surface,
    lettering,
)
from referee.learning.art.borrowing import court_picture
from referee.learning.art.mats import draw_emblem, draw_label, draw_mat
from referee.learning.art.paint import white_of
from referee.learning.art.pips import draw_pips
from referee.learning.training.arms import ArmSprite, cut_out_arm, jointed_arm
from referee.learning.training.sprite import Sprite
from referee.rules.cards import Card
from referee.vision.index import LETTERS

T = TypeVar("T")
FACE_SIZE = (150, 210)

_LETTERS = [
    *[lettering.ENGLISH] * 6,
    *[lettering.FRENCH] * 3,
    *[lettering.SWEDISH] * 3,
    *[lettering.GERMAN, lettering.DUTCH, lettering.RUSSIAN] * 2,
    lettering.DUTCH,
    lettering.PORTUGUESE,
    lettering.POLISH,
    lettering.FINNISH,
]
"""As often as drawn decks have them. Most given decks are English."""


def pick(options: Sequence[T], rng: Generator) -> T:
    return options[int(rng.integers(len(options)))]


class Pack:
    """A deck whose faces are all on the same white, as one deck under one lamp is."""

    def __init__(self, deck: Deck) -> None:
        self.cards, self.letters = list(deck.faces), deck.letters
        self._deck = deck
        self._faces: dict[Card, Sprite] = {}

    def face(self, card: Card) -> Sprite:
        if card not in self._faces:
            face = cv2.resize(self._deck.faces[card], FACE_SIZE)
            self._faces[card] = Sprite(cv2.transform(face, np.diag([*(240 / white_of(face, 0.85)), 1])))
        return self._faces[card]


class Props:
    """The given art, and a stock of drawn art that `renew` keeps changing.

    `drawn_share` is how often a drawn deck is used where the art has decks. `scenery` is photographs without cards.
    """

    dark_share = 0.06
    """Of decks, how many are printed pale on black."""
    swaps_centres = True
    """Off for a deck that may have no index, where the middle of a card has to name it."""

    def __init__(
        self,
        art: Art,
        rng: Generator,
        drawn_share: float = 0.58,
        fonts: Sequence[Path] = (),
        scenery: Sequence[Image] = (),
    ) -> None:
        self._art, self._drawn_share, self._fonts, self._scenery = art, drawn_share, fonts, scenery
        packs = {id(deck): Pack(deck) for deck in art.decks}
        self._packs = [packs[id(deck)] for deck in art.decks]
        self._backs = [Sprite(back) for back in (*art.backs, *(back for deck in art.decks for back in deck.backs))]
        self._jokers = [Sprite(cv2.resize(joker, FACE_SIZE)) for deck in art.decks for joker in deck.jokers]
        self._drawn_packs: deque[Pack] = deque(maxlen=24)
        self._drawn_backs: deque[Sprite] = deque(maxlen=60)
        self._drawn_surfaces: deque[Image] = deque(maxlen=40)
        self._mats: deque[Image] = deque(maxlen=60)
        self.emblems: deque[Image] = deque(maxlen=100)
        self._typefaces: deque[tuple[dict[str, Image], list[Image]]] = deque(maxlen=200)
        self.logos: deque[Image] = deque(maxlen=100)
        """Cards with a trade mark and no index."""
        self._drawn_jokers: deque[Sprite] = deque(maxlen=40)
        self.clutter: deque[Sprite] = deque(maxlen=60)
        self.arms: deque[ArmSprite] = deque(maxlen=100)
        for _ in range(2):
            self.renew(rng)

    def renew(self, rng: Generator) -> None:
        """Draw a little more of everything, and forget the oldest."""
        for _ in range(2):
            deck = draw_deck(rng, self._fonts, pick(_LETTERS, rng), self._lender(rng, 0.75))
            self._drawn_packs.append(Pack(deck))
        self._drawn_surfaces.extend(draw_surface(rng) for _ in range(2))
        self._drawn_backs.extend(Sprite(draw_back(rng)) for _ in range(4))
        self._drawn_jokers.extend(Sprite(cv2.resize(self._draw_joker(rng), FACE_SIZE)) for _ in range(5))
        self.logos.extend(cv2.resize(draw_logo(rng, self._fonts), FACE_SIZE) for _ in range(6))
        pictures = [court_picture(face) for card, face in deck.faces.items() if card.rank > 10 and card.suit == "S"]
        self._mats.extend(draw_mat(rng, self._fonts, pictures) for _ in range(4))
        self.emblems.extend(draw_emblem(rng, self._fonts) for _ in range(6))
        self.clutter.extend(Sprite(draw_clutter(rng)) for _ in range(4))
        self.clutter.extend(Sprite(draw_label(rng, self._fonts, pictures)) for _ in range(2))
        for _ in range(6):
            hand = pick(self._art.hands, rng) if self._art.hands and rng.random() < 0.85 else draw_hand(rng)
            self.arms.extend([cut_out_arm(hand, rng), jointed_arm(rng)])

    def _lender(self, rng: Generator, share: float) -> Deck | None:
        """A given deck to take pictures from. Those that are not English have the rarer kinds of art."""
        decks = [deck for deck in self._art.decks for _ in range(1 if deck.letters == lettering.ENGLISH else 4)]
        return pick(decks, rng) if decks and rng.random() < share else None

    def _draw_joker(self, rng: Generator) -> Image:
        lender = self._lender(rng, 0.55)
        pictures = (
            [*lender.jokers * 8, *(face for card, face in lender.faces.items() if card.rank > 10)] if lender else []
        )
        return draw_joker(rng, self._fonts, court_picture(pick(pictures, rng)) if pictures else None)

    def typeface(self, rng: Generator) -> tuple[dict[str, Image], list[Image]]:
        """Masks of every court's letter and of the pips, as one maker prints them. Now and then a new maker's."""
        if not self._typefaces or rng.random() < 0.03:
            tall = 19 * 3.6 ** rng.random() ** 1.5
            masks = lettering.draw_ranks(rng, self._fonts, min(tall * rng.uniform(0.48, 0.85), 42), tall, LETTERS)
            self._typefaces.append((dict(zip(LETTERS, masks, strict=True)), list(draw_pips(rng).values())))
        return pick(self._typefaces, rng)

    def joker(self, rng: Generator) -> Sprite:
        return pick(self._jokers if self._jokers and rng.random() < 0.35 else self._drawn_jokers, rng)

    def pack(self, rng: Generator) -> Pack:
        return pick(self._packs if self._packs and rng.random() >= self._drawn_share else self._drawn_packs, rng)

    def back(self, rng: Generator) -> Sprite:
        return pick(self._backs if self._backs and rng.random() < 0.4 else self._drawn_backs, rng)

    def surface(self, rng: Generator) -> Image:
        if rng.random() < 0.2:
            return pick(self._mats, rng)
        chance = rng.random()
        if self._scenery and chance < 0.3:
            return pick(self._scenery, rng)
        return pick(self._art.surfaces if self._art.surfaces and chance < 0.65 else self._drawn_surfaces, rng)


class OneDeckProps(Props):
    """The user's own deck, among the tables, hands and clutter of other props. It shares them as they are renewed."""

    dark_share = 0.0
    swaps_centres = False  # This deck's pictures are evidence, and it may have no index at all.

    def __init__(self, deck: Deck, others: Props) -> None:
        vars(self).update(vars(others))
        self._pack, self._own_backs = Pack(deck), [Sprite(back) for back in deck.backs]
        self._own_jokers = [Sprite(cv2.resize(joker, FACE_SIZE)) for joker in deck.jokers]

    def pack(self, rng: Generator) -> Pack:
        return self._pack

    def back(self, rng: Generator) -> Sprite:
        return pick(self._own_backs, rng) if self._own_backs else super().back(rng)

    def joker(self, rng: Generator) -> Sprite:
        return pick(self._own_jokers, rng) if self._own_jokers else super().joker(rng)
