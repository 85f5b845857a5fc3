import pytest

from referee.tracking import corrections
from tests.tracking.table import Table

STUCK = ("2H 3S 4D 2C 3C", "2D 3D 4S 4H 4C")


def test_a_stall_is_called_once_and_repeated_after_five_seconds():
    table = Table(*STUCK)
    table.spit("9S", "9H")
    table.wait(4.0)
    assert table.told("stall", "spit_again") == ["stall"]
    table.wait(2.0)
    assert table.told("stall", "spit_again") == ["stall", "spit_again"]
    table.spit("JS", "JH")
    table.wait(1.0)
    assert table.told("stall") == ["stall", "stall"]


def test_an_overlooked_move_is_no_stall_and_is_mentioned_after_eight_seconds():
    table = Table(*STUCK)
    table.spit("5S", "9H")
    table.wait(7.0)
    assert table.told("stall", "overlooked") == []
    table.wait(8.0)
    assert table.told("stall", "overlooked") == ["overlooked"]


def test_a_card_to_turn_prevents_a_stall():
    table = Table("2H 10S 4D 2C 3C", STUCK[1])
    table.spit("9S", "7H")
    table.play("A", 1, "left")
    table.wait(2.0)
    assert table.told("stall") == []
    table.turn("A", 1, "KD")
    table.wait(1.0)
    assert table.told("stall") == ["stall"]


def test_a_gap_that_would_uncover_a_card_prevents_a_stall():
    table = Table("10S 2H 4D 2C 3C", STUCK[1])
    table.spit("9S", "7H")
    table.play("A", 0, "left", leaves="_")
    table.wait(4.0)
    assert table.told("stall") == []


def test_stacking_prevents_a_stall_only_under_its_house_rule():
    table = Table(*STUCK, ["stack-ranks"])
    table.spit("9S", "9H")
    table.wait(3.0)
    assert table.told("stall") == []


def test_a_hidden_place_keeps_what_it_showed_if_no_hand_came_near():
    table = Table(*STUCK)
    table.spit("9S", "5H")
    table.hidden.add(("B", 0))
    table.play("A", 2, "right")
    table.turn("A", 2, "QD")
    table.spit("9C", "9H")
    table.wait(2.0)
    assert table.told("stall", "hidden") == ["stall"]


def test_a_place_that_a_hand_may_have_changed_is_unknown_and_is_named():
    table = Table(*STUCK)
    table.hidden.add(("B", 2))
    table.move("B", table.place_at("B", 2))
    table.withdraw("B")
    table.wait(4.0)
    table.spit("9S", "9H")
    table.wait(10.0)
    assert table.told("stall", "hidden") == ["hidden B"]
    table.hidden.clear()
    table.wait(1.0)
    assert table.told("stall") == ["stall"]


@pytest.mark.parametrize("tip", [(-70.0, 55.0), (0.0, 140.0)], ids=["on a pile's corner", "on the row"])
def test_a_resting_hand_does_not_prevent_a_stall(tip):
    table = Table(*STUCK)
    table.spit("9S", "9H")
    table.move("A", tip)
    table.wait(2.0)
    assert table.told("stall") == ["stall"]


def test_no_stall_is_called_over_a_player_who_has_begun_to_spit():
    table = Table(*STUCK)
    table.spit("9S", "9H")
    table.move("A", (200.0, 230.0), 0.5)
    table.spit(right="JH")
    table.wait(2.5)
    assert table.told("stall") == []


def test_a_card_under_a_mug_is_not_a_gap():
    table = Table("10S 2H 4D 2C 3C", STUCK[1])
    table.spit("9S", "7H")
    table.rows["A"][0] = "_"
    table.wait(10.0)
    table.rows["A"][0] = "10S"
    table.wait(0.5)
    table.play("A", 0, "left", leaves="_")
    assert table.told("stall", "play") == ["play A 10S on 9S"]


def test_no_stall_is_called_while_an_illegal_card_may_go_back():
    table = Table("2H QS 4D 2C 3C", STUCK[1])
    table.spit("5S", "9H")
    table.play("A", 1, "left")
    table.turn("A", 1, "6D")
    table.wait(3.0)
    assert table.told("illegal_play", "stall") == ["illegal_play A QS on 5S rank"]
    table.wait(1.5)
    assert table.told("stall") == ["stall"]


def test_no_stall_is_called_when_the_spit_cards_may_have_run_out():
    table = Table(*STUCK)
    table.tracker.lose_count()
    table.gather()
    table.deal(*STUCK)
    names = [rank + suit for suit in "SHDC" for rank in ("7", "8", "9", "10", "J")]
    for left, right in zip(names[::2], names[1::2], strict=True):
        table.spit(left, right)
        table.wait(3.0)
    assert len(table.told("stall")) == 8


def test_with_own_decks_a_gap_is_a_move_while_a_card_is_left_to_fill_it():
    table = Table("2H 10S 4D 2C", "2D 3D 4S 4H", ["own-decks"])
    table.spit("9S", "7H")
    corrections.correct_count(table.tracker, "A", 5)
    table.play("A", 1, "left", leaves="_")
    table.wait(3.0)
    assert table.told("stall") == []
    table.turn("A", 1, "KD")
    table.wait(1.0)
    assert table.told("stall") == ["stall"]


def test_with_own_decks_a_blocked_game_goes_to_the_shorter_row():
    table = Table("2H 10S 4D 2C", "2D 3D 4S 4H", ["own-decks"])
    table.spit("9S", "7H")
    for player in "AB":
        corrections.correct_count(table.tracker, player, 4)
    table.play("A", 1, "left", leaves="_")
    table.wait(2.0)
    assert table.told("stall", "deal_end", "game_end") == ["deal_end", "game_end A"]


def test_a_card_that_the_counts_do_not_know_of_prevents_a_stall():
    table = Table("_ _ _ _ _", "_ _ _ _ _")
    corrections.correct_count(table.tracker, "A", 1)
    table.deal("2H _ _ _ _", STUCK[1])
    table.tips["A"] = (table.place_at("A", 2)[0], 180.0)
    table.spit(left="9S")
    table.rows["A"][2] = "#"
    table.wait(1.0)
    assert table.told("spit", "stall") == ["spit B 9S"]


def test_a_gap_that_is_left_unused_is_a_move_though_the_counts_are_a_card_out():
    table = Table("10S 3S 4D 2C 3C", STUCK[1])
    table.spit("9S", "7H")
    table.play("A", 0, "left", leaves="_")
    table.tracker.deal.search.settle(lambda hypothesis: hypothesis.doubted())
    table.wait(6.0)
    assert table.told("stall") == []
