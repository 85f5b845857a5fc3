from dataclasses import replace

import numpy as np
import pytest

from benchmarks import own_games
from benchmarks.mix import RULES, SPEED_RULES, VIEWS, mixed_camera, mixed_game
from benchmarks.own_games import kitchen_game, takes_for
from benchmarks.takes import Take
from benchmarks.truth import read_truth
from datasets.simulator.camera import project
from referee.rules import HOUSE_RULES


def test_the_mix_tries_every_house_rule():
    assert {name for rules in RULES + SPEED_RULES for name in rules.names} == set(HOUSE_RULES)


def test_every_mixed_camera_is_upright_and_sees_the_rows_and_the_piles():
    for seed in range(2 * len(VIEWS)):
        camera, homes = mixed_camera(seed), np.array(list(mixed_game(seed, 1).layout.homes.values()))
        view = camera.table_to_picture()
        assert (project(view, homes) > 15).all() and (project(view, homes) < np.subtract(camera.size_wh, 15)).all()
        above = camera.space_to_picture() @ (0, 0, 50, 1)
        assert above[1] / above[2] <= project(view, np.zeros((1, 2)))[0, 1] + 1e-6


def test_just_enough_games_are_taken_to_fill_the_minutes():
    lengths_s = [take.game.duration_s for take in takes_for(5, first_seed=40)]
    assert sum(lengths_s[:-1]) < 300 <= sum(lengths_s)


def test_evening_games_have_several_deals_from_an_empty_table():
    (take,) = takes_for(0.1, first_seed=0, evening=True)
    assert not take.game.scene_at(0).stacks and sum(true["type"] == "deal" for true in take.game.truth) == 3


@pytest.mark.slow
def test_a_film_is_kept_with_its_truth_and_rules_until_its_game_changes(tmp_path, monkeypatch):
    game = replace(mixed_game(1, 1), duration_s=0.2)
    monkeypatch.setattr(own_games, "mixed_game", lambda seed, deals: game)
    video = Take(1, kitchen_game, tmp_path).film()
    filmed_ns = video.stat().st_mtime_ns
    assert read_truth(video) == game.truth and video.with_suffix(".rules").read_text().split() == ["both-hands"]
    assert Take(1, kitchen_game, tmp_path).film().stat().st_mtime_ns == filmed_ns
    game = mixed_game(2, 1)
    assert Take(1, kitchen_game, tmp_path).video != video
