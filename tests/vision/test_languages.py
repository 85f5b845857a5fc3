"""Decks from across Europe, and what V means in them."""

import json

import cv2
import numpy as np
import pytest
from typer.testing import CliRunner

from benchmarks.spreads import photograph_rows
from referee.cli import app
from referee.learning.art import Deck, draw_deck, lettering
from referee.rules import DECK, Card
from referee.vision.index import LETTERS
from referee.vision.language import Language
from referee.vision.reader import Reading

pytestmark = pytest.mark.slow

LETTERED = [card for card in DECK if not 1 < card.rank < 11]


def reading(letter, **chances):
    scores = np.zeros(len(DECK))
    for name, chance in chances.items():
        scores[Card.parse(name).index] = chance
    return Reading(scores, 1, 0, 0, 0, 0, np.zeros((4, 2)), letters=np.eye(len(LETTERS))[LETTERS.index(letter)])


def after(*readings):
    language = Language()
    for each in readings:
        language.see(each)
    return language


def misleading(letters):
    """A deck whose jacks have queens' pictures, and whose queens have jacks'."""
    rng = np.random.default_rng(5)
    faces = draw_deck(rng).faces
    swapped = {card: faces[Card({11: 12, 12: 11}.get(card.rank, card.rank), card.suit)] for card in DECK}
    return draw_deck(rng, letters=letters, courts_of=Deck("", swapped, []))


@pytest.mark.parametrize(("letter", "settled"), [("R", "JH"), ("H", "QH")])
def test_the_kings_letter_settles_a_v_whatever_its_picture(letter, settled):
    for v in (reading("V", JH=0.99, QH=0.01), reading("V", JH=0.01, QH=0.99)):
        result = after(v, reading(letter, KS=1)).settle(v)
        assert (str(result.card), result.confidence > 0.9) == (settled, True)


def test_one_misread_card_is_outvoted_however_long_it_lies_there():
    dutch = [reading("H", KS=1), reading("B", JD=1)]
    assert after(*[reading("R", KC=1)] * 100, *dutch).v_is_jack < 0.05


def test_a_card_with_another_letter_is_left_alone():
    queen = reading("Q", QC=0.9, JC=0.1)
    language = after(reading("V", JH=1), reading("R", KS=1))
    assert language.settle(queen).scores == pytest.approx(queen.scores)


@pytest.mark.parametrize("country", ["FRENCH", "GERMAN", "SWEDISH", "DUTCH", "RUSSIAN", "POLISH"])
def test_aces_and_courts_are_read_in_every_language(finder, country):
    deck = draw_deck(np.random.default_rng(2), letters=getattr(lettering, country))
    photo = photograph_rows([[deck.faces[card] for card in LETTERED[row::4]] for row in range(4)])
    found = sorted(each.card for each in finder.find(photo))
    assert [card for card in found if card.rank > 10] == sorted(card for card in LETTERED if card.rank > 10)
    assert len({card for card in found if card.rank == 1}) >= 3


@pytest.mark.parametrize(("letters", "v"), [(lettering.FRENCH, "JH"), (lettering.DUTCH, "QH")])
def test_detect_settles_a_lone_v_from_the_other_photos(tmp_path, letters, v):
    deck, names = misleading(letters), [v, "KS", "KD"]
    for name in names:
        cv2.imwrite(str(tmp_path / f"{name}.png"), photograph_rows([[deck.faces[Card.parse(name)]]], card_px=200))
    said = CliRunner().invoke(app, ["detect", "--json", *(str(tmp_path / f"{name}.png") for name in names)]).stdout
    assert [[each["card"] for each in json.loads(line)["cards"]] for line in said.splitlines()] == [[n] for n in names]
