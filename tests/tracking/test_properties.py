"""Whole simulated games of untidy play, with no pictures and with mistakes that last.

Each property also asks that the game was followed, so that none holds for a tracker that reports nothing.
"""

from dataclasses import replace

import pytest
from hypothesis import Phase, assume, given, settings
from hypothesis import strategies as st

from benchmarks.scoring import score
from benchmarks.trial import try_tracker
from datasets.simulator import CALM, KITCHEN, observe, play_game
from referee.rules import HOUSE_RULES, Rules
from referee.tracking.tracker import Tracker

pytestmark = pytest.mark.slow

HONEST = replace(KITCHEN, illegal=0, races=0, fouls=0)
seeds = st.integers(0, 10_000)
rule_sets = st.lists(st.sampled_from(sorted(HOUSE_RULES)), max_size=1).map(Rules.named)
quick = settings(derandomize=True, max_examples=8, deadline=None, database=None, phases=[Phase.generate])


def opening(seed, rules, style, seconds=45.0):
    game = play_game(seed, rules, style, max_deals=1)
    truth = [true for true in game.truth if true["t"] < seconds]
    return replace(game, duration_s=min(game.duration_s, seconds), truth=truth)


def followed(result, share=0.75):
    found, of = (sum(counts) for counts in zip(result.ratio("play"), result.ratio("spit"), strict=True))
    return found >= share * of > 0


@quick
@given(seeds, rule_sets)
def test_legal_play_is_followed_and_never_called(seed, rules):
    trial = try_tracker(opening(seed, rules, HONEST), seed)
    assert [event for event in trial.events if event.type in ("illegal_play", "foul")] == []
    assert followed(trial.score)


@quick
@given(seeds, rule_sets)
def test_the_referee_never_stays_stuck_nor_calls_a_stall_while_a_move_exists(seed, rules):
    game = opening(seed, rules, KITCHEN)
    trial = try_tracker(game, seed)
    assert not any(game.state_at(event.decided).can_move for event in trial.events if event.type == "stall")
    assert trial.stuck == []
    assert followed(trial.score)


@quick
@given(seeds, rule_sets)
def test_cards_are_conserved_whenever_the_counts_are_said_to_be_exact(seed, rules):
    tracker, totals = Tracker(rules), set()
    for seen in observe(opening(seed, rules, CALM), seed):
        if tracker.update(seen) and (view := tracker.view()).piles and not view.estimated and view.phase == "playing":
            totals.add(sum(view.cards.values()) + sum(pile.size for pile in view.piles.values()))
    assert totals == {2 * rules.cards_each}


@quick
@given(seeds, rule_sets, st.floats(0.2, 0.5), st.floats(0.5, 10))
def test_legal_play_is_never_called_after_an_outage(seed, rules, when, length_s):
    game = opening(seed, rules, HONEST)
    tracker, lost_t, events = Tracker(rules), when * game.duration_s, []
    after = [true for true in game.truth if true["t"] > lost_t + length_s + 3]
    assume(any(true["type"] == "play" for true in after))
    for seen in observe(game, seed):
        if not lost_t < seen.t < lost_t + length_s:
            events += tracker.update(seen)
            assert min(tracker.view().cards.values()) >= 0
    assert [event for event in events if event.type in ("illegal_play", "foul")] == []
    assert followed(score(after, events), share=0.5)
