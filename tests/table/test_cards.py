"""What the readings of a card on the table add up to, with the shipped reader."""

import numpy as np
import pytest

from benchmarks.spreads import photograph_rows
from referee.learning.art import draw_deck, draw_joker, lettering
from referee.rules import JOKER, Card
from referee.table.cards import TableCard
from referee.table.plane import outline_mm
from referee.vision.finder import CardFinder
from referee.vision.language import Language
from referee.vision.locator import Locator
from referee.vision.reader import Reader


def on_the_table(face, language):
    photo, reader = photograph_rows([[face]]), Reader()
    found = max(CardFinder(Locator(), reader).propose(photo, 120, 160), key=lambda each: each.score)
    card = TableCard.outlined(outline_mm(np.zeros(2)), 1.0, 0.0, True)
    card.add(reader.read(photo, [found.corners])[0], language, 0.0)
    return card


def test_a_joker_is_named_or_doubted_but_never_taken_for_another_card():
    cards = [on_the_table(draw_joker(np.random.default_rng(seed)), Language()) for seed in range(8)]
    named = [card.card for card in cards if card.confidence > 0.5]
    assert set(named) == {JOKER} and len(named) >= 7


@pytest.mark.parametrize(("letters", "name"), [(lettering.FRENCH, "JH"), (lettering.DUTCH, "QH")])
def test_a_v_may_be_either_until_a_king_has_been_seen(letters, name):
    deck, language = draw_deck(np.random.default_rng(2), letters=letters), Language()
    v = on_the_table(deck.faces[Card.parse(name)], language)
    assert {str(card) for card, chance in v.chances if chance > 0.3} == {"JH", "QH"}
    on_the_table(deck.faces[Card.parse("KS")], language)
    v.weigh(language)
    assert (str(v.card), v.confidence > 0.85) == (name, True)
