"""Clips go to a file with no name, so memory stays flat and a crash leaves no pictures."""

import os
import tempfile

from referee.common.errors import RefereeError


class Spool:
    """Use it from one thread."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115

    def add(self, data: bytes) -> tuple[int, int]:
        """Returns its offset and length."""
        offset, unwritten = self._file.seek(0, os.SEEK_END), data
        try:
            while unwritten:
                unwritten = unwritten[self._file.write(unwritten) :]
        except OSError as error:
            raise RefereeError(f"Cannot keep the clips in {tempfile.gettempdir()}: {error.strerror}.") from None
        return offset, len(data)

    def read(self, offset: int, length: int) -> bytes:
        self._file.seek(offset)
        return self._file.read(length)

    def close(self) -> None:
        self._file.close()
