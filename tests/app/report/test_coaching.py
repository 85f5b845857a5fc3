from collections import Counter
from dataclasses import replace

import pytest

from benchmarks.coaching import check
from datasets.simulator import CALM, HARD, play_game
from referee.app.report.advice import sentence, verdict
from referee.app.report.coaching import costliest, findings
from referee.games.record.table import moments
from referee.rules import Rules
from tests.support.logs import event, games_of, row, stock

DEAL = [
    event(0, "deal", cards={"A": 26, "B": 26}),
    *row(0.1, "A", "6S 7S KH 2C 9D"),
    *row(0.1, "B", "4D QD AC 9C 9H"),
    event(2, "spit", "A", "5H", pile="right"),
    event(2, "spit", "B", "JC", pile="left"),
]
GAME = [
    *DEAL,
    event(3, "play", "A", "6S", "5H", "right"),  # B's 4D could have gone there for 1 s. A now has a gap
    stock(3, "A", 0, "empty", 0),
    event(4, "play", "B", "QD", "JC", "left"),
    stock(4.5, "B", 1, "5C", 1),
    event(5.5, "play", "B", "5C", "6S", "right"),  # A had 7S to go on with. B now has a gap too
    stock(5.5, "B", 1, "empty", 0),
    event(6.5, "play", "B", "4D", "5C", "right"),
    stock(6.5, "B", 0, "empty", 0),
    stock(7, "B", 0, "9H", 1),  # B fills both gaps in good time
    stock(7.5, "B", 4, "8C", 4),
    stock(8, "B", 1, "8C", 1),
    stock(8.5, "B", 4, "8D", 3),
    event(10, "play", "A", "KH", "QD", "left"),  # 6 s after it could have been, and 7 s after A's gap opened
    event(11, "play", "B", "AC", "KH", "left"),
    event(12, "play", "A", "2C", "AC", "left"),
    event(12, "deal_end", "A"),
    event(13, "slap", "B", pile="left"),  # of 5 cards, against 4
]


def found_in(lines, **facts):
    [game] = games_of(lines, **facts)
    return game, findings(game, moments(game))


def test_a_game_whose_answers_are_known():
    game, found = found_in(GAME)
    assert [(f.t, f.player, f.habit, str(f.card), f.seconds) for f in found] == [
        (3, "B", "chance", "4D", 1),
        (3, "A", "gap", "9D", 7),
        (5.5, "A", "run", "7S", 2.5),
        (10, "A", "slow", "KH", 6),
        (13, "B", "slap", "None", 0),
    ]
    # The usual wait is 1 s, and 7 plays in 10 s are 0.35 cards a second for each player.
    assert [f.cost for f in found] == pytest.approx([1, 6 * 0.35, 1, 5 * 0.35, 1])
    assert verdict(found, "A")[0] == "Leaving gaps unused cost about 2 cards."
    assert sentence(found[-1], game.names) == "Took the pile of 5 cards, and left the pile of 4."
    beaten = found[0].table
    assert (str(beaten.top("right").card), beaten.place_of("B", found[0].card)) == ("5H", 0)


def test_the_order_in_which_lines_were_logged_changes_nothing():
    late = sorted(GAME, key=lambda line: line.t + 3 * (getattr(line, "type", "") == "play"))
    assert found_in(late)[1] == found_in(GAME)[1]


def test_without_the_rows_only_slaps_are_judged():
    _, found = found_in([line for line in GAME if hasattr(line, "type")])
    assert [(f.t, f.habit) for f in found] == [(13, "slap")]


@pytest.mark.parametrize(("turned_t", "chances"), [(2.4, 1), (2.6, 0), (3.2, 0)])
def test_a_card_is_a_chance_only_if_it_was_face_up_in_time(turned_t, chances):
    lines = [*DEAL, stock(1, "B", 0, "back", 1), stock(turned_t, "B", 0, "4D", 1), GAME[len(DEAL)]]
    assert len(found_in(lines)[1]) == chances


def test_chances_follow_the_house_rules():
    assert found_in(GAME[: len(DEAL) + 1], rules=Rules.named(["alternate-colors"]))[1] == []


def test_a_broken_run_costs_every_card_that_was_ready_to_follow():
    lines = [*DEAL, stock(1, "A", 2, "8H", 3), stock(1, "B", 0, "5C", 1), GAME[len(DEAL)]]
    _, found = found_in([*lines, event(5, "play", "B", "5C", "6S", "right")])
    assert [(f.habit, f.cost) for f in found] == [("run", 3)]  # 7S, 8H and 9D
    assert (costliest(found, "A"), costliest(found, "B")) == ("run", None)


def test_an_overruled_slap_is_the_other_players():
    _, found = found_in([*GAME, event(14, "correction", "B", pile="left", reason="overrule", overruled=13)])
    assert [f.player for f in found if f.habit == "slap"] == ["A"]


@pytest.mark.parametrize(
    "doubt", [event(9, "resync", reason="joined"), event(7, "resync", "A", "4H", "4D", "right", reason="table")]
)
def test_piles_that_were_not_all_seen_are_not_compared(doubt):
    _, found = found_in([*GAME, doubt, event(11.5, "spit", "B", "3D", pile="left")])
    assert "slap" not in [f.habit for f in found]


def habits_in(lines, player):
    return [(f.habit, f.t) for f in found_in(lines)[1] if f.player == player]


QUICK = [event(3 + n, "play", "A", card, on, "right") for n, (card, on) in enumerate([("6S", "5H"), ("7S", "6S")])]


def test_a_card_that_was_not_seen_face_up_was_not_slow():
    assert ("slow", 9) not in habits_in([*DEAL, *QUICK, event(9, "play", "B", "10H", "JC", "left")], "B")


def test_a_slow_plays_table_has_its_card_though_that_left_the_row_first():
    lines = [*DEAL, *QUICK, stock(8.7, "B", 1, "back", 1), event(9, "play", "B", "QD", "JC", "left")]
    [slow] = [f for f in found_in(lines)[1] if f.habit == "slow"]
    assert (slow.seconds, slow.table.place_of("B", slow.card)) == (7, 1)


@pytest.mark.parametrize(
    ("moved", "listed"), [([], True), ([stock(7, "A", 4, "back", 4), stock(7.2, "A", 0, "9D", 1)], False)]
)
def test_a_gap_that_the_player_used_is_not_held_against_them(moved, listed):
    lines = [*DEAL, QUICK[0], stock(3, "A", 0, "empty", 0), *moved, event(9, "play", "A", "7S", "6S", "right")]
    assert ("gap" in dict(habits_in(lines, "A"))) == listed


def test_nobody_is_blamed_for_keeping_off_a_card_that_was_ordered_back():
    wrong = event(3, "illegal_play", "A", "KH", "5H", "right", reason="rank")
    assert habits_in([*DEAL, wrong, event(6, "play", "A", "QS", "KH", "right")], "B") == []


@pytest.mark.parametrize(
    "doubt",
    [
        event(2.5, "resync", "B", "8C", pile="left", reason="table"),
        event(2.5, "resync", reason="joined"),
        event(2.8, "take_back", "A", "8C", pile="left"),
        event(3.2, "correction", "B", "4C", "4D", reason="card", place=0),
        stock(2.3, "A", 0, "empty", 0),
        replace(stock(3, "A", 0, "empty", 0), last_seen=2.1),
        event(3, "deal_end", "A"),
    ],
    ids=["no ruling", "lost sight", "not seen to land", "misread", "held", "under a hand", "a deal's last card"],
)
def test_what_rests_on_a_doubtful_stretch_is_left_out(doubt):
    assert habits_in([*DEAL, QUICK[0]], "B") == [("chance", 3)]
    assert habits_in([*DEAL, doubt, QUICK[0]], "B") == []


def test_the_winners_row_is_bare_at_the_end():
    game, _ = found_in(
        [*DEAL, QUICK[0], event(3, "deal_end", "A"), event(3, "game_end", "A"), stock(3.1, "A", 2, "back", 2)]
    )
    assert {place.shows for place in moments(game)[-1].after.rows["A"]} == {"empty"}


@pytest.mark.slow
def test_what_is_said_of_simulated_games_is_true():
    """`python -m benchmarks coaching` has many more."""
    verdicts = Counter()
    for seed in range(8):
        for (part, _, verdict_), count in check(
            play_game(seed, style=(CALM, HARD)[seed % 2], max_deals=1), seed
        ).items():
            verdicts[part, verdict_] += count
    for part in ("coaching", "statistics"):
        assert verdicts[part, "true"] > max(50, verdicts[part, "left out"])
        assert verdicts[part, "true"] >= 0.98 * (verdicts[part, "true"] + verdicts[part, "false"])
