"""Speed, and Spit with a row out of view: nothing is said of what was not there, or was not seen."""

import re

import pytest

from referee.app.report.coaching import findings
from referee.app.report.contents import contents
from referee.app.report.html import report_html
from referee.app.report.statistics import statistics_for
from referee.cli.summary import summary
from referee.games.history.past import load_history
from referee.games.history.scores import careers, head_to_head
from referee.games.record.table import moments
from referee.rules import Rules
from tests.support.logs import event, game_of, games_of, row, short_match, write_log

SPEED = Rules.named(["speed", "no-wrap"])
PLAY = [
    event(2, "spit", "A", "5H", pile="right"),
    event(2, "spit", "B", "JC", pile="left"),
    event(3, "play", "A", "6S", "5H", "right"),
    event(4, "illegal_play", "B", "9D", "6S", "right", reason="rank"),
    event(5, "take_back", "B", "9D", pile="right"),
    event(14, "play", "B", "QD", "JC", "left"),
    event(20, "spit", "A", "2C", pile="right"),
    event(20, "spit", "B", "8H", pile="left"),
]
DEALT = event(0, "deal", cards={"A": 20, "B": 20})
WON = event(21, "game_end", "A")


def words_in(game):
    """All that the report and the summary show."""
    page = re.sub(r"(?s)<(script|style).*?</\1>|<[^>]*>", " ", "".join(report_html([game])))
    return f"{page} {summary(game)}".lower()


@pytest.mark.parametrize("start", [DEALT, event(0, "deal", reason="begun"), event(0, "resync", reason="joined")])
@pytest.mark.parametrize("end", [[], [WON]])
def test_a_game_of_speed_has_no_rows_stalls_fouls_slaps_or_deals(start, end):
    words = words_in(game_of([start, *PLAY, *end], rules=SPEED))
    assert not re.findall(r"\b(?:rows?|stalls?|fouls?|slaps?|deals|\d deal|each deal|overlooked|gaps?|spits)\b", words)
    assert "speed, with: ace is low" in words and "bo: 1 play, 1 illegal play." in words
    assert ("ann wins" in words) == bool(end)


def test_in_speed_the_cards_that_are_turned_up_are_nobodys_and_the_winner_has_none():
    *_, last_spit, won = (moment.after for moment in moments(game_of([DEALT, *PLAY, WON], rules=SPEED)))
    assert (last_spit.cards, last_spit.spit_cards, last_spit.rows) == ({"A": 19, "B": 19}, {}, {"A": (), "B": ()})
    assert won.cards == {"A": 0, "B": 19}


def test_each_deal_of_speed_is_a_game_though_no_win_was_called():
    assert len(games_of([DEALT, *PLAY, event(60, "deal", cards=DEALT.cards), *short_match(60)[1:4]], rules=SPEED)) == 2


def test_a_game_with_no_call_says_why_it_has_no_clips():
    assert "made no call" in words_in(game_of([event(0, "deal", reason="begun"), *PLAY[:3]], rules=SPEED))


def test_a_player_who_has_finished_no_game_has_no_tally_of_wins(home):
    write_log(home / "games/1.jsonl", [DEALT, *PLAY], rules=SPEED)
    assert careers(load_history().games)[0].record == "played 1 unfinished game"


def test_speed_is_scored_apart_from_spit(home):
    write_log(home / "games/1.jsonl", short_match(0, "B"))
    write_log(home / "games/2.jsonl", [DEALT, *PLAY, WON], rules=SPEED)
    games = load_history().games
    assert [(game.kind, game.deals) for game in games] == [("Spit", 1), ("Speed", None)]
    assert [(score.kind, score.names[0], score.wins) for score in head_to_head(games)] == [
        ("Spit", "Bo", (1, 0)),
        ("Speed", "Ann", (1, 0)),
    ]
    assert [career.trends[-1].label for career in careers(games) if career.name == "Ann"] == [
        "Illegal plays and fouls",
        "Illegal plays",
    ]


@pytest.mark.parametrize("reason", ["row_out_of_view", "table_not_understood"])
@pytest.mark.parametrize("seen", ["B", ""])
def test_what_needs_a_row_that_is_out_of_view_is_left_out(reason, seen):
    rows = row(0.1, "B", "4D QD AC 9D 9H") if seen else []
    game = game_of(
        [event(0, "deal", cards={"A": 26, "B": 26}), event(0, "notice", reason=reason, text="?"), *rows, *PLAY]
    )
    figures = statistics_for("A", game)
    assert {figures.plays, figures.longest_run, figures.fouls, figures.slaps_won, figures.moves_overlooked} == {None}
    assert (figures.illegal_plays, figures.reaction_s) == (0, 1)
    assert {finding.player for finding in findings(game, moments(game))} == set(seen)
    shown = contents(game, None)
    assert (list(shown["coaching"]), shown["counts"], shown["curves"]) == (list(seen), None, None)
    assert [len(places) for places in shown["tables"]["events"][-1]["table"]["rows"].values()] == [0, 5 * len(seen)]
    assert re.findall(r"\b(?:stalls?|slaps?|fouls?|\d deals?|ahead)\b", words_in(game)) == []


def test_a_row_stays_out_of_view_in_the_next_game_until_a_call_shows_otherwise():
    notice, new_game = event(0, "notice", reason="row_out_of_view"), event(0, "correction", reason="new_game")
    games = games_of([notice, *short_match()[:4], new_game, *short_match(60)[:4], new_game, *short_match(120)])
    assert [game.has_both_rows for game in games] == [False, False, True]
