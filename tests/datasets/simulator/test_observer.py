from dataclasses import replace
from itertools import islice
from statistics import mode

import pytest

from datasets.simulator import CALM, HARD, KITCHEN, observe, play_game


def with_mishap(kind):
    game = play_game(2, style=replace(CALM, mishaps=1, mishap_kinds=(kind,)), max_deals=1)
    return game, game.mishaps[0]


def test_a_seed_gives_one_series_of_observations():
    game = replace(play_game(1, style=HARD), duration_s=20)
    assert list(observe(game, 1)) == list(observe(game, 1)) != list(observe(game, 2))


def test_the_dealt_table_is_seen_from_each_players_left():
    game = play_game(4)
    seen, *later = islice(observe(game, 0), 20)
    for player, row in game.state_at(0).rows.items():
        usual = mode(tuple(sight.card for place in one.rows[player] for sight in place.cards) for one in later)
        assert usual == tuple(stock.face_up[-1] for stock in row)
    assert seen.rows["A"][0].at_mm[0] < 0 < seen.rows["A"][0].at_mm[1]
    assert seen.rows["B"][0].at_mm[1] < 0 < seen.rows["B"][0].at_mm[0]
    assert all(pile.bare for pile in seen.piles.values())


def test_misreads_are_mostly_doubtful_and_commoner_under_fingers():
    game, wrong, right = play_game(5, style=HARD, max_deals=3), [], []
    for seen in observe(game, 5):
        scene = game.scene_at(seen.t)
        held = {pose.card for arm in scene.arms if arm.load for pose in arm.load.poses}
        for side, pile in seen.piles.items():
            for sight in () if held else pile.cards:
                (right if sight.card in [pose.card for pose in scene.stacks[side]] else wrong).append(sight)
    assert 0 < len(wrong) < 0.05 * len(right)
    assert sum(sight.confidence < 0.75 for sight in wrong) > 0.8 * len(wrong)
    assert sum(s.cover > 0.2 for s in wrong) / len(wrong) > 2 * sum(s.cover > 0.2 for s in right) / len(right)


def test_a_covered_card_can_go_on_reading_as_a_top_card():
    game, looks = play_game(5, style=replace(KITCHEN, habits=1.0), max_deals=1), [0]
    for seen in observe(game, 5):
        stack = game.scene_at(seen.t).stacks.get("left", ())
        shows = len(stack) > 1 and stack[-2].card in [sight.card for sight in seen.piles["left"].cards]
        looks.append(looks[-1] + 1 if shows else 0)
    assert max(looks) > 15


def test_a_card_held_over_a_pile_shows_there():
    game = play_game(6, style=replace(CALM, feints=0.5, illegal=0), max_deals=1)
    unplayed = 0
    for seen in observe(game, 6):
        held = {arm.load.pose(-1).card for arm in game.scene_at(seen.t).arms if arm.load}
        unplayed += any(sight.card in held for pile in seen.piles.values() for sight in pile.cards)
    assert unplayed > 20


@pytest.mark.parametrize("kind", ["arm", "mug"])
def test_a_covered_pile_is_hidden(kind):
    game, mishap = with_mishap(kind)
    during = [seen for seen in observe(game, 0) if mishap.start + 2 < seen.t < mishap.end - 2]
    assert any(
        not any(seen.piles[side].cards or seen.piles[side].bare for seen in during) for side in ("left", "right")
    )
    assert during[-1].t - during[0].t > 6


def test_dropped_frames_are_not_observed():
    game, mishap = with_mishap("dropped_frames")
    assert not [seen for seen in observe(game, 0) if mishap.start <= seen.t < mishap.end]
