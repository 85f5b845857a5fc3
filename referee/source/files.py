"""The checks that come before reading any file of pictures."""

from pathlib import Path

from referee.errors import RefereeError


def require_readable(path: Path) -> None:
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
