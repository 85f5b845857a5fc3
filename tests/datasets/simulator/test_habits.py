"""Each untidy habit and house rule shows on the table when it is asked for."""

from dataclasses import replace
from itertools import pairwise
from math import dist

import numpy as np
import pytest

from datasets.simulator import CALM, HABITS, KITCHEN, play_game
from referee.rules import JOKER, Card, Rules

STANDARD = Rules()


def with_habits(*kinds, seed=1, deals=2, rules=STANDARD, **changes):
    return play_game(seed, rules, replace(CALM, habits=1, habit_kinds=kinds, **changes), deals)


def of_type(game, *kinds):
    return [record for record in game.truth if record["type"] in kinds]


def laid(game):
    """Each played card as it came to lie, and the middle of its pile."""
    for play in of_type(game, "play"):
        yield game.scene_at(play["t"] + 0.002).stacks[play["pile"]][-1], game.layout.homes[play["pile"]]


def pile_nearest(game, at_mm):
    return min(("left", "right"), key=lambda side: dist(at_mm, game.layout.homes[side]))


def test_kitchen_players_have_several_habits_each_and_every_habit_turns_up():
    habits = [each for seed in range(12) for each in play_game(seed, style=KITCHEN, max_deals=1).habits.values()]
    assert frozenset().union(*habits) == set(HABITS)
    assert np.median([len(each) for each in habits]) >= 4


def test_heaps_are_two_cards_wide_with_cards_at_any_angle():
    cards = list(laid(with_habits("heaps")))
    assert np.ptp([pose.x_mm - home[0] for pose, home in cards]) > 55
    assert np.ptp([pose.turn_deg for pose, _ in cards]) > 150


def test_a_card_half_off_its_pile_is_still_plainly_on_that_one():
    game = with_habits("half_off", "heaps")
    assert max(dist(pose.at_mm, home) for pose, home in laid(game)) > 40
    assert all(abs(pose.x_mm) > 35 and pose.x_mm * home[0] > 0 for pose, home in laid(game))


@pytest.mark.parametrize("kind", ["curved_row", "crooked_row"])
def test_a_row_leaves_the_straight_line(kind):
    def bend_mm(game):
        xs, ys = np.array([game.scene_at(0).stacks[f"A{place}"][-1].at_mm for place in range(5)]).T
        return np.ptp(ys - np.polyval(np.polyfit(xs, ys, 1), xs))

    assert (
        np.mean([bend_mm(with_habits(kind, seed=s, deals=1)) - bend_mm(with_habits(seed=s, deals=1)) for s in range(4)])
        > 4
    )


def test_stock_piles_are_fanned():
    stacks = with_habits("fanned_stock").scene_at(0).stacks
    deepest = max((stacks[f"A{place}"] for place in range(5)), key=len)
    assert dist(deepest[0].at_mm, deepest[-1].at_mm) > 12


@pytest.mark.parametrize(("kind", "within_mm"), [("rests_on_row", 190), ("rests_on_pile", 60)])
def test_hands_rest_on_the_cards_through_a_stall(kind, within_mm):
    game = with_habits(kind)
    nearest = [min(abs(arm.tip_mm[1]) for arm in game.scene_at(s["t"] + 1).arms) for s in of_type(game, "stall")]
    assert np.median(nearest) < within_mm


def test_a_wrong_card_is_held_over_a_pile_for_over_a_second_and_put_back():
    game, held_s = with_habits("hesitates", illegal=0, races=0), {}
    for t in np.arange(0, game.duration_s, 0.1):
        state = game.state_at(t)
        for arm in game.scene_at(t).arms if state.phase == "playing" else ():
            if arm.load and arm.height_mm > 20:
                pose = arm.load.pose(-1)
                side = pile_nearest(game, pose.at_mm)
                over = dist(pose.at_mm, game.layout.homes[side]) < 25
                if over and state.piles[side] and not game.rules.fits(pose.card, state.piles[side][-1]):
                    held_s[pose.card] = held_s.get(pose.card, 0) + 0.1
    assert max(held_s.values()) > 1.2 and not of_type(game, "illegal_play")


def test_a_race_is_lost_by_a_card_that_set_off_before_the_winner_landed_over_a_second_ago():
    gaps_s = []
    for seed in range(10):
        cards = of_type(with_habits("hesitates", seed=seed, races=1, illegal=0), "play", "illegal_play")
        landed_s = {}
        for card in cards:
            if card.get("reason") == "too_late" and card["on"] in landed_s:
                gaps_s.append(card["t"] - landed_s[card["on"]])
            if card["type"] == "play":
                landed_s[card["card"]] = card["t"]
    assert max(gaps_s) > 1.1


def test_a_pressed_card_stays_under_the_fingers():
    def pressed(game):
        hands = [(play, game.scene_at(play["t"] + 0.3).arms) for play in of_type(game, "play")]
        return np.mean(
            [any(dist(a.tip_mm, game.layout.homes[p["pile"]]) < 45 and not a.load for a in arms) for p, arms in hands]
        )

    assert pressed(with_habits("presses")) > pressed(with_habits()) + 0.2


def test_players_square_up_their_heaps():
    game = with_habits("heaps", "squares_up")
    piles = [game.scene_at(play["t"] - 0.01).stacks.get(play["pile"], ()) for play in of_type(game, "play")]
    assert any(len(pile) > 2 and np.ptp([pose.turn_deg for pose in pile]) < 4 for pile in piles)


def test_spit_cards_are_held_in_view_or_lie_in_the_middle():
    scene = with_habits("holds_spit_cards").scene_at(0)
    held_mm = scene.stacks["A spit cards"][-1].at_mm
    assert held_mm[1] < 225 and any(dist(arm.tip_mm, held_mm) < 30 for arm in scene.arms)
    assert abs(with_habits("spit_cards_in_middle").scene_at(0).stacks["A spit cards"][-1].y_mm) < 15


def test_a_stall_is_optional_when_the_players_spit_at_once():
    optional = [stall for stall in of_type(with_habits("spits_at_once"), "stall") if stall.get("optional")]
    assert optional and all(stall["until"] - stall["t"] < 1.5 for stall in optional)


def test_players_spit_seconds_apart_over_an_overlooked_move_and_it_is_no_foul():
    game = with_habits("spits_late", overlooks=0.5, long_overlooks=0, spit_anyway=1)
    pairs = [(a, b) for a, b in pairwise(game.truth) if a["type"] == b["type"] == "spit" and a["player"] != b["player"]]
    assert any(1 < b["t"] - a["t"] < 3.5 and game.state_at(a["t"] - 0.01).can_move for a, b in pairs)
    assert not of_type(game, "foul")


def test_play_can_be_very_quick_or_very_slow():
    def gap_s(*kinds):
        games = [with_habits(*kinds, seed=seed, deals=1) for seed in range(4)]
        return np.median([b["t"] - a["t"] for game in games for a, b in pairwise(of_type(game, "play"))])

    assert 1.25 * gap_s("quick") < gap_s() < gap_s("slow") / 1.25


@pytest.mark.parametrize(("rule", "ranks_apart"), [("equal-ranks", {0, 1, 12}), ("no-wrap", {1})])
def test_the_players_keep_to_the_house_rule(rule, ranks_apart):
    plays = of_type(with_habits(rules=Rules.named([rule]), deals=3), "play")
    assert {abs(Card.parse(play["card"]).rank - Card.parse(play["on"]).rank) for play in plays} == ranks_apart


def test_both_hands_carry_cards_at_once_and_it_is_no_foul():
    game = with_habits(rules=Rules.named(["both-hands"]), fouls=0.3, foul_kinds=("two_hands",))
    scenes = [(play["player"], game.scene_at(play["t"] - 0.02)) for play in of_type(game, "play")]
    assert sum(sum(bool(arm.load) for arm in scene.arms if arm.player == who) == 2 for who, scene in scenes) > 5
    assert not of_type(game, "foul")


@pytest.mark.parametrize(
    ("changes", "cards"), [({"joker": True}, (26, 27)), ({"missing_cards": 1}, (26, 25)), ({"miscut": 2}, (28, 24))]
)
def test_an_odd_deck_changes_the_counts(changes, cards):
    first, second = of_type(with_habits(**changes), "deal")
    assert tuple(first["cards"].values()) == cards and sum(second["cards"].values()) == sum(cards)


def test_a_joker_left_in_is_played_as_a_wild_card():
    plays = of_type(with_habits(joker=True, deals=4), "play")
    assert any(play["card"] == str(JOKER) for play in plays) and any(play["on"] == str(JOKER) for play in plays)
