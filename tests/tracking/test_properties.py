"""Whole simulated games, with noisy observations and no pictures."""

from dataclasses import replace

from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from benchmarks.trial import try_tracker
from referee.rules import HOUSE_RULES, Rules
from referee.simulator import CALM, HARD, observe, play_game
from referee.tracking.tracker import Tracker

seeds = st.integers(0, 10_000)
rule_sets = st.lists(st.sampled_from(sorted(HOUSE_RULES)), max_size=1).map(Rules.named)
quick = settings(derandomize=True, max_examples=12, deadline=None, database=None, phases=[Phase.generate])


@quick
@given(seeds, rule_sets)
def test_legal_play_is_never_called(seed, rules):
    game = play_game(seed, rules, replace(HARD, illegal=0, races=0, fouls=0), max_deals=1)
    assert [event for event in try_tracker(game, seed).events if event.type in ("illegal_play", "foul")] == []


@quick
@given(seeds, rule_sets)
def test_a_stall_is_never_called_while_a_move_exists(seed, rules):
    game = play_game(seed, rules, HARD, max_deals=1)
    stalls = [event for event in try_tracker(game, seed).events if event.type == "stall"]
    assert not any(game.state_at(stall.decided).can_move for stall in stalls)


@quick
@given(seeds, rule_sets)
def test_the_referee_never_stays_stuck(seed, rules):
    assert try_tracker(play_game(seed, rules, HARD, max_deals=1), seed).stuck == []


@quick
@given(seeds, rule_sets)
def test_cards_are_conserved_whenever_the_counts_are_said_to_be_exact(seed, rules):
    tracker = Tracker(rules)
    totals = set()
    for seen in observe(play_game(seed, rules, CALM, max_deals=1), seed):
        if any(event.type == "stall" for event in tracker.update(seen)) and not (view := tracker.view()).estimated:
            totals.add(sum(view.cards.values()) + sum(pile.size for pile in view.piles.values()))
    assert totals <= {2 * rules.cards_each}


@quick
@given(seeds, rule_sets, st.floats(0, 1), st.floats(0.5, 20))
def test_legal_play_is_never_called_after_an_outage(seed, rules, when, length_s):
    game = play_game(seed, rules, replace(HARD, illegal=0, races=0, fouls=0), max_deals=1)
    tracker, lost_t = Tracker(rules), when * game.duration_s
    for seen in observe(game, seed):
        if not lost_t < seen.t < lost_t + length_s:
            assert [event for event in tracker.update(seen) if event.type in ("illegal_play", "foul")] == []
            assert min(tracker.view().cards.values()) >= 0
