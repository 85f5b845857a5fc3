"""The picture is lost for a while, and the players may or may not go on."""

from contextlib import contextmanager

import pytest

from referee.tracking import corrections
from tests.tracking.table import PILE_AT, Table

ALOUD = ("illegal_play", "foul", "stall", "spit_again", "hidden", "overlooked", "slap", "deal_end")


@contextmanager
def unseen(table, seconds):
    yield
    table.t += seconds
    table.wait(2.0)


def test_a_game_that_waited_goes_on_with_exact_counts(table):
    with unseen(table, 60):
        pass
    table.play("A", 3, "left")
    assert table.told("resync", *ALOUD) == ["illegal_play A 9C on 5S rank"]
    assert not table.tracker.view().estimated


@pytest.mark.parametrize("seconds", [1.0, 6.0])
def test_a_card_that_landed_unseen_is_never_called(table, seconds):
    with unseen(table, seconds):
        table.rows["B"][3] = "#"
        table.put("left", "10H")
    assert table.told(*ALOUD) == []
    table.play("A", 4, "left")
    assert table.told(*ALOUD) == ["illegal_play A 2C on 10H rank"]


def test_a_game_that_went_on_is_followed_with_estimated_counts(table):
    with unseen(table, 10):
        table.rows["A"][:2], table.rows["B"][1] = ["_", "3H"], "AS"
        for name in ("6C", "7S", "6H"):
            table.put("left", name)
    assert table.told(*ALOUD) == []
    assert str(table.tracker.view().piles["left"].card) == "6H"
    assert table.tracker.view().estimated
    assert table.tracker.view().cards["A"] in (22, 23)  # it cannot know that nobody spat meanwhile


def test_a_gap_over_a_still_table_does_not_excuse_the_next_card(table):
    table.t += 1.0
    table.play("A", 3, "left")
    assert table.told(*ALOUD) == ["illegal_play A 9C on 5S rank"]


def test_a_hand_that_rests_on_a_pile_afterwards_loses_no_count(table):
    with unseen(table, 10):
        table.hidden.add("left")
    table.hidden.clear()
    table.wait(1)
    assert table.told("resync") == []


def test_a_card_taken_back_during_a_pause_loses_no_count(table):
    table.play("A", 3, "left")
    with unseen(table, 20):
        table.rows["A"][3], _ = table.piles["left"].pop()
    assert table.told("resync", "take_back") == ["take_back A 9C"]
    assert not table.tracker.view().estimated


def test_a_deal_whose_last_card_landed_unseen_still_ends():
    table = Table("6H 7S QD 9C 2C", "4D 6C KS 10H JD")
    corrections.correct_count(table.tracker, "A", 1)
    table.deal("6H _ _ _ _", "4D 6C KS 10H JD")
    table.wait(20)
    table.spit("5S")
    with unseen(table, 2.5):
        table.rows["A"][0] = "_"
        table.put("left", "6H")
    assert table.told("deal_end") == ["deal_end A"]


def test_a_spit_that_was_not_seen_is_no_foul():
    table = Table("6H 7S QD 9C 2C", "4D 6C KS 10H JD")
    with unseen(table, 5):
        table.put("left", "5S")
        table.put("right", "QH")
    table.wait(4)
    assert table.told(*ALOUD) == []
    view = table.tracker.view()
    assert view.cards == {"A": 25, "B": 25}
    assert [pile.size for pile in view.piles.values()] == [1, 1]


def test_counts_are_estimates_after_a_deal_that_ended_unseen(table):
    with unseen(table, 40):
        table.piles = {"left": [], "right": []}
        table.rows = {"A": ["2H", "3S", "4C", "5D", "8C"], "B": ["9D", "JS", "KH", "AC", "7D"]}
    assert [event.estimated for event in table.events if event.type == "deal"] == [None, True]


def test_a_game_that_went_far_on_is_joined_afresh_and_nobody_is_accused(table):
    with unseen(table, 15):
        table.rows["A"][:3], table.rows["B"][:2] = ["_", "3H", "8D"], ["_", "AS"]
        for side, name in (("left", "6H"), ("right", "QD"), ("left", "4D")):
            table.put(side, name)
    table.wait(3.0)
    assert table.told("resync", *ALOUD) == ["resync joined"]
    table.play("A", 1, "left")
    assert table.told("play", *ALOUD)[-1] == "play A 3H on 4D"


def test_a_card_that_came_with_no_picture_is_not_called_when_a_hand_then_touches_the_pile(table):
    table.t += 2.0
    table.rows["A"][3] = "#"
    table.put("left", "9C")
    table.tips["A"] = PILE_AT["left"]
    table.wait(0.2)
    table.withdraw("A")
    table.wait(3.0)
    assert table.told(*ALOUD) == []


def test_two_cards_that_landed_unseen_are_not_called_though_the_old_top_is_read_first(table):
    table.t += 2.0
    table.rows["A"][1] = "#"
    table.wait(0.1)
    table.put("left", "7S")  # on a six that never shows
    table.wait(3.0)
    assert table.told(*ALOUD) == []


def test_spit_is_not_called_again_over_players_who_began_unseen():
    table = Table("6H 7S QD 9C 2C", "4D 6C KS 10H JD")
    table.t += 8.0
    table.rows["A"][0], table.rows["B"][1] = "_", "#"
    table.hidden |= {"left", "right"}
    table.wait(1.0)
    assert table.told(*ALOUD) == []
