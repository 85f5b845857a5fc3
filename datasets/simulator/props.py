"""The cards, arms and table of one film, chosen from the art by a seed."""

from dataclasses import replace
from functools import cached_property
from math import copysign

import cv2
import numpy as np
from numpy.random import Generator

from datasets.simulator.room import cut_to_size
from datasets.simulator.scene import CARD_WIDTH_MM, MUG_RADIUS_MM, Pose
from datasets.simulator.sprites import Sprite
from referee.common.errors import RefereeError
from referee.common.pixels import Floats, Image
from referee.learning.art import Art, Figure, draw_clutter, draw_figure, draw_joker, with_forearm
from referee.rules import DECK, JOKER, PLAYERS, Card, Player
from referee.table.observation import Point

TABLE_MM = (1900, 1300)
_WRIST_MM, _SPAN_MM, _HAND_MM = 56.0, 140.0, (125.0, 190.0)
_REACH_MM = 800.0
"""Long enough for a low camera to see an arm reach the far edge of the table."""
_CLUTTER_PX_PER_MM, _CLUTTER_FROM_MM = 4.0, 345.0
_SMALLEST_TABLE_MM = (410.0, 245.0)
"""From its middle: room for the box, and for stirring the cards."""
_BOX_WIDTH_MM = 68.0


class Props:
    def __init__(self, art: Art, rng: Generator, px_per_mm: float, clutter: int) -> None:
        decks = [deck for deck in art.decks if len(deck.faces) == len(DECK)]
        if not decks:
            raise RefereeError("A game cannot be filmed with this art: none of its decks has all 52 cards.")
        self._px_per_mm = px_per_mm
        self._decks = [decks[index] for index in np.resize(rng.permutation(len(decks)), 2)]
        self._backs = [art.backs[index] for index in np.resize(rng.permutation(len(art.backs)), 2)]
        self._cards: dict[tuple[Card | None, int], Sprite] = {}
        self.table = _table(art.surfaces[rng.integers(len(art.surfaces))], rng.uniform(350, 700), px_per_mm / 1.5)
        self.arms: dict[tuple[Player, bool], Sprite] = {}
        for player, index in zip(PLAYERS, np.resize(rng.permutation(len(art.hands)), 2), strict=True):
            self.arms[player, True] = arm = _arm(art.hands[index], rng, px_per_mm)
            mirrored = arm.anchor_px[0], len(arm.image) - 1 - arm.anchor_px[1]
            self.arms[player, False] = Sprite(cv2.flip(arm.image, 0), arm.px_per_mm, mirrored)
        self.figures: dict[Player, Figure] = {}
        self.mug = Sprite.of(_mug(rng), 3 * MUG_RADIUS_MM, px_per_mm)
        self.clutter: list[tuple[Sprite, Point]] = []
        for piece in range(clutter):
            image = draw_clutter(rng)
            width_mm, reach_mm = image.shape[1] / _CLUTTER_PX_PER_MM, max(image.shape[:2]) / _CLUTTER_PX_PER_MM / 2
            at_mm = (-1) ** piece * (rng.uniform(_CLUTTER_FROM_MM, 380) + reach_mm), rng.uniform(-130, 130)
            self.clutter.append((Sprite.of(image, width_mm, px_per_mm), at_mm))

    def set_around(self, game_mm: Floats, room: bool, rng: Generator) -> None:
        """Keep the clutter clear of a game that reaches so far from the middle, and end the table beyond it."""
        aside_mm = max(0.0, game_mm[0] - _CLUTTER_FROM_MM)
        self.clutter = [(sprite, (x + copysign(aside_mm, x), y)) for sprite, (x, y) in self.clutter]
        if room:
            x, y = np.maximum(game_mm, _SMALLEST_TABLE_MM) + rng.uniform(10, 80, 2)
            cut_to_size(self.table, (x, y), rng)

    def seat_figures(self, art: Art, rng: Generator) -> None:
        """Choose the players' jointed arms. Art with only one hand gives them its colour, which a table may match."""
        skin = tuple(_skin(art.hands[0]).tolist()) if len(art.hands) == 1 else None
        self.figures = {player: draw_figure(rng, skin) for player in PLAYERS}

    @cached_property
    def box(self) -> Sprite:
        return Sprite.of(_box(self._backs[0]), _BOX_WIDTH_MM, self._px_per_mm)

    def card(self, pose: Pose) -> Sprite:
        key = pose.card if pose.face_up else None, pose.deck
        if key not in self._cards:
            if not pose.face_up:
                image = self._backs[pose.deck]
            elif pose.card == JOKER:
                image = draw_joker(np.random.default_rng(pose.deck))
            else:
                image = self._decks[pose.deck].faces[pose.card]
            self._cards[key] = Sprite.of(image, CARD_WIDTH_MM, self._px_per_mm)
        return self._cards[key]


def skin_colored_table(art: Art, hand: int, surface: int) -> Art:
    """The hardest table for finding hands: that surface's grain in that hand's colour, and no other hand."""
    cut_out, grain = art.hands[hand], art.surfaces[surface]
    tinted = np.clip(grain * (_skin(cut_out) / grain.mean(axis=(0, 1))), 0, 255).astype(np.uint8)
    return replace(art, surfaces=[tinted], hands=[cut_out])


def _skin(cut_out: Image) -> Floats:
    return np.asarray(np.median(cut_out[cut_out[..., 3] > 127][:, :3], axis=0))


def _table(surface: Image, tile_mm: float, px_per_mm: float) -> Sprite:
    tile_px = round(tile_mm * px_per_mm)
    tile = cv2.resize(surface, (tile_px, tile_px * surface.shape[0] // surface.shape[1]), interpolation=cv2.INTER_AREA)
    width, height = (round(side_mm * px_per_mm) for side_mm in TABLE_MM)
    image = cv2.copyMakeBorder(tile, 0, height - len(tile), 0, width - tile_px, cv2.BORDER_WRAP)
    return Sprite(image, px_per_mm, (width / 2, height / 2))


def _arm(hand: Image, rng: Generator, px_per_mm: float) -> Sprite:
    """Anchored at the fingertips. Widths give the scale, since a fist is shorter than an open hand."""
    arm = with_forearm(hand, rng)
    solid = arm.image[:, : arm.hand_px, 3] > 127
    mm_per_px = min(_WRIST_MM / solid[:, -1].sum(), _SPAN_MM / solid.any(axis=1).sum())
    hand_mm = float(np.clip(mm_per_px * arm.hand_px, *_HAND_MM))
    first = int(solid.any(axis=0).argmax())
    tip_row = np.nonzero(solid[:, first : first + arm.hand_px // 6])[0].mean()
    short_px = max(0, round(_REACH_MM * arm.hand_px / hand_mm) - arm.image.shape[1])
    image = cv2.copyMakeBorder(arm.image, 0, 0, 0, short_px, cv2.BORDER_REFLECT)
    height, width = image.shape[:2]
    return Sprite.of(image, hand_mm * width / arm.hand_px, px_per_mm, (first / width, tip_row / height))


def _box(back: Image) -> Image:
    """Like most boxes it bears the cards' own back, so it passes for a face-down pile."""
    height, width = back.shape[:2]
    ink = [*(0.7 * np.array(cv2.mean(back)[:3])).tolist(), 255]
    image = np.full((height * 21 // 20, width * 21 // 20, 4), ink, np.uint8)
    inside = image[height // 40 :, width // 40 :][:height, :width]
    np.copyto(inside, back, where=back[..., 3:] == 255)
    cv2.rectangle(image, (0, 0), (image.shape[1], height // 7), ink, -1)
    cv2.putText(image, "CARDS", (width // 4, height // 9), 0, width / 190, (240, 240, 240, 255), 1 + width // 150)
    return image


def _mug(rng: Generator) -> Image:
    image, middle = np.zeros((300, 300, 4), np.uint8), (150, 150)
    glaze = rng.integers(40, 250, 3).tolist()
    inside = [level * 3 // 4 for level in glaze]
    cv2.line(image, middle, (282, 150), (*glaze, 255), 28, cv2.LINE_AA)
    for radius, color in ((100, glaze), (88, inside), (74, (25, 50, 85))):
        cv2.circle(image, middle, radius, (*color, 255), -1, cv2.LINE_AA)
    return image
