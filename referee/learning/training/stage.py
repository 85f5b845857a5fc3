"""A table seen by a camera, on which things are laid one over another, and which remembers what hides what.

Places on the table are complex numbers in card lengths, with 0 in the middle of the picture.
"""

import cmath
import math
from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from referee.common.pixels import Floats, Image
from referee.learning.art.optics import smeared
from referee.learning.art.paint import hsv, resized, stamp
from referee.learning.training.arms import ArmSprite
from referee.learning.training.sprite import Sprite
from referee.rules.cards import Card
from referee.vision.quads import area, is_convex


@dataclass(frozen=True)
class Laid:
    """A card on the stage."""

    number: int
    quad: Floats
    card: Card | None
    """None for a back, or for a face that has no name, such as a novelty deck's."""
    face_up: bool
    area_in_view_px: int
    smear: float
    """How far it moved while the shutter was open, in card lengths."""


@dataclass(frozen=True)
class Visibility:
    """Shares of a card's area."""

    covered: float
    """Under other cards."""
    hidden: float
    """Under other things, or out of the picture."""


def rectangle(centre: complex, angle: float, width: float, length: float = 1.0) -> list[complex]:
    turn = cmath.rect(0.5, angle)
    return [centre + turn * complex(x * width, y * length) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))]


def points(places: list[complex]) -> Floats:
    return np.array([(place.real, place.imag) for place in places], np.float32)


def anywhere(rng: Generator, spread: float) -> complex:
    return complex(*rng.normal(0, spread, 2))


def any_angle(rng: Generator) -> float:
    return rng.uniform(-math.pi, math.pi)


class Stage:
    def __init__(self, size_px: int, card_px: float, tilt: float, turn: float, rng: Generator) -> None:
        """A square view of cards `card_px` long, from `tilt` radians off overhead, with the table turned by `turn`."""
        self.size_px, self.card_px, self.rng = size_px, card_px, rng
        self.reach = size_px / card_px / 2
        self.card_width = rng.uniform(0.69, 0.735) if rng.random() < 0.7 else rng.uniform(0.62, 0.69)
        self.laid: list[Laid] = []
        self.pixels: Image = np.zeros((size_px, size_px, 4), np.uint8)
        self.top_card, self.hiding, self.arm, self.hand = np.zeros((4, size_px, size_px), np.uint8)
        self.headings: list[complex] = []
        """In the picture, for each arm. They are numbered from 1 in `arm`."""
        self._rise = 0j
        """How far a thing is displaced, for each unit of its height above the table."""

        lean, distance = any_angle(rng), max(2 * 5 ** rng.random(), 1.9 * math.tan(tilt) ** 0.25 * self.reach)
        tilting = np.array([[1, 0, 0], [0, math.cos(tilt), 0], [0, math.sin(tilt) / distance, 1]])
        zoom, middle = card_px / math.cos(tilt) ** 0.4, (size_px - 1) / 2
        framing = np.array([[zoom, 0, middle], [0, zoom, middle], [0, 0, 1]])
        self._to_pixels = framing @ _rotation(lean) @ tilting @ _rotation(turn - lean)

        # One lamp lights the whole table. Often it leaves almost no edge between two white cards.
        self._edge_shade = rng.uniform(0.0, 0.14) if rng.random() < 0.4 else rng.uniform(0.1, 0.6)
        self._edge_offset_px = anywhere(rng, 0.008) * card_px
        self._edge_blur_px = max(0.5, rng.uniform(0.004, 0.022) * card_px)
        self._paper = rng.uniform(0.8, 1.03) * rng.uniform(0.94, 1.02, 3)
        self._paper_spread = rng.uniform(0, 0.035)
        self._arm_shade, self._arm_offset_px = rng.uniform(0, 0.55), anywhere(rng, 0.16) * card_px

    def project(self, places: list[complex]) -> Floats:
        return np.asarray(cv2.perspectiveTransform(points(places)[None], self._to_pixels)[0])

    def flatten_from(self, tilt: float) -> None:
        """Make this a low camera's view that has been flattened, in which whatever has height is drawn out."""
        self._rise = cmath.rect(math.tan(tilt), self.rng.integers(4) * math.pi / 2 + self.rng.normal(0, 0.3))

    def spread(self, surface: Image, pale: bool = False) -> None:
        """Cover the table. A pale one is about as white as the cards."""
        rng = self.rng
        texel = 1 / (self.card_px * rng.uniform(0.5, 1.9)) if rng.random() < 0.6 else 1 / rng.uniform(60, 130)
        to_table = _rotation(any_angle(rng) if rng.random() < 0.5 else rng.integers(4) * math.pi / 2)
        x, y = rng.uniform(0.25, 0.75, 2) * surface.shape[1::-1]
        to_table = to_table @ np.array([[texel, 0, -x * texel], [0, texel, -y * texel], [0, 0, 1]])
        size = (self.size_px, self.size_px)
        view = cv2.warpPerspective(surface, self._to_pixels @ to_table, size, borderMode=cv2.BORDER_REFLECT)
        colours = np.zeros((4, 4))
        colours[:3, :3] = np.diag(rng.uniform(0.85, 1.15, 3) * rng.uniform(0.55, 1.25))
        if pale:
            colours[:3, :3] *= rng.uniform(0, 0.15)
            level = 240 * self._paper * rng.uniform(0.78, 1.15) * rng.uniform(0.97, 1.03, 3)
            colours[:3, 3] = level - colours[:3, :3] @ cv2.mean(view)[:3]
        elif rng.random() < 0.15:
            colours[:3] = rng.permutation(colours[:3])
        elif rng.random() < 0.25:  # Pine, varnish and warm lamps give a table the colours of skin.
            level = np.array(hsv(rng.uniform(0.03, 0.15), rng.uniform(0.25, 0.9), rng.uniform(0.45, 1)))
            contrast = rng.uniform(0.15, 1)
            colours[:3, :3] = contrast * np.outer(level, np.ones(3)) / (sum(cv2.mean(view)[:3]) + 30)
            colours[:3, 3] = (1 - contrast) * level
        self.pixels = cv2.transform(view, colours)

    def rule(self, centre: complex, angle: float, width: float, length: float, emblem: Image | None = None) -> None:
        """Mark the table with frames, one of them at `centre`. Tiles, checks and mats outline a card in this way."""
        rng, marked = self.rng, self.pixels.copy()
        colour = np.clip(np.add(cv2.mean(marked)[:3], rng.normal(0, 55) + rng.normal(0, 20, 3)), 0, 255).tolist()
        gap, line_px = rng.uniform(0.1, 0.5) * rng.integers(2), max(1, int(rng.uniform(0.01, 0.1) * self.card_px))
        if emblem is not None:
            scale = rng.uniform(0.25, 0.8) * width * self.card_px / max(emblem.shape)
            emblem = resized(emblem, emblem.shape[1] * scale, len(emblem) * scale)
        for column, row in np.ndindex(3, 3):
            step = complex((column - 1) * (width + gap), (row - 1) * (length + gap)) * cmath.rect(1, angle)
            frame = self.project(rectangle(centre + step, angle, width, length)).astype(np.int32)
            cv2.polylines(marked, [frame], rng.random() < 0.8, colour, line_px, cv2.LINE_AA)
            if emblem is not None:
                x, y = frame.mean(axis=0)
                stamp(marked, emblem, x, y, np.full((*emblem.shape, 4), (*colour, 0), np.uint8))
        strength = rng.uniform(0.4, 1)
        self.pixels = cv2.addWeighted(self.pixels, 1 - strength, marked, strength, 0)

    def lay_card(
        self,
        sprite: Sprite,
        card: Card | None,
        centre: complex,
        angle: float,
        smear: complex = 0j,
        face_up: bool = False,
    ) -> None:
        outline = rectangle(centre, angle, self.card_width)
        if smear or self.rng.random() < 0.1:  # Held, or curled: not quite in the table's plane.
            outline = [corner + anywhere(self.rng, 0.025 if smear else 0.012) for corner in outline]
        if smear:  # Nearer the camera, and tipped.
            size, tipping = self.rng.uniform(1, 1.15), self._rise * self.rng.normal(0, 0.1) / cmath.rect(1, angle)
            outline = [centre + (corner - centre) * size for corner in outline]
            outline = [
                corner + tipping * cmath.rect(side, angle)
                for corner, side in zip(outline, (-0.5, -0.5, 0.5, 0.5), strict=True)
            ]
        quad = self.project(outline)
        if pasted := self._paste(sprite, quad, self._paper_tint(), smear, lifted=bool(smear)):
            window, solid = pasted
            face_up, area_px = face_up or card is not None, int(np.count_nonzero(solid))
            self.laid.append(Laid(len(self.laid) + 1, quad, card, face_up, area_px, abs(smear)))
            self.top_card[window][solid] = len(self.laid)
            for layer in (self.hiding, self.arm, self.hand):
                layer[window][solid] = 0

    def lay_thing(self, sprite: Sprite, outline: list[complex]) -> None:
        """Lay something that is no card."""
        if pasted := self._paste(sprite, self.project(outline), self._paper_tint(), 0j, lifted=False):
            window, solid = pasted
            self.hiding[window][solid] = 1

    def lay_arm(
        self, arm: ArmSprite, tip: complex, heading: float, smear: complex = 0j, held: Callable[[], None] | None = None
    ) -> None:
        """Lay an arm with its fingertips at `tip`, pointing along `heading`. `held` lays the card that it pinches."""
        rng, sprite = self.rng, arm.sprite
        along = -cmath.rect(rng.uniform(1.3, 2.5) / arm.open_hand_px, heading)
        across = along * 1j * rng.uniform(0.85, 1.15) * rng.choice((-1, 1))
        anchors = np.array([[0, 0], [arm.hand_px, 0], [arm.hand_px, sprite.height], [0, sprite.height]], np.float32)
        reaches = [along * (x - arm.tip_px[0]) + across * (y - arm.tip_px[1]) for x, y in anchors.tolist()]
        if self._rise:  # An arm is round, so it looks as thick from a low camera as from above.
            away = self._rise / abs(self._rise)
            stretch = (math.hypot(1, abs(self._rise)) - 1) * rng.uniform(0.2, 0.8)
            reaches = [reach + away * (reach / away).real * stretch for reach in reaches]
        hand = self.project([tip + reach for reach in reaches])
        # An arm is above the table, so it does not share the table's vanishing point.
        down, out = hand[3] - hand[0], (hand[1] - hand[0]) * sprite.width / arm.hand_px
        flare = down * rng.uniform(0, 0.1)
        quad = np.array([hand[0], hand[0] + out - flare, hand[3] + out + flare, hand[3]], np.float32)
        tint = rng.uniform(0.55, 1.2) * rng.uniform(0.92, 1.08, 3)
        palm = cv2.perspectiveTransform(anchors[None], _mapping(sprite.width, sprite.height, quad))
        zone = cv2.fillConvexPoly(np.zeros_like(self.hand), palm.astype(np.int32), 1)
        self.headings.append(-complex(*out) / abs(complex(*out)))

        def lay(part: Sprite | None) -> None:
            if part and (pasted := self._paste(part, quad, tint, smear, lifted=True)):
                window, solid = pasted
                self.arm[window][solid] = len(self.headings)
                self.hiding[window][solid] = 1
                self.hand[window][solid] = zone[window][solid]

        lay(arm.beneath)
        if held:
            held()
        lay(sprite)

    def cut_off(self, distance: float, angle: float) -> None:
        """Blacken all beyond a line, as the edge of the camera's picture does in a straightened view."""
        far_px = 4 * self.size_px
        centre = self.size_px * (0.5 + 0.5j) + cmath.rect(distance * self.card_px + far_px / 2, angle)
        beyond = points(rectangle(centre, angle, far_px, far_px)).astype(np.int32)
        for layer, value in ((self.pixels, 0), (self.hiding, 1), (self.arm, 0), (self.hand, 0)):
            cv2.fillConvexPoly(layer, beyond, value)

    def visibility(self) -> list[Visibility]:
        """For each card in `laid`."""
        counts = cv2.calcHist([self.top_card, self.hiding], [0, 1], None, [256, 2], [0, 256, 0, 2]).tolist()
        shares = []
        for laid in self.laid:
            seen, hidden = counts[laid.number]
            whole = max(0.98 * area(laid.quad), laid.area_in_view_px, 1)
            covered = laid.area_in_view_px - seen - hidden
            shares.append(Visibility(covered / whole, (whole - covered - seen) / whole))
        return shares

    def _paper_tint(self) -> Floats:
        return np.asarray(self._paper * (1 + self.rng.normal(0, self._paper_spread)))

    def _paste(
        self, sprite: Sprite, quad: Floats, tint: Floats, smear: complex, lifted: bool
    ) -> tuple[tuple[slice, slice], Image] | None:
        """Paint a sprite and its shadow. Gives the part of the picture touched, and where in it the sprite is solid."""
        smear_px = smear * self.card_px
        offset_px = self._arm_offset_px * self.rng.uniform(0.2, 1) if lifted else self._edge_offset_px
        blur_px = self.card_px * self.rng.uniform(0.02, 0.1) if lifted else self._edge_blur_px
        margin = abs(smear_px) / 2 + abs(offset_px) + 2 * blur_px + 2
        left, top = (max(0, int(side - margin)) for side in quad.min(axis=0).tolist())
        right, bottom = (min(self.size_px, int(side + margin)) for side in quad.max(axis=0).tolist())
        if right - left < 2 or bottom - top < 2 or not (is_convex(quad) or is_convex(quad[::-1])):
            return None
        source = sprite.at(math.sqrt(max(area(quad), 4) / (sprite.width * sprite.height)))
        mapping = _mapping(source.shape[1], source.shape[0], quad - np.array([left, top], np.float32))
        patch = cv2.warpPerspective(source, mapping, (right - left, bottom - top))
        patch = smeared(cv2.transform(patch, np.diag([*tint, 1])), (smear_px.real, smear_px.imag), exactly=True)
        alpha = cv2.extractChannel(patch, 3)

        shade = self._arm_shade if lifted else self._edge_shade * self.rng.uniform(0.4, 1.3)
        # No card lies quite flat, so its shadow is wider at one end of an edge than at the other.
        curl = cv2.getRotationMatrix2D((quad.mean(axis=0) - (left, top)).tolist(), self.rng.normal(0, 0.6), 1)
        offset_px += anywhere(self.rng, 0.003) * self.card_px
        curl = curl + np.array([[0, 0, offset_px.real], [0, 0, offset_px.imag]])
        moved = cv2.warpAffine(alpha, curl, alpha.shape[::-1], borderMode=cv2.BORDER_REPLICATE)
        width = 2 * round(1.5 * blur_px) + 1
        shadow = cv2.blur(moved, (width, width)) if lifted else cv2.GaussianBlur(moved, (0, 0), blur_px)
        light = cv2.multiply(255 - alpha, 255 - cv2.convertScaleAbs(shadow, alpha=shade), scale=1 / 255)
        window = slice(top, bottom), slice(left, right)
        beneath = cv2.multiply(self.pixels[window], cv2.cvtColor(light, cv2.COLOR_GRAY2BGRA), scale=1 / 255)
        self.pixels[window] = cv2.add(beneath, patch)
        return window, alpha > 110


def _mapping(width: int, height: int, quad: Floats) -> Floats:
    corners = np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32) - np.float32(0.5)
    return np.asarray(cv2.getPerspectiveTransform(corners, quad), np.float64)


def _rotation(angle: float) -> Floats:
    return np.array([[math.cos(angle), -math.sin(angle), 0], [math.sin(angle), math.cos(angle), 0], [0, 0, 1]])
