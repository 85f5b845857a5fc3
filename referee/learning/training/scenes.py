"""The locator's lessons: a stretch of table, its top cards and its arms."""

import math

import cv2
import numpy as np
from numpy.random import Generator

from referee.common.pixels import Floats, Image
from referee.learning.training.camera import photograph
from referee.learning.training.dealer import Dealer
from referee.learning.training.props import Props, pick
from referee.learning.training.stage import Laid, Stage, Visibility, any_angle, anywhere, points, rectangle
from referee.vision.locator import brighten

SCENE_PX = 256

# A label is a list of cards, with corners measured from the picture's middle, and then a stack of maps.
MOST_CARDS, CARD_FIELDS = 24, 11
CORNERS = slice(0, 8)
TOPNESS, WEIGHT, FACE_UP = 8, 9, 10
ARM, HAND, CARD = range(3)
HEADING = slice(3, 5)
MAP_STEP_PX = 4
MAP_SIDE = SCENE_PX // MAP_STEP_PX
MAP_NUMBERS = HEADING.stop * MAP_SIDE**2


def draw_scene(props: Props, rng: Generator) -> tuple[Image, Floats]:
    """A picture as the locator is shown it, and its label."""
    stage = set_scene(props, rng)
    picture = photograph(stage.pixels, rng, harshness=0.55)
    return brighten(picture), np.concatenate([_list_cards(stage).ravel(), _maps(stage).ravel()])


def set_scene(props: Props, rng: Generator, zoom: float = 1.0) -> Stage:
    """Most are a straightened view of a game of Spit; the rest are like anybody's photographs of cards."""
    game, size_px = rng.random() < 0.6, round(SCENE_PX * zoom)
    if game and rng.random() < 0.8:
        turn = rng.integers(4) * math.pi / 2 + rng.normal(0, 0.04)
        stage = Stage(size_px, rng.uniform(39, 54) * zoom, abs(rng.normal(0, 0.12)), turn, rng)
        if rng.random() < 0.35:
            stage.flatten_from(rng.uniform(0.5, 1.15))
    else:
        tilt = rng.uniform(0, 0.75) if game or rng.random() < 0.45 else rng.uniform(0.55, 1.15)
        # The finder shows it every scale, so it must also learn that a piece of a large card is no card.
        card_px = 34 * 2.45 ** rng.random() if game or rng.random() < 0.88 else rng.uniform(100, 260)
        stage = Stage(size_px, card_px * zoom, tilt, any_angle(rng), rng)
    stage.spread(props.surface(rng), pale=rng.random() < (0.1 if game else 0.3))
    if rng.random() < 0.12:
        emblem = pick(props.emblems, rng) if rng.random() < 0.6 else None
        stage.rule(anywhere(rng, 1), any_angle(rng), rng.uniform(0.6, 1.1), rng.uniform(0.8, 1.3), emblem)
    dealer = Dealer(stage, props, rng, novelty=rng.random() < 0.06)
    for _ in range(rng.poisson(0.3 if game else 1.0)):
        dealer.clutter(dealer.somewhere())
    layout = dealer.spit_table if game else dealer.heaps if rng.random() < 0.4 else dealer.loose_cards
    places = [dealer.somewhere()] if rng.random() < 0.05 else layout()
    if rng.random() < 0.15:
        dealer.clutter(dealer.somewhere())
    place = dealer.somewhere(0.6)
    places = [each for each in places if abs(each) < 0.85 * stage.reach] or [place]
    for _ in range(rng.choice(4, p=(0.1, 0.33, 0.39, 0.18) if game else (0.68, 0.24, 0.08, 0))):
        # Hands often go for the same place, and then lie across each other.
        place = pick((place, pick(places, rng), pick(places, rng), dealer.somewhere(0.8)), rng) + anywhere(rng, 0.25)
        heading = rng.choice((-1, 1)) * math.pi / 2 + rng.normal(0, 0.55) if rng.random() < 0.8 else any_angle(rng)
        dealer.reach_for(place, heading, carrying=rng.random() < 0.35)
    if rng.random() < 0.1:
        angle = rng.integers(4) * math.pi / 2 + rng.normal(0, 0.2) * rng.integers(2)
        for side in range(rng.integers(1, 3)):
            stage.cut_off(stage.reach * rng.uniform(0.35, 0.9), angle + side * math.pi / 2)
    return stage


def topness(laid: Laid, seen: Visibility) -> float:
    """1 for a card that is plainly on top, fading to 0 as cards cover it, or as it is hidden or smeared away."""
    return _ramp(seen.covered, 0.16, 0.03) * _ramp(seen.hidden, 0.75, 0.5) * _ramp(laid.smear, 0.7, 0.3)


def _list_cards(stage: Stage) -> Floats:
    """Those most in view. The outline of a partly covered card is asked for too, though it counts for less."""
    rows = []
    for laid, seen in zip(stage.laid, stage.visibility(), strict=True):
        score = topness(laid, seen)
        if weight := max(score, 0.25 * _ramp(seen.covered + seen.hidden, 0.6, 0.4)):
            rows.append([*(laid.quad.ravel() - (stage.size_px - 1) / 2), score, weight, laid.face_up])
    rows.sort(key=lambda row: -row[WEIGHT])
    nothing = [*points(rectangle(0j, 0, 30, 40)).ravel(), 0, 0, 0]
    return np.array([*rows, *[nothing] * MOST_CARDS][:MOST_CARDS], np.float32)


def _maps(stage: Stage) -> Floats:
    """The share of each square that a thing takes. Directions are multiplied by it, so that they can be averaged."""

    def share(mask: Image) -> Floats:
        levels = cv2.resize(mask.view(np.uint8) * 255, (MAP_SIDE, MAP_SIDE), interpolation=cv2.INTER_AREA)
        return np.asarray(levels / np.float32(255))

    maps = np.zeros((HEADING.stop, MAP_SIDE, MAP_SIDE), np.float32)
    maps[CARD] = share((stage.top_card > 0) & (stage.hiding == 0))
    maps[HAND] = share(stage.hand > 0)
    for number, heading in enumerate(stage.headings, 1):
        arm = share(stage.arm == number)
        maps[ARM] += arm
        maps[HEADING] += arm * points([heading]).reshape(2, 1, 1)
    return maps


def _ramp(value: float, zero_at: float, one_at: float) -> float:
    return min(max((value - zero_at) / (one_at - zero_at), 0.0), 1.0)
