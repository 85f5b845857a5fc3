import json
import subprocess
import sys

import pytest

from referee.common.errors import RefereeError
from referee.games.events.event import Event
from referee.games.events.log import EventLog, read_log
from referee.rules import Card

PLAY = Event("play", 1.5, 1.75, "A", Card.parse("10H"), Card.parse("JS"), "left")


def test_each_event_is_on_disk_as_soon_as_it_is_written(tmp_path):
    path = tmp_path / "new folder" / "game.jsonl"
    with EventLog(path, players={"A": "Zoë\u2028"}) as log:
        assert json.loads(path.read_bytes()) == {"type": "header", "format": 1, "players": {"A": "Zoë\u2028"}}
        log.write(PLAY)
        assert read_log(path)[1] == [PLAY]


def test_a_run_that_fails_before_any_event_changes_nothing(tmp_path):
    (tmp_path / "old.jsonl").write_text("last week's game")
    for name in ("old.jsonl", "new.jsonl"):
        with pytest.raises(RefereeError), EventLog(tmp_path / name, replace=True):
            raise RefereeError("No layout.")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"old.jsonl": "last week's game"}


def test_two_logs_never_share_a_file(tmp_path):
    (tmp_path / "empty").touch()
    for name in ("new", "empty"):
        with EventLog(tmp_path / name) as first:
            with pytest.raises(RefereeError, match="exists"):
                EventLog(tmp_path / name)
            first.write(PLAY)
        assert read_log(tmp_path / name)[1] == [PLAY]


FILL_THE_DISK = """
import resource, sys
from pathlib import Path
from referee.common.errors import RefereeError
from referee.games.events.event import Event
from referee.games.events.log import EventLog

path = Path(sys.argv[1])
with EventLog(path, replace=True) as log:
    resource.setrlimit(resource.RLIMIT_FSIZE, (200, resource.RLIM_INFINITY))
    for second in range(10):
        try:
            log.write(Event("stall", second, second))
        except RefereeError as error:
            print(error, file=sys.stderr)
    print(path.read_text(), end="")
    resource.setrlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file size")
def test_a_full_disk_leaves_whole_lines_and_the_rest_are_written_when_there_is_room(tmp_path):
    path = tmp_path / "game.jsonl"
    child = subprocess.run([sys.executable, "-c", FILL_THE_DISK, path], capture_output=True, text=True, check=True)
    assert f"Cannot write the event log {path}" in child.stderr
    assert 2 < len([json.loads(line) for line in child.stdout.splitlines()]) < 10
    assert [event.t for event in read_log(path)[1]] == list(range(10))


def test_reading_forgives_a_half_written_last_line_but_names_a_bad_one_before_it(tmp_path):
    path = tmp_path / "game.jsonl"
    with EventLog(path) as log:
        log.write(PLAY)
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n") + b'{"type": "pl')
    assert read_log(path)[1] == [PLAY]
    path.write_bytes(path.read_bytes() + b"\n")
    with pytest.raises(RefereeError, match="line 3"):
        read_log(path)


def test_a_log_from_a_later_format_is_refused(tmp_path):
    (tmp_path / "game.jsonl").write_text('{"type": "header", "format": 2}\n')
    with pytest.raises(RefereeError, match="format 1"):
        read_log(tmp_path / "game.jsonl")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file size")
def test_an_old_log_is_kept_if_the_disk_has_no_room_for_the_new_one(tmp_path):
    path, old = tmp_path / "game.jsonl", "last week's game\n" * 20
    path.write_text(old)
    child = subprocess.run([sys.executable, "-c", FILL_THE_DISK, path], capture_output=True, text=True, check=True)
    assert child.stdout == old
