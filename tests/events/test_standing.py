"""A correction takes a call's consequences with it, in the summary, the statistics and the page's list."""

from contextlib import closing

from hypothesis import given, settings
from hypothesis import strategies as st

from referee.cli.summary import summary
from referee.events.calls import DEFAULT_NAMES, call_for
from referee.events.event import Event
from referee.events.standing import OVERRULABLE, standing
from referee.page.calls import CallBook
from referee.report.statistics import card_counts, statistics_for
from referee.rules import Card


def event(t, kind, player=None, card=None, on=None, pile=None, **more):
    return Event(kind, t, t, player, card and Card.parse(card), on and Card.parse(on), pile, **more)


def overrule(call):
    return Event("correction", 20, 20, call.player, call.card, pile=call.pile, reason="overrule", overruled=call.t)


GAME = [
    event(0, "deal", cards={"A": 3, "B": 49}),
    event(1, "spit", "B", "JC", pile="left"),
    event(2, "play", "A", "QD", "JC", "left"),
    ILLEGAL := event(3, "illegal_play", "B", "9D", "QD", "left", reason="rank"),
    FOUL := event(3, "foul", "B", reason="two_hands"),
    STALL := event(5, "stall"),
    END := event(8, "deal_end", "A"),
    SLAP := event(9, "slap", "A", pile="right"),
    event(10, "counts", cards={"A": 0, "B": 52}),
    event(10, "game_end", "A"),
]


def test_an_overruled_illegal_play_is_a_play_and_an_overruled_foul_or_stall_never_was():
    game = [*GAME, overrule(ILLEGAL), overrule(FOUL), overrule(STALL)]
    assert summary(game, DEFAULT_NAMES).splitlines() == [
        "1 deal, 0 stalls.",
        "Player A: 1 play, 0 illegal plays, 0 fouls.",
        "Player B: 1 play, 0 illegal plays, 0 fouls.",
        "Player A won the game.",
    ]
    statistics = statistics_for("B", game)
    assert (statistics.plays, statistics.illegal_plays, statistics.fouls, statistics.reaction_s) == (1, 0, 0, 1)


def test_an_overruled_slap_goes_to_the_other_player_and_takes_the_win_and_the_counts_with_it():
    game = [*GAME, overrule(SLAP), event(20, "counts", cards={"A": 6, "B": 46})]
    assert "won" not in summary(game, DEFAULT_NAMES)
    assert [statistics_for(player, game).slaps_won for player in "AB"] == [0, 1]
    assert [count.cards["A"] for count in card_counts(game)] == [3, 6]


def test_an_overruled_end_of_a_deal_takes_its_slap_too():
    game = [*GAME, overrule(END)]
    assert standing(game) == [*GAME[:6], game[-1]]


def test_the_page_strikes_out_what_followed_from_an_overruled_call():
    book = CallBook(status=None)
    with closing(book.replays):
        for each in [*GAME, overrule(END)]:
            book.on_event(each, call_for(each))
    assert [call.event.type for call in book.calls if call.overruled] == ["slap", "counts", "game_end"]
    assert book.caption_json()["text"] == "Overruled."


def test_a_corrected_card_is_the_one_that_was_shown_though_another_has_landed():
    game = standing([*GAME[:4], event(4, "correction", card="QH", on="QD", pile="left", reason="card")])
    assert [(str(each.card), str(each.on)) for each in game[2:4]] == [("QH", "JC"), ("9D", "QH")]


def test_a_card_that_was_taken_back_is_not_the_one_corrected():
    taken_back = event(4, "take_back", "B", "9D", pile="left")
    game = standing([*GAME[:4], taken_back, event(5, "correction", card="QH", pile="left", reason="card")])
    assert [str(each.card) for each in game[2:4]] == ["QH", "9D"]


def test_a_count_corrected_before_play_is_the_deals_count_and_one_corrected_in_play_is_not():
    recount = event(1, "correction", "A", reason="count", cards={"A": 5, "B": 47})
    assert card_counts([GAME[0], recount, *GAME[1:3]])[0].cards["A"] == 5
    assert card_counts([*GAME[:3], recount])[0].cards["A"] == 3


@settings(derandomize=True, max_examples=50)
@given(st.lists(st.sampled_from([each for each in GAME if each.type in OVERRULABLE]), unique_by=id))
def test_the_order_in_which_calls_are_overruled_does_not_matter(calls):
    forwards, backwards = (standing([*GAME, *map(overrule, order)]) for order in (calls, calls[::-1]))
    game = [each for each in forwards if each.type != "correction"]
    assert game == [each for each in backwards if each.type != "correction"]
    assert not any(call in game for call in calls)
