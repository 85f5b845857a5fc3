"""Adding, renaming and deleting games."""

import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from referee.display.clips import Clips
from referee.errors import RefereeError
from referee.events.lines import Line
from referee.events.log import edit_log, log_bytes, read_lines
from referee.events.stocks import Renaming
from referee.history.clips import beside, clips_beside, delete_clips, save_clips
from referee.history.past import PastGame, cards_laid, game_id, load_history, logs, opening
from referee.record.game import GameRecord, read_games, split_games
from referee.record.header import date_of
from referee.report.html import write_report
from referee.rules import Player
from referee.storage import new_game_file, replacing

_SAME_CARDS = 8
"""Of the first twenty laid, by the same player on the same card. Two different games seldom share two."""
_SHARE_OF_A_COPY = 0.7
"""Of all its cards. Two viewings of one game read a few differently."""


class Added(NamedTuple):
    ids: list[str]
    """Of every game that was offered, whether it is new or was there already."""
    new: int

    @property
    def words(self) -> str:
        old = len(self.ids) - self.new
        if not self.new:
            return (
                "It is in the history already." if old else "No card was played, so nothing was added to the history."
            )
        added = f"Added {self.new} game{'s' * (self.new > 1)} to the history."
        return added + (f" {old} {'was' if old == 1 else 'were'} there already." if old else "")


def add_log(path: Path, names: Mapping[Player, str] | None = None) -> Added:
    header, numbered = read_lines(path)
    lines = list(numbered.values())
    if names:
        lines += [Renaming(game.start_t, lines[-1].decided, names) for game in read_games(path)]
    return add_games(header | {"date": date_of(header, path).isoformat()}, lines, clips_beside(path))


def add_games(header: Mapping[str, Any], lines: Sequence[Line], clips: Clips) -> Added:
    """A game is known by its cards, so it is added once, whatever its video is called or was converted to."""
    date = datetime.fromisoformat(header["date"]).replace(tzinfo=None)
    games = [game for game in split_games(header, enumerate(lines), date) if game.was_played]
    past = load_history().games
    twins = [_twin_of(game, past) for game in games]
    if all(twins):
        return Added([twin for twin in twins if twin], 0)
    left_out = {number for game, twin in zip(games, twins, strict=True) if twin for number in game.lines}
    with _as_refusal("add to the history"):
        log = new_game_file(".events.jsonl", date)
        with replacing(log) as scratch:
            scratch.write_bytes(log_bytes(header, (line for n, line in enumerate(lines) if n not in left_out)))
        for game in read_games(log):
            save_clips(log, game.events, clips)
    return Added([twin or game_id(log, game) for game, twin in zip(games, twins, strict=True)], twins.count(None))


def find_game(wanted_id: str) -> tuple[Path, GameRecord]:
    """Only among the user folder's logs: an id comes from a page, and must not name any other file."""
    log_name = wanted_id.rpartition("@")[0]
    for log in (log for log in logs() if log.name.encode(errors="replace").decode() == log_name):
        for game in read_games(log):
            if game_id(log, game) == wanted_id:
                return log, game
    raise RefereeError("That game is no longer in the history.")


def rename_game(wanted_id: str, names: Mapping[Player, str]) -> None:
    log, game = find_game(wanted_id)

    def renaming() -> tuple[set[int], list[Line]]:
        last_s = max(line.decided for line in read_lines(log)[1].values())
        return set(), [Renaming(game.start_t, last_s, names)]

    edit_log(log, renaming)
    _remake_report(log)


def delete_game(wanted_id: str) -> None:
    """With its clips. The other games in its log stay."""
    log, game = find_game(wanted_id)

    def deletion() -> tuple[set[int], list[Line]] | None:
        games = read_games(log)
        dropped = {number for each in games if game_id(log, each) == wanted_id for number in each.lines}
        return (dropped, []) if len(games) > 1 else None

    with _as_refusal("delete the game"):
        delete_clips(log, game.events)
        edit_log(log, deletion)
        if not log.exists():
            shutil.rmtree(beside(log, ".clips"), ignore_errors=True)
        _remake_report(log)
    load_history()  # so that the index forgets it too


def _remake_report(log: Path) -> None:
    """The report that a live run left beside its log."""
    if not (report := beside(log, ".report.html")).is_file():
        return
    if log.exists():
        write_report(report, read_games(log), clips_beside(log))
    else:
        report.unlink()


def _twin_of(game: GameRecord, past: Sequence[PastGame]) -> str | None:
    cards = set(opening(game).split())
    for other in past:
        others = set(other.opening.split())
        if (cards == others or len(cards & others) >= _SAME_CARDS) and _is_copy(game, find_game(other.id)[1]):
            return other.id
    return None


def _is_copy(game: GameRecord, kept: GameRecord) -> bool:
    """Games that begin alike may end otherwise, and what was kept may be only the start of this one."""
    cards, kept_cards = set(cards_laid(game)), set(cards_laid(kept))
    if game.ending is None:
        return len(cards & kept_cards) >= _SHARE_OF_A_COPY * len(cards)
    # A finished game that was seen poorly must not be won twice.
    ends_alike = kept.ending is not None and kept.ending.player == game.ending.player
    return ends_alike and len(cards & kept_cards) >= _SHARE_OF_A_COPY * min(len(cards), len(kept_cards))


@contextmanager
def _as_refusal(doing: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise RefereeError(f"Cannot {doing}: {error.filename or 'the user folder'}: {error.strerror}.") from None
