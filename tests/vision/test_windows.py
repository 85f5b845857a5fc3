"""Locating only what has changed gives what locating everything gives."""

import math

import cv2
import numpy as np
import pytest

from referee.vision.locator import CARD_LENGTH_PX, STRIDE, Locator
from referee.vision.windows import predict_changes

PLACES = [complex(x, y) for x in (-3, -1.5, 0, 1.5, 3) for y in (-3, 3)]


class Counting(Locator):
    pixels = 0

    def predict(self, bgr, *limits, **options):
        self.pixels += bgr.shape[0] * bgr.shape[1]
        return super().predict(bgr, *limits, **options)


def changed_cells(before, after):
    difference = cv2.absdiff(before, after).max(axis=2)
    return cv2.resize(difference, None, fx=1 / STRIDE, fy=1 / STRIDE, interpolation=cv2.INTER_AREA) > 10


def middles(prediction):
    return [card.middle for card in prediction.cards if card.score > 0.5]


@pytest.mark.parametrize("light", [1.0, 0.3])
@pytest.mark.parametrize("is_taken", [False, True])
@pytest.mark.parametrize("seed", range(6))
def test_a_card_that_comes_or_goes_is_noticed_and_no_other_is_lost_or_doubled(table, locator, seed, is_taken, light):
    view, rng = table(size_px=384, card_px=CARD_LENGTH_PX), np.random.default_rng(seed)
    for rank, place in zip("A23456789J", PLACES, strict=True):
        view.lay(f"{rank}S", place)
    before = cv2.convertScaleAbs(view.picture, alpha=light)
    view.lay("QH", complex(rng.uniform(-3, 3), rng.choice([-1.8, 1.8])), rng.uniform(-0.3, 0.3))
    after = cv2.convertScaleAbs(view.picture, alpha=light)
    before, after = (after, before) if is_taken else (before, after)

    counting = Counting()
    found = middles(predict_changes(counting, after, locator.predict(before), changed_cells(before, after)))
    whole = middles(locator.predict(after))
    assert len(found) == len(whole) == len(PLACES) + (not is_taken)
    assert all(min(math.dist(one, other) for other in found) < 2 for one in whole)
    assert counting.pixels < after[..., 0].size / 3


def test_an_arm_that_comes_in_is_mapped(table, locator):
    view = table(size_px=384, card_px=CARD_LENGTH_PX)
    view.lay("9C", -2)
    before = view.picture
    view.reach(1 + 1.5j, -math.pi / 2)
    prediction = predict_changes(locator, view.picture, locator.predict(before), changed_cells(before, view.picture))
    found, true = (
        prediction.arm > 0.5,
        cv2.resize(np.float32(view.stage.arm), (48, 48), interpolation=cv2.INTER_AREA) > 0.5,
    )
    assert (found & true).sum() / (found | true).sum() > 0.6
