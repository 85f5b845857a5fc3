"""The whole engine with the shipped models, on simulated film in drawn art."""

import re
import subprocess
import sys
from dataclasses import replace
from itertools import count, pairwise
from pathlib import Path

import cv2
import numpy as np
import pytest

from benchmarks.resave import Form, resave
from benchmarks.scoring import score
from datasets.simulator import Camera, film, play_game, skin_colored_table
from datasets.simulator.demo import demo_game
from referee import Frame, Referee, Rules, open_video
from referee.cli.demo import CLIP
from referee.common.area import TableArea
from referee.learning.art import drawn_art
from referee.table import calibrator
from referee.vision.mirror import is_mirrored

pytestmark = pytest.mark.slow

OPENING_S = 12.0
GAME = replace(demo_game(), duration_s=OPENING_S + 2)
ART = drawn_art(5, decks=1, surfaces=1, hands=6)


def referee_of(frames):
    referee = Referee()
    events = [event for t, picture in frames for event in referee.update(Frame(t, picture))]
    return referee, events + referee.finish()


def faults(events, after_s=0.0):
    """What was missed or invented in the opening of the demo game."""
    result = score(GAME.truth, events)
    return [record for record in result.missed + result.invented if after_s <= record["t"] < OPENING_S]


@pytest.fixture(scope="module")
def opening():
    return list(film(GAME, ART, 1, Camera(fps=15, zoom=0.85)))


def test_the_demo_game_is_refereed_as_it_was_played():
    with open_video(CLIP) as clip:
        referee, events = referee_of((frame.t, frame.image) for frame in clip)
    result = score(demo_game().truth, events)
    assert result.invented == result.wrong_details == result.missed == []
    assert sum(referee.game().cards.values()) == 52


@pytest.mark.parametrize(
    "camera",
    [Camera(fps=15, tilt_deg=35, bearing_deg=40, rotation_deg=25), Camera((1920, 1080), 15, 10, 90, 90)],
    ids=["tilted and turned", "sideways"],
)
def test_the_table_is_found_with_no_set_up(camera):
    assert faults(referee_of(film(GAME, ART, 1, camera))[1]) == []


@pytest.mark.parametrize("hand", [0, 3])
def test_hands_are_followed_over_wood_of_their_own_colour(hand):
    art = skin_colored_table(ART, hand, 0)
    assert faults(referee_of(film(GAME, art, 1, Camera(fps=15)))[1]) == []


def test_a_mirrored_picture_gives_the_same_game(opening):
    _, events = referee_of((t, cv2.flip(picture, 1)) for t, picture in opening)
    assert faults(events) == score(GAME.truth, events).wrong_details == []


def test_a_mirror_that_was_missed_when_the_rows_were_found_is_noticed_before_play(opening, monkeypatch):
    too_few = iter([False])
    monkeypatch.setattr(calibrator, "is_mirrored", lambda *seen: next(too_few, True) and is_mirrored(*seen))
    _, events = referee_of((t, cv2.flip(picture, 1)) for t, picture in opening)
    assert faults(events) == score(GAME.truth, events).wrong_details == []


@pytest.mark.parametrize("mirrored", [False, True])
def test_watching_on_two_cores_gives_just_the_events_of_updating(opening, mirrored):
    shift = np.array([[1.0, 0, 70], [0, 1, 15]])
    pictures = [(t, cv2.warpAffine(p, shift, (1280, 720)) if t > 2 else p) for t, p in opening if t < 8]
    pictures = [(t, cv2.flip(p, 1) if mirrored else p) for t, p in pictures]
    referee = Referee()
    watched = [event for _, events in referee.watch(Frame(*each) for each in pictures) for event in events]
    assert len(watched) > 3
    assert watched + referee.finish() == referee_of(pictures)[1]


def test_a_table_that_was_left_idle_is_looked_at_less_and_its_game_goes_on(opening):
    referee, paces, events = Referee(), set(), []
    still = [(t / 15, opening[0][1]) for t in range(15 * 15)]
    for t, picture in [*still, *((15 + t, picture) for t, picture in opening)]:
        events += referee.update(Frame(t, picture))
        paces.add((t > 21, referee.pace == "idle"))
    assert paces == {(False, False), (False, True), (True, False)}
    played = [replace(each, t=each.t - 15, decided=each.decided - 15) for each in events + referee.finish()]
    assert faults(played, after_s=2) == []


def test_short_of_time_it_looks_at_fewer_frames_and_misses_nothing(opening):
    referee, looked = Referee(), []
    referee.is_short_of_time = True
    frames = (Frame(t, lambda picture=picture: looked.append(picture) or picture) for t, picture in opening)
    events = [event for frame in frames for event in referee.update(frame)]
    assert len(looked) < 0.9 * len(opening)
    assert faults(events + referee.finish()) == []


def test_a_bumped_camera_is_allowed_for(opening):
    bump = cv2.getRotationMatrix2D((640, 360), 6, 1.0) + np.array([[0, 0, 75], [0, 0, 15]])
    _, events = referee_of((t, cv2.warpAffine(p, bump, (1280, 720)) if t > 2 else p) for t, p in opening)
    assert [event.reason for event in events if event.type == "resync"][:1] == ["camera_moved"]
    assert faults(events) == []


@pytest.mark.parametrize("turn", [cv2.ROTATE_90_CLOCKWISE, cv2.ROTATE_90_COUNTERCLOCKWISE])
def test_a_phone_that_is_turned_part_way_keeps_who_is_who(opening, tmp_path, turn):
    turned_s = 0.6 + max(true["t"] for true in GAME.truth[:3])
    parts = (
        [(t, p) for t, p in opening if t < turned_s],
        [(t, cv2.rotate(p, turn)) for t, p in opening if t >= turned_s],
    )
    with (tmp_path / "turned.ts").open("wb") as joined:
        for part in parts:
            frames = (Frame(t - part[0][0], picture) for t, picture in part)
            joined.write(resave(frames, tmp_path, Form("part.ts", start_s=part[0][0]), fps=15).read_bytes())
    with open_video(tmp_path / "turned.ts") as video:
        _, events = referee_of((frame.t, frame.image) for frame in video)
    assert faults(events, after_s=turned_s + 2) == score(GAME.truth, events).wrong_details == []


def test_the_loser_of_a_race_is_too_late_in_slow_motion_too():
    game = play_game(53, max_deals=1)
    winner, loser = next(pair for pair in pairwise(game.truth) if pair[1]["type"] == "illegal_play")
    assert loser["reason"] == "too_late" and 4 * (loser["t"] - winner["t"]) > 1.5
    frames = film(replace(game, duration_s=loser["t"] + 1), ART, 1, Camera(fps=15))
    _, events = referee_of((4 * t + copy / 15, picture) for t, picture in frames for copy in range(4))
    calls = [(event.player, event.reason) for event in events if event.type == "illegal_play"]
    assert calls == [(loser["player"], "too_late")]


def rows_after(pictures, area=None):
    """Each player's cards, once the referee has seen these pictures and then a new game on the last of them."""
    referee, ticks = Referee(area=area), count()
    for picture in pictures:
        referee.update(Frame(next(ticks) / 5, picture))
    referee.new_game()
    for _ in range(12):
        referee.update(Frame(next(ticks) / 5, pictures[-1]))
    return [[place.card for place in row] for row in referee.game().rows.values()]


@pytest.fixture(scope="module")
def next_deal():
    """Its picture, the same too blurred to show a card, and each player's cards."""
    game = replace(play_game(3, max_deals=1), duration_s=0.1)
    (_, picture), *_ = film(game, ART, 1, Camera(zoom=0.85))
    rows = [[pile.face_up[-1] for pile in row] for row in game.state_at(0).rows.values()]
    return picture, cv2.blur(picture, (99, 99)), rows


@pytest.mark.parametrize(
    ("turn", "area"),
    [
        (cv2.ROTATE_90_CLOCKWISE, None),
        (cv2.ROTATE_90_COUNTERCLOCKWISE, None),
        (cv2.ROTATE_180, None),
        (cv2.ROTATE_90_COUNTERCLOCKWISE, TableArea(((0.3, 0.9), (0.7, 0.9), (0.7, 0.1), (0.3, 0.1)), (400, 440))),
    ],
    ids=["right", "left", "upside down", "with a profile"],
)
def test_a_phone_that_is_turned_between_deals_keeps_who_is_who(opening, next_deal, turn, area):
    dealt, bare, rows = next_deal
    pictures = [opening[0][1], bare, cv2.rotate(bare, turn), *[cv2.rotate(dealt, turn)] * 3]
    assert rows_after(pictures, area) == rows


def test_a_phone_that_is_turned_under_a_hand_finds_the_next_deal(opening, next_deal):
    dealt, bare, rows = next_deal
    turned = cv2.warpAffine(dealt, cv2.getRotationMatrix2D((640, 360), 90, 0.9), (1280, 720))
    assert rows_after([opening[0][1], bare // 9, *[turned] * 8]) in (rows, rows[::-1])


def test_five_piles_are_not_refereed_as_four_when_one_is_hidden_or_play_begins(opening):
    referee, hidden = Referee(Rules.named(["four-piles"])), opening[0][1].copy()
    hidden[:, 815:] = hidden[360, 640]
    pictures = [(t, hidden if 0.5 < t < 1.3 else picture) for t, picture in opening if t < 8]
    events = [event for t, picture in pictures for event in referee.update(Frame(t, picture))]
    assert [(event.type, event.reason) for event in events + referee.finish()] == [("notice", "rule_mismatch")]
    assert referee.camera().suggested_rules == ()


@pytest.mark.parametrize(
    ("dealt", "chosen"), [((), ("four-piles",)), (("four-piles", "stack-ranks"), ("stack-ranks",))]
)
def test_a_table_that_does_not_match_the_rules_is_named_with_the_rules_that_would(dealt, chosen):
    (_, picture), *_ = film(replace(play_game(3, Rules.named(dealt)), duration_s=0.1), ART, 1, Camera())
    referee = Referee(Rules.named(chosen))
    events = [event for tick in range(45) for event in referee.update(Frame(tick / 15, picture))]
    assert [(event.type, event.reason) for event in events] == [("notice", "rule_mismatch")]
    assert referee.camera().suggested_rules == dealt


def test_a_profile_that_hides_the_table_is_named(opening):
    referee = Referee(area=TableArea(((0.25, 0.95), (0.75, 0.95), (0.75, 0.75), (0.25, 0.75)), (400, 100), "attic"))
    (notice,) = [event for t, picture in opening[:20] for event in referee.update(Frame(t, picture))]
    assert notice.reason == "profile_hides_table"
    assert "attic" in notice.text


def test_a_recording_that_starts_late_is_joined(opening):
    start_s = 0.5 + max(true["t"] for true in GAME.truth[:3])
    referee, events = referee_of((t, picture) for t, picture in opening if t > start_s)
    assert referee.game().estimated
    assert faults(events, after_s=start_s + 2) == []


@pytest.mark.parametrize(
    ("camera", "spoil", "words"),
    [
        (Camera(), None, None),
        (Camera(light=0.15), None, "too dark"),
        (Camera(tilt_deg=63, bearing_deg=90, rotation_deg=90), None, None),  # a laptop at the end of the table
        (Camera(tilt_deg=67, bearing_deg=90, rotation_deg=90), None, "too low"),
        (Camera(tilt_deg=76, bearing_deg=90, rotation_deg=90), None, "too low"),
        (Camera(), lambda picture: cv2.blur(picture, (301, 301)) | 64, "cannot see any cards"),
        (Camera(zoom=0.42), None, "too small"),
        (Camera(), lambda picture: cv2.GaussianBlur(picture, (0, 0), 2.5), "out of focus"),
        (Camera(), lambda picture: picture[260:], "both rows"),
    ],
)
def test_a_poor_set_up_is_named(camera, spoil, words):
    frames = film(replace(GAME, duration_s=1.6), ART, 1, camera)
    referee, _ = referee_of((t, spoil(picture) if spoil else picture) for t, picture in frames)
    advice = referee.camera().advice
    assert any(words in line for line in advice) if words else advice == ()


def test_the_example_in_the_manual_runs(opening_video):
    manual = (Path(__file__).parents[1] / "docs" / "api.md").read_text("utf-8")
    example = re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1]
    said = subprocess.run([sys.executable, "-c", example, opening_video], capture_output=True, text=True, check=True)
    assert "Ready... Spit!" in said.stdout
