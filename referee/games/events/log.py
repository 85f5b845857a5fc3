"""The event log: JSON Lines, a header and then one event a line, whole after every event."""

import errno
import json
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from io import FileIO
from pathlib import Path
from typing import Any, Self

from referee.common.errors import RefereeError
from referee.common.storage import games_folder, locked, replacing
from referee.games.events.event import Event
from referee.games.events.lines import Line, parse_line
from referee.games.events.standing import LANDINGS

FORMAT = 1
LARGEST_BYTES = 50_000_000
"""About a hundred hours of play."""
_BRIEF_WAIT_S, _LAST_WAIT_S = 0.1, 30.0
"""For the lock on the history's logs. A game does not wait long, as its line can go with the next."""
_LONGEST_LINE_BYTES = 10_000


class EventLog:
    """Writes each event as it comes, to a new file, an empty one or a device.

    Another program may rename or delete a game in one of the history's logs at any time. So such a log is open only
    while a line is added, under their lock.
    """

    def __init__(self, path: Path, *, replace: bool = False, **header: object) -> None:
        """With `replace`, a file that is at `path` is kept until there is an event to replace it with."""
        self.path = path
        self.started = False
        """True once the file at `path` is this log."""
        self._file: FileIO | None = None
        self._header = self._unwritten = log_bytes(header, ())
        self._last_setup = self._unplayed = b""
        """With the header, what the next card needs before it if the log has been deleted."""
        self._waiting: list[Line] = []
        self._is_shared = False
        self._has_events = self._claimed = False
        try:
            self._existed = path.exists()
            if not (self._existed and replace):
                self._claim()
        except OSError as error:
            raise self._failure(error) from None

    def write(self, line: Line) -> None:
        """Raises RefereeError if the disk is full. The file stays whole, and the next write tries this line again."""
        self._unwritten += _line(line.to_json())
        self._waiting.append(line)
        self._has_events = True
        try:
            with suppress(TimeoutError):
                self._flush(_BRIEF_WAIT_S)
        except OSError as error:
            raise self._failure(error) from None

    @property
    def is_behind(self) -> bool:
        """Some events could not be written."""
        return self._has_events and bool(self._unwritten)

    def close(self) -> None:
        if self.started and self._unwritten:
            with suppress(OSError):
                self._flush(_LAST_WAIT_S)
        if self._file:
            self._file.close()
            self._file = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        self.close()
        if isinstance(error, RefereeError) and self._claimed and not self._has_events:
            with suppress(OSError):
                if self._existed:
                    os.truncate(self.path, 0)
                else:
                    self.path.unlink()

    def _claim(self) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        file = FileIO(self.path, "a" if self._existed else "x")
        if self.path.is_file() and file.tell():
            file.close()
            raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST))
        self._file, self.started, self._claimed = file, True, True
        self._make_private()
        self._flush(_LAST_WAIT_S)

    def _make_private(self) -> None:
        if self.path.is_file():
            with suppress(OSError):  # some disks have no permissions
                self.path.chmod(0o600)

    def _flush(self, patience_s: float) -> None:
        if self._is_shared:
            with locked("logs", patience_s):
                was_deleted = not (self.path.exists() and self.path.stat().st_size)
                _add(self.path, was_deleted * (self._header + self._last_setup + self._unplayed) + self._unwritten)
        else:
            self._write_to_own_file()
        for line in self._waiting:
            self._remember(line)
        self._unwritten, self._waiting = b"", []

    def _write_to_own_file(self) -> None:
        if self._file is None:
            if self.path.is_file():  # give up the old log only once the disk is seen to take the new one
                with FileIO(self.path, "a") as old:
                    _append(old, self._unwritten)
            self._file, self.started = FileIO(self.path, "w"), True
            self._make_private()
        _append(self._file, self._unwritten)
        if self.path.resolve().parent == games_folder().resolve():
            self._file.close()
            self._file, self._is_shared = None, True

    def _remember(self, line: Line) -> None:
        kind, reason = (line.type, line.reason) if isinstance(line, Event) else (None, None)
        if reason == "setup":
            self._last_setup = _line(line.to_json())
        elif kind in LANDINGS:
            self._unplayed = b""
        elif kind == "deal" or self._unplayed:
            self._unplayed = self._unplayed * (kind != "deal") + _line(line.to_json())

    def _failure(self, error: OSError) -> RefereeError:
        return RefereeError(f"Cannot write the event log {self.path}: {error.strerror}.")


def read_header(path: Path) -> dict[str, Any] | None:
    """None if the file is not an event log. It may be anything, so only its start is read."""
    if not path.is_file():  # reading a pipe would take its first line
        return None
    with suppress(OSError, ValueError, TypeError, RecursionError), path.open("rb") as file:
        header = dict(json.loads(file.readline(_LONGEST_LINE_BYTES)))
        if header.get("type") == "header" and header.get("format") == FORMAT:
            return header
    return None


def read_log(path: Path) -> tuple[dict[str, Any], list[Event]]:
    """The header and the events. A last line that a power cut left half written is ignored."""
    header, lines = read_lines(path, with_rows=False)
    return header, [line for line in lines.values() if isinstance(line, Event)]


def read_lines(path: Path, *, with_rows: bool = True) -> tuple[dict[str, Any], dict[int, Line]]:
    """The header, and every line of a known type by its number. The rows are half of a log, and seldom needed."""
    texts = _text(path).split("\n")
    header: dict[str, Any] = {}
    lines = {}
    for number, text in enumerate(texts, 1):
        try:
            if number == 1:
                header = dict(json.loads(text))
            elif not with_rows and text.startswith('{"type": "stock"') and text.endswith("}"):
                continue
            elif text.strip() and (line := parse_line(json.loads(text))):
                lines[number] = line
        except (ValueError, TypeError, KeyError, RecursionError):
            if number < len(texts):
                raise RefereeError(f"{path}, line {number}, is not part of an event log.") from None
    if header.get("type") != "header" or header.get("format") != FORMAT:
        raise RefereeError(f"{path} is not an event log in format {FORMAT}.")
    return header, lines


def log_bytes(header: Mapping[str, Any], lines: Iterable[Line]) -> bytes:
    """A whole log."""
    return _line({"type": "header", "format": FORMAT, **header}) + b"".join(_line(line.to_json()) for line in lines)


def add_lines(path: Path, lines: Iterable[Line]) -> None:
    """To one of the history's logs. Raises OSError."""
    with locked("logs"), _keeping_its_date(path):
        _add(path, b"".join(_line(line.to_json()) for line in lines))


def erase_lines(path: Path, erasures: Callable[[], Mapping[int, Line | None] | None]) -> None:
    """Only deleting a game takes anything out of a log. Raises OSError.

    `erasures` gives the numbers of the lines that go, each with any that takes its place, or None if the log goes.
    """
    with locked("logs"):
        if (erased := erasures()) is None:
            path.unlink()
            return
        with _keeping_its_date(path), replacing(path) as scratch, scratch.open("wb") as file:
            for number, text in enumerate(re.split("(?<=\n)", _text(path)), 1):
                if number not in erased:
                    file.write(text.encode())
                elif line := erased[number]:
                    file.write(_line(line.to_json()))


def logged_among(events: Iterable[Event], path: Path) -> list[Event]:
    """Those that are in a log that this run wrote. Raises OSError."""
    log = path.read_bytes() if path.exists() else b""
    return [event for event in events if _line(event.to_json()) in log]


@contextmanager
def _keeping_its_date(path: Path) -> Iterator[None]:
    """The time of its last change may be an early log's only date."""
    before = path.stat()
    yield
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def _add(path: Path, lines: bytes) -> None:
    """After the last whole line: a writer that was killed may have left half of one."""
    with FileIO(path, "a+") as file:
        size = file.seek(0, os.SEEK_END)
        file.seek(max(0, size - _LONGEST_LINE_BYTES))
        if last := file.readall().rpartition(b"\n")[2]:
            try:
                json.loads(last)
                lines = b"\n" + lines
            except (ValueError, RecursionError):
                file.truncate(size - len(last))
        _append(file, lines)


def _text(path: Path) -> str:
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            text = file.read(LARGEST_BYTES + 1)
    except OSError as error:
        raise RefereeError(f"Cannot read {path}: {error.strerror}.") from None
    if len(text) > LARGEST_BYTES:
        raise RefereeError(f"{path} is over {LARGEST_BYTES // 1_000_000} MB, the limit for an event log.")
    return text


def _append(file: FileIO, lines: bytes) -> None:
    """All of the lines or none."""
    length_bytes = os.fstat(file.fileno()).st_size
    try:
        while lines:
            lines = lines[file.write(lines) :]
    except OSError:
        with suppress(OSError):
            file.truncate(file.seek(length_bytes))
        raise


def _line(record: dict[str, Any]) -> bytes:
    # A file name that is not valid Unicode must not stop the log.
    return (json.dumps(record, ensure_ascii=False) + "\n").encode(errors="replace")
