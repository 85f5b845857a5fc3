"""A correction takes a call's consequences with it, in the summary, the statistics and the page's list."""

from contextlib import closing
from dataclasses import replace
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from referee.app.display.wording import title
from referee.app.live import Setup
from referee.app.page.calls import CallBook
from referee.app.report.contents import contents
from referee.app.report.statistics import card_counts, statistics_for
from referee.cli.summary import summary
from referee.common.view import GameView
from referee.games.events.calls import call_for
from referee.games.events.event import Event
from referee.games.events.standing import OVERRULABLE, Ledger
from referee.games.record.sitting import Sitting
from referee.rules import Card
from tests.support.logs import DATE, correction_of, game_of


def event(t, kind, player=None, card=None, on=None, pile=None, **more):
    return Event(kind, t, t, player, card and Card.parse(card), on and Card.parse(on), pile, **more)


def overrule(call):
    return correction_of(call, 20)


def undo(call):
    return correction_of(call, 21, "reinstate")


def standing(events):
    return Ledger(events).standing


def rulings(events):
    return [each for each in standing(events) if each.type != "correction"]


def listed(events):
    """The page's list of calls, and its banner."""
    status = SimpleNamespace(game=GameView(), setup=Setup())
    book = CallBook(lambda: status, Sitting({}, DATE))
    with closing(book.replays):
        for each in events:
            book.on_event(each, call_for(each))
    return book.calls_json(), book.banner.to_json(status.game)["text"]


def struck(events):
    """The same in the page's list and in the report's timeline."""
    titles = [call["title"] for call in listed(events)[0] if call["overruled"]]
    timeline = contents(game_of(events), None)["timeline"]
    assert [title(entry["event"]) for entry in timeline if entry["is_overruled"]] == titles
    return titles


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
    WIN := event(10, "game_end", "A"),
]


def test_an_overruled_illegal_play_is_a_play_and_an_overruled_foul_or_stall_never_was():
    game = [*GAME, overrule(ILLEGAL), overrule(FOUL), overrule(STALL)]
    assert summary(game_of(game)).splitlines() == [
        "1 deal, 0 stalls.",
        "Ann: 1 play, 0 illegal plays, 0 fouls.",
        "Bo: 1 play, 0 illegal plays, 0 fouls.",
        "Ann won the game.",
    ]
    statistics = statistics_for("B", game_of(game))
    assert (statistics.plays, statistics.illegal_plays, statistics.fouls, statistics.reaction_s) == (1, 0, 0, 1)


def test_an_overruled_slap_goes_to_the_other_player_and_takes_the_win_and_the_counts_with_it():
    game = [*GAME, overrule(SLAP), event(20, "counts", cards={"A": 6, "B": 46})]
    assert "won" not in summary(game_of(game))
    assert [statistics_for(player, game_of(game)).slaps_won for player in "AB"] == [0, 1]
    assert [count.cards["A"] for count in card_counts(game_of(game))] == [3, 6]


def test_an_overruled_end_of_a_deal_takes_its_slap_too():
    game = [*GAME, overrule(END)]
    assert standing(game) == [*GAME[:6], game[-1]]


def test_the_page_strikes_out_what_followed_from_an_overruled_call():
    assert struck([*GAME, overrule(END)]) == ["End of deal", "Slap", "Card counts", "Game over"]
    assert listed([*GAME, overrule(END)])[1] == "Overruled."


def test_an_earlier_log_does_not_say_which_kind_of_call_was_overruled():
    game = [*GAME[:7], replace(WIN, t=END.t), replace(overrule(END), call=None)]
    assert struck(game) == ["End of deal", "Game over"]


@pytest.mark.parametrize(
    "denial", [overrule(WIN), event(20, "correction", "A", reason="count", cards={"A": 2, "B": 50})]
)
def test_a_win_that_the_players_deny_is_gone_everywhere_and_the_next_deal_is_of_the_same_game(denial):
    assert struck([*GAME, denial]) == ["Game over"]
    game = game_of([*GAME, denial, event(40, "deal", estimated=True), event(42, "spit", "B", "2C", pile="left")])
    assert (game.ending, game.deals, "won" in summary(game)) == (None, 2, False)


@pytest.mark.parametrize("call", [ILLEGAL, FOUL, STALL, END, SLAP, WIN], ids=lambda call: call.type)
def test_an_overrule_is_undone_and_can_be_made_again(call):
    [made] = [made for made in listed([*GAME, overrule(call)])[0] if made["can_reinstate"]]
    assert (made["title"], made["can_overrule"]) == (title(call), False)
    undone = [*GAME, overrule(call), undo(call)]
    assert (rulings(undone), struck(undone), listed(undone)[1]) == (GAME, [], "The call stands.")
    assert rulings([*undone, overrule(call)]) == rulings([*GAME, overrule(call)])


def test_undoing_takes_away_what_followed_from_the_overrule():
    assert rulings([*GAME, overrule(SLAP), event(20, "counts", cards={"A": 6, "B": 46}), undo(SLAP)]) == GAME


@pytest.mark.parametrize("later", [event(22, "play", "B", "10D", "9D", "left"), event(22, "deal")])
def test_the_end_of_a_deal_is_not_brought_back_once_play_has_gone_on(later):
    assert not any(call["can_reinstate"] for call in listed([*GAME, overrule(END), later])[0])


@pytest.mark.parametrize("where", [{"pile": "left"}, {"player": "B", "place": 1}], ids=["on the pile", "taken back"])
def test_a_card_correction_that_clears_an_illegal_play_strikes_the_call(where):
    back = [event(3.5, "take_back", "B", "9D", pile="left")] * ("place" in where)
    fix = event(4, "correction", card="KD", on="9D", reason="card", **where)
    game = [*GAME[:4], *back, fix, overrule(replace(ILLEGAL, t=3.2, card=fix.card))]
    assert struck(game) == ["Illegal play"]
    assert [(each.type, str(each.card)) for each in rulings(game)[3:]] == [("play", "KD")] + [
        ("take_back", "KD")
    ] * len(back)


def test_a_corrected_card_is_the_one_that_was_shown_though_another_has_landed():
    game = standing([*GAME[:4], event(4, "correction", card="QH", on="QD", pile="left", reason="card")])
    assert [(str(each.card), str(each.on)) for each in game[2:4]] == [("QH", "JC"), ("9D", "QH")]


def test_a_card_that_was_taken_back_is_not_the_one_corrected():
    taken_back = event(4, "take_back", "B", "9D", pile="left")
    game = standing([*GAME[:4], taken_back, event(5, "correction", card="QH", pile="left", reason="card")])
    assert [str(each.card) for each in game[2:4]] == ["QH", "9D"]


def test_a_count_corrected_before_play_is_the_deals_count_and_one_corrected_in_play_is_not():
    recount = event(1, "correction", "A", reason="count", cards={"A": 5, "B": 47})
    assert card_counts(game_of([GAME[0], recount, *GAME[1:3]]))[0].cards["A"] == 5
    assert card_counts(game_of([*GAME[:3], recount]))[0].cards["A"] == 3


@settings(derandomize=True, max_examples=50)
@given(st.lists(st.sampled_from([each for each in GAME if each.type in OVERRULABLE]), unique_by=id))
def test_the_order_in_which_calls_are_overruled_does_not_matter(calls):
    forwards, backwards = (standing([*GAME, *map(overrule, order)]) for order in (calls, calls[::-1]))
    game = [each for each in forwards if each.type != "correction"]
    assert game == [each for each in backwards if each.type != "correction"]
    assert not any(call in game for call in calls)
