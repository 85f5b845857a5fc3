from dataclasses import replace

import cv2
import numpy as np
import PIL.Image
import pytest

from referee.common.errors import RefereeError
from referee.learning.art import draw_deck, load_art
from referee.learning.art.backs import draw_back
from referee.learning.decks.cutting import Cutter
from referee.rules import Card


def save(path, image):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(cv2.imencode(path.suffix, image)[1].tobytes())


@pytest.mark.slow
def test_photographed_cards_are_sized_and_cut_and_absent_kinds_are_drawn(tmp_path):
    save(tmp_path / "decks/mié/10h.JPG", np.full((420, 300, 3), 200, np.uint8))
    save(tmp_path / "decks/mié/back1.png", np.full((504, 360, 4), (0, 0, 180, 255), np.uint8))
    (tmp_path / "decks/mié/LICENSE.txt").write_text("CC0")
    art = load_art(tmp_path)
    (deck,) = art.decks
    face = deck.faces[Card.parse("10H")]
    assert (deck.name, len(deck.faces), face.shape) == ("mié", 1, (350, 250, 4))
    assert (face[0, 0, 3], face[175, 125].tolist()) == (0, [200, 200, 200, 255])
    assert [back[175, 125].tolist() for back in art.backs] == [[0, 0, 180, 255]]
    assert art.surfaces
    assert art.hands


def test_no_picture_in_a_deck_is_passed_over(tmp_path):
    for kind in ("surfaces/oak.png", "hands/left.png", "decks/mine/back1.png"):
        save(tmp_path / kind, np.full((35, 25, 4), 255, np.uint8))
    for name in ("2C.heic", "3C.avif"):
        PIL.Image.new("RGB", (250, 350), "white").save(tmp_path / "decks/mine" / name)
    assert list(map(str, load_art(tmp_path).decks[0].faces)) == ["2C", "3C"]
    save(tmp_path / "decks/mine/IMG_7.jpg", np.zeros((35, 25, 3), np.uint8))
    with pytest.raises(RefereeError, match=r"IMG_7\.jpg is not named for a card"):
        load_art(tmp_path)


def test_a_folder_without_art_is_refused(tmp_path):
    with pytest.raises(RefereeError, match="no art in"):
        load_art(tmp_path)


def test_a_damaged_picture_is_named(tmp_path):
    (tmp_path / "surfaces").mkdir()
    (tmp_path / "surfaces/oak.jpg").write_bytes(b"")
    with pytest.raises(RefereeError, match=r"oak\.jpg"):
        load_art(tmp_path)


def test_a_hand_must_be_a_cut_out(tmp_path):
    save(tmp_path / "hands/left.jpg", np.zeros((50, 80, 3), np.uint8))
    with pytest.raises(RefereeError, match="transparent"):
        load_art(tmp_path)


@pytest.fixture(scope="module")
def deck():
    return replace(draw_deck(np.random.default_rng(8)), backs=[draw_back(np.random.default_rng(4))])


@pytest.mark.parametrize("name", ["8C", "KH", "back1"])
@pytest.mark.parametrize(("table_px", "shade"), [(0, 0), (30, 55), (30, 200)], ids=["cropped", "dark", "pale"])
def test_a_close_up_loses_its_table_and_a_cropped_card_loses_nothing(name, table_px, shade, deck, tmp_path):
    card = (deck.backs[0] if name == "back1" else deck.faces[Card.parse(name)])[..., :3]
    for kind in ("surfaces/oak.png", "hands/left.png", "backs/plain.png"):  # or they would be drawn, slowly
        save(tmp_path / kind, deck.backs[0])
    save(tmp_path / "decks/mine/AS.png", deck.faces[Card.parse("AS")])
    photo = cv2.copyMakeBorder(card, *[table_px] * 4, cv2.BORDER_CONSTANT, value=(shade,) * 3)
    save(tmp_path / f"decks/mine/{name}.png", photo)
    (loaded,) = load_art(tmp_path, Cutter().card_in).decks
    cut = loaded.backs[0] if name == "back1" else loaded.faces[Card.parse(name)]
    small, *ways = (
        cv2.resize(each[..., 1], (25, 35), None, 0, 0, cv2.INTER_AREA).ravel() for each in (cut, card, card[::-1, ::-1])
    )
    assert max(np.corrcoef(small, way)[0, 1] for way in ways) > 0.8
