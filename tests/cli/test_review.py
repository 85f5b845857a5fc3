import shutil

import pytest

from referee.common.area import TableArea
from referee.common.view import CameraView
from referee.games.events.event import Event
from referee.games.events.log import read_log
from referee.games.record.unrefereed import nothing_refereed
from referee.table.profile import save_profile
from tests.support.films import chart_video

pytestmark = pytest.mark.slow


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_review_prints_the_calls_and_a_summary_and_writes_only_what_is_named(cli, opening_video, tmp_path):
    name = '[red]<b>Zoë</b> "O\'Neil" :smile:'
    result = cli("review", opening_video, "--events", "log.jsonl", "--players", "Ann", name)
    header, events = read_log(tmp_path / "log.jsonl")
    assert result.code == 0
    assert header["players"] == {"A": "Ann", "B": name}
    assert [event.type for event in events if event.type != "resync"] == [
        "deal",
        "spit",
        "spit",
        "play",
        "play",
        "illegal_play",
    ]
    assert "Ready... Spit!" in result.out
    assert f"Take back the ten, {name}." in result.out
    assert "1 illegal play," in result.out
    assert "100%" in result.err
    assert list(contents(tmp_path)) == ["log.jsonl"]
    assert list(opening_video.parent.iterdir()) == [opening_video]


def test_a_bad_video_stops_no_other_and_default_outputs_replace_nothing(cli, first_seconds, tmp_path):
    (tmp_path / "côté 1.mp4").write_bytes(first_seconds)
    (tmp_path / "côté 1.events.jsonl").write_text("keep me")
    result = cli("review", "gone\x1b[2J.mp4", "côté 1.mp4")
    assert result.code == 1
    assert "gone?[2J.mp4 does not exist." in result.err
    assert (tmp_path / "côté 1.events.jsonl").read_text() == "keep me"
    assert (tmp_path / "côté 1-2.report.html").exists()
    events = read_log(tmp_path / "côté 1-2.events.jsonl")[1]
    assert (events[0].type, events[-1].type) == ("deal", "notice")
    assert "cut short" in result.out


@pytest.mark.parametrize("command", [["review"], ["live", "--no-page", "--mute", "--source"]], ids=["review", "live"])
@pytest.mark.parametrize(
    ("video", "cause"),
    [("gone.mp4", "does not exist"), ("empty.mp4", "is empty"), ("words.mp4", "not a video"), ("chart.mp4", "No Spit")],
)
@pytest.mark.parametrize("log", ["old.jsonl", "new.jsonl"])
def test_a_bad_video_gets_one_message_and_changes_no_file(cli, command, video, cause, log, tmp_path):
    chart_video(tmp_path, count=3)
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "words.mp4").write_text("Spit!")
    (tmp_path / "old.jsonl").touch()
    before = contents(tmp_path)
    result = cli(*command, video, "--events", log)
    assert result.code == 1
    assert result.err.count(cause) == 1
    assert video in result.err.splitlines()[-1]
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["review", "game.mp4", "--events", "./game.mp4"], "the video itself"),
        (["live", "--source", "game.mp4", "--events", "game.mp4"], "the video itself"),
        (["review", "game.mp4", "--events", "out", "--report", "out"], "two outputs"),
        (["review", "game.mp4", "game.mp4", "--events", "out"], "one video only"),
        (["review", "game.mp4", "--events", "game.mp4/log"], "Cannot write"),
        (["review", "game.mp4", "--events", "."], "Cannot write"),
        (["review", "game.mp4", "--rule", "jokers"], "no house rule"),
        (["review", "game.mp4", "--deck", "tarot"], "tarot"),
        (["review", "game.mp4", "--profile", "attic"], "attic"),
        (["review", "game.mp4", "--players", "Ann", "ann"], "different names"),
        (["live", "--source", "63"], "camera"),
    ],
)
def test_a_mistake_is_refused_in_one_line(cli, arguments, cause, opening_video, tmp_path):
    shutil.copy(opening_video, tmp_path)
    result = cli(*arguments)
    assert result.code == 1
    [message] = result.err.splitlines()
    assert cause in message
    assert contents(tmp_path) == {"game.mp4": opening_video.read_bytes()}


@pytest.mark.parametrize(
    ("reason", "suggested", "ending"),
    [
        ("rule_mismatch", ("four-piles", "stack-ranks"), "Why. Give: --rule four-piles --rule stack-ranks"),
        ("rule_mismatch", (), "Why. Give: --rule standard"),
        ("profile_hides_table", None, "in game.mp4. Why."),
    ],
)
def test_what_kept_a_game_from_being_refereed_is_an_error_unless_plays_were_seen(reason, suggested, ending):
    events = [Event("deal", 0, 0), Event("notice", 1, 1, reason=reason, text="Why.")]
    camera = CameraView(suggested_rules=suggested)
    assert str(nothing_refereed("game.mp4", events, camera)).endswith(ending)
    assert nothing_refereed("game.mp4", [*events, Event("play", 2, 2)], camera) is None


def test_a_profile_that_holds_one_row_is_named_and_is_no_clean_game(cli, first_seconds, tmp_path):
    (tmp_path / "game.mp4").write_bytes(first_seconds)
    save_profile("attic", TableArea(((0.25, 0.91), (0.77, 0.91), (0.77, 0.5), (0.25, 0.5)), (410, 185)))
    result = cli("review", "game.mp4", "--profile", "attic", "--events", "log")
    assert result.code == 1
    assert "attic" in result.err.splitlines()[-1]


def test_a_recording_is_reviewed_with_its_own_set_up_unless_another_is_given(cli, first_seconds, home, tmp_path):
    (tmp_path / "game.mp4").write_bytes(first_seconds)
    set_up = ["--players", "Ann", "Bo", "--rule", "no-wrap"]
    cli("live", "--source", "game.mp4", "--no-page", "--mute", "--record", *set_up)
    [recording] = home.glob("games/*.mp4")
    for given, rules in (([], ["no-wrap"]), (["--rule", "standard"], [])):
        assert cli("review", recording, "--events", "log", *given).code == 0
        header = read_log(tmp_path / "log")[0]
        assert (header["players"], header["rules"]) == ({"A": "Ann", "B": "Bo"}, rules)
