import json
from datetime import datetime
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.coaching import refereed
from datasets.simulator import HARD, play_game
from referee.app.live import Setup
from referee.app.report.html import report_html
from referee.common.errors import RefereeError
from referee.common.view import CameraView, GameView, Mark, PlaceView
from referee.games.events.lines import parse_line
from referee.games.events.log import read_log
from referee.games.record.rows import RowLogger
from referee.games.record.sitting import read_games
from referee.games.record.table import moments
from referee.rules import Card, Rules
from tests.support.logs import event, games_of, row, short_match, true_events, write_log


def test_a_rematch_is_a_game_of_its_own_with_its_own_rows():
    first, second = games_of([*short_match(), *row(59, "A", "2C"), *short_match(60, "B")])
    assert [(game.start_t, game.ending.player, len(game.stocks)) for game in (first, second)] == [
        (0, "A", 0),
        (60, "B", 1),
    ]


def test_a_win_that_is_overruled_ends_no_game():
    overrule = event(6, "correction", "A", reason="overrule", overruled=4)
    [game] = games_of([*short_match(), overrule, *short_match(60, "B")])
    assert game.ending.player == "B"


def one_pile_deal(a_plays, b_plays, counted=True):
    """A is short-handed, with six cards."""
    return [
        event(0, "deal", cards={"A": 6, "B": 46} if counted else None),
        event(2, "spit", "B", "5H", pile="left"),
        *(event(3 + n, "play", player, "6S", "5H", "left") for n, player in enumerate("A" * a_plays + "B" * b_plays)),
    ]


UNCOUNTED_DEAL = [event(60, "deal", estimated=True), *short_match(60)[1:]]


@pytest.mark.parametrize(
    ("before", "after", "games"),
    [
        (one_pile_deal(5, 7), UNCOUNTED_DEAL, 2),
        (one_pile_deal(5, 2, counted=False), UNCOUNTED_DEAL, 2),
        (one_pile_deal(1, 12), short_match(60), 2),
        (one_pile_deal(1, 12), UNCOUNTED_DEAL, 1),
        ([*one_pile_deal(5, 7), event(20, "deal_end", "B")], UNCOUNTED_DEAL, 1),
        ([*one_pile_deal(5, 7), event(20, "counts", cards={"A": 26, "B": 26})], short_match(60), 1),
        (short_match()[:4], short_match(60), 1),
    ],
    ids=[
        "the short player was about to win",
        "so too with no counts",
        "the win was seen but not called",
        "the opponent was about to clear",
        "the opponent cleared",
        "the pile made the counts even",
        "nobody was short",
    ],
)
def test_a_fresh_deal_after_a_missed_win_is_a_new_game(before, after, games):
    assert len(games_of([*before, *after])) == games


def test_with_a_deck_each_every_deal_is_a_game():
    assert len(games_of([*short_match()[:4], *short_match(60)], rules=Rules.named(["own-decks"]))) == 2


def test_new_game_leaves_one_unfinished_and_new_names_do_not_reach_back():
    def setup(t, a):
        return event(t, "correction", reason="setup", text=f"A: {a}; B: Bo; rules: no-wrap; deck: standard")

    lines = [*short_match()[:4], event(9, "correction", reason="new_game"), setup(9, "Cy"), *short_match(10)]
    games = games_of([*lines, setup(20, "Di; Jr"), *short_match(30)])
    assert [(game.names["A"], game.rules.names, bool(game.ending)) for game in games] == [
        ("Ann", (), False),
        ("Cy", ("no-wrap",), True),
        ("Di; Jr", ("no-wrap",), True),
    ]


def named(t, a):
    return Setup(names={"A": a, "B": "Bo; B: Jr"}).as_event(t)


@pytest.mark.parametrize(
    ("after", "names"),
    [
        (UNCOUNTED_DEAL, ["Ann", "Cy"]),
        ([event(40, "correction", reason="new_game"), *short_match(60)], ["Ann", "Cy"]),
        ([], ["Ann"]),
        ([event(31, "play", "A", "7S", "6S", "left")], ["Cy"]),
    ],
    ids=["the next deal", "a new game", "no more play", "the game goes on"],
)
def test_names_that_are_given_after_a_missed_win_are_for_the_next_game(after, names, tmp_path):
    games = read_games(write_log(tmp_path / "log", [*one_pile_deal(5, 7), named(30, "Cy"), *after]))
    assert [game.names["A"] for game in games] == names


def test_names_that_are_given_as_an_unfinished_game_stops_are_its_own(tmp_path):
    [game] = read_games(write_log(tmp_path / "log", [*short_match()[:4], named(30, "Cy; B: Di")]))
    assert game.names == {"A": "Cy; B: Di", "B": "Bo; B: Jr"}


def test_read_log_gives_only_events_and_passes_over_lines_that_it_does_not_know(tmp_path):
    path = write_log(tmp_path / "log", [*row(0, "A", "2C"), *short_match()])
    path.write_text(path.read_text() + '{"type": "weather", "is": "fine"}\n')
    assert read_log(path)[1] == short_match()


def test_an_early_log_is_dated_by_its_name(tmp_path):
    path = tmp_path / "2025-03-04-181500.events.jsonl"
    lines = [{"type": "header", "format": 1}, *(line.to_json() for line in short_match(65))]
    path.write_bytes("\r\n".join(map(json.dumps, lines)).encode("utf-8-sig"))
    assert [game.date for game in read_games(path)] == [datetime(2025, 3, 4, 18, 16, 5)]


VALUES = st.sampled_from(
    [None, True, -1, 3, 1e300, float("nan"), "", "A", "left", "\ud800", "foul", "slap", [], {"A": 1}]
)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.data())
@pytest.mark.slow
def test_a_damaged_log_gives_a_report_or_a_message_that_names_it(tmp_path_factory, data):
    foul = event(3.5, "foul", "A", reason="two_hands")
    path = write_log(tmp_path_factory.mktemp("log") / "game.jsonl", [*row(0, "A", "6S"), foul, *short_match()])
    records = [json.loads(line) for line in path.read_text().splitlines()]
    record = data.draw(st.sampled_from(records))
    record[data.draw(st.sampled_from(sorted(record)))] = data.draw(VALUES)
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    try:
        games = read_games(path)
    except RefereeError as error:
        assert str(path) in str(error)
    else:
        assert "</html>" in "".join(report_html(games))


def test_a_card_that_is_only_lifted_stays_in_the_log_and_a_new_one_is_timed_from_when_it_was_seen():
    five, nine = (PlaceView("face", Card.parse(name)) for name in ("5H", "9C"))
    shown = [five] * 10 + [PlaceView("back")] * 15 + [five] * 5 + [PlaceView("back")] * 5 + [nine] * 5
    lines = rows_logged((place, CameraView()) for place in shown)
    assert [(line.t, line.card) for line in lines] == [(0, five.card), (3, None), (3.5, nine.card)]


def test_a_card_is_last_seen_in_its_row_before_a_hand_hides_it_and_not_when_it_shows_on_the_pile():
    five = PlaceView("face", Card.parse("5H"))
    in_row, on_pile = (CameraView((Mark(((0, y), (1, y), (1, y + 1), (0, y + 1)), "5H"),)) for y in (0, 3))
    looks = [(five, in_row)] * 10 + [(five, CameraView())] * 5 + [(five, on_pile)] * 3
    lines = rows_logged(looks + [(PlaceView("back"), on_pile)] * 25)
    assert [(line.t, line.last_seen) for line in lines] == [(0, None), (1.8, 0.9)]
    assert parse_line(lines[1].to_json()) == lines[1]


def rows_logged(looks):
    """Ten a second, of one place."""
    logger, lines = RowLogger(), []
    for tenth, (place, camera) in enumerate(looks):
        lines += logger.see(tenth / 10, partial(GameView, "playing", {"A": (place,)}), partial(tuple, camera.marks))
    return lines


@settings(max_examples=5, derandomize=True, deadline=None)
@given(seed=st.integers(0, 1000))
def test_the_piles_and_counts_rebuilt_from_true_events_are_the_true_ones(seed):
    simulated = play_game(seed, max_deals=2)
    [game] = games_of(true_events(simulated))
    for t, happened, _, table in moments(game):
        if (
            happened.type == "play"
            and sum(abs(other.t - t) < 0.01 and other.card is not None for other in game.events) == 1
        ):
            state = simulated.state_at(t + 0.002)
            assert {side: tuple(top.card for top in pile) for side, pile in table.piles.items()} == state.piles
            assert (table.cards, table.spit_cards) == (state.cards, state.spit_cards)


@pytest.mark.slow
def test_the_rows_in_the_trackers_log_are_those_that_were_face_up():
    simulated = play_game(1, style=HARD, max_deals=1)
    [game] = games_of(refereed(simulated))
    pairs = [
        (logged.card, true.face_up[-1] if true.face_up else None)
        for t, happened, before, _ in moments(game)
        if happened and happened.type == "play"
        for player, row in simulated.state_at(t - 0.2).rows.items()
        for logged, true in zip(before.rows[player], row, strict=True)
    ]
    assert len(pairs) > 100
    assert sum(logged == true for logged, true in pairs) > 0.9 * len(pairs)
