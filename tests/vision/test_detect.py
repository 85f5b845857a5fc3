"""Photographs in, top cards out."""

import json
import subprocess
import sys

import cv2
import numpy as np
import PIL.Image
import pytest

import referee
from referee.learning.art import draw_clutter, draw_joker
from referee.learning.training.props import Sprite
from referee.learning.training.stage import rectangle
from referee.rules import DECK

pytestmark = pytest.mark.slow


def names(finder, picture, **options):
    return sorted(each.name for each in finder.find(picture, **options))


def detect(*arguments):
    return subprocess.run([sys.executable, "-m", "referee", "detect", *arguments], capture_output=True, text=True)


@pytest.mark.parametrize(("size_px", "card_px"), [(640, 60), (640, 200), (640, 600), (1800, 1650)])
def test_cards_from_60_px_to_the_whole_frame(table, finder, size_px, card_px):
    view = table(size_px=size_px, card_px=card_px)
    view.lay("8H")
    assert names(finder, view.picture) == ["8H"]


def test_a_small_card_in_twelve_megapixels(table, finder):
    view = table(size_px=200, card_px=60)
    quad = view.lay("5C", angle=1.0)
    (found,) = finder.find(cv2.copyMakeBorder(view.picture, 2500, 324, 3000, 832, cv2.BORDER_REPLICATE))
    assert found.name == "5C"
    assert found.corners.mean(axis=0) - (3000, 2500) == pytest.approx(quad.mean(axis=0), abs=2)


@pytest.mark.parametrize(("tilt_deg", "quick"), [(0, False), (50, False), (0, True), (35, True)])
def test_only_cards_that_no_card_covers_are_reported(table, finder, tilt_deg, quick):
    view = table(tilt_deg=tilt_deg)
    for step, name in enumerate(["3D", "KC", "10S"]):
        view.lay(name, -1.2 + 0.35 * step - 0.7j, 0.15 * step)
    view.lay("AH", 0.9j)
    view.lay("2H", 0.75 + 0.9j)
    view.lay("back", 1.2 - 0.7j, 0.5)
    assert names(finder, view.picture, quick=quick) == ["10S", "2H", "AH", "back"]


def test_a_fingertip_does_not_cover_a_card(table, finder):
    view = table()
    view.lay("6S")
    view.reach(0.2j, -1.5)
    assert names(finder, view.picture) == ["6S"]


def test_jokers_are_named_and_clutter_is_not(table, finder):
    rng, reported = np.random.default_rng(4), []
    for _ in range(8):
        view, thing = table(), draw_clutter(rng)
        view.stage.lay_thing(Sprite(thing), rectangle(1 + 0j, rng.uniform(0, 3), *np.divide(thing.shape[1::-1], 350)))
        view.stage.lay_thing(Sprite(draw_joker(rng, ())), rectangle(-1.5 + 0j, rng.uniform(0, 3), 0.71))
        reported += names(finder, view.picture)
    assert set(reported) == {"joker"}
    assert len(reported) >= 7


def test_a_cloth_of_framed_pictures_has_no_jokers(table, finder):
    view, tile = table(), Sprite(draw_joker(np.random.default_rng(4), ()))
    view.lay("7H", 1.2j)
    for place in (x + y for x in (-1.5, 0, 1.5) for y in (-1.4j, -0.1j)):
        view.stage.lay_thing(tile, rectangle(place, 0, 0.71))
        if place == -1.5 - 1.4j:
            assert sorted(names(finder, view.picture)) == ["7H", "joker"]
    assert list(names(finder, view.picture)) == ["7H"]


def test_only_the_top_of_a_deep_heap_is_reported(table, art, finder):
    rng, right, wrong = np.random.default_rng(1), 0, 0
    for trial in range(12):
        view = table(size_px=300, card_px=95, tilt_deg=5 * trial)
        view.deck = art.decks[trial % 3]
        heap = [str(DECK[index]) for index in rng.permutation(52)[:24]]
        for name in heap:
            view.lay(name, complex(*rng.normal(0, 0.15, 2)), rng.normal(0, 0.4))
        found = names(finder, view.picture)
        right, wrong = right + (heap[-1] in found), wrong + len(set(found) - {heap[-1]})
    assert right >= 11
    assert wrong <= 1


def test_a_program_can_find_cards(table):
    view = table()
    view.lay("KH")
    assert [each.card for each in referee.find_cards(view.picture)] == [referee.Card.parse("KH")]
    with pytest.raises(referee.RefereeError, match="BGR"):
        referee.find_cards(view.picture[..., 0])


def test_the_command_follows_exif_saves_a_copy_and_survives_a_bad_file(table, tmp_path):
    view = table()
    quad = view.lay("QD", -1 - 1j)
    photo, bad, saved = tmp_path / "Zoë's [b]photo.jpg", tmp_path / "notes.jpg", tmp_path / "marked"
    exif = PIL.Image.Exif()
    exif[0x0112] = 6
    PIL.Image.fromarray(np.rot90(view.picture[:500, :, ::-1])).save(photo, exif=exif)
    bad.write_text("not a picture")

    done = detect(bad, photo, photo, "--json", "--save", saved)

    assert done.returncode == 1
    assert "notes.jpg" in done.stderr
    assert len(done.stderr.splitlines()) == 1
    first, second = map(json.loads, done.stdout.splitlines())
    assert first == second
    assert first["image"] == str(photo)
    (card,) = first["cards"]
    assert card["card"] == "QD"
    assert 0.9 < card["confidence"] <= 1
    assert np.mean(card["corners"], axis=0) == pytest.approx(quad.mean(axis=0), abs=3)
    assert [PIL.Image.open(copy).size for copy in saved.iterdir()] == [(640, 500)] * 2


def test_the_command_says_when_there_are_no_cards(table, tmp_path):
    cv2.imwrite(str(tmp_path / "felt.png"), table().picture)
    done = detect(tmp_path / "felt.png")
    assert (done.returncode, done.stdout) == (0, f"{tmp_path / 'felt.png'}: no cards\n")
