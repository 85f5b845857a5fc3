"""Fitting a deck's layer.

The reader already sees edges, pips and letters, so it is left as it is, and each lesson passes through it once. One
linear layer on its features then tells the deck's cards apart, which takes seconds and needs only NumPy.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from referee.common.pixels import Floats, Image
from referee.common.storage import bundled
from referee.learning.art import Art, Deck
from referee.learning.training import crops
from referee.learning.training.props import OneDeckProps, Props
from referee.vision import reader, taught
from referee.vision.network import Network, sigmoid, softmax
from referee.vision.reader import CROP_CORNERS, straighten, whiten

_WORKERS = 2
_LESSONS_A_LOT = 40
_OWN_SHARE = 0.7
"""Of the lessons. The rest show other decks, which the layer must leave to the reader."""
_RENEW_EVERY_LOTS = 8
_MIRRORED_SHARE = 0.1
_BATCH, _PASSES = 128, 8
_RATE, _MOMENTUM, _WEIGHT_DECAY = 0.03, 0.9, 0.002
_HIDING_RATE = 0.1
"""The reader's answers about fingers and cover are nearly right for any deck, so they are only nudged."""


@dataclass(frozen=True)
class Effort:
    """A fixed amount of work, so that a slow computer takes longer but learns as well."""

    lessons: int = 4000
    exam_views: int = 12
    """For each card."""


def fit_layer(deck: Deck, effort: Effort, report: Callable[[float], None]) -> Floats:
    """A `TaughtDeck.layer` for the built-in reader. It reports the share of the work that is done."""
    network, rng = Network(bundled("models") / "reader.onnx", reader.OUTPUTS), np.random.default_rng(0)
    sources = [_lots(deck, network, each) for each in rng.spawn(_WORKERS)]
    rounds = max(1, effort.lessons // (_LESSONS_A_LOT * _WORKERS))
    lots: list[tuple[Floats, ...]] = []
    with ThreadPoolExecutor(_WORKERS, "lessons") as workers:
        for done in range(1, rounds + 1):
            lots += workers.map(next, sources)
            report(0.95 * done / rounds)
    outputs, features, answers = map(np.concatenate, zip(*lots, strict=True))
    return _regression(features, outputs[:, reader.HIDING], answers, rng)


def _lots(deck: Deck, network: Network, rng: Generator) -> Iterator[tuple[Floats, ...]]:
    """For each view: the reader's outputs, its features, and what the layer should say."""
    others = Props(Art([], [], [], []), rng)
    own = OneDeckProps(deck, others)
    while True:
        for _ in range(_RENEW_EVERY_LOTS):
            is_own = (rng.random(_LESSONS_A_LOT) < _OWN_SHARE).tolist()
            views = [view for each in is_own for view in _views(own if each else others, deck if each else None, rng)]
            pictures, answers = map(np.stack, zip(*views, strict=True))
            outputs, features = network.all(pictures)
            yield outputs, features.reshape(len(pictures), -1), answers
        others.renew(rng)


def _views(props: Props, deck: Deck | None, rng: Generator) -> Iterator[tuple[Image, Floats]]:
    """One lesson either way up, each cut out as inexactly as the locator would."""
    picture, label = crops.draw_crop(props, rng)
    if (name := _name_of(label, deck)) is None:
        return
    for half_turns in range(2):
        quad, is_mirrored = np.roll(CROP_CORNERS + crops.SPARE_PX, 2 * half_turns, 0), rng.random() < _MIRRORED_SHARE
        errors_px = 0.6 * 7 ** rng.random() * (rng.normal(size=(4, 2)) + rng.normal(size=2))
        answer = np.zeros(taught.OUTPUTS, np.float32)
        answer[name], answer[taught.HIDING] = 1, (label[crops.COVERED], label[crops.FINGERS], is_mirrored)
        yield whiten(straighten(picture, quad[[1, 0, 3, 2] if is_mirrored else ...] + errors_px)), answer


def _name_of(label: Floats, deck: Deck | None) -> int | None:
    """None for one of the deck's faces that is too hidden to name."""
    if deck is None or label[crops.KIND] == reader.NO_CARD:
        return taught.OTHER
    if label[crops.KIND] == reader.BACK:
        return taught.BACK if deck.backs else taught.OTHER
    if label[crops.IS_JOKER]:
        return taught.JOKER if deck.jokers else taught.OTHER
    return int(13 * label[crops.SUIT] + label[crops.RANK]) if label[crops.LEGIBLE] else None


def _regression(features: Floats, hiding: Floats, answers: Floats, rng: Generator) -> Floats:
    """Logistic regression, by gradient descent with momentum."""
    mean, variance = features.mean(axis=0), features.var(axis=0)
    scale = 1 / np.sqrt(variance + 0.3 * variance.mean())
    inputs = np.column_stack([(features - mean) * scale, np.full(len(features), 3, np.float32)])
    layer, velocity = np.zeros((2, inputs.shape[1], taught.OUTPUTS), np.float32)
    batches = rng.integers(len(inputs), size=(_PASSES * len(inputs) // _BATCH + 1, _BATCH))
    names = slice(0, taught.OTHER + 1)
    for step, batch in enumerate(batches):
        logits, is_own = inputs[batch] @ layer, 1 - answers[batch, taught.OTHER, None]
        errors = np.hstack([softmax(logits[:, names]), sigmoid(logits[:, taught.HIDING] + hiding[batch])])
        errors -= answers[batch]
        errors[:, taught.HIDING] *= _HIDING_RATE * is_own
        velocity = _MOMENTUM * velocity + inputs[batch].T @ errors / _BATCH + _WEIGHT_DECAY * layer
        layer -= _RATE * (1 - step / len(batches)) * velocity
    weights = layer[:-1] * scale[:, None]
    return np.vstack([weights, 3 * layer[-1] - mean @ weights])
