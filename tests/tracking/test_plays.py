import pytest

from referee import call_for
from tests.tracking.table import PILE_AT, Table

CARDS = ("play", "illegal_play", "take_back", "foul", "suspicion")


def test_the_deal_is_called_and_spit_cards_are_told_from_plays(table):
    table.play("A", 0, "left", leaves="_")
    assert table.told("deal", "spit", "play") == ["deal", "spit B 5S", "spit A QH", "play A 6H on 5S"]
    assert table.last("deal").cards == {"A": 26, "B": 26}


def test_an_illegal_card_is_called_at_once_and_goes_back(table):
    table.play("A", 3, "left")
    table.wait(0.2)
    call = table.last("illegal_play")
    assert call.decided - call.t < 0.5
    table.take_back("A", "left", 3)
    table.play("B", 0, "left", leaves="_")
    assert table.told(*CARDS) == ["illegal_play A 9C on 5S rank", "take_back A 9C", "play B 4D on 5S"]


def test_an_illegal_card_that_is_played_on_stands(table):
    table.play("A", 3, "left")
    table.play("B", 3, "left")
    assert table.told(*CARDS) == ["illegal_play A 9C on 5S rank", "play B 10H on 9C"]


@pytest.mark.parametrize(("pause_s", "reason"), [(0.0, "too_late"), (1.5, "rank")])
def test_the_loser_of_a_race_is_too_late_only_within_a_second(table, pause_s, reason):
    table.play("A", 0, "left", leaves="_")
    table.wait(pause_s)
    table.play("B", 0, "left", leaves="_")
    assert table.told("illegal_play") == [f"illegal_play B 4D on 6H {reason}"]


def test_racing_an_illegal_card_is_too_late_for_four_seconds(table):
    table.play("A", 3, "left")
    table.wait(2.0)
    table.play("B", 0, "left", leaves="_")
    assert table.told("illegal_play")[1] == "illegal_play B 4D on 9C too_late"


def test_your_own_last_card_is_no_race():
    table = Table("6H 4S QD 9C 2C", "8D 6C KS 10H JD")
    table.spit("5S", "QH")
    table.play("A", 0, "left", leaves="_")
    table.play("A", 1, "left")
    assert table.told("illegal_play") == ["illegal_play A 4S on 6H rank"]


def test_a_card_held_over_a_pile_and_taken_away_was_never_played(table):
    table.dangle("A", 3, PILE_AT["left"], 1.0)
    table.wait(3.0)
    assert table.told(*CARDS) == []


def test_a_card_covered_before_it_was_seen_is_worked_out(table):
    table.hidden.add("left")
    table.play("B", 1, "left")
    table.play("A", 1, "left")
    table.hidden.clear()
    table.wait(1.5)
    assert table.told(*CARDS) == ["play B 6C on 5S", "play A 7S on 6C"]


def test_a_doubtful_reading_accuses_nobody():
    table = Table("6H 7S QD 9C 2C", "4D 6C KS 10H JD")
    table.unsure.add("5S")
    table.spit("5S", "QH")
    table.play("A", 3, "left")
    table.wait(2.0)
    assert table.told("illegal_play") == []
    assert str(table.tracker.view().piles["left"].card) == "9C"


def test_a_knocked_pile_is_believed_without_a_call(table):
    table.play("A", 0, "left", leaves="_")
    table.play("A", 1, "left")
    table.piles["left"].append(table.piles["left"].pop(0))
    table.wait(2.0)
    table.play("B", 0, "left", leaves="_")
    assert table.told("illegal_play", "foul", "suspicion") == []
    assert table.told("play")[-1] == "play B 4D on 5S"


def test_alternate_colors_calls_the_colour():
    table = Table("6S 7S QD 9C 2C", "4D 6C KS 10H JD", ["alternate-colors"])
    table.spit("5S", "QH")
    table.play("A", 0, "left", leaves="_")
    assert table.told("illegal_play") == ["illegal_play A 6S on 5S color"]


def test_with_own_decks_a_card_can_be_played_twice():
    table = Table("6H 7S QD 9C", "6H 5C KS 10H", ["own-decks"])
    table.spit("5S", "QH")
    for player, place in (("A", 0), ("B", 1), ("B", 0)):
        table.play(player, place, "left", leaves="_")
        table.wait(0.3)
    assert table.told(*CARDS) == ["play A 6H on 5S", "play B 5C on 6H", "play B 6H on 5C"]


def test_with_own_decks_the_twin_of_a_spit_card_is_a_play_of_its_own():
    table = Table("5H 7S QD 9C", "6H 4C KS 10H", ["own-decks"])
    table.spit("5H", "QH")
    table.play("B", 0, "left", leaves="_")
    table.play("A", 0, "left", leaves="_")
    table.wait(4.0)
    assert table.told("play") == ["play B 6H on 5H", "play A 5H on 6H"]


def test_taking_back_a_legal_card_is_logged_but_not_said(table):
    table.play("A", 0, "left", leaves="_")
    table.wait(3.5)
    table.take_back("A", "left", 0)
    assert table.told(*CARDS)[1:] == ["take_back A 6H", "suspicion A took_back_legal"]


def test_spitting_alone_with_a_move_on_the_table_is_logged_but_too_doubtful_to_say(table):
    table.spit(right="8D")
    table.wait(5.5)
    assert table.told("foul", "suspicion") == ["suspicion A early_spit"]
    assert call_for(table.last("suspicion")) is None


def test_both_spitting_over_a_move_is_no_foul(table):
    table.spit("8H", "8D")
    table.wait(5.0)
    assert table.told("foul", "suspicion") == []
    assert table.told("spit")[2:] == ["spit B 8H", "spit A 8D"]


def test_two_cards_in_one_trip_is_noticed(table):
    first, second = table.pick("A", 0, leaves="_"), table.pick("A", 1)
    table.move("A", PILE_AT["left"])
    for name in (first, second):
        table.put("left", name)
        table.wait(0.15)
    table.withdraw("A")
    table.wait(1.0)
    assert table.told("foul", "suspicion") == ["foul A two_cards"]


def test_playing_with_both_hands_is_a_foul(table):
    first, second = table.pick("A", 0, leaves="_"), table.pick("A2", 1)
    table.move("A", PILE_AT["left"])
    table.put("left", first)
    table.move("A2", (-70.0, 70.0))
    table.withdraw("A")
    table.lay("A2", second, "left")
    table.wait(1.0)
    assert table.told("foul") == ["foul A two_hands"]


def test_a_second_hand_at_rest_is_no_foul(table):
    table.tips["A2"] = (-200.0, 170.0)
    table.play("A", 0, "left", leaves="_")
    table.play("A", 1, "left")
    table.wait(1.0)
    assert table.told(*CARDS) == ["play A 6H on 5S", "play A 7S on 6H"]


def test_the_second_hand_reaching_past_a_play_is_no_foul(table):
    table.play("A", 0, "left", leaves="_")
    name = table.pick("A", 1)
    table.move("A2", PILE_AT["right"])
    table.lay("A", name, "left")
    table.withdraw("A2")
    table.wait(1.0)
    assert table.told(*CARDS) == ["play A 6H on 5S", "play A 7S on 6H"]


def test_a_stack_that_was_never_seen_to_be_made_is_played_a_card_at_a_time():
    table = Table("2H 6H QD 9C 2C", "4D 8C KS 10H JD", ["stack-ranks"])
    table.spit("5S", "7H")
    table.play("A", 1, "left", leaves="6D")
    table.wait(0.5)
    table.play("A", 1, "right")
    table.wait(3.0)
    assert table.told(*CARDS) == ["play A 6H on 5S", "play A 6D on 7H"]


def test_a_card_that_lands_unseen_on_its_twin_does_not_lose_the_game():
    table = Table("6H 7S QD 9C", "6H 5C KS 10H", ["own-decks"])
    table.spit("5S", "QH")
    table.play("A", 0, "left", leaves="_")
    table.wait(0.2)
    table.hidden.add("left")
    table.play("B", 0, "left", leaves="_")
    table.hidden.clear()
    table.wait(1.5)
    table.play("A", 1, "left", leaves="_")
    assert table.told("play", "foul") == ["play A 6H on 5S", "play A 7S on 6H"]


def test_a_card_held_by_its_edge_with_unseen_fingers_was_never_played(table):
    table.dangle("A", 3, (-70.0, 105.0), 0.8)
    table.wait(2.0)
    assert table.told(*CARDS) == []
