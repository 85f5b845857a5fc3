"""Untidy play and mistakes of the camera that last. None of them may lead to a call."""

from itertools import takewhile

import pytest

from benchmarks.mix import mixed_game
from datasets.simulator.observer import observe
from referee.games.events.calls import JOKER_LEFT_IN, UNREADABLE_DECK
from referee.tracking.tracker import Tracker
from tests.tracking.table import PILE_AT, Table

CARDS = ("play", "illegal_play", "take_back", "foul", "suspicion")


def test_a_wrong_card_held_over_a_pile_for_long_was_never_played(table):
    table.dangle("A", 3, PILE_AT["left"], 1.8)
    table.wait(3.0)
    assert table.told(*CARDS) == []


@pytest.mark.parametrize("seconds", [0.4, 1.8, 3.0])
def test_nor_was_it_if_the_hand_went_unseen(table, seconds):
    table.unseen_hands.add("A")
    table.dangle("A", 3, PILE_AT["left"], seconds)
    table.wait(3.0)
    assert table.told("illegal_play", "foul", "suspicion") == []


def test_the_card_beneath_reading_as_the_top_accuses_nobody(table):
    table.play("A", 0, "left", leaves="_")
    table.held["left"] = table.piles["left"][0]
    table.wait(2.0)
    table.held.clear()
    table.play("A", 1, "left")
    assert table.told(*CARDS) == ["play A 6H on 5S", "play A 7S on 6H"]


def test_a_spit_card_that_is_misread_accuses_nobody():
    table = Table("6H 7S QD 9C 2C", "4D 6C KS 10H JD")
    table.misread["5S"] = ("3S", 0.93)
    table.spit("5S", "QH")
    table.play("A", 0, "left", leaves="_")
    table.wait(4.0)
    assert table.told("illegal_play", "foul", "suspicion") == []
    assert str(table.tracker.view().piles["left"].card) == "6H"


@pytest.mark.parametrize("apart_s", [2.5, 4.0])
def test_both_spitting_unprompted_seconds_apart_is_no_foul(table, apart_s):
    table.spit(right="8D")
    table.wait(apart_s)
    table.spit(left="8H")
    table.wait(8.0)
    assert table.told("foul", "illegal_play") == []
    assert table.told("spit")[2:] == ["spit A 8D", "spit B 8H"]


def test_a_card_that_had_set_off_is_too_late_however_slow_the_race(table):
    name = table.pick("B", 0, leaves="_")
    table.move("B", (-70.0, -85.0), 0.6)
    table.play("A", 0, "left", leaves="_")
    table.move("B", (-70.0, -60.0), 2.0)
    table.lay("B", name, "left")
    table.wait(0.5)
    assert table.told("illegal_play") == ["illegal_play B 4D on 6H too_late"]


def test_a_joker_is_mentioned_once_and_is_wild():
    table = Table("joker 7S QD 9C 2C", "4D 6C KS 10H JD")
    table.spit("5S", "QH")
    table.play("A", 0, "left", leaves="_")
    table.play("B", 2, "left")
    assert table.told(*CARDS) == ["play A joker on 5S", "play B KS on joker"]
    assert [event.text for event in table.events if event.type == "notice"] == [JOKER_LEFT_IN]


def test_two_cards_with_one_name_show_that_the_deck_is_misread():
    table = Table("_ _ _ _ _", "_ _ _ _ _")
    table.misread["KS"] = ("QD", 0.99)
    table.deal("6H 7S QD 9C 2C", "4D 6C KS 10H JD")
    table.spit("5S", "QH")
    table.play("B", 2, "right")
    table.wait(4.0)
    assert table.told("illegal_play", "notice") == ["notice"]


def test_a_deck_that_cannot_be_read_is_named_and_nobody_is_accused():
    table = Table("_ _ _ _ _", "_ _ _ _ _")
    table.misread = {name: (name, 0.5) for name in ("QD", "KS", "JD")}
    table.deal("6H 7S QD 9C 2C", "4D 6C KS 10H JD")
    table.spit("5S", "QH")
    table.wait(1.0)
    table.play("A", 3, "left")
    table.wait(2.0)
    assert table.told("deal", "illegal_play") == ["deal"]
    assert table.last("notice").text == UNREADABLE_DECK


def test_a_card_that_is_turned_and_moved_to_a_gap_in_one_go_leaves_the_counts_exact(table):
    table.play("A", 0, "left", leaves="_")
    table.play("A", 1, "left")
    table.move("A", table.place_at("A", 1))
    table.move("A", table.place_at("A", 0))
    table.rows["A"][:2] = "KD", "_"
    table.withdraw("A")
    table.settle()
    game = table.tracker.view()
    assert (game.cards, game.estimated) == ({"A": 23, "B": 25}, False)


def test_the_upper_of_two_cards_that_are_laid_together_is_not_called_wrong():
    game = mixed_game(100062, max_deals=1)
    tracker = Tracker(game.rules)
    first_seconds = takewhile(lambda seen: seen.t < 10, observe(game, 100062))
    told = [event.type for seen in first_seconds for event in tracker.update(seen)]
    assert [true["reason"] for true in game.truth if "reason" in true and true["t"] < 10] == ["two_cards"]
    assert "play" in told
    assert "illegal_play" not in told


def test_a_card_that_was_pressed_for_long_is_on_the_pile_for_the_next(table):
    name = table.pick("A", 0, leaves="_")
    table.move("A", PILE_AT["left"])
    table.put("left", name)
    table.wait(0.9)
    table.withdraw("A")
    table.wait(0.5)
    table.play("B", 0, "left", leaves="_")
    assert table.told("illegal_play") == ["illegal_play B 4D on 6H rank"]


def test_a_card_that_turns_up_again_after_it_was_counted_in_a_pile_makes_the_counts_estimates(table):
    table.play("A", 0, "left", leaves="_")
    table.play("A", 1, "left")
    table.wait(5.0)
    table.move("A", table.place_at("A", 1))
    table.turn("A", 1, "6H")
    table.withdraw("A")
    table.settle()
    assert table.tracker.view().estimated


def test_a_card_that_fits_is_no_early_spit_though_it_was_never_seen_in_the_row(table):
    table.lay("A", "KD", "right")
    table.wait(8.0)
    assert table.told("foul", "suspicion") == []


def test_a_card_that_is_snatched_back_before_the_call_is_not_called(table):
    name = table.pick("A", 3)
    table.move("A", PILE_AT["left"])
    table.put("left", name)
    table.wait(0.6)
    table.piles["left"].pop()
    table.move("A", table.place_at("A", 3))
    table.turn("A", 3, name)
    table.withdraw("A")
    table.wait(3.0)
    assert table.told("illegal_play", "foul", "suspicion") == []


def test_a_hand_that_lay_still_while_the_other_played_may_play_next(table):
    table.move("A2", (-80.0, 165.0))
    table.wait(1.0)
    table.play("A", 0, "left", leaves="_")
    table.play("A2", 1, "left")
    table.wait(1.0)
    assert table.told(*CARDS) == ["play A 6H on 5S", "play A 7S on 6H"]
