"""Videos recorded at the table. Each is named for when it began, and belongs to the games that it shows."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from pathlib import Path

from referee.common.errors import RefereeError
from referee.common.storage import games_folder
from referee.games.history.past import History, Result
from referee.games.record.header import file_date

_LEAST_SHARED_S = 6.0
"""A recording ends once the next game is called, and so may hold a little of it."""


@dataclass(frozen=True)
class Recorded:
    path: Path
    date: datetime
    size_bytes: int
    games: tuple[str, ...]
    """Their ids. Earlier versions recorded a whole sitting in one file."""


def recording_files() -> dict[str, Path]:
    """By their names, as text."""
    paths = sorted(games_folder().glob("[!.]*.mp4"))
    return {path.name.encode(errors="replace").decode(): path for path in paths if path.is_file()}


def recordings(history: History) -> dict[str, Recorded]:
    live = [result for results in history.results.values() for result in results if result.is_live]
    found = {}
    for name, path in recording_files().items():
        with suppress(OSError):  # it has just been deleted
            if size_bytes := path.stat().st_size:
                date = file_date(path, name)
                found[name] = Recorded(path, date, size_bytes, _games_in(date, _duration_s(path, size_bytes), live))
    return found


def only_of(game_id: str, among: Mapping[str, Recorded]) -> list[Path]:
    return [each.path for each in among.values() if each.games == (game_id,)]


def delete_recordings(paths: Iterable[Path]) -> None:
    for path in paths:
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            raise RefereeError(f"Cannot delete {path}: {error.strerror}. It may be in use.") from None


def _games_in(date: datetime, duration_s: float, results: Sequence[Result]) -> tuple[str, ...]:
    def is_shown(result: Result) -> bool:
        start_s = (result.date - date).total_seconds()
        shared_s = min(duration_s, start_s + result.duration_s) - max(0.0, start_s)
        return shared_s > min(_LEAST_SHARED_S, duration_s / 2, result.duration_s / 2)

    return tuple(dict.fromkeys(result.game for result in results if is_shown(result)))


@cache
def _duration_s(path: Path, _size_bytes: int) -> float:
    from referee.sources import open_video

    with suppress(RefereeError), open_video(path) as video:
        return video.duration_s or 0.0
    return 0.0
