"""Where the program's own files and the user's saved files live."""

import os
import secrets
import shutil
import sys
import tempfile
import unicodedata
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from datetime import datetime
from itertools import count
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path

_PACKAGE = Path(__file__).parents[1]
GAME_NAME_FORMAT = "%Y-%m-%d-%H%M%S"
_IN_USER_FOLDER = ("bookmarks", "decks", "games", "locks", "mistakes", "profiles", "settings.ini", "voices")
_SCRATCH, _WORKING = ".writing-", ".spit-referee-"
"""How the names of folders start that hold unfinished files: beside the finished ones, and among temporary files."""


def bundled(folder: str) -> Path:
    """A top-level folder of the checkout, such as `models`, which a wheel carries inside the package."""
    packed = _PACKAGE / "bundled" / folder
    return packed if packed.is_dir() else _PACKAGE.parent / folder


def user_folder() -> Path:
    """The home of saved decks, profiles, settings and games. It may not exist yet."""
    return Path(os.environ.get("SPIT_REFEREE_HOME") or user_data_path("spit-referee", appauthor=False))


def games_folder() -> Path:
    return user_folder() / "games"


def locked(name: str, patience_s: float = -1) -> FileLock:
    """Holds between processes as well as threads, and ends with its process. Giving up raises TimeoutError."""
    return FileLock(user_folder() / "locks" / name, patience_s, poll_interval=0.005)


def keep_private() -> None:
    """Whatever this process writes from now on, and whatever is in the user folder, is for its owner alone."""
    os.umask(0o077)
    folder = user_folder()
    with suppress(OSError):  # there is no folder yet, or its disk has no permissions
        found = list(folder.iterdir())
        own = [path for path in found if path.name in _IN_USER_FOLDER]
        # SPIT_REFEREE_HOME may name a folder that has other uses.
        for path in [folder, *own] if own == found else own:
            path.chmod(path.stat().st_mode & ~0o077)


def numbered(name: str) -> Iterator[str]:
    """`game`, `game-2`, `game-3` and so on."""
    yield name
    yield from (f"{name}-{number}" for number in count(2))


def new_game_file(suffix: str, date: datetime | None = None, folder_name: str = "games") -> Path:
    """Make an empty file in the user folder, named for its second. Two programs that ask at once get different ones."""
    folder = user_folder() / folder_name
    folder.mkdir(parents=True, exist_ok=True)
    names = numbered((date or datetime.now()).strftime(GAME_NAME_FORMAT))
    while True:
        with suppress(FileExistsError):
            path = folder / (next(names) + suffix)
            path.touch(exist_ok=False)
            return path


def new_log_file() -> Path:
    """Its name is part of its games' ids, which may outlast it, so no later log may have the same."""
    return new_game_file(f"-{secrets.token_hex(4)}.events.jsonl")


def saved_file(folder: str, name: str) -> Path:
    """A file in the user folder. Its name is the same in any case, as on Windows and macOS, where it may come from."""
    path = user_folder() / folder / fold_name(name)
    return path if path.exists() else next((p for p in path.parent.glob("*") if fold_name(p.name) == path.name), path)


def fold_name(name: str) -> str:
    return unicodedata.normalize("NFC", name.strip().lower())


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that becomes `path` only once it is whole, so a crash leaves the old file alone."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with _scratch_folder(path.parent, _SCRATCH) as folder:
        scratch = folder / path.name
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        scratch.replace(path)


@contextmanager
def working_file(name: str) -> Iterator[Path]:
    """A temporary file, for footage. On Linux it has no name, so that not even a kill leaves it behind."""
    if sys.platform == "linux" and Path("/proc/self/fd").is_dir():
        with tempfile.TemporaryFile() as file:
            yield Path(f"/proc/self/fd/{file.fileno()}")
    else:
        with working_folder() as folder:
            yield folder / name


def working_folder() -> AbstractContextManager[Path]:
    """A temporary folder. After a kill, the next run removes it."""
    return _scratch_folder(Path(tempfile.gettempdir()), _WORKING)


def sweep() -> None:
    """Remove the unfinished files of any run that was killed."""
    for folder in (user_folder(), *(user_folder() / name for name in _IN_USER_FOLDER), *games_folder().glob("*.clips")):
        _sweep(folder, _SCRATCH)
    with suppress(OSError):  # there is no temporary folder
        _sweep(Path(tempfile.gettempdir()), _WORKING)


@contextmanager
def _scratch_folder(parent: Path, prefix: str) -> Iterator[Path]:
    """Its lock shows that it is in use."""
    _sweep(parent, prefix)
    # Not `tempfile`: on Windows it retries a forbidden folder without end (cpython#66305).
    folder = parent / f"{prefix}{secrets.token_hex(6)}"
    with _cleared_afterwards(folder, 5):
        folder.mkdir(0o700 if prefix == _WORKING else 0o777)
        yield folder


def _sweep(parent: Path, prefix: str) -> None:
    with suppress(OSError):
        for left in {
            path.with_name(path.name[: len(prefix) + 12]) for path in parent.glob(prefix + "[0-9a-f]" * 12 + "*")
        }:
            with suppress(OSError), _cleared_afterwards(left, 0):
                pass


@contextmanager
def _cleared_afterwards(folder: Path, patience_s: float) -> Iterator[None]:
    lock = FileLock(f"{folder}.lock", patience_s)
    lock.acquire()
    try:
        yield
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        with suppress(OSError):  # Windows removes it on release
            Path(lock.lock_file).unlink()
        lock.release()
