"""Makers' aces and jokers: the cards whose middles say little about what they are."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from referee.common.pixels import Floats, Image
from referee.learning.art.lettering import Font, any_font, can_print, small_print, text_mask
from referee.learning.art.paint import (
    BLACK,
    CARD_H,
    CARD_W,
    WHITE,
    Colour,
    any_colour,
    arc,
    blank,
    chance,
    curve,
    cut_card,
    dot,
    fill,
    half_turn,
    hsv,
    line,
    pick,
    resized,
    rosette,
    stamp,
)
from referee.learning.art.patterns import PATTERNS, tiled
from referee.learning.art.pips import draw_pips


def scrollwork(rng: Generator, width: int, height: int, curls: int) -> Image:
    """A mask of spirals and leaves, the same on the left and the right."""
    mask = np.zeros((height, width), np.uint8)
    angles, weight = np.linspace(0, 11, 36), pick(rng, (1, 1, 1, 1, 2))
    for _ in range(curls):
        x, y, radius = rng.uniform(0, width / 2), rng.uniform(0, height), rng.uniform(5, 17)
        if chance(rng, 0.75):
            spiral = radius * (1 - angles / 12) * np.exp(1j * (pick(rng, (-1, 1)) * angles + rng.uniform(0, 7)))
            line(mask, np.stack([x + spiral.real, y + spiral.imag], axis=1), WHITE, weight)
        else:
            fill(mask, rosette(x, y, radius * 0.6, int(rng.integers(2, 7)), 0.8, rng.uniform(0, 7)), WHITE)
    return np.maximum(mask, mask[:, ::-1])


def print_ornate_ace(rng: Generator, card: Image, pip: Image, ink: Colour, font: Font, room_px: float) -> None:
    """A large engraved pip, perhaps with a wreath and the maker's name, no wider than `room_px`."""
    x, y = CARD_W / 2, CARD_H / 2 - rng.uniform(0, 16)
    width = round(room_px * rng.uniform(0.6, 1))
    height = round(width * rng.uniform(1.05, 1.3))
    if chance(rng, 0.35):
        wide, tall = round(room_px), round(min(room_px * rng.uniform(1.2, 1.7), 290))
        wreath = np.zeros((tall, wide), np.uint8)
        fill(wreath, arc(wide / 2, tall / 2, wide / 2, tall / 2, square=rng.uniform(1.6, 4)), WHITE)
        fill(wreath, arc(wide / 2, tall / 2, width * 0.52, height * 0.54), BLACK)
        stamp(card, np.minimum(wreath, scrollwork(rng, wide, tall, round(wide * rng.uniform(0.2, 0.5)))), x, y, ink)
    solid = np.pad(resized(pip, width, height), 2)
    depth = cv2.distanceTransform((solid > 127).astype(np.uint8), cv2.DIST_L2, 3)
    rim = rng.uniform(2, 7)
    engraving = scrollwork(rng, width + 4, height + 4, int(rng.integers(5, 30)))
    if chance(rng, 0.35):
        engraving = 255 - engraving
    if chance(rng, 0.5):
        emblem = arc(width / 2 + 2, height * 0.48, width * rng.uniform(0.1, 0.2), height * rng.uniform(0.12, 0.25))
        fill(engraving, emblem, pick(rng, (WHITE, BLACK)))
    engraving[depth < rim + 3] = 255 * chance(rng, 0.7)
    engraving[depth < rim] = 0
    stamp(card, cv2.subtract(solid, cv2.GaussianBlur(engraving, (3, 3), 0.6)), x, y, ink)
    _print_maker(rng, card, ink, font, room_px, y, height)


def print_logo_ace(rng: Generator, card: Image, pip: Image, ink: Colour, font: Font, room_px: float) -> None:
    """A trade mark where the pip should be: a badge, a name or a picture, with little of the suit's shape left."""
    y = CARD_H / 2 - rng.uniform(-4, 16)
    width = round(room_px * rng.uniform(0.55, 1))
    height = round(width * rng.uniform(0.9, 1.45))
    logo = np.zeros((height, width), np.uint8)
    shape = pick(rng, ("pip", "pip", "badge", "badge", "rosette", "none"))
    if shape == "pip":
        logo = resized(pip, width, height)
    elif shape == "badge":
        fill(logo, arc(width / 2, height / 2, width / 2, height / 2, square=pick(rng, (1, 2, 3, 12, 12))), WHITE)
    elif shape == "rosette":
        fill(logo, rosette(width / 2, height / 2, min(width, height) / 2, int(rng.integers(3, 14)), 0.3), WHITE)
    if chance(rng, 0.7):
        tile = pick(rng, PATTERNS)(rng, int(rng.integers(5, 26)), (WHITE, BLACK, BLACK))[..., 0]
        logo = np.minimum(logo, tiled(np.rot90(tile, int(rng.integers(2)))[..., None], width, height)[..., 0])
    marks = np.zeros((height, width, 3), np.uint8)
    if shape != "pip" and chance(rng, 0.7):
        share = rng.uniform(0.4, 1)
        stamp(marks, resized(pip, width * share, height * share), width / 2, height / 2, WHITE)
        logo = np.where(marks[..., 0] > 127, 255 * (shape == "none" or chance(rng, 0.3)), logo).astype(np.uint8)
    stamp(card, logo, CARD_W / 2, y, ink if chance(rng, 0.8) else any_colour(rng))
    if shape == "none" or chance(rng, 0.6):
        name = resized(small_print(rng, font, 30, room_px), width * rng.uniform(0.7, 1), rng.uniform(14, 45))
        name_y, paper = y + height * rng.uniform(-0.2, 0.2), tuple(card[CARD_H // 2, 6].tolist())
        stamp(card, cv2.dilate(np.pad(name, 6), np.ones((9, 9), np.uint8)), CARD_W / 2, name_y, paper)
        stamp(card, name, CARD_W / 2, name_y, ink)
    _print_maker(rng, card, ink, font, room_px, y, height)


def _print_maker(rng: Generator, card: Image, ink: Colour, font: Font, room_px: float, y: float, height: int) -> None:
    """Small print above and below a picture that is centred at `y`."""
    x = CARD_W / 2
    if chance(rng, 0.4):
        stamp(card, small_print(rng, font, rng.uniform(12, 24), room_px * 0.85), x, max(26, y - height / 2 - 24), ink)
    below = y + height / 2 + 14
    for _ in range(rng.integers(4)):
        tall_px = rng.uniform(6, 12)
        if below < CARD_H - 20:
            stamp(card, small_print(rng, font, tall_px, room_px), x, below, ink)
        below += tall_px + 7


def print_stamp(rng: Generator, card: Image, font: Font) -> None:
    """The maker's or the tax office's mark, which continental decks carry on one ace of any suit."""
    size = round(rng.uniform(40, 85))
    y = CARD_H / 2 + pick(rng, (-1, 1, 1)) * rng.uniform(65, 105)
    ink = pick(rng, (hsv(0, 0, 0.2), hsv(0, 0, 0.2), any_colour(rng)))
    mark = scrollwork(rng, size, size, int(rng.integers(4, 14)))
    if chance(rng, 0.5):
        line(mark, arc(size / 2, size / 2, size / 2 - 2, size / 2 - 2), WHITE, 2)
    stamp(card, mark, CARD_W / 2, y, ink)
    stamp(card, small_print(rng, font, rng.uniform(6, 12), 120), CARD_W / 2, y + size / 2 + 9, ink)


def draw_logo(rng: Generator, fonts: Sequence[Path] = ()) -> Image:
    """The middle of some maker's ace of spades, on a card with no index."""
    card = blank(CARD_W, CARD_H, (240, 240, 240))
    print_ace, ink = pick(rng, (print_logo_ace, print_logo_ace, print_ornate_ace)), hsv(0, 0, rng.uniform(0, 0.3))
    print_ace(rng, card, draw_pips(rng)["S"], ink, any_font(rng, fonts, 32), rng.uniform(0.5, 0.66) * CARD_W)
    return cut_card(card)


def draw_joker(rng: Generator, fonts: Sequence[Path] = (), picture: Image | None = None) -> Image:
    """A jester, a trade mark or the given BGR `picture`, with a word, a star or nothing for an index."""
    card = blank(CARD_W, CARD_H, hsv(0.13, rng.uniform(0, 0.08), rng.uniform(0.94, 1)))
    ink = pick(rng, (hsv(0, 0, 0.1), hsv(0, 0, 0.1), hsv(0.99, 0.9, 0.8), hsv(0.63, 0.8, 0.5)))
    font = any_font(rng, fonts, 48)
    word = pick(rng, (*["JOKER"] * 6, "Joker", "JOLLY", "ДЖОКЕР"))
    word = word if can_print(word, font) else "JOKER"
    jester = picture is None and chance(rng, 0.8)
    if picture is not None:
        picture = resized(picture, rng.uniform(110, 175), rng.uniform(170, 290))
        if chance(rng, 0.4):
            picture = cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
        stamp(card, 255 - (picture.min(axis=2) > 235).astype(np.uint8) * 255, CARD_W / 2, CARD_H / 2, picture)
    elif jester:
        coloured = chance(rng, 0.65)
        colours = [hsv(rng.random(), 0.8, 0.85) for _ in range(3)] if coloured else [ink, WHITE, (150, 150, 150)]
        _print_jester(rng, card, ink, colours)
    else:
        stamp(card, scrollwork(rng, 130, 190, int(rng.integers(15, 60))), CARD_W / 2, CARD_H / 2, ink)
    index = pick(rng, ("word", "word", "word", "star", "none" if jester else "word"))
    mask = _joker_index(rng, word, font, index == "star")
    x, y = rng.uniform(6, 14) + mask.shape[1] / 2, rng.uniform(12, 22) + len(mask) / 2
    places = (x, CARD_W - x)[: 0 if index == "none" else 1 + chance(rng, 0.3)]
    for _ in range(2):
        for place in places:
            stamp(card, mask, place, y, ink)
        card = half_turn(card)
    if chance(rng, 0.2 if index == "word" else 0.6):
        caption = resized(text_mask(word, font), rng.uniform(80, 140), rng.uniform(16, 30))
        stamp(card, caption, CARD_W / 2, pick(rng, (32, 318)), ink)
    return cut_card(card)


def _joker_index(rng: Generator, word: str, font: Font, star: bool) -> Image:
    if star:
        size = round(rng.uniform(20, 40))
        mask = np.zeros((size, size), np.uint8)
        turns = np.exp(1j * (np.arange(10) * np.pi / 5 - np.pi / 2)) * np.tile((0.48, 0.2), 5) * size
        fill(mask, np.stack([turns.real, turns.imag], axis=1) + size / 2, WHITE)
        if chance(rng, 0.4):
            disc = np.zeros_like(mask)
            dot(disc, size / 2, size / 2, size / 2, WHITE)
            return cv2.subtract(disc, mask)
        return mask
    wide, tall = rng.uniform(11, 27), rng.uniform(14, 30)
    if chance(rng, 0.12):
        return np.ascontiguousarray(np.rot90(resized(text_mask(word, font), 5 * tall, wide), -1))
    return np.vstack([np.pad(resized(text_mask(letter, font), wide, tall), ((0, 4), (0, 0))) for letter in word])


def _print_jester(rng: Generator, card: Image, ink: Colour, colours: list[Colour]) -> None:
    scale, centre = rng.uniform(0.7, 1.05), np.array([CARD_W / 2, CARD_H / 2])

    def shape(points: Floats, colour: Colour) -> None:
        fill(card, points * scale + centre, colour)
        line(card, points * scale + centre, ink, closed=True)

    for side in (-1, 1):
        for start, end in (((14, 20), (rng.uniform(10, 65), 120)), ((22, -40), (72, rng.uniform(-90, 30)))):
            limb = curve(start, np.add(start, end) / 2 + rng.uniform(-25, 25, 2), end) * (side, 1) * scale + centre
            line(card, limb, ink, 16 * scale)
            line(card, limb, pick(rng, colours), 12 * scale)
        shape(np.array([(0, -55), (side * 28, -50), (side * 20, 0), (side * 38, 42), (0, 30)]), colours[side])
    shape(rosette(0, -50, 32, 9, 0.5), colours[0])
    shape(arc(0, -76, 19, 23), WHITE)
    shape(arc(0, -68, 9, 7, 0, 180), colours[0])
    for x, y in ((-48, -100), (rng.uniform(-15, 15), -140), (48, -100)):
        shape(
            np.vstack([curve((-18, -88), (x / 3, -135), (x, y)), curve((x, y), (x / 2, -110), (18, -88))]),
            pick(rng, colours),
        )
        dot(card, centre[0] + x * scale, centre[1] + y * scale, 5, ink)
    for x in (-7, 7):
        dot(card, centre[0] + x * scale, centre[1] - 79 * scale, 2, ink)
