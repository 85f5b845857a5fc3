import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from datasets.simulator import play_game
from referee.app.report.stalls import stalls_in
from referee.app.report.statistics import PlayerStatistics, card_counts, statistics_for
from referee.games.events.event import Event
from referee.rules import PLAYERS
from tests.support.logs import event, game_of, row, stock

GAME = [
    event(0, "deal", cards={"A": 26, "B": 26}),
    event(2, "spit", "A", "5H", pile="right"),
    event(2, "spit", "B", "JC", pile="left"),
    event(3, "play", "A", "6S", "5H", "right"),  # A reacts in 1 s
    event(4, "play", "A", "7S", "6S", "right"),  # on A's own card: no reaction
    event(4.4, "illegal_play", "B", "5C", "7S", "right", reason="too_late"),
    event(5, "take_back", "B", "5C", pile="right"),
    event(6, "play", "A", "QD", "JC", "left"),  # 4 s, and A's third in a row
    event(6.5, "play", "B", "KD", "QD", "left"),  # 0.5 s
    event(8, "illegal_play", "B", "9D", "KD", "left", reason="rank"),
    event(9, "take_back", "B", "9D", pile="left"),
    event(10, "play", "B", "AD", "KD", "left"),
    event(18, "overlooked", "A"),
    event(19, "play", "A", "2D", "AD", "left"),  # 9 s
    event(21, "stall"),
    event(23, "spit", "A", "3C", pile="right"),
    event(23, "spit", "B", "8C", pile="left"),
    event(31, "overlooked"),
    event(32, "play", "A", "4C", "3C", "right"),  # 9 s
    event(32, "deal_end", "A"),
    event(33, "slap", "B", pile="left"),
    event(36, "counts", cards={"A": 20, "B": 32}),
    event(100, "deal", cards={"A": 20, "B": 32}),
    event(102, "spit", "A", "2H", pile="right"),
    event(102, "spit", "B", "9H", pile="left"),
    event(104, "play", "A", "3H", "2H", "right"),  # 2 s
    event(104.5, "foul", "A", reason="two_hands"),
    event(105.5, "play", "B", "4H", "3H", "right"),  # 1.5 s
    event(112, "play", "B", "5D", "4H", "right"),
    event(112, "deal_end", "B"),
    event(113, "slap", pile="left"),
    event(116, "counts", cards={"A": 23, "B": 29}, estimated=True),
]


def test_a_game_whose_answers_are_known():
    # 30 s of play in the first deal and 10 s in the second.
    assert statistics_for("A", game_of(GAME)) == PlayerStatistics(
        plays=6,
        plays_per_minute=pytest.approx(9),
        reaction_s=4,
        longest_run=3,
        illegal_plays=0,
        fouls=1,
        races_won=1,
        moves_overlooked=2,
        slaps_won=None,  # the second was too close to call
    )
    assert statistics_for("B", game_of(GAME)) == PlayerStatistics(
        plays=4,
        plays_per_minute=pytest.approx(6),
        reaction_s=1,
        longest_run=2,
        illegal_plays=1,
        fouls=0,
        races_won=0,
        moves_overlooked=1,
        slaps_won=None,
    )


def test_a_play_on_a_card_that_a_take_back_uncovered_is_a_reaction():
    game = [
        *GAME[:3],
        event(3, "illegal_play", "A", "9S", "5H", "right"),
        event(4, "take_back", "A", "9S", pile="right"),
    ]
    assert statistics_for("B", game_of([*game, event(5, "play", "B", "6C", "5H", "right")])).reaction_s == 3


def test_a_count_that_rests_on_a_doubtful_stretch_is_left_out():
    unjudged = game_of([*GAME[:4], event(3.5, "resync", "B", "2S", "JC", "left", reason="table")])
    assert [statistics_for(player, unjudged).illegal_plays for player in "AB"] == [0, None]
    assert [statistics_for(player, unjudged).races_won for player in "AB"] == [None, 0]
    unseen = statistics_for("A", game_of([*GAME[:4], event(5, "play", "A", "8S", "7S", "right")]))
    assert (unseen.plays, unseen.longest_run, unseen.reaction_s) == (None, None, None)


FIRST_DEAL = GAME[:22]


@pytest.mark.parametrize(
    "then", [event(10, "notice", reason="rule_mismatch"), event(60, "deal")], ids=["a notice", "the next deal"]
)
def test_plays_are_left_out_where_a_deal_was_not_followed_to_its_end(then):
    game = game_of([*GAME[:5], then])
    assert statistics_for("A", game).plays is None


def test_slaps_are_counted_only_if_each_was_judged():
    assert [statistics_for(player, game_of(FIRST_DEAL)).slaps_won for player in "AB"] == [0, 1]
    unseen = [line for line in FIRST_DEAL if line.type not in ("deal_end", "slap", "counts")]
    assert statistics_for("B", game_of(unseen)).slaps_won is None


@pytest.mark.parametrize(("t", "plays"), [(31.5, 3), (32.1, None), (32.4, 2)], ids=["before", "together", "after"])
def test_a_card_that_was_in_flight_when_the_opponent_went_out_is_no_play(t, plays):
    game = game_of([*FIRST_DEAL, event(t, "play", "B", "9C", "8C", "left")])
    assert statistics_for("B", game).plays == plays


def test_a_doubt_far_from_the_longest_run_leaves_it_standing():
    game = game_of([*FIRST_DEAL, event(25, "resync", "B", "KS", "8C", "left", reason="table")])
    assert statistics_for("A", game).longest_run == 3


@pytest.mark.parametrize(("left_t", "reaction_s"), [(2.9, 1), (2.4, None)])
def test_a_reaction_time_that_turns_on_an_ill_timed_card_is_left_out(left_t, reaction_s):
    game = game_of([*GAME[:4], *row(0.1, "A", "6S"), stock(left_t, "A", 0, "empty", 0)])
    assert statistics_for("A", game).reaction_s == reaction_s


@pytest.mark.parametrize(
    ("tops", "call", "stalls"),
    [("9D 2C", [], 1), ("9D 2C", [event(4, "stall")], 1), ("9D 7C", [], 0)],
    ids=["unprompted", "called", "with a move to make"],
)
def test_a_stall_counts_once_whether_or_not_it_was_called(tops, call, stalls):
    spits = [event(6, "spit", "A", "3C", pile="right"), event(8, "spit", "B", "8C", pile="left")]
    assert stalls_in(game_of([GAME[0], *row(0, "B", tops), *GAME[1:4], *call, *spits])) == stalls


def test_a_card_that_shows_after_the_end_of_a_deal_is_no_stall():
    assert stalls_in(game_of([*FIRST_DEAL, event(35, "spit", "A", "7S", pile="right")])) == 1


def test_the_counts_of_each_deal_and_of_the_end():
    assert [(count.label, count.cards["A"], count.estimated) for count in card_counts(game_of(GAME))] == [
        ("Deal 1", 26, False),
        ("Deal 2", 20, False),
        ("At the end", 23, True),
    ]


def test_a_recording_that_starts_in_mid_deal_still_counts():
    assert statistics_for("A", game_of(GAME[3:])).plays == 6


def test_with_nothing_played_there_are_no_rates():
    nothing = statistics_for("A", game_of(GAME[:1]))
    assert (nothing.plays_per_minute, nothing.reaction_s, nothing.longest_run) == (None, None, 0)


@settings(max_examples=5, derandomize=True, deadline=None)
@given(seed=st.integers(0, 1000), shift_s=st.integers(1, 5000))
@pytest.mark.slow
def test_statistics_do_not_depend_on_when_the_recording_started(seed, shift_s):
    truth = play_game(seed).truth
    events = [Event.from_json({**record, "decided": 0}) for record in truth]
    later = [Event.from_json({**record, "t": record["t"] + shift_s, "decided": 0}) for record in truth]
    for player in PLAYERS:
        statistics = statistics_for(player, game_of(events))
        assume(statistics.plays is not None)  # a card landed as the deal ended, which leaves them in doubt
        assert 1 <= statistics.longest_run <= statistics.plays
        assert vars(statistics_for(player, game_of(later))) == pytest.approx(vars(statistics))
