"""The 52 faces of a deck of some imagined brand."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from referee.common.pixels import Image
from referee.learning.art.borrowing import court_picture
from referee.learning.art.courts import JACK, draw_court, draw_palette
from referee.learning.art.lettering import ENGLISH, Letters, any_font, draw_ranks
from referee.learning.art.ornaments import print_logo_ace, print_ornate_ace, print_stamp
from referee.learning.art.paint import (
    CARD_H,
    CARD_W,
    Colour,
    blank,
    box,
    chance,
    cut_card,
    fill,
    half_turn,
    hsv,
    line,
    mix,
    pick,
    resized,
    stamp,
)
from referee.learning.art.pips import draw_pips
from referee.rules import DECK, RANKS, Card


def draw_faces(
    rng: Generator, fonts: Sequence[Path], letters: Letters, courts_of: Mapping[Card, Image]
) -> dict[Card, Image]:
    brand = _Brand(rng, fonts, letters, courts_of)
    return {card: brand.face(card) for card in DECK}


def pip_places(rank: int, low_eight: bool = False) -> list[tuple[float, float]]:
    """Where a number card has its pips, from -1 to 1 across and down. Some makers set an eight in two columns."""

    def columns(rows: int) -> list[tuple[float, float]]:
        return [(x, y) for x in (-1, 1) for y in np.linspace(-1, 1, rows)]

    places: dict[int, list[tuple[float, float]]] = {
        2: [(0, -1), (0, 1)],
        3: [(0, -1), (0, 0), (0, 1)],
        4: columns(2),
        5: [*columns(2), (0, 0)],
        6: columns(3),
        7: [*columns(3), (0, -0.5)],
        8: columns(4) if low_eight else [*columns(3), (0, -0.5), (0, 0.5)],
        9: [*columns(4), (0, 0)],
        10: [*columns(4), (0, -2 / 3), (0, 2 / 3)],
    }
    return places[rank]


def _inks(rng: Generator) -> dict[str, Colour]:
    red = hsv(rng.uniform(-0.03, 0.02), rng.uniform(0.75, 1), rng.uniform(0.68, 0.98))
    black = hsv(rng.uniform(0.55, 0.75), rng.uniform(0, 0.35), rng.uniform(0.03, 0.2))
    if chance(rng, 0.88):
        return {"C": black, "D": red, "H": red, "S": black}
    green = hsv(rng.uniform(0.3, 0.42), 0.9, rng.uniform(0.4, 0.62))
    blue = hsv(rng.uniform(0.57, 0.66), 0.9, rng.uniform(0.6, 0.9))
    clubs, diamonds = pick(
        rng, ((green, blue), (green, blue), (green, blue), (pick(rng, (green, blue)), hsv(0.08, 1, 0.95)))
    )
    return {"C": clubs, "D": diamonds, "H": red, "S": black}


class _Brand:
    """The choices that a maker keeps to throughout a deck. Lengths are in pixels."""

    def __init__(
        self, rng: Generator, fonts: Sequence[Path], letters: Letters, courts_of: Mapping[Card, Image]
    ) -> None:
        self.rng, self.font, self.letters, self.courts_of = rng, any_font(rng, fonts, 32), letters, courts_of
        # Continental makers print small, broad letters, often in all four corners, and let the picture run under them.
        self.continental = (letters != ENGLISH or bool(courts_of)) and chance(rng, 0.35 if letters == ENGLISH else 0.7)
        self.paper = hsv(
            rng.uniform(0.09, 0.16), rng.uniform(0, 0.2 if chance(rng, 0.2) else 0.03), rng.uniform(0.95, 1)
        )
        self.inks, self.shapes = _inks(rng), draw_pips(rng)
        self.palette = draw_palette(rng, self.paper, self.inks["H"], self.inks["S"])
        self.jumbo = not self.continental and chance(rng, 0.4 if courts_of else 0.25)
        self.four_indices = chance(rng, 0.12 if self.jumbo else 0.55 if self.continental else 0.3)
        self.radius = int(rng.integers(9, 19))
        self._design_index(fonts)
        self._design_middle()

    def _design_index(self, fonts: Sequence[Path]) -> None:
        rng = self.rng
        tall = rng.uniform(52, 78) if self.jumbo else rng.uniform(27, 46)
        wide = min(tall * rng.uniform(0.48, 0.78), 43 if self.jumbo else 28)
        if self.continental:
            tall = rng.uniform(19, 34)
            wide = tall * rng.uniform(0.55, 0.85)
        self.ranks = draw_ranks(rng, fonts, wide, tall, [self.letters.ace, *RANKS[1:10], *self.letters[1:]])
        pip_wide = wide * rng.uniform(0.9, 1.2)
        pip_tall = pip_wide * rng.uniform(1.05, 1.35)
        self.small_pips = self._pips(pip_wide, pip_tall)
        widest = max(mask.shape[1] for mask in self.ranks)
        self.index_x = widest / 2 + rng.uniform(4, 11)
        self.rank_y = tall / 2 + rng.uniform(10, 21)
        self.suit_y = self.rank_y + tall * 0.53 + pip_tall / 2 + rng.uniform(3, 8)
        self.margin = self.index_x + max(widest, pip_wide) / 2 + rng.uniform(1, 5)
        self.suits_opposite = self.jumbo and not self.four_indices and chance(rng, 0.15)

    def _design_middle(self) -> None:
        rng = self.rng
        self.top = rng.uniform(40, 85) if self.jumbo else rng.uniform(20, 42)
        self.framed_courts = chance(rng, 0.8)
        self.framed_numbers = chance(rng, 0.5 if self.jumbo else 0.05)
        self.frame = box(self.margin, self.top, CARD_W - 1 - self.margin, CARD_H - 1 - self.top, pick(rng, (0, 0, 8)))
        self.panel = mix(self.paper, pick(rng, (self.paper, self.paper, (150, 235, 250), (250, 225, 190))), 0.6)
        inset = rng.uniform(4, 8) if self.framed_numbers else rng.uniform(-3, 7)
        room_x, room_y = CARD_W - 2 * (self.margin + inset), CARD_H - 2 * (self.top + inset)
        pip_wide = room_x * rng.uniform(0.26, 0.37)
        pip_tall = min(pip_wide * rng.uniform(1.05, 1.35), room_y / 4.15)
        self.pips = self._pips(pip_wide, pip_tall)
        self.court_pips = self._pips(pip_wide * 0.8, pip_tall * 0.8)
        self.spread = (room_x - pip_wide) / 2, (room_y - pip_tall) / 2
        self.ace_wide = min(pip_wide * pick(rng, (1, 1, 1.3, 1.8, 2.4)), room_x)
        self.ornate_aces = pick(rng, ("", "S", "S", "S", "S", "S", "C", "H", "CDHS"))
        self.low_eight, self.upright_pips = chance(rng, 0.12), chance(rng, 0.07)
        # Decks for poor eyesight have one large pip where others have a pattern.
        self.one_pip = self.jumbo and chance(rng, 0.1)
        self.stamped_ace = pick(rng, "CDHHS") if self.continental else ""
        self.court_margin = self.margin * rng.uniform(0.35, 1) if self.continental else self.margin
        if self.continental:
            self.framed_courts = self.framed_courts and self.court_margin > 0.7 * self.margin
            self.court_pips = self._pips(*np.multiply((pip_wide, pip_tall), rng.uniform(0.7, 1.05)))

    def _pips(self, width: float, height: float) -> dict[str, Image]:
        return {suit: resized(shape, width, height) for suit, shape in self.shapes.items()}

    def face(self, card: Card) -> Image:
        image = blank(CARD_W, CARD_H, self.paper)
        if card.rank >= JACK:
            self._print_court(image, card)
        else:
            if self.framed_numbers:
                fill(image, self.frame, self.panel)
                line(image, self.frame, self.palette.outline, closed=True)
            self._print_pips(image, card)
        ink, rank, pip = self.inks[card.suit], self.ranks[card.rank - 1], self.small_pips[card.suit]
        for x in (self.index_x, CARD_W - self.index_x)[: 1 + self.four_indices]:
            if card.rank >= JACK and self.continental:
                clearing = np.full((round(self.suit_y + len(pip) / 2), round(2 * self.index_x - 4)), 255, np.uint8)
                _stamp_both_ends(image, clearing, x, len(clearing) / 2 + 3, self.paper)
            _stamp_both_ends(image, rank, x, self.rank_y, ink)
            _stamp_both_ends(image, pip, x, self.suit_y, ink)
        if self.suits_opposite:
            _stamp_both_ends(image, pip, CARD_W - self.index_x, self.rank_y, ink)
        return cut_card(image, self.radius)

    def _print_pips(self, image: Image, card: Card) -> None:
        ink, shape, pip = self.inks[card.suit], self.shapes[card.suit], self.pips[card.suit]
        if card.rank == 1 and card.suit in self.ornate_aces:
            print_ace = print_logo_ace if card.suit == "S" and chance(self.rng, 0.4) else print_ornate_ace
            print_ace(self.rng, image, shape, ink, self.font, CARD_W - 2 * self.margin)
        elif card.rank == 1 or self.one_pip:
            large = resized(shape, self.ace_wide, self.ace_wide * pip.shape[0] / pip.shape[1])
            stamp(image, large, CARD_W / 2, CARD_H / 2, ink)
            if card.suit == self.stamped_ace:
                print_stamp(self.rng, image, self.font)
        else:
            for x, y in pip_places(card.rank, self.low_eight):
                mask = half_turn(pip) if y > 0 and not self.upright_pips else pip
                stamp(image, mask, CARD_W / 2 + x * self.spread[0], CARD_H / 2 + y * self.spread[1], ink)

    def _print_court(self, image: Image, card: Card) -> None:
        left, top = round(self.court_margin), round(self.top)
        size = CARD_W - 2 * left, CARD_H - 2 * top
        if card in self.courts_of:
            picture = cv2.transform(resized(court_picture(self.courts_of[card]), *size), np.diag(self.paper) / 255)
        else:
            picture = draw_court(self.rng, card.rank, self.palette, *size)
        pip = self.court_pips[card.suit]
        x, y = round(self.margin) + pip.shape[1] / 2 + 3, top + pip.shape[0] / 2 + 6
        if chance(self.rng, 0.3):
            picture, x = cv2.flip(picture, 1), CARD_W - x
        image[top : CARD_H - top, left : CARD_W - left] = picture
        if self.framed_courts:
            line(image, self.frame, self.palette.outline, closed=True)
        if card in self.courts_of:
            _stamp_both_ends(image, cv2.dilate(np.pad(pip, 6), np.ones((11, 11), np.uint8)), x, y, self.paper)
        _stamp_both_ends(image, pip, x, y, self.inks[card.suit])


def _stamp_both_ends(image: Image, mask: Image, x: float, y: float, ink: Colour) -> None:
    stamp(image, mask, x, y, ink)
    stamp(image, half_turn(mask), CARD_W - x, CARD_H - y, ink)
