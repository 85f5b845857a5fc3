"""The shipped locator and reader, on decks drawn from seeds."""

import math

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from referee.errors import RefereeError
from referee.rules import DECK
from referee.storage import bundled
from referee.training import crops
from referee.training.props import Props
from referee.training.stage import points, rectangle
from referee.vision.locator import CARD_LENGTH_PX, STRIDE, Locator
from referee.vision.quads import decode_shape, encode_shape
from referee.vision.reader import CROP_CORNERS, Reader


def corner_error_px(found, true):
    return min(np.linalg.norm(np.roll(found, turn, axis=0) - true, axis=1).max() for turn in (0, 2))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.floats(-math.pi, math.pi), st.floats(30, 90), st.lists(st.floats(-4, 4), min_size=8, max_size=8))
def test_an_outline_survives_encoding_either_way_up(angle, length_px, warp):
    quad = points(rectangle(100 + 50j, angle, 0.7 * length_px, length_px)) + np.reshape(warp, (4, 2))
    shape = encode_shape(quad)
    assert encode_shape(np.roll(quad, 2, axis=0)) == pytest.approx(shape, abs=1e-4)
    assert corner_error_px(decode_shape(quad.mean(axis=0), shape), quad) < 0.01


@pytest.mark.parametrize("light", [1.0, 0.25])
def test_the_locator_finds_the_top_of_each_pile(table, locator, light):
    view = table(size_px=250, card_px=CARD_LENGTH_PX)
    view.lay("9C", -1 + 0.1j, 0.6)
    view.lay("4S", -0.9 - 0.1j, -0.5)
    face, back = view.lay("QH", -1, 0.1), view.lay("back", 1)
    found = locator.survey(cv2.convertScaleAbs(view.picture, alpha=light), min_score=0.5).cards
    found.sort(key=lambda each: each.corners[0, 0])
    assert [each.face_up for each in found] == [True, False]
    assert corner_error_px(found[0].corners, face) < 3
    assert corner_error_px(found[1].corners, back) < 3


@pytest.mark.parametrize("heading", [-math.pi / 2, 0.3, 2.2])
def test_the_locator_maps_an_arm_and_where_it_points(table, locator, heading):
    view = table(size_px=320, card_px=CARD_LENGTH_PX)
    view.reach(0j, heading)
    survey = locator.survey(view.picture)
    for found, true in ((survey.arm, view.stage.arm), (survey.hand, view.stage.hand)):
        assert np.abs(found - cv2.resize(np.float32(true), (40, 40), interpolation=cv2.INTER_AREA)).mean() < 0.02
    assert survey.heading[survey.arm > 0.5].mean(axis=0) @ (math.cos(heading), math.sin(heading)) > 0.9
    assert survey.card.max() < 0.5


@pytest.mark.parametrize("size", [(1, 1), (7, 300), (97, 33)])
def test_the_maps_cover_a_picture_of_any_size(locator, size):
    survey = locator.survey(np.zeros((*size, 3), np.uint8))
    assert survey.arm.shape == tuple(math.ceil(side / STRIDE) for side in size)
    assert survey.cards == []


@pytest.mark.parametrize("mirrored", [False, True])
def test_the_reader_names_every_card_and_notices_a_mirror(table, reader, mirrored):
    for card in DECK:
        view = table(size_px=180, card_px=100)
        quad, picture = view.lay(str(card), angle=card.index), view.picture
        if mirrored:
            quad, picture = (quad * (-1, 1) + (179, 0))[[1, 0, 3, 2]], cv2.flip(picture, 1)
        (reading,) = reader.read(picture, [quad])
        assert (reading.card, reading.mirrored > 0.5) == (card, mirrored)


def test_the_reader_corrects_a_rough_outline(table, reader):
    view = table(size_px=240)
    quad = view.lay("7D", angle=0.4)
    (reading,) = reader.read(view.picture, [quad + np.array([[5, 2], [3, -4], [6, 3], [2, 5]])])
    assert corner_error_px(reading.corners, quad) < 2.5


def test_the_reader_is_unsure_of_a_card_that_it_cannot_read(table, reader):
    view = table(size_px=240)
    quad = view.lay("JS")
    (reading,) = reader.read(cv2.GaussianBlur(view.picture, (0, 0), 9), [quad])
    assert reading.confidence < 0.5


def test_accuracy_and_confidence_do_not_slip_on_hard_views(art, reader):
    rng = np.random.default_rng(0)
    props = Props(art, rng, drawn_share=0)
    right, confidences = [], []
    while len(right) < 300:
        crop, label = crops.draw_crop(props, rng)
        if label[crops.LEGIBLE]:
            (reading,) = reader.read(crop, [CROP_CORNERS])
            right.append(reading.card.index == label[crops.SUIT] * 13 + label[crops.RANK])
            confidences.append(reading.scores.max())
    assert np.mean(right) > 0.9
    assert np.mean(confidences) == pytest.approx(np.mean(right), abs=0.03)
    assert np.mean(np.array(right)[np.array(confidences) > 0.95]) > 0.99


@pytest.mark.parametrize("keep", [0, 1000, None], ids=["empty", "cut short", "the other model"])
def test_a_damaged_model_is_named(tmp_path, keep):
    path = tmp_path / "my reader.onnx"
    path.write_bytes((bundled("models") / "locator.onnx").read_bytes()[:keep])
    with pytest.raises(RefereeError, match=r"my reader\.onnx"):
        Reader(path)


def test_a_missing_model_is_named(tmp_path):
    with pytest.raises(RefereeError, match=r"gone\.onnx"):
        Locator(tmp_path / "gone.onnx")
