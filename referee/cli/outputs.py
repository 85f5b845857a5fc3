"""Chooses where results go. A command may replace what it can make again, and nothing else."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from pathlib import Path
from typing import Any, Literal, TypeAlias

from referee.common.errors import RefereeError
from referee.common.storage import numbered
from referee.games.events.log import EventLog, read_header, read_log

Command: TypeAlias = Literal["live", "review", "demo"]

_REPORT_HEAD = re.compile(r'· Spit Referee</title>\s*<link rel="icon" href="data:'.encode())
_HEAD_BYTES = 4000


def unused_names(stem: Path, suffixes: Sequence[str]) -> list[Path]:
    """`game.html`, or else `game-2.html` and so on: one number for all the suffixes."""
    choices = ([stem.parent / (name + suffix) for suffix in suffixes] for name in numbered(stem.name))
    return next(paths for paths in choices if not any(map(os.path.lexists, paths)))


def open_log(path: Path, header: Mapping[str, Any]) -> EventLog:
    return EventLog(path, replace=check_log(path, header["command"], header["source"]), **header)


def check_log(path: Path, command: Command, source: str) -> bool:
    """Refuses a place where this command's log may not go. True if it will replace an earlier one."""
    _refuse_unwritable(path)
    if not _holds_something(path):
        return False
    header = read_header(path)
    if header is None:
        raise RefereeError(f"{path} exists and is not an event log. Give --events a new name.")
    if "command" in header:
        can_be_made_again = header["command"] == command
    else:  # Early logs do not say what wrote them. Only a live game has a camera, or a player's corrections.
        can_be_made_again = header.get("source") == source and all(e.type != "correction" for e in read_log(path)[1])
    if command == "live" or not can_be_made_again:
        raise RefereeError(f"{path} holds an earlier game, which would be lost. Give --events a new name.")
    return True


def check_report(path: Path) -> None:
    _refuse_unwritable(path)
    if os.path.lexists(path) and not (path.is_file() and (not _holds_something(path) or _is_report(path))):
        raise RefereeError(f"{path} exists and is not a report. Give --report a new name.")
    if _holds_something(path) and _was_left_by_live(path):
        raise RefereeError(f"{path} holds the replays of a live game, which would be lost. Give --report a new name.")


def check_csv(path: Path, first_line: bytes) -> None:
    """Only an export with its columns untouched is replaced."""
    _refuse_unwritable(path)
    if _holds_something(path):
        with path.open("rb") as file:
            if file.read(len(first_line)) != first_line:
                raise RefereeError(f"{path} exists and is not an earlier export. Give --csv a new name.")
    elif os.path.lexists(path) and not path.is_file():
        raise RefereeError(f"{path} is not an ordinary file. Give --csv a new name.")


def check_new(path: Path, option: str) -> None:
    _refuse_unwritable(path)
    if os.path.lexists(path):
        raise RefereeError(f"{path} already exists. Give {option} a new name.")


def check_mp4(path: Path) -> None:
    _refuse_unwritable(path)
    # In `review --mp4 a.mp4 b.mp4`, a.mp4 is more likely a game than a place for the result.
    if os.path.lexists(path):
        raise RefereeError(f"{path} already exists, and a video is never replaced. Give --mp4 a new name.")


def refuse_clashes(inputs: Iterable[Path], outputs: Iterable[Path | None]) -> None:
    named = [output for output in outputs if output]
    for source in inputs:
        for output in named:
            if _same(source, output):
                kind = "log" if read_header(source) else "video"
                raise RefereeError(f"{output} is the {kind} itself. Choose another name for the output.")
    for first, second in combinations(named, 2):
        if _same(first, second):
            raise RefereeError(f"{first} is named for two outputs. Give each its own name.")


def _same(first: Path, second: Path) -> bool:
    try:
        return first.samefile(second)
    except OSError:
        return os.path.realpath(first) == os.path.realpath(second)


def _refuse_unwritable(path: Path) -> None:
    try:
        nearest = next(place for place in (path, *path.absolute().parents) if place.exists())
    except OSError as error:
        raise RefereeError(f"Cannot write {path}: {error.strerror}.") from None
    if nearest is path and path.is_dir():
        raise RefereeError(f"Cannot write {path}: it is a folder. Name a file.")
    if nearest is not path and not nearest.is_dir():
        raise RefereeError(f"Cannot write {path}: {nearest} is not a folder.")
    if not os.access(nearest, os.R_OK | os.W_OK if nearest.is_file() else os.W_OK):
        raise RefereeError(f"Cannot write {path}: permission is denied.")


def _holds_something(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


def _is_report(path: Path) -> bool:
    with path.open("rb") as file:
        return _REPORT_HEAD.search(file.read(_HEAD_BYTES)) is not None


def _was_left_by_live(report: Path) -> bool:
    from referee.games.history.clips import beside

    logs = (path for path in report.parent.iterdir() if beside(path, ".report.html") == report)
    return any((read_header(log) or {}).get("command") == "live" for log in logs)
