"""The locator's lessons: a stretch of table, and what each cell of it holds."""

import math

import cv2
import numpy as np
from numpy.random import Generator

from referee.pixels import Floats, Image
from referee.training.camera import photograph
from referee.training.dealer import Dealer
from referee.training.props import Props, pick
from referee.training.stage import Laid, Stage, Visibility, any_angle, anywhere
from referee.vision import locator
from referee.vision.locator import STRIDE, brighten
from referee.vision.quads import encode_shape, length_px

SCENE_PX = 224
OUTLINE_WEIGHT = locator.OUTPUTS
"""A label holds what the locator should say and then, here, how much the outline matters in that cell."""

_UNIT_SQUARE = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]], np.float32)


def draw_scene(props: Props, rng: Generator) -> tuple[Image, Floats]:
    """A picture as the locator is shown it, and its label."""
    stage = set_scene(props, rng)
    picture = photograph(stage.pixels, rng, harshness=0.65)
    return brighten(picture), label_cells(stage)


def set_scene(props: Props, rng: Generator, zoom: float = 1.0) -> Stage:
    """Half are a straightened view of a game of Spit; the rest are like anybody's photographs of cards."""
    game, size_px = rng.random() < 0.5, round(SCENE_PX * zoom)
    if game and rng.random() < 0.75:
        turn = rng.integers(4) * math.pi / 2 + rng.normal(0, 0.04)
        stage = Stage(size_px, rng.uniform(39, 54) * zoom, abs(rng.normal(0, 0.15)), turn, rng)
    else:
        tilt = rng.uniform(0, 0.75) if game or rng.random() < 0.55 else rng.uniform(0.55, 1.12)
        # The finder shows it every scale, so it must also learn that a piece of a large card is no card.
        card_px = 34 * 2.45 ** rng.random() if game or rng.random() < 0.88 else rng.uniform(100, 260)
        stage = Stage(size_px, card_px * zoom, tilt, any_angle(rng), rng)
    stage.spread(props.surface(rng), pale=rng.random() < (0.1 if game else 0.3))
    if rng.random() < 0.12:
        stage.rule(anywhere(rng, 1), any_angle(rng), rng.uniform(0.6, 1.1), rng.uniform(0.8, 1.3))
    dealer = Dealer(stage, props, rng, novelty=rng.random() < 0.06)
    for _ in range(rng.poisson(0.3 if game else 1.0)):
        dealer.clutter(dealer.somewhere())
    places = [dealer.somewhere()] if rng.random() < 0.05 else dealer.spit_table() if game else dealer.loose_cards()
    if rng.random() < 0.15:
        dealer.clutter(dealer.somewhere())
    for _ in range(rng.choice(4, p=(0.12, 0.35, 0.38, 0.15) if game else (0.7, 0.25, 0.05, 0))):
        place = pick(places, rng) + anywhere(rng, 0.25) if rng.random() < 0.6 else dealer.somewhere()
        heading = rng.choice((-1, 1)) * math.pi / 2 + rng.normal(0, 0.55) if rng.random() < 0.8 else any_angle(rng)
        dealer.reach_for(place, heading, carrying=rng.random() < 0.35)
    if rng.random() < 0.2:
        angle = rng.integers(4) * math.pi / 2 + rng.normal(0, 0.2) * rng.integers(2)
        for side in range(rng.integers(1, 3)):
            stage.cut_off(stage.reach * rng.uniform(0.35, 0.9), angle + side * math.pi / 2)
    return stage


def topness(laid: Laid, seen: Visibility) -> float:
    """1 for a card that is plainly on top, fading to 0 as cards cover it, or as it is hidden or smeared away."""
    return _ramp(seen.covered, 0.2, 0.03) * _ramp(seen.hidden, 0.75, 0.5) * _ramp(laid.smear, 0.7, 0.3)


def label_cells(stage: Stage) -> Floats:
    cells = stage.size_px // STRIDE
    label = np.zeros((cells, cells, OUTLINE_WEIGHT + 1), np.float32)
    centres = np.indices((cells, cells), np.float32)[::-1].transpose(1, 2, 0) * STRIDE + np.float32((STRIDE - 1) / 2)
    for laid, seen in zip(stage.laid, stage.visibility(), strict=True):
        in_range = _ramp(length_px(laid.quad), 130, 100)
        score = in_range * topness(laid, seen)
        weight = max(score, 0.25 * in_range * _ramp(seen.covered + seen.hidden, 0.6, 0.4))
        if weight == 0:
            continue
        on_card = cv2.perspectiveTransform(centres, cv2.getPerspectiveTransform(laid.quad, _UNIT_SQUARE))
        nearness = np.clip((0.75 - np.hypot(on_card[..., 0], on_card[..., 1])) / 0.33, 0, 1)
        kind = locator.FACE if laid.face_up else locator.BACK
        label[..., kind] = np.maximum(label[..., kind], score * nearness)
        mine = weight * nearness > label[..., OUTLINE_WEIGHT]
        label[mine, OUTLINE_WEIGHT] = weight * nearness[mine]
        label[mine, locator.OFFSET] = (laid.quad.mean(axis=0) - centres[mine]) / locator.OFFSET_UNIT_PX
        label[mine, locator.SHAPE] = encode_shape(laid.quad)

    def share(mask: Image) -> Floats:
        return np.asarray(cv2.resize(mask.astype(np.float32), (cells, cells), interpolation=cv2.INTER_AREA))

    label[..., locator.HAND] = share(stage.hand)
    label[..., locator.CARD] = share((stage.top_card > 0) & (stage.hiding == 0))
    for number, heading in enumerate(stage.headings[1:], 1):
        arm = share(stage.arm == number)
        label[..., locator.ARM] += arm
        label[..., locator.HEADING] += arm[..., None] * (heading.real, heading.imag)
    return label


def _ramp(value: float, zero_at: float, one_at: float) -> float:
    return min(max((value - zero_at) / (one_at - zero_at), 0.0), 1.0)
