"""The cards on the canvas, read only when they may have changed."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from referee.common.pixels import Floats, Image
from referee.rules import DECK, JOKER
from referee.table.canvas import Canvas
from referee.table.observation import Chances, Named, Point, TableDetection
from referee.table.plane import outline_mm, project, turn_deg
from referee.table.sizes import CARD_LENGTH_MM
from referee.vision.blending import is_only_table
from referee.vision.language import Language
from referee.vision.locator import Located
from referee.vision.quads import length_px
from referee.vision.reader import Reader, Reading

SURE = 0.9
"""A reading that is good enough to steer by."""
TOUCHED = 0.04
"""The cover at which a hand may be on a card."""
ON_TOP = 0.5

_SAME_MM, _SAME_DEG = 4.0, 5.0
_CERTAIN = 0.98
_MOST_ROUNDS = 4
"""A still card that stays doubtful is read this often, each time from a better outline."""
_FINGERED = 0.02
"""A card that was read with this much of it under fingers is read again, to see them leave."""
_UNDER_ARM, _BESIDE_ARM_MM = 0.1, 25.0
_TRUSTED_S = 1.0
"""A sure reading of a card that has not moved is good for this long, whatever passes by."""
_FINGER_DOUBT, _COVERED_DOUBT = 0.15, 0.4
_UNREAD = 0.4
"""A back, or a face read no better than this, may be a pattern in the cloth."""
_NAMES = (*DECK, JOKER)
_NAMES_KEPT, _LEAST_CHANCE = 6, 0.002


@dataclass(eq=False, slots=True)
class TableCard(Named):
    corners_mm: Floats
    at_mm: Point
    turn_deg: float
    score: float
    since: float
    """Since when it has lain as it does."""
    looks_face_up: bool
    cover: float = 0.0
    arm_gap_mm: float = 0.0
    under_a: float = 0.0
    size: float = 1.0
    readings: tuple[Reading, ...] = ()
    """Of the card as it now lies. `chances`, `face_up` and `on_top` weigh them together."""
    read_t: float = 0.0
    stale: bool = False
    """Something passed over it since it was read."""
    was_touched: bool = False
    """An arm has been at it since then."""
    chances: Chances = ()
    face_up: bool = False
    hidden: tuple[float, float] = (0.0, 0.0)
    """The reader's `fingers` and `covered`."""
    on_top: float = 0.0
    """The chance that this is a card with no other card on it."""

    @staticmethod
    def outlined(corners_mm: Floats, score: float, t: float, face_up: bool) -> "TableCard":
        x, y = corners_mm.mean(axis=0).tolist()
        return TableCard(corners_mm, (x, y), turn_deg(corners_mm), score, t, face_up)

    @property
    def best_reading(self) -> Reading:
        return max(self.readings, key=_fit)

    @property
    def detection(self) -> TableDetection:
        chances = self.chances if self.face_up else None
        pose, arms = (self.at_mm, self.turn_deg), (self.cover, self.arm_gap_mm)
        return TableDetection(*pose, chances, self.read_t, self.on_top, *arms, *self.hidden, self.size, self.under_a)

    def add(self, reading: Reading, language: Language, t: float) -> None:
        self.readings, self.read_t = (*self.readings, reading), t
        language.see(reading)
        self.weigh(language)

    def weigh(self, language: Language) -> None:
        """Readings count by how well their outline fits a whole card: on an untidy pile, many do not."""
        weights = np.array([_fit(each) for each in self.readings]) ** 6 + 1e-9
        weights /= weights.max()
        kinds = [(each.face, each.back, each.covered, each.fingers) for each in self.readings]
        face, back, covered, fingers = (weights @ kinds / weights.sum()).tolist()
        self.hidden = fingers, covered
        self.face_up = face > back if face + back > 0.3 else self.looks_face_up
        # The locator alone takes patterns in a cloth for cards, so the reader may veto one that is in plain view.
        vetoed = face + back < 0.15 and self.cover < _UNDER_ARM
        self.on_top = 0.0 if vetoed else 0.55 * self.score + 0.45 * (face + back) * (1 - covered)
        self.chances = ()
        if self.face_up:
            # Readings of one picture share their mistakes, so agreeing adds only a little certainty.
            settled = (language.settle(each, guess=False) for each in self.readings)
            scores = [np.append((1 - each.joker) * each.scores, each.joker) + 1e-6 for each in settled]
            evidence = weights @ np.log(scores) / weights.sum() ** 0.75
            chances = np.exp(evidence - evidence.max())
            # Fingers, or another card, hide the very pips and index that would give a misreading away.
            chances *= (
                math.sqrt(face) * (1 - _FINGER_DOUBT * self.cover) * (1 - _COVERED_DOUBT * covered**2) / chances.sum()
            )
            best = np.argsort(-chances)[:_NAMES_KEPT].tolist()
            # A picture on a back can pass for a face, though not for any card.
            self.face_up = self.looks_face_up or bool(chances[best[0]] > _UNREAD)
            self.chances = tuple(
                (_NAMES[i], float(chances[i])) for i in best if chances[i] > _LEAST_CHANCE and self.face_up
            )


def _fit(reading: Reading) -> float:
    return max(reading.confidence, reading.back) * (1 - 0.7 * reading.covered)


def on_table(located: Sequence[Located], canvas: Canvas, t: float) -> list[TableCard]:
    """The finds that are about the size of a card: a lifted one looks larger."""
    if not located:
        return []
    quads = canvas.to_mm(np.array([found.corners for found in located]))
    lengths_mm = np.linalg.norm(quads[:, [0, 1]] - quads[:, [3, 2]], axis=2).mean(axis=1).tolist()
    across = quads[:, 1] - quads[:, 0] + quads[:, 2] - quads[:, 3]
    turns_deg = (np.degrees(np.arctan2(across[:, 1], across[:, 0])) % 180).tolist()
    return [
        TableCard(corners, (x, y), turn, found.score, t, found.face_up)
        for found, corners, (x, y), turn, length_mm in zip(
            located, quads, quads.mean(axis=1).tolist(), turns_deg, lengths_mm, strict=True
        )
        if is_card_long(length_mm)
    ]


def size_of_card(corners_mm: Floats) -> float:
    return length_px(corners_mm) / CARD_LENGTH_MM


def is_card_long(length_mm: float) -> bool:
    return 0.78 < length_mm / CARD_LENGTH_MM < 1.35


def lie_alike(one: TableCard, other: TableCard, slack: float = 1.0) -> bool:
    near = math.dist(one.at_mm, other.at_mm) < slack * _SAME_MM
    return near and abs((one.turn_deg - other.turn_deg + 90) % 180 - 90) < slack * _SAME_DEG


def carry_over(cards: list[TableCard], before: Sequence[TableCard], changed: Sequence[bool]) -> list[TableCard]:
    """Give the cards that have not moved what was already known of them."""

    unclaimed = list(before)

    def known(card: TableCard, touched: bool) -> TableCard:
        for old in unclaimed:
            if card.looks_face_up == old.looks_face_up and lie_alike(card, old):
                if touched:
                    old.corners_mm, old.at_mm, old.turn_deg, old.stale = (
                        card.corners_mm,
                        card.at_mm,
                        card.turn_deg,
                        True,
                    )
                old.score = card.score
                unclaimed.remove(old)
                return old
        return card

    return [known(card, touched) for card, touched in zip(cards, changed, strict=True)]


def read_cards(
    cards: Sequence[TableCard],
    reader: Reader,
    language: Language,
    picture: Image,
    canvas: Canvas,
    in_middle: Callable[[Point], bool],
    t: float,
) -> bool:
    """Read the cards that need it, and say whether any did."""
    for card in cards:
        card.was_touched |= card.stale and card.arm_gap_mm < _BESIDE_ARM_MM
    wanted = [card for card in cards if _needs_reading(card, in_middle, t)]
    for card in wanted:
        if card.stale:
            card.readings, card.stale, card.was_touched = (), False, False
    meaning = language.is_guessing, round(language.v_is_jack, 2)
    for card, reading in zip(wanted, reader.read(picture, [_outline_px(card, canvas) for card in wanted]), strict=True):
        card.add(reading, language, t)
        card.size = size_of_card(project(canvas.to_table, card.best_reading.corners))
        unread = card.confidence < _UNREAD and card.cover < _UNDER_ARM
        if unread and is_only_table(picture, project(canvas.to_picture, card.corners_mm)):
            card.on_top = 0.0
    if meaning != (language.is_guessing, round(language.v_is_jack, 2)):
        for card in cards:
            if card.chances and card.on_top:
                card.weigh(language)
    return bool(wanted)


def _outline_px(card: TableCard, canvas: Canvas) -> Floats:
    """First the locator's outline. Then the reader's own correction, turned round for a fresh view."""
    if not card.readings:
        return project(canvas.to_picture, card.corners_mm)
    corners_mm = project(canvas.to_table, card.best_reading.corners)
    half_turn = 180 * (len(card.readings) % 2)
    return project(canvas.to_picture, outline_mm(corners_mm.mean(axis=0), turn_deg(corners_mm) + half_turn))


def _needs_reading(card: TableCard, in_middle: Callable[[Point], bool], t: float) -> bool:
    if not card.readings:
        return True
    certain = card.confidence > _CERTAIN if card.face_up else card.on_top > 0.7
    if card.stale:
        # An arm over a row seldom changes a card without moving it, but over a spit pile it may well.
        if card.face_up and in_middle(card.at_mm):
            return not certain or card.was_touched or card.hidden[0] > _FINGERED or t - card.read_t > _TRUSTED_S
        touched = card.cover > _UNDER_ARM
        return t - card.read_t > (_TRUSTED_S if certain or (touched and card.confidence > 0.8) else 0.1 * touched)
    return not certain and len(card.readings) < (_MOST_ROUNDS if card.cover < _UNDER_ARM else 2)
