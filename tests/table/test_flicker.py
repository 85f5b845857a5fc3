"""A lamp that flickers changes nothing on the table, and hides no card that lands."""

import cv2
import numpy as np
import pytest

from referee.cli.demo import CLIP
from referee.sources import open_video
from referee.table.canvas import Canvas
from referee.table.glance import glance
from referee.table.piles import PileRegion
from referee.vision.locator import Locator

CANVAS = Canvas(np.array([[1.2, 0.2, 640], [-0.2, 1.2, 360], [0, 0, 1]]), (360, 220))
WAVES = {
    "the whole picture": lambda x, y: 0 * x,
    "bands across": lambda x, y: y / 30,
    "bands down a portrait video": lambda x, y: x / 30,
}


@pytest.fixture(scope="module")
def picture():
    with open_video(CLIP) as clip:
        return cv2.convertScaleAbs(next(iter(clip)).image, alpha=0.8)


def lit(picture, wave, phase):
    y, x = np.indices(picture.shape[:2])
    return cv2.convertScaleAbs(picture * (1 + 0.14 * np.sin(WAVES[wave](x, y) + phase))[..., None])


def seen(before, after):
    """The cells that have changed, and the share of a pile in the middle that has."""
    locator = Locator()
    first = glance(locator, CANVAS, before, 0.0, None)
    second, region = glance(locator, CANVAS, after, 0.1, first), PileRegion(locator, None, None)
    region.keep(before, CANVAS, (0, 0), 0.0, 0.0)
    region.change(first, (0, 0))
    return second.changed, region.change(second, (0, 0))


def with_card(picture, has_print):
    picture = cv2.rectangle(picture.copy(), (600, 305), (680, 415), (200, 200, 200), -1)

    return cv2.putText(picture, "8" * has_print, (625, 370), cv2.FONT_HERSHEY_SIMPLEX, 2, (20, 20, 20), 6)


@pytest.mark.parametrize("wave", WAVES)
def test_a_still_table_is_still(picture, wave):
    table = with_card(picture, has_print=False)
    assert seen(lit(table, wave, np.pi / 2), lit(table, wave, -np.pi / 2)) == (None, 0.0)


@pytest.mark.parametrize("wave", WAVES)
def test_a_card_that_lands_squarely_on_another_is_seen_and_nothing_else(picture, wave):
    before, after = (with_card(picture, has_print) for has_print in (False, True))
    changed, of_pile = seen(lit(before, wave, np.pi / 2), lit(after, wave, -np.pi / 2))
    assert np.abs(CANVAS.cells_to_mm(np.argwhere(changed)[:, ::-1])).max() < 45
    assert of_pile > 0.02


def test_a_lamp_that_is_switched_on_has_the_cards_read_again(picture):
    changed, _ = seen(picture // 2, picture)
    assert changed.mean() > 0.5
