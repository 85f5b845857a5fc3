"""No command loses a file, or leaves one open to other accounts."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from referee.common.storage import new_game_file
from referee.games.events.log import read_log
from tests.support.films import chart_video

pytestmark = pytest.mark.slow

LIVE = ["live", "--no-page", "--mute", "--source"]
STALL = {"type": "stall", "t": 1, "decided": 1}


def log_of(*events, **header):
    return "".join(json.dumps(line) + "\n" for line in ({"type": "header", "format": 1, **header}, *events))


OTHER_FILES = {
    "notes.txt": "notes\n",
    "kitchen.ini": "[profile]\nformat = 1\n",
    "index.html": "<!doctype html><title>All about · Spit Referee</title>",
    "film.y4m": "YUV4MPEG2 W2 H2 F30:1\nFRAME\nxxxxxx",
    "live.jsonl": log_of(STALL, source="game.mp4", command="live"),
    "lost-camera.jsonl": log_of({"type": "notice", "t": 1, "decided": 1, "text": "Lost."}, source="Desk Cam"),
    "early-live.jsonl": log_of(STALL, source="Desk Cam"),
    "early-corrected.jsonl": log_of(STALL | {"type": "correction"}, source="game.mp4"),
}


@pytest.fixture
def game(first_seconds, tmp_path):
    (tmp_path / "game.mp4").write_bytes(first_seconds)
    return "game.mp4"


@pytest.mark.parametrize("name", OTHER_FILES)
@pytest.mark.parametrize(
    "command",
    [
        ["review", "game.mp4", "--events"],
        ["review", "game.mp4", "--report"],
        ["review", "game.mp4", "--mp4"],
        [*LIVE, "game.mp4", "--events"],
    ],
    ids=" ".join,
)
def test_another_file_is_refused_before_the_work_starts(cli, command, name, game, tmp_path):
    (tmp_path / name).write_bytes(OTHER_FILES[name].encode())
    result = cli(*command, name)
    assert (tmp_path / name).read_bytes() == OTHER_FILES[name].encode()
    assert (result.code, result.out) == (1, "")
    [message] = result.err.splitlines()
    assert name in message and f"Give {command[-1]} a new name" in message


@pytest.mark.parametrize("option", ["--events", "--report", "--mp4"])
@pytest.mark.parametrize(("place", "cause"), [("out.html", "is a folder"), ("game.mp4/out.html", "not a folder")])
def test_a_place_that_cannot_be_written_is_refused_before_the_work_starts(cli, option, place, cause, game, tmp_path):
    (tmp_path / "out.html").mkdir()
    result = cli("review", game, option, place)
    assert (result.code, result.out) == (1, "")
    assert cause in result.err


def test_review_replaces_its_own_output_of_the_same_kind_and_live_replaces_none(cli, game, tmp_path):
    (tmp_path / "log").write_text(log_of(STALL, source=game))
    for name in ("Ann", "Bo"):
        assert cli("review", game, "--events", "log", "--report", "report", "--players", name, "Cy").code == 0
        assert read_log(tmp_path / "log")[0]["players"]["A"] == name
        assert f"<title>{name} and Cy" in (tmp_path / "report").read_text("utf-8")
    written = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert cli("review", game, "--events", "report").code == 1
    assert cli("review", game, "--report", "log").code == 1
    assert "an earlier game" in cli(*LIVE, game, "--events", "log").err
    assert "an earlier game" in cli("demo", "--no-page", "--mute", "--events", "log").err
    assert "No Spit layout" in cli("review", chart_video(tmp_path, count=3), "--events", "log").err
    assert {path: path.read_bytes() for path in written} == written


def test_the_report_that_a_live_game_left_is_not_replaced(cli, tmp_path):
    """Its log has no pictures to make the replays from."""
    play = {"type": "play", "t": 1, "decided": 1, "player": "A", "card": "2C", "on": "3C", "pile": "left"}
    (tmp_path / "final.jsonl").write_text(log_of(play, source="Desk Cam", command="live"))
    assert cli("review", "final.jsonl").code == 0
    result = cli("review", "final.jsonl", "--report", "final.report.html")
    assert (result.code, "replays of a live game" in result.err) == (1, True)


def test_rebuilding_replaces_no_model_from_elsewhere(cli, tmp_path):
    (tmp_path / "reader.onnx").write_text("mine")
    result = cli("models", "rebuild", ".", "--only", "reader", "--minutes", 0.01)
    assert (tmp_path / "reader.onnx").read_bytes() == b"mine"
    assert (result.code, "would be lost" in result.err) == (1, True)


def test_games_that_start_in_the_same_second_each_get_their_own_file():
    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(new_game_file, [".events.jsonl"] * 40))) == 40


def test_a_live_run_that_finds_no_game_leaves_no_log(cli, home, tmp_path):
    assert cli(*LIVE, chart_video(tmp_path, count=3)).code == 1
    assert not list(home.glob("games/*"))


def open_to_others(*paths):
    return [path.name for path in paths if path.stat().st_mode & 0o077]


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions")
def test_logs_recordings_reports_and_the_user_folder_are_for_their_owner_alone(cli, game, home, tmp_path):
    for folder in (home, home / "games"):
        folder.mkdir(exist_ok=True)
        folder.chmod(0o755)
    cli(*LIVE, game, "--record")
    cli("review", game)
    written = [*home.glob("games/*"), *tmp_path.glob("game.*.*")]
    assert open_to_others(home, home / "games", *written) == []
    assert sorted(path.suffix for path in written) == [".html", ".jsonl", ".jsonl", ".mp4"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions")
def test_in_a_folder_that_has_other_uses_only_the_referees_own_files_are_closed(cli, home):
    for folder in (home, home / "games", home / "photos"):
        folder.mkdir(exist_ok=True)
        folder.chmod(0o755)
    cli("decks")
    assert open_to_others(home, home / "games", home / "photos") == [home.name, "photos"]
