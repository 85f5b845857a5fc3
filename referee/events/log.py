"""The event log: JSON Lines, a header and then one event a line, whole after every event."""

import errno
import json
import os
import threading
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from io import FileIO
from pathlib import Path
from typing import Any, Self

from referee.errors import RefereeError
from referee.events.event import Event
from referee.events.lines import Line, parse_line
from referee.storage import replacing

FORMAT = 1
LARGEST_BYTES = 50_000_000
"""About a hundred hours of play."""
_EDITING = threading.Lock()
"""A finished game can be renamed or deleted while the next is being written to the same log."""
_LONGEST_HEADER_BYTES = 10_000


class EventLog:
    """Writes each event as it comes, to a new file, an empty one or a device."""

    def __init__(self, path: Path, *, replace: bool = False, **header: object) -> None:
        """With `replace`, a file that is at `path` is kept until there is an event to replace it with."""
        self.path = path
        self.started = False
        """True once the file at `path` is this log."""
        self._file: FileIO | None = None
        self._header = self._unwritten = log_bytes(header, ())
        self._last_setup = b""
        self._has_events = self._claimed = False
        try:
            self._existed = path.exists()
            self._is_a_file = not self._existed or path.is_file()
            if not (self._existed and replace):
                self._claim()
        except OSError as error:
            raise self._failure(error) from None

    def write(self, line: Line) -> None:
        """Raises RefereeError if the disk is full. The file stays whole, and the next write tries this line again."""
        self._unwritten += _line(line.to_json())
        self._has_events = True
        if isinstance(line, Event) and line.reason == "setup":
            self._last_setup = _line(line.to_json())
        try:
            with _EDITING:
                self._follow_edits()
                self._flush()
        except OSError as error:
            raise self._failure(error) from None

    @property
    def is_behind(self) -> bool:
        """Some events could not be written."""
        return self._has_events and bool(self._unwritten)

    def close(self) -> None:
        if self._file:
            with suppress(OSError):
                self._flush()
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
        self._flush()

    def _follow_edits(self) -> None:
        """`edit_log` puts a new file at the path, or leaves none."""
        if self._file and self._is_a_file and not os.fstat(self._file.fileno()).st_nlink:
            edited = FileIO(self.path, "a")
            self._file.close()
            self._file = edited
            if not edited.tell():
                self._unwritten = self._header + self._last_setup + self._unwritten.removeprefix(self._header)
                self._make_private()

    def _make_private(self) -> None:
        if self.path.is_file():
            with suppress(OSError):  # some disks have no permissions
                self.path.chmod(0o600)

    def _flush(self) -> None:
        if self._file is None:
            if self.path.is_file():  # give up the old log only once the disk is seen to take the new one
                with FileIO(self.path, "a") as old:
                    _append(old, self._unwritten)
            self._file, self.started = FileIO(self.path, "w"), True
            self._make_private()
        _append(self._file, self._unwritten)
        self._unwritten = b""

    def _failure(self, error: OSError) -> RefereeError:
        return RefereeError(f"Cannot write the event log {self.path}: {error.strerror}.")


def read_header(path: Path) -> dict[str, Any] | None:
    """None if the file is not an event log. It may be anything, so only its start is read."""
    if not path.is_file():  # reading a pipe would take its first line
        return None
    with suppress(OSError, ValueError, TypeError, RecursionError), path.open("rb") as file:
        header = dict(json.loads(file.readline(_LONGEST_HEADER_BYTES)))
        if header.get("type") == "header" and header.get("format") == FORMAT:
            return header
    return None


def read_log(path: Path) -> tuple[dict[str, Any], list[Event]]:
    """The header and the events. A last line that a power cut left half written is ignored."""
    header, lines = read_lines(path, with_rows=False)
    return header, [line for line in lines.values() if isinstance(line, Event)]


def read_lines(path: Path, *, with_rows: bool = True) -> tuple[dict[str, Any], dict[int, Line]]:
    """The header, and every line of a known type by its number. The rows are half of a log, and seldom needed."""
    texts = _texts(path)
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


def edit_log(path: Path, edit: Callable[[], tuple[set[int], list[Line]] | None]) -> None:
    """`edit` gives the numbers of the lines to drop and the lines to add, or None to delete the log."""
    with _EDITING:
        try:
            if (changes := edit()) is None:
                return path.unlink()
            dropped, added = changes
            *whole, last = _texts(path)
            with suppress(ValueError, RecursionError):  # a line that was left half written goes
                json.loads(last)
                whole.append(last)
            kept = "".join(text + "\n" for number, text in enumerate(whole, 1) if number not in dropped)
            before = path.stat()
            with replacing(path) as scratch:
                scratch.write_bytes(kept.encode() + b"".join(_line(line.to_json()) for line in added))
                scratch.chmod(before.st_mode)
                os.utime(scratch, ns=(before.st_atime_ns, before.st_mtime_ns))  # it may be an early log's only date
        except OSError as error:
            raise RefereeError(f"Cannot change {path}: {error.strerror}.") from None


def _texts(path: Path) -> list[str]:
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            text = file.read(LARGEST_BYTES + 1)
    except OSError as error:
        raise RefereeError(f"Cannot read {path}: {error.strerror}.") from None
    if len(text) > LARGEST_BYTES:
        raise RefereeError(f"{path} is over {LARGEST_BYTES // 1_000_000} MB, the limit for an event log.")
    return text.split("\n")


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
