"""Every game in the user folder, in brief."""

from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from referee.errors import RefereeError
from referee.events.standing import LANDINGS
from referee.record.game import GameRecord, read_games
from referee.record.header import versions
from referee.report.statistics import PlayerStatistics, statistics_for
from referee.rules import PLAYERS, Player
from referee.storage import replacing, user_folder

_INDEX = "index.json"
_INDEX_FORMAT = 2
"""Raise it when games are parted or counted differently, so that every log is read again."""
_OPENING_CARDS = 20


@dataclass(frozen=True)
class PastGame:
    id: str
    date: datetime
    names: dict[Player, str]
    finished: bool
    winner: Player | None
    deals: int
    duration_s: float
    rules: tuple[str, ...]
    statistics: dict[Player, PlayerStatistics]
    opening: str
    """Its first cards, by which a likely copy of it is found without reading every log."""

    def result_for(self, player: Player) -> str:
        if not self.finished:
            return "unfinished"
        return "draw" if self.winner is None else "won" if self.winner == player else "lost"


@dataclass(frozen=True)
class History:
    games: list[PastGame] = field(default_factory=list)
    """The oldest first."""
    skipped: list[str] = field(default_factory=list)
    """A sentence about each log that could not be read."""


@dataclass(frozen=True)
class _Indexed:
    stamp: str
    games: list[PastGame]


_INDEX_FILE = TypeAdapter(dict[str, _Indexed])


def games_folder() -> Path:
    return user_folder() / "games"


def logs() -> list[Path]:
    return sorted(games_folder().glob("[!.]*.jsonl"))


def game_id(log: Path, game: GameRecord) -> str:
    """It stays the same when another game in the log is deleted."""
    return f"{log.name.encode(errors='replace').decode()}@{game.start_t:.3f}"


def load_history() -> History:
    """A log is read only if it has changed since the index, which can be deleted at any time, was written."""
    index_path = games_folder() / _INDEX
    known, index, history = _read_index(index_path), {}, History()
    for log in logs():
        name = log.name.encode(errors="replace").decode()
        try:
            stat = log.stat()
            if not (log.is_file() and stat.st_size):  # a game that is just starting
                continue
            stamp = f"{_INDEX_FORMAT} {versions()['program']} {stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns}"
            entry = known.get(name)
            if entry is None or entry.stamp != stamp:
                games = read_games(log, with_rows=False)
                entry = _Indexed(stamp, [_in_brief(log, game) for game in games if game.was_played])
        except OSError as error:
            history.skipped.append(f"Cannot read {log}: {error.strerror}.")
        except RefereeError as error:
            history.skipped.append(str(error))
        else:
            index[name] = entry
            history.games.extend(entry.games)
    if index.keys() != known.keys() or any(entry is not known[name] for name, entry in index.items()):
        with suppress(OSError), replacing(index_path) as scratch:  # without it, the history only opens more slowly
            scratch.write_bytes(_INDEX_FILE.dump_json(index))
    history.games.sort(key=lambda game: game.date)
    return history


def cards_laid(game: GameRecord) -> list[str]:
    landed = sorted((event for event in game.events if event.type in LANDINGS), key=lambda event: event.t)
    return [f"{event.player}/{event.card}/{event.on}/{event.pile}" for event in landed]


def opening(game: GameRecord) -> str:
    return " ".join(cards_laid(game)[:_OPENING_CARDS])


def _read_index(path: Path) -> dict[str, _Indexed]:
    try:
        return _INDEX_FILE.validate_json(path.read_bytes())
    except (OSError, ValidationError):
        return {}


def _in_brief(log: Path, game: GameRecord) -> PastGame:
    ending = game.ending
    return PastGame(
        id=game_id(log, game),
        date=game.date,
        names=dict(game.names),
        finished=ending is not None,
        winner=ending.player if ending else None,
        deals=sum(event.type == "deal" for event in game.events),
        duration_s=round(game.end_t - game.start_t, 1),
        rules=game.rules.names,
        statistics={player: statistics_for(player, game.events) for player in PLAYERS},
        opening=opening(game),
    )
