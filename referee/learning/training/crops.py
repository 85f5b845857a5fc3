"""The reader's lessons: one card among whatever lies around it, straightened."""

import cmath
import math

import cv2
import numpy as np
from numpy.random import Generator

from referee.common.pixels import Floats, Image
from referee.learning.training.camera import photograph
from referee.learning.training.dealer import Dealer
from referee.learning.training.props import Props, pick
from referee.learning.training.stage import Laid, Stage, any_angle, anywhere, points, rectangle
from referee.learning.training.wear import reprint
from referee.rules.cards import JOKER, SUITS, Card
from referee.vision import reader
from referee.vision.quads import shared_area
from referee.vision.reader import CROP_CORNERS, CROP_SIZE

# A label. The last two say whether the name and the corners can fairly be asked for.
RANK, SUIT, IS_JOKER, KIND, COVERED, FINGERS, MIRRORED = range(7)
NUDGE = slice(7, 15)
LEGIBLE, PLACED = 15, 16
LABEL_SIZE = 17

SPARE_PX = 16
"""Round the reader's crop, so that a lesson can be cut out a little differently each time."""

_MIDDLE = CROP_CORNERS.mean(axis=0)


def draw_crop(props: Props, rng: Generator) -> tuple[Image, Floats]:
    """A card with its corners `SPARE_PX` beyond `CROP_CORNERS`, and its label."""
    tilt = rng.uniform(0, 0.6) if rng.random() < 0.65 else rng.uniform(0.5, 1.15)
    widest_px = rng.uniform(50, 85) if rng.random() < 0.3 else rng.uniform(80, 165)
    stage = Stage(int(1.65 * widest_px), widest_px * math.cos(tilt) ** 0.4, tilt, any_angle(rng), rng)
    stage.spread(props.surface(rng), pale=rng.random() < 0.25)
    dealer = Dealer(stage, props, rng)
    subject = _lay_subject(dealer) if rng.random() < 0.87 else None
    if subject is None:
        _lay_impostor(dealer)
    quad = subject.quad if subject else stage.project(rectangle(0j, 0, stage.card_width))
    if subject and rng.random() < 0.06:
        subject = None
        quad = cv2.perspectiveTransform(_misplace(rng)[None], cv2.getPerspectiveTransform(CROP_CORNERS, quad))[0]
    to_crop = cv2.getPerspectiveTransform(quad, CROP_CORNERS + SPARE_PX)
    picture = photograph(stage.pixels, rng, harshness=rng.uniform(0.5, 1))
    crop = cv2.warpPerspective(picture, to_crop, [side + 2 * SPARE_PX for side in CROP_SIZE])
    return crop, _label(stage, subject)


def _label(stage: Stage, subject: Laid | None) -> Floats:
    label = np.zeros(LABEL_SIZE, np.float32)
    label[KIND] = reader.NO_CARD
    if subject is None:
        return label
    seen, card = stage.visibility()[subject.number - 1], subject.card
    label[COVERED], label[FINGERS] = np.clip((seen.covered - 0.03) / 0.08, 0, 1), seen.hidden
    if seen.hidden < 0.85:
        label[KIND], label[PLACED] = reader.FACE if card else reader.BACK, 1
    label[IS_JOKER] = card == JOKER
    if card and card != JOKER:
        label[RANK], label[SUIT], label[LEGIBLE] = card.rank - 1, SUITS.index(card.suit), seen.covered < 0.5
    return label


def _lay_subject(dealer: Dealer) -> Laid:
    """Lay a card in the middle with its neighbours, which are as often under it as over it."""
    stage, props, rng = dealer.stage, dealer.props, dealer.rng
    if rng.random() < 0.12:
        dealer.clutter(anywhere(rng, 0.7))
    chance = rng.random()
    if chance < 0.4:
        dealer.beneath_spit(0j, 0, most=14)
    elif chance < 0.5:
        dealer.beneath_stock(0j, 0)
    for _ in range(rng.poisson(0.35)):
        _lay_neighbour(dealer)

    touched = rng.random() < 0.42
    smear = anywhere(rng, pick((0.07, 0.002), rng)) if rng.random() < (0.5 if touched else 0.02) else 0j
    card = pick(_hard_ones_oftener(dealer.pack.cards), rng) if rng.random() < 0.92 else None
    index_is_legible = stage.card_px > 95 and not touched and not smear
    if card and rng.random() < 0.05:
        card, sprite = JOKER, reprint(props.joker(rng), JOKER, props, rng, index_is_legible=False)
    else:
        sprite = reprint(dealer.pack.face(card), card, props, rng, index_is_legible) if card else dealer.back
    number = len(stage.laid)

    def lay() -> None:
        stage.lay_card(dealer.printed(sprite) if card else sprite, card, 0j, math.pi * rng.integers(2), smear)
        for _ in range(0 if touched and smear else rng.choice(3, p=(0.7, 0.25, 0.05))):
            _lay_neighbour(dealer)

    if touched:  # by the very edge as often as by the middle, and sometimes not quite
        heading = any_angle(rng)
        depth = pick((rng.uniform(-0.7, -0.25), rng.uniform(-0.45, 0.3), rng.uniform(-0.45, 0.8)), rng)
        tip = cmath.rect(depth, heading) + anywhere(rng, 0.15)
        stage.lay_arm(pick(props.arms, rng), tip, heading, smear or anywhere(rng, 0.12) * rng.integers(2), lay)
        return stage.laid[number]
    lay()
    if rng.random() < 0.04:
        dealer.clutter(cmath.rect(rng.uniform(0.9, 1.4), any_angle(rng)))
    elif rng.random() < 0.06:
        stage.cut_off(rng.uniform(0.15, 0.6), any_angle(rng))
    return stage.laid[number]


def _hard_ones_oftener(cards: list[Card]) -> list[Card]:
    """Courts and aces differ most from deck to deck, and have no pips to count."""
    black_aces = [card for card in cards if card.rank == 1 and not card.red]
    return (
        cards + [card for card in cards if card.rank > 10] * 2 + [card for card in cards if card.rank == 1] + black_aces
    )


def _lay_neighbour(dealer: Dealer) -> None:
    """Slide a card towards the middle until it touches the subject's place, or overlaps it by a chosen share."""
    rng, width = dealer.rng, dealer.stage.card_width
    angle = rng.normal(0, 0.12) if rng.random() < 0.5 else any_angle(rng)
    bearing = rng.integers(4) * math.pi / 2 + rng.normal(0, 0.2) if rng.random() < 0.5 else any_angle(rng)
    share = pick((0.001, rng.uniform(0, 0.15), rng.uniform(0.08, 0.3), rng.uniform(0.2, 0.72)), rng)
    subject, near, far = points(rectangle(0j, 0, width)), 0.0, 1.3
    for _ in range(7):
        distance = (near + far) / 2
        overlap = shared_area(subject, points(rectangle(cmath.rect(distance, bearing), angle, width))) / width
        near, far = (distance, far) if overlap > share else (near, distance)
    gap = rng.uniform(0, 0.08) if share == 0.001 else 0
    dealer.card(cmath.rect(far + gap, bearing), angle, 0.9)


def _lay_impostor(dealer: Dealer) -> None:
    """Fill the middle with anything but a card."""
    stage, rng, chance = dealer.stage, dealer.rng, dealer.rng.random()
    if rng.random() < 0.35:
        stage.rule(0j, 0, stage.card_width, 1, pick(dealer.props.emblems, rng) if rng.random() < 0.7 else None)
    elif chance < 0.15:
        stage.lay_thing(dealer.blank(), rectangle(0j, math.pi * rng.integers(2), stage.card_width))
    elif chance < 0.5:
        stage.lay_thing(pick(dealer.props.clutter, rng), rectangle(0j, math.pi * rng.integers(2), stage.card_width))
    elif chance < 0.7:
        dealer.clutter(anywhere(rng, 0.3))
    elif chance < 0.9:  # A gap between cards and the picture's edge is a patterned rectangle, as a back is.
        for side in rng.permutation(4)[:2]:
            dealer.card(cmath.rect(stage.card_width + 0.03 if side % 2 == 0 else 1.03, side * math.pi / 2), 0)
        stage.cut_off(rng.uniform(0.35, 0.55), any_angle(rng))
    if rng.random() < 0.25:
        dealer.reach_for(anywhere(rng, 0.4), any_angle(rng), carrying=False)


def _misplace(rng: Generator) -> Floats:
    """Corners that do not outline the card: sideways, askew, shifted, or on only a part of it."""
    corners, chance = CROP_CORNERS, rng.random()
    if chance < 0.25:
        return np.roll(corners, 1, axis=0)
    turn, shift = 1 + 0j, 0j
    if chance < 0.5:
        turn = cmath.rect(1, rng.uniform(0.5, math.pi - 0.5))
    elif chance < 0.75:
        shift = cmath.rect(rng.uniform(36, 70), any_angle(rng))
    else:
        turn, shift = cmath.rect(rng.uniform(0.35, 0.66), rng.integers(4) * math.pi / 2), anywhere(rng, 14)
    return points([complex(*corner) * turn + shift + complex(*_MIDDLE) for corner in corners - _MIDDLE])
