"""The reader's lessons: one card among whatever lies around it, cut out as inexactly as the locator would."""

import cmath
import math

import cv2
import numpy as np
from numpy.random import Generator

from referee.pixels import Floats, Image
from referee.rules.cards import SUITS, Card
from referee.training.camera import photograph
from referee.training.dealer import Dealer
from referee.training.props import Props, pick
from referee.training.stage import Laid, Stage, any_angle, anywhere, points, rectangle
from referee.training.wear import reprint
from referee.vision import reader
from referee.vision.quads import shared_area
from referee.vision.reader import CROP_CORNERS, straighten, whiten

# A label. The last two say whether the name and the corners can fairly be asked for.
RANK, SUIT, KIND, COVERED, FINGERS, MIRRORED = range(6)
NUDGE = slice(6, 14)
LEGIBLE, PLACED = 14, 15
LABEL_SIZE = 16

_MIDDLE = CROP_CORNERS.mean(axis=0)


def draw_crop(props: Props, rng: Generator) -> tuple[Image, Floats]:
    """A straightened card as the reader is shown it, and its label."""
    card_px = rng.uniform(46, 80) if rng.random() < 0.3 else rng.uniform(75, 165)
    stage = Stage(int(1.6 * card_px), card_px, rng.uniform(0, 0.6 if rng.random() < 0.7 else 1.1), any_angle(rng), rng)
    stage.spread(props.surface(rng), pale=rng.random() < 0.25)
    dealer = Dealer(stage, props, rng)
    subject = _lay_subject(dealer) if rng.random() < 0.9 else None
    if subject is None:
        _lay_impostor(dealer)
    quad = subject.quad if subject else stage.project(rectangle(0j, 0, stage.card_width))
    misplaced = subject is not None and rng.random() < 0.05
    guess = _misplace(rng) if misplaced else _jitter(rng)
    guess = cv2.perspectiveTransform(guess[None], cv2.getPerspectiveTransform(CROP_CORNERS, quad))[0]
    crop = straighten(photograph(stage.pixels, rng), guess)

    label = np.zeros(LABEL_SIZE, np.float32)
    label[KIND] = reader.NO_CARD
    if subject and not misplaced:
        seen = stage.visibility()[subject.number - 1]
        true_corners = cv2.perspectiveTransform(quad[None], cv2.getPerspectiveTransform(guess, CROP_CORNERS))[0]
        label[NUDGE] = (true_corners - CROP_CORNERS).ravel() / reader.NUDGE_UNIT_PX
        label[COVERED], label[FINGERS] = np.clip((seen.covered - 0.03) / 0.08, 0, 1), seen.hidden
        if seen.hidden < 0.85:
            label[KIND] = reader.FACE if subject.card else reader.BACK
            label[PLACED] = 1
        if subject.card:
            label[RANK], label[SUIT] = subject.card.rank - 1, SUITS.index(subject.card.suit)
            label[LEGIBLE] = seen.covered < 0.5
    if rng.random() < 0.2:
        crop = cv2.flip(crop, 1)
        label[MIRRORED], label[NUDGE] = 1, (label[NUDGE].reshape(4, 2)[[1, 0, 3, 2]] * (-1, 1)).ravel()
    return whiten(crop), label


def _lay_subject(dealer: Dealer) -> Laid:
    """Lay a card in the middle with its neighbours, which are as often under it as over it."""
    stage, props, rng = dealer.stage, dealer.props, dealer.rng
    if rng.random() < 0.12:
        dealer.clutter(anywhere(rng, 0.7))
    chance = rng.random()
    if chance < 0.25:
        dealer.beneath_spit(0j, 0)
    elif chance < 0.4:
        dealer.beneath_stock(0j, 0)
    for _ in range(rng.poisson(0.5)):
        _lay_neighbour(dealer)

    touched = rng.random() < 0.3
    smear = anywhere(rng, 0.07) if rng.random() < (0.25 if touched else 0.02) else 0j
    card = pick(_hard_ones_oftener(dealer.pack.cards), rng) if rng.random() < 0.91 else None
    index_is_legible = stage.card_px > 80 and not touched and not smear
    sprite = reprint(dealer.pack.face(card), card, props, rng, index_is_legible) if card else dealer.back
    stage.lay_card(sprite, card, 0j, math.pi * rng.integers(2), smear)
    subject = stage.laid[-1]

    for _ in range(rng.choice(3, p=(0.72, 0.23, 0.05))):
        _lay_neighbour(dealer)
    if touched:
        heading = any_angle(rng)
        tip = cmath.rect(rng.uniform(-0.45, 0.3 if rng.random() < 0.75 else 0.9), heading) + anywhere(rng, 0.17)
        stage.lay_arm(pick(props.arms, rng), tip, heading, smear or anywhere(rng, 0.12) * rng.integers(2))
    elif rng.random() < 0.04:
        dealer.clutter(cmath.rect(rng.uniform(0.9, 1.4), any_angle(rng)))
    elif rng.random() < 0.06:
        stage.cut_off(rng.uniform(0.15, 0.6), any_angle(rng))
    return subject


def _hard_ones_oftener(cards: list[Card]) -> list[Card]:
    """Courts and aces differ most from deck to deck, and have no pips to count."""
    black_aces = [card for card in cards if card.rank == 1 and not card.red]
    return cards + [card for card in cards if not 1 < card.rank < 11] + black_aces


def _lay_neighbour(dealer: Dealer) -> None:
    """Slide a card towards the middle until it touches the subject's place, or overlaps it by a chosen share."""
    rng, width = dealer.rng, dealer.stage.card_width
    angle = rng.normal(0, 0.12) if rng.random() < 0.5 else any_angle(rng)
    bearing = rng.integers(4) * math.pi / 2 + rng.normal(0, 0.2) if rng.random() < 0.5 else any_angle(rng)
    share = pick((0.001, rng.uniform(0, 0.15), rng.uniform(0.08, 0.3), rng.uniform(0.2, 0.7)), rng)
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
    if rng.random() < 0.25:
        stage.rule(0j, 0, stage.card_width, 1)
    elif chance < 0.3:
        stage.lay_thing(dealer.lookalike(), rectangle(0j, math.pi * rng.integers(2), stage.card_width))
    elif chance < 0.55:
        stage.lay_thing(pick(dealer.props.clutter, rng), rectangle(0j, math.pi * rng.integers(2), stage.card_width))
    elif chance < 0.7:
        dealer.clutter(anywhere(rng, 0.3))
    elif chance < 0.9:  # A gap between cards and the picture's edge is a patterned rectangle, as a back is.
        for side in rng.permutation(4)[:2]:
            dealer.card(cmath.rect(stage.card_width + 0.03 if side % 2 == 0 else 1.03, side * math.pi / 2), 0)
        stage.cut_off(rng.uniform(0.35, 0.55), any_angle(rng))
    if rng.random() < 0.25:
        dealer.reach_for(anywhere(rng, 0.4), any_angle(rng), carrying=False)


def _jitter(rng: Generator) -> Floats:
    """Corners in the crop that are off by as much as the locator's are, or hardly at all."""
    error_px = pick((0.7, 1.5, 2.5, 4.0, 6.0), rng)
    bent = (CROP_CORNERS - _MIDDLE) @ rng.normal(0, error_px / 130, (2, 2))
    moved = rng.normal(0, 0.8 * error_px, 2) + rng.normal(0, 0.6 * error_px, (4, 2))
    return np.asarray(CROP_CORNERS + bent + moved, np.float32)


def _misplace(rng: Generator) -> Floats:
    """Corners that do not outline the card: sideways, askew, shifted, or on only a part of it."""
    corners, chance = _jitter(rng), rng.random()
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
