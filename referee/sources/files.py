"""The checks that come before reading any file of pictures."""

import os
from pathlib import Path

from referee.common.errors import RefereeError
from referee.sources.addresses import redact


def require_readable(path: Path) -> None:
    if (shown := redact(str(path))) != str(path) and not os.path.lexists(path):
        raise RefereeError(
            f"{shown.removesuffix('...')}... does not exist. If it is a stream, use: spit-referee live --source URL"
        )
    try:
        if path.is_dir():
            raise RefereeError(f"{path} is a folder, not a file.")
        with path.open("rb") as file:
            if not file.read(1):
                raise RefereeError(f"{path} is empty.")
    except FileNotFoundError:
        raise RefereeError(f"{path} does not exist.") from None
    except OSError as error:
        raise RefereeError(f"Cannot read {path}: {error.strerror}.") from None
