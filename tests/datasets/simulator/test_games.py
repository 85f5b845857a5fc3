"""The simulator's truth is checked against the rules afresh, since every other figure leans on it."""

from collections import Counter
from dataclasses import replace
from itertools import pairwise
from math import dist

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.mix import SPEED_RULES
from datasets.simulator import CALM, EVENING, FOULS, HARD, KITCHEN, LIFELIKE, MISHAPS, play_game
from referee.rules import DECK, HOUSE_RULES, Card, Rules, opponent

COMBINED = [("own-decks", "stack-ranks", "alternate-colors"), ("both-hands", "own-decks", "stack-ranks")]
RULES = [Rules.named(names) for names in [(), *zip(HOUSE_RULES), *COMBINED] if names != ("speed",)]
FROM_THE_START = tuple(kind for kind in MISHAPS if kind != "joined")
STYLES = [replace(style, mishap_kinds=FROM_THE_START) for style in (KITCHEN, LIFELIKE, EVENING, HARD, CALM)]
games = st.builds(play_game, st.integers(0, 10**6), st.sampled_from(RULES), st.sampled_from(STYLES), st.just(3))
speed_games = st.builds(play_game, st.integers(0, 10**6), st.sampled_from(SPEED_RULES), st.sampled_from(STYLES))
quick = settings(max_examples=40, derandomize=True, deadline=None)


def of_type(game, *kinds):
    return [record for record in game.truth if record["type"] in kinds]


def in_hand(game, play, since_s):
    """Whether that play's card was on its way the whole time."""
    scenes = (game.scene_at(t) for t in np.linspace(since_s, play["t"] - 0.002, 40))
    return all(any(a.load and str(a.load.after[-1].card) == play["card"] for a in s.arms) for s in scenes)


@pytest.mark.slow
def test_a_seed_gives_one_game():
    assert play_game(7, style=HARD).truth == play_game(7, style=HARD).truth != play_game(8, style=HARD).truth


@settings(quick, max_examples=60)
@given(games | speed_games)
@pytest.mark.slow
def test_the_truth_follows_the_rulings(game):
    for record in game.truth:
        kind, t = record["type"], record["t"]
        if kind == "deal":
            piles = {"left": [], "right": []}
            assert sum(record["cards"].values()) == 2 * game.rules.cards_each
        elif kind in ("play", "illegal_play"):
            pile, card = piles[record["pile"]], Card.parse(record["card"])
            top = pile[-1]
            reason = game.rules.fault(card, Card.parse(top["card"]))
            just_laid = t - top["t"] < (4 if top["type"] == "illegal_play" else 1)
            raced = top["player"] != record["player"] and (just_laid or (reason and in_hand(game, record, top["t"])))
            if reason and raced and len(pile) > 1 and game.rules.fits(card, Card.parse(pile[-2]["card"])):
                reason = "too_late"
            assert (record["on"], record.get("reason"), kind == "play") == (top["card"], reason, not reason)
            top["covered"] = True
            pile.append(dict(record))
        elif kind == "spit":
            piles[record["pile"]].append(dict(record))
        elif kind == "take_back":
            top = piles[record["pile"]].pop()
            assert (top["card"], top["player"]) == (record["card"], record["player"])
            assert t - top["t"] < 4 and "covered" not in top
            fouled = {"t": t, "type": "foul", "player": record["player"], "reason": "took_back_legal"} in game.truth
            assert fouled == (top["type"] == "play")
        elif kind == "stall":
            waiting = [
                p[-1] for p in piles.values() if p and p[-1]["type"] == "illegal_play" and "covered" not in p[-1]
            ]
            assert all(record["began"] - top["t"] > 3.99 for top in waiting)
        elif kind == "deal_end" and record["player"]:
            assert any(p and (p[-1]["t"], p[-1]["type"]) == (t, "play") for p in piles.values())
            assert not any(game.state_at(t + 0.001).rows[record["player"]])


@quick
@given(games)
@pytest.mark.slow
def test_a_stall_is_a_stuck_table_with_the_hands_still(game):
    for stall in of_type(game, "stall"):
        assert stall["began"] <= stall["t"] <= stall["until"] - (0 if stall.get("optional") else 1.99)
        for t in np.linspace(stall["began"] + 0.001, stall["until"] - 0.001, 5):
            assert not game.state_at(t).can_move and any(game.state_at(t).spit_cards.values())
        given_up = any(m.kind == "redeal" and abs(m.start - stall["t"]) < 1 for m in game.mishaps)
        if not (stall.get("optional") or given_up):
            arms = game.scene_at(stall["t"] + 0.001).arms
            assert arms == game.scene_at(stall["t"] + 1.99).arms and not any(arm.load for arm in arms)


@quick
@given(games)
@pytest.mark.slow
def test_cards_are_conserved_and_lie_where_the_state_says(game):
    for t in np.arange(0, game.duration_s, 0.7):
        scene, state = game.scene_at(t), game.state_at(t)
        if state.phase == "between_deals":
            continue
        held = [pose for arm in scene.arms if arm.load for pose in arm.load.poses]
        cards = Counter(pose.card for stack in (*scene.stacks.values(), held) for pose in stack)
        assert cards == Counter(DECK * (2 if game.rules.own_decks else 1))
        assert sum(state.cards.values()) + sum(map(len, state.piles.values())) == cards.total()
        if not held and "between the piles" not in scene.stacks:
            for side, pile in state.piles.items():
                assert tuple(pose.card for pose in scene.stacks.get(side, ())) == pile
            for player, row in state.rows.items():
                for place, stock in enumerate(row):
                    stack = scene.stacks.get(f"{player}{place}", ())
                    assert (len(stack), tuple(pose.card for pose in stack if pose.face_up)) == (
                        len(stock),
                        stock.face_up,
                    )


@settings(quick, max_examples=15)
@given(games | speed_games)
@pytest.mark.slow
def test_hands_move_no_faster_than_people_do(game):
    tips = [{(a.player, a.right): a.tip_mm for a in game.scene_at(t).arms} for t in np.arange(0, game.duration_s, 0.02)]
    steps_mm = [dist(before[hand], after[hand]) for before, after in pairwise(tips) for hand in before.keys() & after]
    assert max(steps_mm) / 0.02 < 3500


@quick
@given(games)
@pytest.mark.slow
def test_the_slap_decides_the_next_counts(game):
    for slap, deal in pairwise(of_type(game, "slap", "deal")):
        if (slap["type"], deal["type"]) == ("slap", "deal"):
            state = game.state_at(slap["t"])
            assert deal["cards"][slap["player"]] == state.cards[slap["player"]] + len(state.piles[slap["pile"]])


@pytest.mark.slow
def test_whole_games_reach_a_winner_by_every_road():
    seen = set()
    for seed in range(24):
        game = play_game(seed, RULES[seed % len(RULES)])
        end, ending = game.truth[-1], game.truth[-2]
        assert (end["type"], ending["type"]) == ("game_end", "deal_end")
        cards = game.state_at(game.duration_s).cards
        if ending["player"]:
            assert cards[end["player"]] == 0
        elif end["player"]:
            assert cards[end["player"]] < cards[opponent(end["player"])]
        seen |= {"blocked" for record in of_type(game, "deal_end") if not record["player"]}
        seen |= {"contested" if slap["contested"] else "uncontested" for slap in of_type(game, "slap")}
        seen |= {"near tie" for slap in of_type(game, "slap") if slap["gap_s"] <= 0.05}
        for deal in of_type(game, "deal"):
            if min(deal["cards"].values()) <= game.rules.row_cards:
                spits = [spit for spit in of_type(game, "spit") if spit["t"] > deal["t"]]
                assert sum(map(bool, game.state_at(spits[0]["t"] + 5).piles.values())) == 1
                seen.add(f"one pile, {spits[0]['pile']}")
    assert seen == {"blocked", "contested", "uncontested", "near tie", "one pile, left", "one pile, right"}


def test_a_calm_game_has_no_fouls_or_mishaps():
    game = play_game(3)
    assert not game.mishaps and not of_type(game, "foul")


@pytest.mark.slow
def test_hard_games_have_bursts_of_four_plays_a_second():
    times = [[play["t"] for play in of_type(play_game(seed, style=HARD, max_deals=3), "play")] for seed in range(20)]
    assert any(last - first < 1 for plays in times for first, last in zip(plays, plays[3:], strict=False))


@pytest.mark.parametrize("kind", FOULS)
@pytest.mark.slow
def test_each_foul_comes_with_its_cards_own_event(kind):
    game = play_game(1, style=replace(CALM, fouls=0.2, foul_kinds=(kind,)), max_deals=3)
    fouls = of_type(game, "foul")
    assert {foul["reason"] for foul in fouls} == {kind}
    cause = {"early_spit": "spit", "took_back_legal": "take_back"}.get(kind, "play")
    for foul in fouls:
        assert any((r["t"], r["player"]) == (foul["t"], foul["player"]) for r in of_type(game, cause))
        scenes = [game.scene_at(t) for t in np.arange(foul["t"] - 1.5, foul["t"], 0.02)]
        loads = [
            (arm.right, len(arm.load.before))
            for s in scenes
            for arm in s.arms
            if arm.player == foul["player"] and arm.load
        ]
        if kind == "two_hands":
            assert {right for right, _ in loads} == {True, False}
        if kind == "two_cards":
            assert max(cards for _, cards in loads) == 2


@pytest.mark.parametrize("kind", MISHAPS)
@pytest.mark.slow
def test_each_mishap_happens_when_asked_for(kind):
    game = play_game(2, style=replace(CALM, mishaps=1, mishap_kinds=(kind,)), max_deals=2)
    assert {mishap.kind for mishap in game.mishaps} == {kind}
    assert all(0 <= mishap.start <= mishap.end <= game.duration_s for mishap in game.mishaps)


def test_a_recording_that_starts_mid_deal_cannot_know_the_counts():
    game = play_game(2, style=replace(CALM, mishaps=1, mishap_kinds=("joined",)), max_deals=2)
    assert game.state_at(0).phase == "playing" and game.scene_at(0).stacks["left"]
    assert [deal["countable"] for deal in of_type(game, "deal")] == [False]
