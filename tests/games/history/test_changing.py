"""Renaming and deleting: with another program at work, on a full disk, and as on Windows."""

import errno
import os
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from referee.app.report.html import clips_in, write_report
from referee.app.settings import player_names
from referee.common import storage
from referee.common.errors import RefereeError
from referee.common.storage import locked, new_log_file
from referee.games.events import log as logs
from referee.games.events.log import EventLog
from referee.games.history.clips import clips_beside, save_clips
from referee.games.history.edits import delete_game, finish_deleting, rename_game
from referee.games.history.past import load_history
from referee.games.history.scores import careers, head_to_head
from referee.games.record.sitting import read_games
from referee.rules import Rules
from tests.support.logs import clip_of, event, header, keep, long_match, row, short_match, write_log

NAMES = {"A": "Cy", "B": "Di"}


@pytest.fixture
def log(home):
    """A live run's, with two games, their clips and its report."""
    log = write_log(home / "games/evening.events.jsonl", [*short_match(), *short_match(60, "B", "6H")])
    for game in read_games(log):
        save_clips(log, game.events, clip_of)
    write_report(home / "games/evening.report.html", read_games(log), clip_of)
    return log


def ids():
    return [game.id for game in load_history().games]


def refuse(code):
    def refusing(*_):
        raise OSError(code, os.strerror(code))

    return refusing


@pytest.fixture
def as_on_windows(monkeypatch):
    """A file that is open can be neither replaced nor deleted."""

    def unless_open(change, which):
        def changing(*paths, **how):
            if str(paths[which]) in [file.path for file in psutil.Process().open_files()]:
                raise PermissionError(errno.EACCES, "The file is in use")
            return change(*paths, **how)

        return changing

    monkeypatch.setattr(Path, "replace", unless_open(Path.replace, 1))
    monkeypatch.setattr(Path, "unlink", unless_open(Path.unlink, 0))


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs fork")
def test_two_programs_that_are_interleaved_and_killed_lose_and_double_nothing():
    command = [sys.executable, "-m", "tests.support.two_programs", "1", "200"]
    ran = subprocess.run(command, cwd=Path(__file__).parents[3], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    assert int(ran.stdout.split()[2]) > 100, "too few were killed to show anything"


def test_a_new_game_does_not_take_the_id_of_one_whose_first_log_is_gone(monkeypatch):
    monkeypatch.setattr(storage, "GAME_NAME_FORMAT", "the-same-second")
    first = write_log(new_log_file(), long_match(1))
    keep(long_match(1), rules=Rules.named(["no-wrap"]))
    first.unlink()  # as a delete that is killed half way leaves it
    write_log(new_log_file(), long_match(2))
    assert len(ids()) == 2


def test_a_rename_only_adds_a_line_and_after_any_that_a_kill_left_half_written(log):
    whole = log.read_bytes()
    log.write_bytes(whole + b'{"type": "pl')
    rename_game(ids()[0], NAMES)
    assert log.read_bytes().removeprefix(whole).count(b"\n") == 1
    assert [game.names["A"] for game in read_games(log)] == ["Cy", "Ann"]


def test_a_rename_keeps_the_clips_that_only_the_report_has(log):
    for clip in log.parent.glob("*.clips/*"):
        clip.unlink()
    rename_game(ids()[0], NAMES)
    report = log.with_name("evening.report.html")
    assert ("<title>Cy and Di" in report.read_text("utf-8"), len(clips_in(report))) == (True, 6)
    assert clips_beside(log)(short_match()[0]) == clip_of(short_match()[0])


def test_the_games_on_either_side_of_a_deleted_one_stay_apart(home):
    new_game = event(10, "correction", reason="new_game")
    lines = [*short_match()[:4], new_game, *short_match(20, "A", "6H"), *short_match(60, "B", "7H")]
    write_log(home / "games/1.events.jsonl", lines)
    first, second, third = ids()
    delete_game(second)
    assert ids() == [first, third]


def test_a_running_games_log_is_changed_as_on_windows(home, as_on_windows):
    dealt = [*short_match(60, "B", "6H")[:1], *row(60, "A", "2C")]
    with EventLog(home / "games/now.events.jsonl", **header()) as log:
        for line in [*short_match(), *dealt]:
            log.write(line)
        rename_game(ids()[0], NAMES)
        delete_game(ids()[0])
        assert not log.path.exists()
        for line in short_match(60, "B", "6H")[1:]:
            log.write(line)
    [game] = read_games(log.path)
    assert (game.events, game.stocks) == (short_match(60, "B", "6H"), dealt[1:])


def test_a_game_whose_log_is_in_use_is_gone_at_once_and_erased_later(log, as_on_windows):
    first, second = ids()
    with log.open():
        delete_game(first)
    assert (ids(), len(clips_in(log.with_name("evening.report.html")))) == ([second], 3)
    finish_deleting()
    assert (ids(), "5H" in log.read_text()) == ([second], False)


def test_a_delete_that_is_refused_leaves_the_clips(log, monkeypatch):
    monkeypatch.setattr(logs, "_add", refuse(errno.EACCES))
    with pytest.raises(RefereeError, match="Cannot delete the game"):
        delete_game(ids()[0])
    assert (len(ids()), len(list(log.parent.glob("*.clips/*")))) == (2, 6)


def test_a_game_is_deleted_from_a_full_disk(log, monkeypatch):
    monkeypatch.setattr(logs, "_add", refuse(errno.ENOSPC))
    for game in ids():
        delete_game(game)
    assert [path.name for path in log.parent.iterdir()] == ["index.json"]


def test_a_game_does_not_wait_for_a_program_that_holds_the_logs(home):
    first, *rest = short_match()
    with EventLog(home / "games/now.events.jsonl", **header()) as log:
        with locked("logs"):
            log.write(first)
        assert log.is_behind
        for line in rest:
            log.write(line)
    assert read_games(log.path)[0].events == short_match()


def test_an_unfinished_game_is_not_lost_in_the_words_or_in_the_share(home):
    new_game = event(0, "correction", reason="new_game")
    write_log(home / "games/1.jsonl", [*short_match(), *short_match(60)[:4], new_game, *short_match(120)[:4]])
    ann = careers(load_history().games)[0]
    assert (ann.record, ann.trends[0].averages[-1]) == ("won 1 of 1 finished game, with 2 unfinished", 100)


@pytest.mark.parametrize("other", ["Zoe\u0308", "ZOË", "\uff3aoë", "Zo\u200bë"])
def test_two_spellings_of_a_name_are_one_player(other, home):
    with pytest.raises(RefereeError, match="different names"):
        player_names("Zoë", other)
    for number, name in enumerate(("Zoë", other)):
        write_log(home / f"games/{number}.jsonl", short_match(), a=name)
    assert [score.wins for score in head_to_head(load_history().games)] == [(2, 0)]
