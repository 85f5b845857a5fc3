from dataclasses import replace

import numpy as np
import pytest

from benchmarks.mix import RULES, SPEED_RULES, VIEWS, mixed_camera, mixed_game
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


@pytest.mark.slow
def test_a_film_is_kept_with_its_truth_and_rules_until_its_game_changes(tmp_path):
    game = replace(mixed_game(1, 1), duration_s=0.2)

    def plan(seed):
        return game, mixed_camera(seed)

    video = Take(1, plan, tmp_path).film()
    filmed_ns = video.stat().st_mtime_ns
    assert read_truth(video) == game.truth and video.with_suffix(".rules").read_text().split() == ["both-hands"]
    assert Take(1, plan, tmp_path).film().stat().st_mtime_ns == filmed_ns
    game = mixed_game(2, 1)
    assert Take(1, plan, tmp_path).video != video
