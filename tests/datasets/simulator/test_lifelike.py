"""How `LIFELIKE` players lay their cards. What holds of every game is checked in test_games.py."""

from dataclasses import replace
from itertools import pairwise
from math import cos, dist, radians, sin

import numpy as np
import pytest

from datasets.simulator import LIFELIKE, play_game

STYLE = replace(LIFELIKE, empty_table=0, mishaps=0, fouls=0, illegal=0.12)


@pytest.fixture(scope="module")
def games():
    return [play_game(seed, style=STYLE, max_deals=1) for seed in range(30)]


@pytest.fixture(scope="module")
def plays(games):
    return [(game, record) for game in games for record in game.truth if record["type"] == "play"]


def carrier(game, play, before_s):
    arms = game.scene_at(play["t"] - before_s).arms
    return next((arm for arm in arms if arm.load and str(arm.load.pose(-1).card) == play["card"]), None)


def on_one_pile(game):
    """Each event at a spit pile, with the next one there."""
    for side in ("left", "right"):
        yield from pairwise(record for record in game.truth if record.get("pile") == side and "card" in record)


def test_a_card_goes_from_the_hand_to_the_pile_at_its_true_time_without_a_jump(plays):
    for game, play in plays:
        held, laid = carrier(game, play, 0.001).load.pose(-1), game.scene_at(play["t"] + 0.001).stacks[play["pile"]][-1]
        assert laid.card == held.card and dist(held.at_mm, laid.at_mm) < 1 and not carrier(game, play, -0.001)


def test_the_fingers_are_on_a_held_card_and_open_once_it_is_let_go(plays):
    for game, play in plays:
        arm = carrier(game, play, 0.105)
        if arm.load.fall_mm is None:
            pose = arm.load.pose(-1)
            (x, y), turn = np.subtract(arm.tip_mm, pose.at_mm), radians(pose.turn_deg)
            assert abs(x * cos(turn) + y * sin(turn)) < 33 and abs(y * cos(turn) - x * sin(turn)) < 45
            assert arm.grasp.closed == 1
        (after,) = (each for each in game.scene_at(play["t"] + 0.04).arms if each[1:3] == arm[1:3])
        assert after.grasp.closed < 0.75


def test_cards_are_held_in_every_way_and_most_hang_over_the_pile(plays):
    arms = [carrier(game, play, 0.105) for game, play in plays]
    assert {arm.grasp.after.kind for arm in arms} == {"fingers", "thumb", "top"}
    laid = [game.scene_at(play["t"] + 0.001).stacks[play["pile"]][-1] for game, play in plays]
    hangs = [a.height_mm > 3 and dist(a.load.pose(-1).at_mm, b.at_mm) < 12 for a, b in zip(arms, laid, strict=True)]
    assert 0.5 < np.mean(hangs) < 0.9


def test_some_players_hold_a_card_quite_still_and_others_tremble():
    wandered_mm = []
    for seed in range(8):
        game = play_game(seed, style=replace(STYLE, habits=1, habit_kinds=("hesitates",)), max_deals=1)
        scenes = [game.scene_at(t) for t in np.arange(0, 40, 0.1)]
        for player in "AB":
            held = [a for s in scenes for a in s.arms if a.player == player and a.load and a.height_mm > 5]
            wandered_mm.append(np.percentile([dist(a.tip_mm, b.tip_mm) for a, b in pairwise(held)], 15))
    assert min(wandered_mm) == 0 and max(wandered_mm) > 0.5


def test_a_landing_card_sometimes_nudges_the_one_beneath(plays):
    nudges_mm = []
    for game, play in plays:
        before, after = (game.scene_at(play["t"] + s).stacks[play["pile"]] for s in (-0.001, 0.001))
        nudges_mm.append(dist(before[-1].at_mm, after[-2].at_mm))
    assert 0.2 < np.mean(np.array(nudges_mm) > 0) < 0.6 and max(nudges_mm) <= 4


def test_an_illegal_card_is_taken_back_or_played_on_at_once(games):
    sequels = [
        (second["type"], second["player"] == first["player"], second["t"] - first["t"] < 1)
        for game in games
        for first, second in on_one_pile(game)
        if first.get("reason") == "rank"
    ]
    assert sequels.count(("take_back", True, False)) > 0.4 * len(sequels)
    assert sequels.count(("play", False, True)) > 0.1 * len(sequels)


def test_the_players_stop_at_the_whistle_until_the_card_is_back():
    def plays_meanwhile(style):
        games = [play_game(seed, style=replace(style, habits=0), max_deals=1) for seed in range(12)]
        waits = [(g, a["t"], b["t"]) for g in games for a, b in on_one_pile(g) if b["type"] == "take_back"]
        # A card that had set off before the whistle has landed by then.
        return sum(r["type"] == "play" and laid_s + 2 < r["t"] < back_s for g, laid_s, back_s in waits for r in g.truth)

    assert plays_meanwhile(STYLE) < 0.2 * plays_meanwhile(replace(STYLE, heeds=False))


def test_cards_follow_each_other_onto_a_pile_more_quickly(games):
    def quick_share(games):
        return np.mean([b["t"] - a["t"] < 0.7 for g in games for a, b in on_one_pile(g) if b["type"] == "play"])

    unhurried = [play_game(seed, style=replace(STYLE, follows=0, runs=0), max_deals=1) for seed in range(12)]
    assert quick_share(games) > 1.5 * quick_share(unhurried)
