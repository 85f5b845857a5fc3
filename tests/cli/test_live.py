import json
import os
import signal
import sys
import time

import pytest

from referee import Referee
from referee.games.events.log import read_log
from tests.support.cameras import PASSWORD, Scene, StreamServer, wait_until
from tests.support.commands import read_until, running

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and terminals")]


@pytest.mark.parametrize(
    ("command", "stop", "code"),
    [("live", "SIGINT", 0), ("live", "SIGTERM", 0), ("live", "SIGKILL", -9), ("review", "SIGINT", 130)],
)
def test_stopping_part_way_leaves_a_whole_log(command, stop, code, opening_video, tmp_path):
    log = tmp_path / "log.jsonl"
    arguments = ["--no-page", "--source"] if command == "live" else []
    with running(command, *arguments, opening_video, "--events", log) as process:
        read_until(process, "Ready... Spit!")
        process.send_signal(getattr(signal, stop))
        assert "Traceback" not in process.stdout.read()
        assert process.wait() == code
    assert [json.loads(line)["type"] for line in log.read_text().splitlines()][:2] == ["header", "deal"]


def test_a_stream_is_logged_in_the_user_folder_without_its_password(home):
    with StreamServer(Scene()) as server, running("live", "--mute", "--source", server.url()) as process:
        printed = read_until(process, "Watching http://127.0.0.1")
        server.scene.fault = "unplugged"
        printed += read_until(process, "lost the camera")
        process.send_signal(signal.SIGINT)
        printed += process.stdout.read()
    [log] = home.glob("games/*.events.jsonl")
    assert read_log(log)[1][-1].type == "notice"
    assert PASSWORD not in printed + log.read_text()


def test_a_game_that_the_computer_was_too_busy_for_does_not_pass_for_a_clean_one(cli, opening_video, monkeypatch):
    update = Referee.update
    monkeypatch.setattr(Referee, "update", lambda *arguments: time.sleep(2.5) or update(*arguments))
    result = cli("live", "--no-page", "--mute", "--source", opening_video)
    assert "too busy" in result.out and "The referee missed 0:" in result.out
    assert "well lit" not in result.err


def test_the_space_bar_holds_and_releases_the_deal_and_the_terminal_is_left_as_it_was(opening_video):
    import termios

    keyboard, terminal = os.openpty()
    before, screen = termios.tcgetattr(terminal), b""

    def shows(text):
        nonlocal screen
        screen += os.read(keyboard, 1000) if text not in screen else b""
        return text in screen

    arguments = ("live", "--mute", "--no-page", "--source", opening_video)
    with running(*arguments, stdin=terminal, stdout=terminal) as process:
        for prompt in (b"Space holds", b"Holding"):
            wait_until(lambda prompt=prompt: shows(prompt))
            os.write(keyboard, b" ")
        wait_until(lambda: shows(b"Released"))
        process.send_signal(signal.SIGINT)
        assert process.wait() == 0
    assert termios.tcgetattr(terminal) == before
    os.close(keyboard)
    os.close(terminal)
