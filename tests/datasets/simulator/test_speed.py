"""Simulated Speed. test_games.py holds its plays against the rulings."""

from collections import Counter
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from benchmarks.speed_games import speed_game
from datasets.simulator import CALM, observe, play_game
from referee.rules import PLAYERS, Rules

_TAKES = {"play": 1, "illegal_play": 1, "take_back": -1}


@pytest.fixture(scope="module")
def games():
    return [speed_game(seed)[0] for seed in range(14)]


def test_the_first_to_play_twenty_cards_wins(games):
    for game in games:
        deal, *middle, last, end = game.truth
        assert deal["cards"] == {"A": 20, "B": 20} and deal["t"] + 3 < deal["until"] < middle[0]["t"]
        assert {record["type"] for record in middle} <= {"spit", *_TAKES}
        assert (end["type"], end["t"], end["player"], last["type"]) == ("game_end", last["t"], last["player"], "play")
        holds = {p: 20 - sum(_TAKES.get(r["type"], 0) for r in game.truth if r.get("player") == p) for p in PLAYERS}
        state = game.state_at(game.duration_s)
        assert state.cards == holds and holds[end["player"]] == 0 and not any(state.rows.values())


def test_cards_are_conserved_and_no_hand_holds_more_than_five(games):
    for game in games:
        counts = set()
        fans = {(arm.player, arm.right) for arm in game.scene_at(game.truth[0]["t"] + 1).arms if arm.load}
        for t in np.arange(game.truth[0]["t"], game.duration_s, 0.3):
            scene = game.scene_at(t)
            loads = [arm.load.poses for arm in scene.arms if arm.load]
            cards = Counter(pose.card for stack in (*scene.stacks.values(), *loads) for pose in stack)
            assert max(cards.values()) == 1
            assert all(len(arm.load.after) <= 5 for arm in scene.arms if arm.load and (arm.player, arm.right) in fans)
            counts.add(cards.total())
        assert counts in ({52}, {50}, {48})


def test_each_card_lands_where_the_truth_says(games):
    for game in games:
        for record in game.truth:
            if record["type"] in ("spit", "play", "illegal_play"):
                top = game.scene_at(record["t"] + 0.001).stacks[record["pile"]][-1]
                assert (str(top.card), top.face_up) == (record["card"], True)


def test_side_piles_are_turned_only_when_both_are_stuck_and_are_made_anew_when_used_up():
    game = play_game(1, Rules.named(["speed", "alternate-colors"]), replace(CALM, overlooks=0))
    spits = [record for record in game.truth if record["type"] == "spit"]
    assert len(spits) > 12
    assert not any(game.state_at(first["t"] - 0.002).can_move for first in spits[::2][:6])
    assert [any(game.state_at(spit["t"] - 0.002).piles.values()) for spit in spits].count(False) >= 2


def test_games_differ_in_how_they_start_and_in_what_the_fans_show(games):
    assert {bool(game.scene_at(0).stacks) for game in games} == {True, False}
    fans = [arm for game in games for arm in game.scene_at(game.truth[0]["t"] + 1).arms if arm.load]
    assert len(fans) == 2 * len(games) and {len(arm.load.after) for arm in fans} == {5}
    shown = {"nothing" if abs(arm.tip_mm[1]) > 320 else arm.load.after[0].face_up for arm in fans}
    assert shown == {"nothing", True, False}


def test_one_player_can_lay_cards_a_third_of_a_second_apart(games):
    plays = [[record for record in game.truth if record["type"] == "play"] for game in games]
    assert min(b["t"] - a["t"] for each in plays for a, b in pairwise(each) if a["player"] == b["player"]) < 0.33


def test_speed_can_be_observed_without_pictures(games):
    assert not any(next(observe(games[0], 0)).rows.values())
