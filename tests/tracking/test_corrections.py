"""What a person puts right stays right."""

import pytest

from referee.common.errors import RefereeError
from referee.games.events.standing import Ledger
from referee.rules import Card
from referee.tracking import corrections
from tests.tracking.table import Table
from tests.tracking.test_game import B_ROW, FOUR, a_clears, owning, run_out

SIX = Card.parse("6D")


def test_a_corrected_card_keeps_its_name_through_a_gap_and_a_take_back():
    table = Table("8S 9D 5H 2H", B_ROW, FOUR)
    table.spit("7S", "AC")
    corrections.correct_card(table.tracker, SIX, None, "A", 1)
    table.play("A", 0, "left", leaves="_")
    name = table.pick("A", 1)
    table.move("A", table.place_at("A", 0))
    table.rows["A"][0] = name
    table.withdraw("A")
    table.wait(2.0)
    assert table.tracker.view().rows["A"][0].card == SIX
    table.play("A", 0, "left", leaves="_")
    table.wait(1.0)
    table.take_back("A", "left", 0)
    assert table.told("illegal_play", "take_back") == ["illegal_play A 6D on 8S rank", "take_back A 6D"]
    assert table.tracker.view().rows["A"][0].card == SIX


def test_a_correction_goes_to_the_card_that_was_chosen_though_another_has_landed(table):
    table.play("A", 0, "left", leaves="_")
    table.wait(0.5)
    corrections.correct_card(table.tracker, Card.parse("5C"), "left", None, None, was=Card.parse("5S"))
    table.play("A", 1, "left")
    assert table.told("illegal_play", "play")[-1] == "play A 7S on 6H"


def test_a_correction_that_makes_a_card_fit_withdraws_the_call(table):
    table.play("A", 3, "left")
    table.wait(0.5)
    correction, overrule = corrections.correct_card(table.tracker, Card.parse("4C"), "left", None, None)
    assert (str(correction.on), overrule.overruled) == ("9C", table.last("illegal_play").t)


@pytest.mark.parametrize(("held", "next_count"), [(23, 14), (28, 19)])
def test_a_count_put_right_in_mid_deal_is_respected_by_the_next(held, next_count):
    table = Table("2H 3H 5H 8H", B_ROW, FOUR)
    table.spit("AS", "9C")
    corrections.correct_count(table.tracker, "A", held)
    run_out(table, "A", "left", (1, 2, 3, 4))
    table.slap("A", "right")
    table.wait(1.0)
    assert table.last("counts").cards == {"A": next_count, "B": 52 - next_count}


def test_starting_counts_allow_for_a_missing_card():
    table = Table("_ _ _ _", "_ _ _ _", FOUR)
    corrections.correct_count(table.tracker, "A", 25)
    corrections.correct_count(table.tracker, "B", 26)
    table.deal("2H 3H 5H 8H", B_ROW)
    table.spit("AS", "9C")
    run_out(table, "A", "left", (1, 2, 3, 4))
    table.slap("A", "right")
    table.wait(1.0)
    assert table.last("counts").cards == {"A": 15, "B": 36}


def test_spit_cards_that_run_out_early_put_the_count_right():
    table = owning(12, "2H 3H 5H 8H", B_ROW)
    table.spit("10S", "10C")
    table.wait(2.0)
    table.spit(left="AS")
    table.wait(2.0)
    table.play("A", 0, "left", leaves="_")
    table.wait(2.0)
    view = table.tracker.view()
    assert (view.spit_cards["A"], view.estimated) == (0, True)


def test_an_overruled_end_takes_the_win_with_it():
    table = owning(3, "2H 3H _ _", B_ROW)
    table.spit(left="AS")
    run_out(table, "A", "left", (1, 2))
    corrections.overrule(table.tracker, table.last("deal_end"))
    table.wait(3.0)
    view = table.tracker.view()
    assert (view.winner, view.phase) == (None, "playing")
    assert table.told("game_end") == ["game_end A"]


def test_an_overruled_win_is_no_longer_shown():
    table = owning(3, "2H 3H _ _", B_ROW)
    table.spit(left="AS")
    run_out(table, "A", "left", (1, 2))
    corrections.overrule(table.tracker, table.last("game_end"))
    assert table.tracker.view().winner is None


def test_overruled_counts_are_not_carried_into_the_next_deal():
    table = a_clears()
    table.slap("A", "right")
    table.wait(1.0)
    corrections.overrule(table.tracker, table.last("counts"))
    table.gather()
    table.deal("2H 3H 5H 8H", B_ROW)
    assert table.last("deal").cards is None


@pytest.mark.parametrize("counts", [{"A": 18, "B": 18}, {"A": 25, "B": 26}])
def test_starting_counts_stand_and_the_size_of_the_deck_is_remembered(counts):
    table = Table("_ _ _ _", "_ _ _ _", FOUR)
    corrections.give_counts(table.tracker, counts)
    table.deal("2H 3H 5H 8H", B_ROW)
    assert table.last("deal").cards == counts
    table.spit("AS", "9C")
    run_out(table, "A", "left", (1, 2, 3, 4))
    table.slap("A", "right")
    table.wait(1.0)
    [corrected] = corrections.correct_count(table.tracker, "B", 20)
    assert corrected.cards == {"A": sum(counts.values()) - 20, "B": 20}


def test_the_call_that_a_corrected_card_withdraws_is_the_one_in_the_log(table):
    table.play("A", 3, "left")
    table.wait(0.5)
    fixes = corrections.correct_card(table.tracker, Card.parse("4C"), "left", None, None)
    [play] = [event for event in Ledger([*table.events, *fixes]).standing if event.type.endswith("play")]
    assert (play.type, str(play.card)) == ("play", "4C")


@pytest.mark.parametrize("kind", ["deal_end", "game_end"])
def test_an_overruled_win_can_be_given_back(kind):
    table = owning(3, "2H 3H _ _", B_ROW)
    table.spit(left="AS")
    run_out(table, "A", "left", (1, 2))
    corrections.overrule(table.tracker, table.last(kind))
    table.wait(1.0)
    corrections.reinstate(table.tracker, table.last(kind))
    table.wait(1.0)
    view = table.tracker.view()
    assert (view.winner, view.phase, table.told("game_end")) == ("A", "over", ["game_end A"])


def test_an_overruled_slap_can_be_given_back_until_the_next_deal():
    table = a_clears()
    table.slap("A", "right")
    table.wait(1.0)
    slap, counts = table.last("slap"), table.last("counts").cards
    corrections.overrule(table.tracker, slap)
    assert table.tracker.view().cards != counts
    corrections.reinstate(table.tracker, slap)
    assert table.tracker.view().cards == counts
    corrections.overrule(table.tracker, slap)
    table.gather()
    table.deal("2H 3H 5H 8H", B_ROW)
    with pytest.raises(RefereeError, match="no longer"):
        corrections.reinstate(table.tracker, slap)
