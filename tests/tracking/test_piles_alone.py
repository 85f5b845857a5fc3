"""Spit with a row out of view, a table that disagrees with the hypothesis, and a layout that is revised."""

from benchmarks.mix import mixed_game
from benchmarks.trial import try_tracker
from referee.games.events.calls import ONE_ROW_IN_VIEW, PILE_NOT_UNDERSTOOD, ROW_NOT_UNDERSTOOD
from referee.rules import Card
from referee.tracking import corrections
from referee.tracking.tracker import Tracker
from tests.tracking.table import Table

A_ROW, B_ROW = "6H 7S QD 9C 2C", "4D 6C KS 10H JD"


def notices(table):
    return [event.text for event in table.events if event.type == "notice"]


def test_with_one_row_out_of_view_plays_are_checked_and_the_referee_says_once_what_it_cannot_do():
    table = Table(A_ROW, "")
    # A card that was never seen in a row is read only once, so it has to be read well.
    table.misread = {name: (name, 0.999) for name in ("JS", "3D")}
    table.spit("5S", "QH")
    table.lay("B", "JS", "right")
    table.play("A", 0, "left", leaves="_")
    table.lay("B", "3D", "right")
    table.wait(12.0)
    assert table.told("play", "illegal_play") == ["play B JS on QH", "play A 6H on 5S", "illegal_play B 3D on JS rank"]
    assert notices(table) == [ONE_ROW_IN_VIEW]
    assert table.tracker.view().rows["B"] == ()


def test_with_one_row_out_of_view_no_stall_is_called_and_spitting_is_no_wrong_card():
    table = Table("9H 9S 9D 9C 2C", "")
    table.spit("5S", "QH")
    table.wait(6.0)
    table.spit("KC", "6D")
    table.wait(4.0)
    assert table.told("stall", "illegal_play", "foul", "spit")[2:] == ["spit B KC", "spit A 6D"]


def test_a_row_that_leaves_the_picture_in_mid_deal_is_done_without(table):
    table.rows["B"] = []
    table.wait(1.0)
    table.lay("B", "4D", "left")
    table.wait(1.5)
    assert table.told("play", "illegal_play") == ["play B 4D on 5S"]
    assert notices(table) == [ONE_ROW_IN_VIEW]


def test_nobody_is_accused_while_cards_land_where_no_pile_is_known(table):
    for name in ("3C", "4C", "3S", "2S", "AS", "KH", "QS", "JC"):
        table.strays = {(230.0, 0.0): name}
        table.wait(1.2)
    table.play("A", 3, "left")
    table.wait(4.0)
    assert table.told("illegal_play") == []
    assert notices(table) == [PILE_NOT_UNDERSTOOD]


def test_one_card_that_lies_astray_does_not_silence_the_referee(table):
    table.strays = {(230.0, 0.0): "3C"}
    table.wait(2.0)
    table.play("A", 3, "left")
    assert table.told("illegal_play") == ["illegal_play A 9C on 5S rank"]


def test_a_row_that_cards_do_not_come_from_is_given_up(table):
    for name in ("4S", "3S", "2S", "AS", "KH", "QS", "JC", "10C"):
        table.lay("B", name, "left")
        table.wait(1.0)
    table.wait(4.0)
    assert table.told("illegal_play", "foul", "suspicion") == []
    assert notices(table) == [ROW_NOT_UNDERSTOOD]


def test_a_deal_that_is_gone_over_again_tells_nothing_twice_and_keeps_its_corrections(table):
    table.play("A", 0, "left", leaves="_")
    table.play("B", 2, "left")
    table.wait(4.0)
    corrections.correct_count(table.tracker, "A", 20)
    table.wait(1.0)
    assert table.told("illegal_play") == ["illegal_play B KS on 6H rank"]
    assert table.tracker.revise(table.seen) == []
    assert (table.tracker.view().cards, table.tracker.view().estimated) == ({"A": 20, "B": 24}, False)


def test_what_a_wrong_layout_hid_is_logged_when_it_is_revised_but_not_called(table):
    table.play("A", 0, "left", leaves="_")
    table.play("B", 2, "left")
    table.wait(4.0)
    tracker, hidden = Tracker(table.tracker.rules), table.seen[0].piles["left"]._replace(bare=False)
    assert not any(tracker.update(seen._replace(piles=dict.fromkeys(seen.piles, hidden))) for seen in table.seen)
    events = tracker.revise(table.seen)
    assert [(event.type, event.reason) for event in events] == [
        ("deal", "begun"),
        ("spit", None),
        ("spit", None),
        ("play", None),
        ("resync", "table"),
    ]
    assert tracker.view().piles["left"].card == Card.parse("KS")


def test_the_last_deals_cards_are_not_held_against_the_new_rows():
    trial = try_tracker(mixed_game(1010, 2), 1010)
    assert [true for true in trial.score.missed if true["type"] == "stall"] == []
