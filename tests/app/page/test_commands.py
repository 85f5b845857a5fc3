"""`calibrate`, and what `live` remembers and records."""

import json
from collections import Counter
from urllib.request import urlopen

import pytest
from playwright.sync_api import expect

from referee.app.live.pace import TOO_BUSY
from referee.app.settings import Settings, save_settings
from referee.cli.remembered import remembered_setup
from referee.engine import Referee
from referee.games.events.log import read_log
from referee.rules import Rules
from referee.sources import CameraInfo, open_video
from referee.table.profile import load_profile
from tests.support.cameras import wait_until
from tests.support.commands import read_until

pytestmark = pytest.mark.slow


def refereed(path, area=None):
    referee = Referee(area=area)
    with open_video(path) as video:
        return [event for frame in video for event in referee.update(frame)] + referee.finish()


def test_a_corner_is_dragged_and_the_profile_referees_the_game(tab, serve, short_game, short_video):
    with serve("calibrate", "--source", short_video) as (_, address):
        tab.goto(address)
        expect(tab.locator("#phase")).to_have_text("Rows found")
        found = json.load(urlopen(address + "state"))["corners"]
        corner, picture = tab.get_by_label("A's near left corner"), tab.locator("#picture").bounding_box()
        x, y = found[0][0] - 0.02, found[0][1]
        corner.hover()
        tab.mouse.down()
        tab.mouse.move(picture["x"] + x * picture["width"], picture["y"] + y * picture["height"])
        tab.mouse.up()
        tab.get_by_label("Far right corner").press("ArrowRight")
        expect(tab.locator("#phase")).to_have_text("Set by hand")
        tab.get_by_label("Name of the profile").fill("Kitchen")
        tab.keyboard.press("Enter")
        expect(tab.locator("#saved")).to_contain_text("--profile kitchen")
        tab.goto("about:blank")

    area = load_profile("kitchen")
    assert area.corners[0] == pytest.approx((x, y), abs=0.003)
    assert area.corners[2] == pytest.approx((found[2][0] + 0.004, found[2][1]), abs=0.003)
    # Two of the cards land together, on different piles, so the order is not compared.
    seen = Counter((event.type, event.player) for event in refereed(short_video, area))
    assert seen == Counter((record["type"], record.get("player")) for record in short_game.truth)


def test_a_recording_is_reviewed_after_a_crash(serve, short_video, home):
    save_settings(Settings(names={"A": "Ann", "B": "Bo"}, record=True))
    with serve("live", "--source", short_video, "--mute") as (process, address):
        next(line for line in process.stdout if "Spit!" in line)
        assert json.load(urlopen(address + "state"))["names"] == {"A": "Ann", "B": "Bo"}
        wait_until(lambda: json.load(urlopen(address + "state"))["t"] > 3, step_s=0.1)
        process.kill()
    [recording] = (home / "games").glob("*.mp4")
    assert [event.type for event in refereed(recording)][:1] == ["deal"]


REMEMBERED = Settings("Lamp\N{NO-BREAK SPACE}camera", {"A": "Ann", "B": "Bo"}, Rules.named(["four-piles"]), voice="en")


def test_the_command_line_comes_before_what_was_remembered():
    setup = remembered_setup(REMEMBERED, "game.mp4", ("Cy", "Di"), ["standard"], None, None)
    assert (setup.source, setup.names, setup.rules, setup.voice) == ("game.mp4", {"A": "Cy", "B": "Di"}, Rules(), "en")


def test_calls_that_are_off_are_remembered_unless_the_command_line_says_otherwise(capsys):
    def calls_off(given):
        return remembered_setup(Settings(calls_off=("start",)), "game.mp4", None, None, None, None, given).calls_off

    assert calls_off(None) == ("start",)
    assert "--no-call none" in capsys.readouterr().out
    assert calls_off(["Hint", "illegal_plays"]) == ("illegal-plays", "hints")
    assert calls_off(["none"]) == ()


def test_rules_combine_on_the_command_line_and_a_call_that_is_off_is_still_logged(serve, short_video, tmp_path):
    rules, log = ["equal-ranks", "no-wrap", "both-hands", "stack-ranks"], tmp_path / "log.jsonl"
    options = [*(f"--rule={rule}" for rule in rules), "--no-call", "start", "--mute", "--events", log]
    with serve("live", "--source", short_video, *options) as (process, _):
        printed = read_until(process, "Player B: ")  # the summary, as a busy computer's notice may come first
    header, events = read_log(log)
    assert "Spit!" not in printed
    assert "Take back the queen" in printed or TOO_BUSY in printed
    assert list(header["rules"]) == rules
    assert "deal" in [event.type for event in events]


def test_a_camera_is_remembered_by_name_and_one_that_is_gone_is_named(monkeypatch, capsys):
    cameras = [CameraInfo(0, "Built in"), CameraInfo(2, "LAMP camera")]
    monkeypatch.setattr("referee.cli.remembered.list_cameras", lambda: cameras)
    assert remembered_setup(REMEMBERED, None, None, None, None, None).source == "2"
    cameras.pop()
    assert remembered_setup(REMEMBERED, None, None, None, None, None).source == "0"
    assert "camera is not plugged in" in capsys.readouterr().err
