"""Every game in the user folder, in brief."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from referee.app.report.statistics import PlayerStatistics, statistics_for
from referee.common.errors import RefereeError
from referee.common.storage import games_folder, replacing
from referee.games.history.twins import trail_of
from referee.games.record.game import GameRecord
from referee.games.record.header import versions
from referee.games.record.sitting import read_sitting
from referee.rules import PLAYERS, Player

_INDEX = "index.json"
_INDEX_FORMAT = 5
"""Raise it when games are parted or counted differently, so that every log is read again."""


@dataclass(frozen=True)
class Result:
    """A game as it was refereed once."""

    id: str
    game: str
    """The id that all the results of one game share."""
    rank: int
    date: datetime
    source: str
    is_live: bool
    """It was refereed at the table, and so is dated by this computer's clock."""
    names: dict[Player, str]
    finished: bool
    winner: Player | None
    deals: int | None
    """None where the referee cannot tell one deal from the next, and in Speed."""
    duration_s: float
    rules: tuple[str, ...]
    statistics: dict[Player, PlayerStatistics]
    trail: str
    """Its cards, by which another result of the same game is found without reading every log."""

    @property
    def kind(self) -> str:
        return "Speed" if "speed" in self.rules else "Spit"

    def result_for(self, player: Player) -> str:
        if not self.finished:
            return "unfinished"
        return "draw" if self.winner is None else "won" if self.winner == player else "lost"


@dataclass(frozen=True)
class History:
    results: dict[str, list[Result]] = field(default_factory=dict)
    """Those of each game. The last is the one that counts."""
    skipped: list[str] = field(default_factory=list)
    """A sentence about each log that could not be read."""
    unerased: list[Path] = field(default_factory=list)
    """The logs that still hold a deleted game."""

    @property
    def games(self) -> list[Result]:
        """The oldest first."""
        return sorted((results[-1] for results in self.results.values()), key=lambda result: result.date)


@dataclass(frozen=True)
class _Indexed:
    stamp: str
    results: list[Result]
    holds_deleted: bool


_INDEX_FILE = TypeAdapter(dict[str, _Indexed])


def logs() -> dict[str, Path]:
    """By their names, as text."""
    return {_name(log): log for log in sorted(games_folder().glob("[!.]*.jsonl"))}


def result_id(log: Path, game: GameRecord) -> str:
    """It stays the same when another game in the log is deleted."""
    return f"{_name(log)}@{game.start_t:.3f}"


def load_history() -> History:
    """A log is read only if it has changed since the index, which can be deleted at any time, was written."""
    index_path = games_folder() / _INDEX
    known, index, history = _read_index(index_path), {}, History(defaultdict(list))
    for name, log in logs().items():
        try:
            if entry := _indexed(log, known.get(name)):
                index[name] = entry
                history.unerased.extend([log] * entry.holds_deleted)
        except (OSError, RefereeError) as error:
            if log.is_symlink() or log.exists():  # or else another program has just deleted it
                history.skipped.append(
                    f"Cannot read {log}: {error.strerror}." if isinstance(error, OSError) else str(error)
                )
    if index.keys() != known.keys() or any(entry is not known[name] for name, entry in index.items()):
        with suppress(OSError), replacing(index_path) as scratch:  # without it, the history only opens more slowly
            scratch.write_bytes(_INDEX_FILE.dump_json(index))
    for result in sorted((result for entry in index.values() for result in entry.results), key=lambda r: r.rank):
        history.results[result.game].append(result)
    return history


def _name(log: Path) -> str:
    return log.name.encode(errors="replace").decode()


def _read_index(path: Path) -> dict[str, _Indexed]:
    try:
        return _INDEX_FILE.validate_json(path.read_bytes())
    except (OSError, ValidationError):
        return {}


def _indexed(log: Path, known: _Indexed | None) -> _Indexed | None:
    stat = log.stat()
    if not (log.is_file() and stat.st_size):  # a game that is just starting
        return None
    stamp = f"{_INDEX_FORMAT} {versions()['program']} {stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns}"
    if known and known.stamp == stamp:
        return known
    sitting = read_sitting(log)
    games, is_live = sitting.games(with_deleted=True), sitting.header.get("command", "live") == "live"
    results = [_in_brief(log, game, is_live) for game in games if game.was_played and not game.is_deleted]
    return _Indexed(stamp, results, any(game.is_deleted for game in games))


def _in_brief(log: Path, game: GameRecord, is_live: bool) -> Result:
    ending, own_id = game.ending, result_id(log, game)
    return Result(
        id=own_id,
        game=game.filing.game if game.filing else own_id,
        rank=game.filing.rank if game.filing else 1,
        date=game.date,
        source=game.source.encode(errors="replace").decode(),
        is_live=is_live,
        names=dict(game.names),
        finished=ending is not None,
        winner=ending.player if ending else None,
        deals=game.deals if game.has_both_rows else None,
        duration_s=round(game.end_t - game.start_t, 1),
        rules=game.rules.names,
        statistics={player: statistics_for(player, game) for player in PLAYERS},
        trail=trail_of(game),
    )
