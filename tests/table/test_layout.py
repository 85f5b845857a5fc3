import numpy as np

from referee.rules import Card
from referee.table.cards import TableCard
from referee.table.layout import Layout
from referee.table.plane import outline_mm

ROW = np.array([(x, 140.0) for x in (-160, -80, 0, 80, 160)])


def lying(name, at_mm, confidence=0.99):
    card = TableCard.outlined(outline_mm(np.array(at_mm)), 1.0, 0.0, True)
    card.chances, card.face_up, card.on_top = ((Card.parse(name), confidence),), True, 1.0
    return card


def show(layout, cards, t):
    shown, loose = layout.assign(cards, t)
    layout.follow(shown, [], t)
    return loose


def test_a_gap_follows_a_card_along_its_row_but_not_behind_it():
    layout = Layout(ROW, ROW * (1, -1))
    gap = layout.rows["A"][0]
    gap.empty_since = 0.0
    assert len(show(layout, [lying("5H", (-160.0, 245.0))], 1.0)) == 1
    assert show(layout, [lying("5H", (-215.0, 150.0))], 1.0) == []
    assert gap.at_mm == (-215.0, 150.0)


def test_a_card_that_only_paused_in_the_middle_starts_no_pile():
    layout = Layout(ROW, ROW * (1, -1))
    show(layout, [lying("QH", (180.0, -50.0))], 0.2)
    show(layout, [], 2.0)
    left, right = lying("9H", (-70.0, 0.0)), lying("2S", (70.0, 0.0))
    shown, _ = layout.assign([left, right], 3.0)
    assert (shown[layout.piles["left"]], shown[layout.piles["right"]]) == ([left], [right])
