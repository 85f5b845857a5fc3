import numpy as np
import pytest

from referee.learning.art.optics import Glare, smeared
from referee.learning.training.camera import photograph


def dot():
    image = np.zeros((81, 81), np.float32)
    image[40, 40] = 1
    return image


@pytest.mark.parametrize("exactly", [False, True])
def test_a_smear_spreads_the_light_along_the_movement_and_loses_none(exactly):
    rows, columns = np.nonzero(image := smeared(dot(), (32, 0), exactly))
    assert set(rows) == {40} and 28 <= np.ptp(columns) <= 32 and image.sum() == pytest.approx(1)


@pytest.mark.parametrize("moved_px", [(1.7, 0), (2.5, -4), (-30, 41)])
def test_an_exact_smear_leaves_things_where_their_labels_say(moved_px):
    image = smeared(dot(), moved_px, exactly=True)
    assert (np.mgrid[:81, :81] * image).sum(axis=(1, 2)) == pytest.approx((40, 40), abs=0.05)


def test_glare_is_whitest_in_the_middle_and_lies_along_its_turn():
    picture = np.full((100, 100, 3), 55, np.uint8)
    Glare((100, 100), (50, 50), (40, 10), 0.5, turn=np.pi / 2).paint(picture)
    assert picture[50, 50, 0] == pytest.approx(155, abs=1) and picture[65, 50, 0] > 90 and picture[50, 65, 0] == 55


def test_glare_outside_the_picture_changes_nothing():
    picture = np.zeros((50, 50, 3), np.uint8)
    Glare((50, 50), (200, -90), (20, 20), 1.0).paint(picture)
    assert not picture.any()


def test_a_training_picture_keeps_its_edges_in_place_through_any_camera():
    scene = np.full((96, 96, 4), 30, np.uint8)
    scene[:, 48:] = 220
    for seed in range(60):
        levels = photograph(scene, np.random.default_rng(seed)).mean(axis=(0, 2))
        assert np.diff(levels).argmax() == pytest.approx(47, abs=1)
