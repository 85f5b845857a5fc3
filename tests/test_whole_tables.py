"""The whole engine with the shipped models, on simulated film: starts, a row out of view, and Speed."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks.scoring import score
from benchmarks.starts import faults
from datasets.simulator import CALM, EVENING, Camera, film, framed, play_game
from datasets.simulator.camera import project
from referee import Frame, Referee, Rules
from referee.learning.art import drawn_art

pytestmark = pytest.mark.slow

ART = drawn_art(5, decks=1, surfaces=1, hands=2)
CAMERA = Camera(fps=15, zoom=0.9)
SPEED = Rules.named(["speed"])


def until(game, kind, count):
    """The game, cut a moment after so many events of a kind."""
    end_s = [true["t"] for true in game.truth if true["type"] == kind][count - 1] + 0.7
    truth = [true | {"optional": True} if true["t"] > end_s - 0.6 else true for true in game.truth]
    return replace(game, duration_s=end_s, truth=[true for true in truth if true["t"] < end_s + 1])


def watch(referee, frames):
    events, views = [], []
    for t, picture in frames:
        events += referee.update(Frame(t, picture))
        views.append((t, referee.game()))
    return events + referee.finish(), views


@pytest.fixture(scope="module")
def speed():
    game = until(play_game(1, SPEED, CALM), "play", 6)
    return game, list(film(game, drawn_art(1, decks=1, surfaces=1, hands=2), 1, CAMERA))


@pytest.mark.parametrize("seed", [1, 2])
def test_a_deal_that_is_watched_from_the_empty_table_is_called_with_every_place_right(seed):
    game, referee = until(play_game(seed, style=EVENING, max_deals=1), "spit", 1), Referee()
    events, views = watch(referee, film(game, ART, seed, CAMERA))
    assert faults(game, framed(CAMERA, game), events, views) == []
    assert referee.camera().places is not None


def test_plays_are_checked_with_one_row_out_of_the_picture():
    game, referee = until(play_game(3, max_deals=1), "play", 6), Referee()
    top = round(project(CAMERA.table_to_picture(), game.layout.row_mm * np.array([[0, -0.6]]))[0, 1])
    events, _ = watch(referee, ((t, picture[top:]) for t, picture in film(game, ART, 3, CAMERA)))
    result = score(game.truth, events)
    assert (result.ratio("play"), result.false_calls) == ((6, 6), [])
    assert [event.reason for event in events if event.type == "notice"] == ["row_out_of_view"]
    assert referee.camera().places is None


@pytest.fixture(scope="module")
def speed_score(speed):
    game, frames = speed
    return score(game.truth, watch(Referee(SPEED), frames)[0])


def test_speed_is_refereed(speed_score):
    assert speed_score.missed == speed_score.invented == []
    assert speed_score.wrong_details == []


def test_speed_is_named_and_offered_when_the_rules_are_spits(speed):
    referee = Referee(Rules.named(["no-wrap"]))
    events, _ = watch(referee, speed[1])
    assert [(event.type, event.reason) for event in events] == [("notice", "rule_mismatch")]
    assert referee.camera().suggested_rules == ("speed", "no-wrap")


def test_spit_is_named_and_offered_when_the_rules_are_speeds():
    referee = Referee(SPEED)
    events, _ = watch(referee, film(replace(play_game(3), duration_s=2.0), ART, 3, CAMERA))
    assert [(event.type, event.reason) for event in events] == [("notice", "rule_mismatch")]
    assert referee.camera().suggested_rules == ()
