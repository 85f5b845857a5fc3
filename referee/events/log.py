"""The event log: JSON Lines, a header and then one event a line, whole after every event."""

import errno
import json
import os
from contextlib import suppress
from io import FileIO
from pathlib import Path
from typing import Any, Self

from referee.errors import RefereeError
from referee.events.event import Event

FORMAT = 1
_LONGEST_HEADER_BYTES = 10_000


class EventLog:
    """Writes each event as it comes, to a new file, an empty one or a device."""

    def __init__(self, path: Path, *, replace: bool = False, **header: object) -> None:
        """With `replace`, a file that is at `path` is kept until there is an event to replace it with."""
        self.path = path
        self.started = False
        """True once the file at `path` is this log."""
        self._file: FileIO | None = None
        self._unwritten = _line({"type": "header", "format": FORMAT, **header})
        self._whole_bytes = 0
        self._has_events = self._claimed = False
        try:
            self._existed = path.exists()
            if not (self._existed and replace):
                self._claim()
        except OSError as error:
            raise self._failure(error) from None

    def write(self, event: Event) -> None:
        """Raises RefereeError if the disk is full. The file stays whole, and the next write tries this event again."""
        self._unwritten += _line(event.to_json())
        self._has_events = True
        try:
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

    def _make_private(self) -> None:
        if self.path.is_file():
            with suppress(OSError):  # some disks have no permissions
                self.path.chmod(0o600)

    def _flush(self) -> None:
        if self._file is None:
            if self.path.is_file():  # give up the old log only once the disk is seen to take the new one
                with FileIO(self.path, "a") as old:
                    _append(old, self._unwritten, old.tell())
            self._file, self.started = FileIO(self.path, "w"), True
            self._make_private()
        _append(self._file, self._unwritten, self._whole_bytes)
        self._whole_bytes += len(self._unwritten)
        self._unwritten = b""

    def _failure(self, error: OSError) -> RefereeError:
        return RefereeError(f"Cannot write the event log {self.path}: {error.strerror}.")


def read_header(path: Path) -> dict[str, Any] | None:
    """None if the file is not an event log. It may be anything, so only its start is read."""
    with suppress(OSError, ValueError, TypeError, RecursionError), path.open("rb") as file:
        header = dict(json.loads(file.readline(_LONGEST_HEADER_BYTES)))
        if header.get("type") == "header" and header.get("format") == FORMAT:
            return header
    return None


def read_log(path: Path) -> tuple[dict[str, Any], list[Event]]:
    """The header and the events. A last line that a power cut left half written is ignored."""
    try:
        lines = path.read_text(encoding="utf-8-sig", errors="replace").split("\n")
    except OSError as error:
        raise RefereeError(f"Cannot read {path}: {error.strerror}.") from None
    header: dict[str, Any] = {}
    events = []
    for number, line in enumerate(lines, 1):
        try:
            if number == 1:
                header = dict(json.loads(line))
            elif line.strip():
                events.append(Event.from_json(json.loads(line)))
        except (ValueError, TypeError, AttributeError):
            if number < len(lines):
                raise RefereeError(f"{path}, line {number}, is not part of an event log.") from None
    if header.get("type") != "header" or header.get("format") != FORMAT:
        raise RefereeError(f"{path} is not an event log in format {FORMAT}.")
    return header, events


def _append(file: FileIO, lines: bytes, length_bytes: int) -> None:
    """All of the lines or none."""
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
