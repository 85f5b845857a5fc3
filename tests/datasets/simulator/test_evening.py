"""Games that begin from an empty table. What holds of every game is checked in test_games.py."""

import hashlib
from dataclasses import replace
from math import dist

import numpy as np
import pytest

from benchmarks.mix import mixed_game
from benchmarks.starts import faults, start
from datasets.simulator import CALM, EVENING, HARD, KITCHEN, Camera, film, framed, play_game
from datasets.simulator.camera import project
from referee.common.view import GameView, PlaceView
from referee.games.events.event import Event
from referee.learning.art import drawn_art
from referee.rules import PLAYERS, Rules


@pytest.fixture(scope="module")
def starts():
    return [start(seed) for seed in range(28)]


def deals(game):
    return [record for record in game.truth if record["type"] == "deal"]


@pytest.mark.parametrize(("style", "digest"), [(CALM, "438fc744"), (HARD, "cfa81826"), (KITCHEN, "53329173")])
def test_the_seeds_that_figures_were_measured_on_give_the_same_games(style, digest):
    truths = [play_game(seed, style=style, max_deals=2).truth for seed in range(3)]
    assert hashlib.sha256(repr(truths).encode()).hexdigest()[:8] == digest


def test_the_cards_come_out_of_a_box_onto_an_empty_table(starts):
    for game, _ in starts:
        assert not game.scene_at(0).stacks and game.state_at(0).phase == "between_deals"
        scenes = [game.scene_at(t) for t in np.arange(0, deals(game)[0]["t"], 0.2)]
        assert next(scene for scene in scenes if scene.stacks).box_mm
        counts = [sum(map(len, s.stacks.values())) + sum(len(a.load.after) for a in s.arms if a.load) for s in scenes]
        assert counts == sorted(counts) and set(counts) <= {0, 52, counts[-1]}
        assert counts[-1] == 2 * game.rules.cards_each


def test_the_players_wait_for_the_call_with_the_tops_up_and_their_hands_still(starts):
    for game, _ in starts:
        deal = game.truth[0]
        assert deal["dealt"] <= deal["t"] and 3 < deal["until"] - deal["t"] < 7.5
        assert game.scene_at(deal["t"] + 0.002) == game.scene_at(deal["t"] + 3)
        stacks = game.scene_at(deal["dealt"] + 0.002).stacks
        assert all(stacks[f"{p}{place}"][-1].face_up for p in PLAYERS for place in range(game.layout.places))
        before, after = (any(arm.load for arm in game.scene_at(deal["until"] + s).arms) for s in (-0.002, 0.002))
        assert after and not before


def test_loose_rows_are_awkward_in_every_way():
    seen = set()
    for seed in range(40):
        layout = play_game(seed, Rules(), replace(EVENING, habits=0), max_deals=1).layout
        for player in PLAYERS:
            row = [layout.homes[f"{player}{place}"] for place in range(5)]
            if spit_cards := layout.homes.get(f"{player} spit cards"):
                near = {"left end": row[0], "right end": row[-1], "pile": layout.homes["left"]}
                seen |= {name for name, at_mm in near.items() if dist(spit_cards, at_mm) < 100}
            else:
                seen.add("held")
            out_mm = abs(row[2][1]) - abs(row[1][1] + row[3][1]) / 2
            seen |= {"away" if out_mm > 0 else "inwards"} if abs(out_mm) > 40 else set()
    assert seen == {"left end", "right end", "pile", "held", "away", "inwards"}


def test_each_deal_has_its_own_layout_and_the_cards_lie_on_it():
    game = mixed_game(0, 3, EVENING)
    layouts = [game.layout_at(deal["t"]) for deal in deals(game)]
    assert layouts[0] is game.layout and len({layout.homes["A0"] for layout in layouts}) == 3
    for deal, layout in zip(deals(game), layouts, strict=True):
        stacks = game.scene_at(deal["t"] + 0.002).stacks
        assert all(dist(stacks[spot][-1].at_mm, at_mm) < 30 for spot, at_mm in layout.homes.items() if spot in stacks)


def test_a_slap_shoves_its_pile_and_the_cards_are_counted_and_stirred():
    game = play_game(4, style=replace(CALM, shoves=1, stirs=1, counts=1), max_deals=1)
    slap = game.truth[-1]
    before, after = (game.scene_at(slap["t"] + s).stacks[slap["pile"]][-1].at_mm for s in (-0.01, 0.5))
    assert dist(before, after) > 14
    scenes = [game.scene_at(t) for t in np.arange(slap["t"], game.duration_s, 0.1)]
    assert {pose.face_up for scene in scenes for pose in scene.stacks.get("A counted", ())} == {True}
    assert {pose.face_up for scene in scenes for pose in scene.stacks.get("B stirred", ())} == {False}
    owned = game.truth[-2]["owned"]
    assert scenes[-1].stacks.keys() == {"A heap", "B heap"}
    assert len(game.scene_at(game.duration_s + 1).stacks["A heap"]) == owned["A"]


def test_loose_rows_are_filmed_whole(starts):
    for game, camera in starts:
        stacks = game.scene_at(game.truth[0]["until"]).stacks
        tops = np.array([stack[-1].at_mm for spot, stack in stacks.items() if spot[1:].isdigit()])
        edges = np.concatenate([tops + way for way in ((-31, 0), (31, 0), (0, -44), (0, 44))])
        pixels = project(framed(camera, game).table_to_picture(), edges)
        assert (pixels > 0).all() and (pixels < camera.size_wh).all()


def test_the_room_shows_only_beyond_the_table(starts):
    game, art = starts[0][0], drawn_art(5, decks=1, surfaces=1, hands=2)
    cameras = (Camera((480, 270), zoom=0.6, noise=0, room=room) for room in (False, True))
    endless, small = (next(film(game, art, 0, camera))[1] for camera in cameras)
    differs = (endless != small).any(axis=2)
    assert not differs[70:200, 120:360].any() and differs[:, :20].mean() > 0.9


def judged(game, camera, misread=0, misread_s=0.0, **changes):
    """The causes of failure for a referee that has B's card at the place `misread` wrong for so long."""
    deal = game.truth[0]
    rows = {p: [PlaceView("face", s.face_up[-1]) for s in row] for p, row in game.state_at(deal["t"] + 1).rows.items()}
    wrong = {**rows, "B": [PlaceView("back") if place == misread else view for place, view in enumerate(rows["B"])]}
    told = replace(Event("deal", deal["t"], deal["t"] + 1, cards=deal["cards"]), **changes)
    views = [(t, GameView(rows=wrong if t < misread_s else rows)) for t in np.arange(0, game.duration_s, 0.2)]
    return [cause for cause, _ in faults(game, camera, [told], views)]


@pytest.mark.parametrize(
    ("changes", "causes"),
    [
        ({}, []),
        ({"reason": "begun"}, ["not called"]),
        ({"type": "notice"}, ["not called"]),
        ({"decided": 1.0}, ["called early"]),
        ({"decided": 99.0}, ["called late"]),
        ({"cards": {"A": 25, "B": 27}}, ["wrong counts"]),
        ({"estimated": True}, ["counts estimated"]),
        ({"misread_s": 99.0}, ["wrong card"]),
    ],
)
def test_a_start_is_right_only_if_called_in_time_with_every_card_known(starts, changes, causes):
    assert judged(*starts[0], **changes) == causes


def test_only_a_place_under_an_arm_may_be_read_after_the_spit(starts):
    game, camera = starts[1]  # B's hand rests on their first pile
    late_s = game.truth[0]["until"] + 0.01
    assert judged(game, camera, misread=0, misread_s=late_s) == []
    assert judged(game, camera, misread=4, misread_s=late_s) == ["wrong card"]
    assert judged(game, camera, misread=0, misread_s=99.0) == ["wrong card"]
