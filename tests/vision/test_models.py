"""The shipped locator and reader, on decks drawn from seeds."""

import math

import cv2
import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.hard_views import mark_reader
from referee.common.errors import RefereeError
from referee.common.storage import bundled
from referee.learning.art import draw_logo
from referee.learning.training.locator_task import encode_outlines
from referee.learning.training.props import Props
from referee.learning.training.sprite import Sprite
from referee.learning.training.stage import points, rectangle
from referee.rules import DECK, Card
from referee.vision.blending import is_only_table
from referee.vision.edges import snap_to_edges
from referee.vision.locator import CARD_LENGTH_PX, STRIDE, Locator
from referee.vision.mirror import is_mirrored
from referee.vision.quads import decode_shape
from referee.vision.reader import Reader


def corner_error_px(found, true):
    return min(np.linalg.norm(np.roll(found, turn, axis=0) - true, axis=1).max() for turn in (0, 2))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.floats(-math.pi, math.pi), st.floats(30, 90), st.lists(st.floats(-4, 4), min_size=8, max_size=8))
def test_an_outline_survives_encoding_either_way_up(angle, length_px, warp):
    quad = points(rectangle(100 + 50j, angle, 0.7 * length_px, length_px)) + np.float32(warp).reshape(4, 2)
    middles, shapes, _ = encode_outlines(torch.from_numpy(np.stack([quad, np.roll(quad, 2, axis=0)])))
    assert shapes[0].numpy() == pytest.approx(shapes[1].numpy(), abs=1e-4)
    assert corner_error_px(decode_shape(middles[0].numpy(), shapes[0].numpy()), quad) < 0.01


@pytest.mark.parametrize("light", [1.0, 0.25])
def test_the_locator_finds_the_top_of_each_pile(table, locator, light):
    view = table(size_px=250, card_px=CARD_LENGTH_PX)
    view.lay("9C", -1 + 0.1j, 0.6)
    view.lay("4S", -0.9 - 0.1j, -0.5)
    face, back = view.lay("QH", -1, 0.1), view.lay("back", 1)
    found = locator.predict(cv2.convertScaleAbs(view.picture, alpha=light), min_score=0.5).cards
    found.sort(key=lambda each: each.corners[0, 0])
    assert [each.face_up for each in found] == [True, False]
    assert corner_error_px(found[0].corners, face) < 3
    assert corner_error_px(found[1].corners, back) < 3


@pytest.mark.parametrize("heading", [-math.pi / 2, 0.3, 2.2])
def test_the_locator_maps_an_arm_and_where_it_points(table, locator, heading):
    view = table(size_px=320, card_px=CARD_LENGTH_PX)
    view.reach(0j, heading)
    prediction = locator.predict(view.picture)
    for found, true in ((prediction.arm, view.stage.arm), (prediction.hand, view.stage.hand)):
        cells = cv2.resize(np.float32(true), (40, 40), interpolation=cv2.INTER_AREA) > 0.5
        assert ((found > 0.5) & cells).sum() / ((found > 0.5) | cells).sum() > 0.6
    assert prediction.heading[prediction.arm > 0.5].mean(axis=0) @ (math.cos(heading), math.sin(heading)) > 0.9
    assert prediction.card.max() < 0.5


@pytest.mark.parametrize("colour", [(40, 190, 235), (40, 125, 225), (110, 160, 215)], ids=["yellow", "orange", "pine"])
def test_a_table_of_the_colour_of_skin_is_no_arm(table, art, locator, colour):
    for surface in art.surfaces:
        view = table(size_px=320, card_px=CARD_LENGTH_PX)
        grain = cv2.cvtColor(surface[:320, :320], cv2.COLOR_BGR2GRAY)[..., None]
        view.stage.pixels[..., :3] = np.clip(colour * (0.6 + 0.4 * grain / grain.mean()), 0, 255)
        view.lay("5D")
        assert locator.predict(view.picture).arm.max() < 0.3


@pytest.mark.parametrize("size", [(1, 1), (7, 300), (97, 33)])
def test_the_maps_cover_a_picture_of_any_size(locator, size):
    prediction = locator.predict(np.zeros((*size, 3), np.uint8))
    assert prediction.arm.shape == tuple(math.ceil(side / STRIDE) for side in size)
    assert prediction.cards == []


@pytest.mark.parametrize("mirrored", [False, True])
def test_the_reader_names_a_whole_deck_and_notices_a_mirror(table, art, reader, mirrored):
    chances, misread = [], 0
    for card in DECK:
        view = table(size_px=180, card_px=100)
        view.deck = art.decks[1]  # It has two indices, so a single card is enough.
        quad, picture = view.lay(str(card), angle=card.index), view.picture
        if mirrored:
            quad, picture = (quad * (-1, 1) + (179, 0))[[1, 0, 3, 2]], cv2.flip(picture, 1)
        (reading,) = reader.read(picture, [quad])
        misread += reading.card != card
        chances.append(reading.mirrored)
    assert misread <= (3 if mirrored else 0)
    assert np.mean(chances) == pytest.approx(float(mirrored), abs=0.1)


@pytest.mark.parametrize("deck", range(3))
@pytest.mark.parametrize("mirrored", [False, True])
def test_ten_cards_show_whether_a_picture_is_mirrored_whatever_the_deck(table, art, reader, deck, mirrored):
    view = table(size_px=600, card_px=110)
    view.deck = art.decks[deck]
    names = ["2C", "4D", "5S", "7H", "9C", "10D", "JS", "QH", "KC", "3S"]
    quads = [view.lay(name, complex(n % 5 - 2, 1.4 * (n // 5) - 0.7)) for n, name in enumerate(names)]
    picture = view.picture
    if mirrored:
        quads, picture = [(quad * (-1, 1) + (599, 0))[[1, 0, 3, 2]] for quad in quads], cv2.flip(picture, 1)
    assert is_mirrored(reader, picture, quads) == mirrored


def test_an_ace_of_spades_is_read_through_its_makers_logo(table, art, reader):
    rng, read = np.random.default_rng(0), []
    for _ in range(20):
        view = table(size_px=180, card_px=110)
        face, logo = view.deck.faces[Card.parse("AS")].copy(), draw_logo(rng)
        middle = np.s_[:, face.shape[1] // 4 : -face.shape[1] // 4]
        face[middle] = logo[middle]
        view.stage.lay_card(Sprite(face), None, 0j, 0.3)
        read.append(str(reader.read(view.picture, [view.stage.laid[0].quad])[0].card))
    assert read.count("AS") >= 19


def test_a_frame_ruled_on_the_table_is_not_a_back_but_a_back_beside_it_is(table):
    view = table(size_px=400, card_px=100)
    view.stage.rule(-1 + 0j, 0, 0.7, 1)
    back = view.lay("back", 1)
    assert is_only_table(view.picture, view.stage.project(rectangle(-1 + 0j, 0, 0.7)))
    assert not is_only_table(view.picture, back)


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


@pytest.mark.slow
def test_accuracy_and_confidence_do_not_slip_on_hard_views(art, reader):
    marks = mark_reader(reader, Props(art, np.random.default_rng(0), drawn_share=0), 400)
    right, confidences = marks.naming()
    assert right.mean() > 0.84
    assert confidences.mean() == pytest.approx(right.mean(), abs=0.05)
    assert right[confidences > 0.95].mean() > 0.965
    assert marks.covered_right() > 0.9


@pytest.mark.parametrize("keep", [0, 1000, None], ids=["empty", "cut short", "the other model"])
def test_a_damaged_model_is_named(tmp_path, keep):
    path = tmp_path / "my reader.onnx"
    path.write_bytes((bundled("models") / "locator.onnx").read_bytes()[:keep])
    with pytest.raises(RefereeError, match=r"my reader\.onnx"):
        Reader(path)


def test_a_model_with_damaged_weights_is_named(tmp_path):
    model = bytearray((bundled("models") / "reader.onnx").read_bytes())
    model[len(model) // 2] ^= 0x40
    (tmp_path / "worn.onnx").write_bytes(model)
    with pytest.raises(RefereeError, match=r"worn\.onnx"):
        Reader(tmp_path / "worn.onnx")


def test_a_missing_model_is_named(tmp_path):
    with pytest.raises(RefereeError, match=r"gone\.onnx"):
        Locator(tmp_path / "gone.onnx")


@pytest.mark.parametrize("felt", [(60, 110, 40, 0), (250, 250, 250, 0)], ids=["green", "white"])
def test_a_rough_outline_snaps_to_the_edges(table, felt):
    view = table(size_px=260, tilt_deg=40)
    view.stage.pixels[:] = felt
    quad = view.lay("8S", angle=0.7)
    snapped, _ = snap_to_edges(view.picture, quad + np.float32([[6, 3], [5, -4], [-6, 2], [-4, -5]]))
    assert corner_error_px(snapped, quad) < 3
