"""Ends of deals, slaps, counts and winners. Four piles make a row of ten cards."""

import pytest

from referee.common.errors import RefereeError
from referee.rules import RANKS, Card
from referee.tracking import corrections
from tests.tracking.table import PILE_AT, Table

FOUR = ["four-piles"]
B_ROW = "KD KC KH KS"
ENDS = ("deal_end", "slap", "game_end")


def run_out(table, player, side, sizes, suit="H", last=None, then_s=1.0):
    """Play a row of 2, 3, 4... in one suit, pile by pile. Its tops must have been dealt to match."""
    rank = 1
    for place, size in enumerate(sizes):
        for left in reversed(range(size)):
            if table.rows[player][place] == "#":
                table.turn(player, place, last if last and rank == sum(sizes) else RANKS[rank] + suit)
            table.play(player, place, side, leaves="#" if left else "_")
            rank += 1
    table.wait(then_s)


def a_clears(last=None):
    table = Table("2H 3H 5H 8H", B_ROW, FOUR)
    table.spit("AS", "9C")
    run_out(table, "A", "left", (1, 2, 3, 4), last=last)
    return table


def owning(cards, a, b):
    table = Table("_ _ _ _", "_ _ _ _", FOUR)
    corrections.correct_count(table.tracker, "A", cards)
    table.deal(a, b)
    return table


def test_the_first_hand_down_takes_its_pile_and_the_counts_carry_on():
    table = a_clears()
    table.slap("A", "right")
    table.slap("B", "right")
    table.wait(1.0)
    assert table.told(*ENDS) == ["deal_end A", "slap A"]
    assert table.last("counts").cards == {"A": 16, "B": 36}
    table.gather()
    table.deal("2D 3D 5D 8D", B_ROW)
    assert table.last("deal").cards == {"A": 16, "B": 36}
    assert not table.last("deal").estimated


def test_a_dead_heat_is_too_close_and_the_counts_follow_who_takes_what():
    table = a_clears()
    for y in (200, 130, 60, 0):
        table.tips = {"A": (-70.0, y), "B": (70.0, -y)}
        table.wait(1 / 30)
    table.hidden |= {"left", "right"}
    table.wait(1.0)
    assert table.told("slap", "counts") == ["slap"]
    table.gather()
    assert table.last("counts").cards == {"A": 26, "B": 26}


def test_a_hand_on_a_pile_before_the_end_is_no_slap():
    table = Table("2H 3H 5H 8H", B_ROW, FOUR)
    table.spit("AS", "9C")
    table.slap("B", "right")
    run_out(table, "A", "left", (1, 2, 3, 4))
    table.slap("A", "left")
    table.wait(1.0)
    assert table.told("slap") == ["slap A"]


def test_the_first_hand_down_wins_though_its_fingertips_are_lost_as_the_other_arrives():
    table = a_clears()
    table.move("B", PILE_AT["right"], 0.1)
    table.covers["right"] = 0.4
    table.unseen_hands.add("B")
    table.wait(0.1)
    table.slap("A", "left")
    table.wait(1.0)
    assert table.told("slap") == ["slap B"]


def test_a_card_that_is_held_over_a_pile_as_the_deal_ends_is_neither_a_slap_nor_counted_in_it():
    table = Table("2H 3H 5H 8H", "10D KC KH KS", FOUR)
    table.spit("AS", "9C")
    run_out(table, "A", "left", (1, 2, 3, 4), then_s=0.0)
    table.pick("B", 0, leaves="_")
    table.covers["right"], table.tremor_mm = 0.1, 3.0
    table.move("B", (70.0, -45.0), 0.1)
    table.held["right"] = ("10D", 90)
    table.wait(1.0)
    table.held.clear()
    table.move("B", table.place_at("B", 0))
    table.turn("B", 0, "10D")
    table.covers.clear()
    table.slap("A", "right")
    table.wait(1.0)
    assert table.told("slap", "counts") == ["slap A", "counts"]
    assert table.last("counts").cards == {"A": 16, "B": 36}


def test_a_slap_is_not_given_to_the_second_hand_after_the_picture_was_lost():
    table = a_clears()
    table.t += 0.4
    table.slap("B", "right")
    table.wait(0.5)
    table.slap("A", "right")
    table.wait(1.0)
    assert table.told("slap") == []


@pytest.mark.parametrize(("cover", "player"), [(1.0, "B"), (0.5, None)], ids=["a palm on it", "an arm across it"])
def test_a_slap_is_on_the_pile_that_the_hand_covers_though_its_fingertips_seem_nearer_the_other(cover, player):
    table = a_clears()
    table.move("B", (-15.0, 0.0), 0.1)
    table.covers["right"], table.covered_by = cover, "B"
    table.wait(0.5)
    assert (table.last("slap").player, table.last("slap").pile) == (player, "right")


def test_a_hand_that_hides_a_pile_has_slapped_it_though_little_of_it_is_found():
    table = a_clears()
    table.covers["right"] = 0.2
    table.slap("B", "right")
    table.wait(0.3)
    table.covers.clear()
    table.slap("A", "right")
    table.wait(1.0)
    assert table.told("slap") == ["slap B"]


def test_no_slap_is_given_on_a_pile_that_an_unseen_hand_had_hidden():
    table = a_clears()
    table.hidden.add("right")
    table.wait(0.3)
    table.slap("A", "right")
    table.wait(1.0)
    assert table.told("slap") == ["slap"]


def test_a_card_that_lands_just_after_the_last_one_is_not_called():
    table = Table("2H 3H 5H 8H", B_ROW, FOUR)
    table.spit("AS", "9C")
    run_out(table, "A", "left", (1, 2, 3), then_s=0.3)
    for name in ("9H", "10H", "JH"):
        table.play("A", 3, "left")
        table.turn("A", 3, name)
    last, late = table.pick("A", 3, leaves="_"), table.pick("B", 0, leaves="_")
    table.lay("A", last, "left")
    table.lay("B", late, "right")
    table.wait(3.0)
    assert table.told("illegal_play", "deal_end") == ["deal_end A"]


def test_an_illegal_last_card_ends_no_deal():
    table = a_clears(last="5C")
    table.wait(6.0)
    assert table.told("illegal_play", *ENDS) == ["illegal_play A 5C on 10H rank"]


def test_a_short_handed_player_who_clears_first_wins():
    table = owning(3, "2H 3H _ _", B_ROW)
    table.spit(left="AS")
    run_out(table, "A", "left", (1, 2))
    assert table.told("spit", *ENDS) == ["spit B AS", "deal_end A", "game_end A"]


def test_exactly_a_full_row_is_short_handed_and_takes_the_pile_when_the_opponent_clears():
    table = owning(10, B_ROW, "2H 3H 5H 8H")
    table.lay("B", "AS", "right")
    run_out(table, "B", "right", (1, 2, 3, 4))
    assert table.told(*ENDS) == ["deal_end B"]
    assert table.last("counts").cards == {"A": 21, "B": 31}


def test_the_opponent_wins_a_one_pile_deal_by_clearing_with_no_spit_cards():
    table = owning(10, B_ROW, "2H 3H 5H 8H")
    table.spit(left="AS")
    corrections.correct_count(table.tracker, "B", 10)
    run_out(table, "B", "left", (1, 2, 3, 4))
    assert table.told(*ENDS) == ["deal_end B", "game_end B"]


def test_a_blocked_one_pile_deal_gives_the_pile_to_the_longer_row():
    table = owning(3, "2H 3H _ _", B_ROW)
    table.spit(left="8S")
    table.rows["A"][:3] = ["2H", "4H", "3H"]
    corrections.correct_count(table.tracker, "B", 10)
    table.wait(3.0)
    assert table.told("stall", *ENDS) == ["deal_end"]
    assert table.last("counts").cards == {"A": 3, "B": 11}


def test_a_row_dealt_from_the_right_is_followed():
    table = Table("8H 5H 3H 2H", B_ROW, FOUR)
    table.spit("AS", "9C")
    table.play("A", 3, "left", leaves="_")
    table.wait(0.3)
    assert [place.size for place in table.tracker.view().rows["A"]] == [4, 3, 2, 0]


def test_a_deal_joined_late_is_refereed_with_estimated_counts():
    table = Table("6H # _ 9C 2C", "4D 6C KS _ JD", piles=("5S", "QH"))
    table.play("B", 0, "left")
    table.wait(1.0)
    table.play("A", 3, "left")
    assert table.told("deal", "resync", "illegal_play") == ["resync joined", "illegal_play A 9C on 4D rank"]
    assert table.tracker.view().estimated


def test_cards_that_only_lie_like_a_game_are_not_joined():
    table = Table("6H # _ 9C 2C", "8D 8C KS _ JD", piles=("4S", "4H"))
    table.wait(10.0)
    table.rows["A"][3] = "_"
    table.put("left", "9C")
    table.wait(10.0)
    assert table.events == []


def test_counts_that_were_never_known_are_not_said():
    table = Table("_ _ _ _", "_ _ _ _", FOUR)
    table.tracker.lose_count()
    table.deal("2H 3H 5H 8H", B_ROW)
    table.spit("AS", "9C")
    run_out(table, "A", "left", (1, 2, 3, 4))
    table.slap("A", "right")
    table.wait(1.0)
    assert table.last("deal").cards is None
    assert table.told("counts", *ENDS) == ["deal_end A", "slap A"]


def test_a_short_handed_winner_is_named_though_the_counts_were_never_known():
    table = Table("_ _ _ _", "_ _ _ _", FOUR)
    table.tracker.lose_count()
    table.deal("2H 3H 5H 7H", B_ROW)
    table.spit(left="AS")
    run_out(table, "A", "left", (1, 2, 2, 1))
    assert table.told(*ENDS) == ["deal_end A", "game_end A"]


def test_an_unannounced_deal_starts_afresh_without_a_call():
    table = Table("2H 3H 5H 8H", B_ROW, FOUR)
    table.spit("AS", "9C")
    table.gather()
    table.deal(B_ROW, "2H 3H 5H 8H")
    assert table.told("deal", "illegal_play", "foul", "stall", *ENDS) == ["deal", "deal"]


def test_a_held_deal_starts_when_it_is_released():
    table = Table("_ _ _ _", "_ _ _ _", FOUR)
    corrections.hold(table.tracker, True)
    table.deal("2H 3H 5H 8H", B_ROW)
    table.wait(8.0)
    assert table.last("deal").held
    assert table.told("spit_again") == []
    assert [event.type for event in corrections.hold(table.tracker, False)] == ["spit_again"]


def test_an_overruled_slap_swaps_the_piles():
    table = a_clears()
    table.slap("A", "right")
    table.wait(1.0)
    events = corrections.overrule(table.tracker, table.last("slap"))
    assert events[-1].cards == {"A": 26, "B": 26}


def test_a_corrected_card_keeps_its_name_onto_the_pile():
    table = Table("2H 9D 5H 8H", B_ROW, FOUR)
    table.spit("7S", "AC")
    corrections.correct_card(table.tracker, Card.parse("6D"), None, "A", 1)
    table.wait(2.0)
    table.play("A", 1, "left")
    table.wait(3.0)
    assert table.told("play", "illegal_play") == ["play A 6D on 7S"]


def test_an_impossible_count_is_refused():
    table = a_clears()
    with pytest.raises(RefereeError, match="from 1 to 51"):
        corrections.correct_count(table.tracker, "A", 60)


def test_the_rows_of_a_blocked_deal_are_not_the_next_deal():
    table = Table("2H 3H 5H 8H", B_ROW, FOUR)
    table.spit("10S", "10C")
    for player in "AB":
        corrections.correct_count(table.tracker, player, 11)
    table.wait(1.0)
    table.spit("JS", "JC")
    table.wait(2.0)
    table.piles = {"left": [], "right": []}
    table.wait(3.0)
    assert table.told("deal", "deal_end") == ["deal", "deal_end"]
