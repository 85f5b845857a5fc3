"""A second look at a pile comes back while play goes on."""

from concurrent.futures import Future

from referee.rules import Card
from referee.table.observation import TableDetection
from tests.tracking.table import PILE_AT, Table
from tests.tracking.test_stalls import STUCK


class Refinements:
    def __init__(self):
        self.asked = []

    def __call__(self, side, start_t, end_t):
        self.asked.append(Future())
        return self.asked[-1]

    def finish(self, *detections):
        """The first that was asked for finds these, and the rest find nothing."""
        for number, refine in enumerate(self.asked):
            refine.set_result(() if number else detections)


def detection(name, side, t, turn_deg=0):
    return TableDetection(PILE_AT[side], turn_deg, ((Card.parse(name), 0.99),), t)


def table_with_a_card_being_refined():
    refinements = Refinements()
    table = Table("6H 7S QD 9C 2C", "4D 6C KS 10H JD", second_look=refinements)
    table.misread["5S"] = ("5S", 0.91)
    table.spit("5S", "QH")
    table.play("A", 3, "left")
    table.wait(0.6)
    assert refinements.asked
    assert table.told("illegal_play") == []
    return table, refinements


def test_a_card_on_a_doubtful_top_is_called_as_soon_as_its_second_look_is_back():
    table, refinements = table_with_a_card_being_refined()
    refinements.finish(detection("5S", "left", table.last("spit").t, table.piles["left"][0][1]))
    table.wait(0.04)
    assert table.last("illegal_play").decided == table.t


def test_a_card_whose_second_look_never_comes_is_logged_without_a_call():
    table, _ = table_with_a_card_being_refined()
    table.wait(4.0)
    assert table.told("illegal_play", "resync") == ["resync A 9C on 5S table"]


def test_a_top_that_cannot_be_read_is_refined_so_that_the_stall_is_called():
    refinements = Refinements()
    table = Table(*STUCK, second_look=refinements)
    table.misread["9H"] = ("7D", 0.12)
    table.spit("9S", "9H")
    table.wait(2.0)
    assert table.told("stall") == []
    refinements.finish(detection("9H", "right", table.t - 0.5, table.piles["right"][-1][1]))
    table.wait(1.0)
    assert table.told("stall") == ["stall"]
