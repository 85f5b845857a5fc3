"""Speed: no rows, and cards that come from the hand."""

import pytest

from referee.rules import RANKS
from referee.tracking import corrections
from tests.tracking.table import PILE_AT, Table

SIDE_PILE_AT = {"left": (-170.0, 0.0), "right": (170.0, 0.0)}
HAND_AT = {"A": (-40.0, 150.0), "B": (40.0, -150.0)}


def dealt(*rules):
    strays = dict.fromkeys(SIDE_PILE_AT.values(), "#") | {HAND_AT["A"]: "KD", HAND_AT["B"]: "KC"}
    table = Table("", "", ["speed", *rules], piles=("#", "#"), strays=strays)
    table.wait(1.0)
    return table


def started(*rules):
    table = dealt(*rules)
    table.spit("5S", "QH")
    return table


def turn_from_side_piles(table, left, right):
    for player, side, name in (("B", "left", left), ("A", "right", right)):
        table.move(player, SIDE_PILE_AT[side])
        table.wait(0.1)
        table.lay(player, name, side)


def play_a_run(table, cards):
    for rank in range(5, 5 + cards):
        table.lay("A", RANKS[rank % 13] + "CD"[rank // 13], "left")
        table.wait(0.1)


def test_the_start_is_called_once_the_middle_lies_face_down_between_side_piles():
    assert dealt().last("deal").cards == {"A": 20, "B": 20}
    no_side_piles = Table("", "", ["speed"], piles=("#", "#"))
    no_side_piles.wait(5.0)
    assert no_side_piles.events == []


def test_cards_are_told_apart_by_whose_hand_brought_them():
    table = started()
    table.lay("A", "6H", "left")
    table.lay("B", "7C", "left")
    table.lay("B", "JS", "right")
    table.wait(1.5)
    assert table.told("spit", "play") == [
        "spit B 5S",
        "spit A QH",
        "play A 6H on 5S",
        "play B 7C on 6H",
        "play B JS on QH",
    ]
    assert table.tracker.view().cards == {"A": 19, "B": 18}


def test_a_card_that_first_shows_when_the_loser_of_its_race_goes_back_had_won():
    table = started()
    table.wait(1.0)
    table.hidden.add("left")
    table.lay("A", "6H", "left")
    table.hidden.clear()
    table.carried["B"] = "4D", 40
    table.tips["B"] = PILE_AT["left"]
    table.wait(0.1)
    table.piles["left"].append(table.carried.pop("B"))
    table.withdraw("B")
    table.wait(1.5)
    table.move("B", PILE_AT["left"])
    table.carried["B"] = table.piles["left"].pop()
    table.withdraw("B")
    del table.carried["B"]
    table.wait(2.0)
    told = table.told("play", "illegal_play", "take_back", "foul", "suspicion")
    assert told == ["play A 6H on 5S", "play B 4D on 5S", "take_back B 4D"]


def test_a_wrong_card_is_called_and_goes_back_into_the_hand():
    table = started("alternate-colors")
    table.lay("A", "6C", "left")
    assert table.told("illegal_play") == ["illegal_play A 6C on 5S color"]
    table.wait(1.5)
    table.move("A", PILE_AT["left"])
    table.piles["left"].pop()
    table.withdraw("A")
    table.wait(2.0)
    assert table.told("take_back") == ["take_back A 6C"]
    assert table.tracker.view().cards == {"A": 20, "B": 20}


def test_a_card_that_is_only_held_over_a_pile_was_never_played():
    table = started()
    table.move("A", (-70.0, 40.0))
    table.held["left"] = ("6H", 90)
    table.wait(0.4)
    table.held.clear()
    table.withdraw("A")
    table.wait(4.0)
    assert table.told("play", "illegal_play", "take_back", "resync") == []


def test_cards_from_the_side_piles_are_spit_cards_whether_or_not_they_fit():
    table = started()
    table.wait(10.0)
    turn_from_side_piles(table, "6D", "3C")
    table.wait(3.0)
    assert table.told("spit", "play", "illegal_play", "stall", "overlooked")[2:] == ["spit B 6D", "spit A 3C"]
    assert table.tracker.view().cards == {"A": 20, "B": 20}


def test_two_cards_that_end_a_pause_together_are_not_called_though_no_hand_was_seen_at_a_side_pile():
    table = started()
    table.wait(4.0)
    table.spit("6D", "3C")
    table.wait(4.0)
    assert table.told("illegal_play") == []


def test_the_twentieth_card_wins_once_the_hand_is_seen_to_be_empty():
    table = started()
    play_a_run(table, 20)
    table.wait(3.0)
    assert table.told("game_end") == []
    del table.strays[HAND_AT["A"]]
    table.wait(2.0)
    assert table.told("deal_end", "slap", "game_end", "counts") == ["game_end A"]


def test_an_empty_hand_does_not_win_against_the_count():
    table = started()
    play_a_run(table, 19)
    del table.strays[HAND_AT["A"]]
    table.wait(6.0)
    assert table.told("game_end") == []


@pytest.mark.parametrize("like_a_side_pile", [{}, {(260.0, 30.0): "#"}])
def test_the_counts_carry_over_when_the_middle_is_shuffled_into_new_side_piles(like_a_side_pile):
    table = started()
    play_a_run(table, 3)
    table.strays = {HAND_AT["A"]: "KD", HAND_AT["B"]: "KC", **like_a_side_pile}
    table.wait(3.0)
    table.piles = {"left": [], "right": []}
    table.wait(6.0)
    table.strays |= dict.fromkeys(SIDE_PILE_AT.values(), "#")
    table.wait(1.0)
    turn_from_side_piles(table, "7C", "5S")
    table.wait(2.0)
    assert table.told("deal", "illegal_play") == ["deal"]
    assert table.tracker.view().cards == {"A": 17, "B": 20}


def test_a_count_can_be_put_right():
    table = started()
    corrections.correct_count(table.tracker, "A", 2)
    play_a_run(table, 2)
    del table.strays[HAND_AT["A"]]
    table.wait(3.0)
    assert table.told("game_end") == ["game_end A"]
