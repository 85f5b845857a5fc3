"""Makers' aces and jokers: the cards whose middles say little about what they are."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from referee.art.lettering import Font, any_font, small_print, text_mask
from referee.art.paint import (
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
from referee.art.patterns import PATTERNS, tiled
from referee.art.pips import draw_pips
from referee.pixels import Floats, Image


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


def draw_logo(rng: Generator, fonts: Sequence[Path] = ()) -> Image:
    """The middle of some maker's ace of spades, on a card with no index."""
    card = blank(CARD_W, CARD_H, (240, 240, 240))
    print_ace, ink = pick(rng, (print_logo_ace, print_logo_ace, print_ornate_ace)), hsv(0, 0, rng.uniform(0, 0.3))
    print_ace(rng, card, draw_pips(rng)["S"], ink, any_font(rng, fonts, 32), rng.uniform(0.5, 0.66) * CARD_W)
    return cut_card(card)


def draw_joker(rng: Generator, fonts: Sequence[Path] = ()) -> Image:
    card = blank(CARD_W, CARD_H, hsv(0.13, rng.uniform(0, 0.08), rng.uniform(0.94, 1)))
    ink = pick(rng, (hsv(0, 0, 0.1), hsv(0.99, 0.9, 0.8), hsv(0.63, 0.8, 0.5)))
    font = any_font(rng, fonts, 48)
    lettered = chance(rng, 0.8)
    wide, tall = rng.uniform(13, 22), rng.uniform(15, 24)
    for _ in range(2):
        if lettered:
            for place, letter in enumerate("JOKER"):
                stamp(card, resized(text_mask(letter, font), wide, tall), 22, 26 + place * (tall + 4), ink)
        else:
            fill(card, rosette(26, 30, wide, 5, 0.7, -np.pi / 2), ink)
        card = half_turn(card)
    colours = [hsv(rng.random(), 0.8, 0.85) for _ in range(3)] if chance(rng, 0.65) else [ink, WHITE, (150, 150, 150)]
    _print_jester(rng, card, ink, colours)
    if not lettered or chance(rng, 0.3):
        stamp(card, resized(text_mask("JOKER", font), 110, 22), CARD_W / 2, 318, ink)
    return cut_card(card)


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
