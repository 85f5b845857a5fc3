"""A run that is ended roughly leaves no footage that nobody knows of."""

import re
import signal
import subprocess
import sys
from http.client import HTTPConnection
from pathlib import Path

import pytest

from referee.common.storage import replacing, sweep
from referee.games.history.edits import delete_game
from referee.games.history.past import load_history
from tests.support.cameras import wait_until
from tests.support.commands import read_until, running
from tests.support.logs import short_match, write_log

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs its signals, and its files with no name")

KILLED_WHILE_WRITING = """
import os, sys
from pathlib import Path
from referee.common.storage import replacing, working_folder
with replacing(Path(sys.argv[1])) as scratch, working_folder() as folder:
    scratch.write_text("footage")
    (folder / "clip.mp4").write_text("footage")
    os.kill(os.getpid(), 9)
"""


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    (folder := tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr("tempfile.tempdir", str(folder))
    return folder


@pytest.mark.slow
@pytest.mark.parametrize(("ending", "code"), [(signal.SIGHUP, 0), (signal.SIGKILL, -signal.SIGKILL)])
def test_no_copy_of_a_dropped_video_is_left(ending, code, temporary):
    signal.signal(signal.SIGHUP, lambda *_: None)  # under nohup, the program would inherit its being ignored
    with running("--mute") as process:
        port, key = re.search(r"127\.0\.0\.1:(\d+)/(\w+)/", read_until(process, "Leave this window")).groups()
        page = HTTPConnection("127.0.0.1", int(port))
        page.request("PUT", f"/{key}/video?name=game.mp4", bytes(100_000), {"Content-Length": "200000"})
        wait_until(
            lambda: any(str(temporary) in str(link.resolve()) for link in Path(f"/proc/{process.pid}/fd").iterdir())
        )
        process.send_signal(ending)
        assert process.wait() == code
        page.close()
    assert list(temporary.iterdir()) == []


@pytest.mark.parametrize("name", ["games/1.report.html", "games/1.clips/0.json", "mistakes/1.mistake.zip"])
@pytest.mark.parametrize("by", ["the next run", "delete"])
def test_what_a_killed_run_was_writing_is_removed(name, by, cli, home, temporary):
    write_log(home / "games/2.events.jsonl", short_match())
    [game] = load_history().games
    subprocess.run([sys.executable, "-c", KILLED_WHILE_WRITING, home / name], check=False)

    def footage():
        return [
            path
            for top in (home, temporary)
            for path in top.rglob("*")
            if path.is_file() and path.read_bytes() == b"footage"
        ]

    assert len(footage()) == 2
    delete_game(game.id) if by == "delete" else cli("--version")
    assert (footage(), list(home.rglob(".*"))) == ([], [])


def test_what_a_running_program_is_writing_is_left_alone(home):
    with replacing(home / "games/1.report.html") as scratch:
        scratch.write_text("whole")
        sweep()
    assert [path.read_text() for path in (home / "games").iterdir()] == ["whole"]
