"""Renaming and deleting games, and choosing which result of one counts."""

import errno
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from referee.common.errors import RefereeError
from referee.common.storage import sweep
from referee.games.events.event import Event
from referee.games.events.lines import Line
from referee.games.events.log import add_lines, erase_lines
from referee.games.events.marks import Deletion
from referee.games.history.clips import beside, delete_clips
from referee.games.history.past import load_history, result_id
from referee.games.history.recordings import delete_recordings, only_of, recordings
from referee.games.history.shelf import Finder, Shelf, changing, remake_report
from referee.games.record.game import GameRecord
from referee.games.record.sitting import read_sitting
from referee.rules import Player


def find_game(wanted_id: str) -> tuple[Path, GameRecord]:
    return Finder().find(wanted_id)


def rename_game(wanted_id: str, names: Mapping[Player, str]) -> None:
    with changing("rename the players"):
        shelf = Shelf()
        shelf.rename(wanted_id, names, shelf.find(wanted_id)[1])


def choose_result(wanted_id: str) -> None:
    with changing("change the result"):
        Shelf().make_it_count(wanted_id)


def delete_game(wanted_id: str) -> None:
    """With all its results, clips and recordings. The other games in its log stay, and a recording that shows one."""
    with changing("delete the game"):
        shelf = Shelf()
        delete_recordings(only_of(shelf.result(wanted_id).game, recordings(shelf.history)))
        for result in shelf.results_with(wanted_id):
            log, game = shelf.find(result.id)
            try:
                add_lines(log, [Deletion(game.start_t, game.end_t)])
            except OSError as error:
                if error.errno not in (errno.ENOSPC, errno.EDQUOT):  # deleting is how a full disk gets room
                    raise
            _erase(log, result.id)
    sweep()
    load_history()  # so that the index forgets it too


def finish_deleting() -> None:
    """Erase what was left by a run that was killed, or that found a file in use."""
    with suppress(RefereeError), changing("delete a game"):
        for log in load_history().unerased:
            _erase(log)


def _erase(log: Path, also_id: str | None = None) -> None:
    """The log goes last, as it is what says that there is something to erase."""

    def doomed_and_kept() -> tuple[list[GameRecord], list[GameRecord]]:
        games = read_sitting(log).games(with_deleted=True)
        doomed = [game for game in games if game.is_deleted or result_id(log, game) == also_id]
        return doomed, [game for game in games if not any(game is other for other in doomed)]

    def erasures() -> dict[int, Line | None] | None:
        doomed, kept = doomed_and_kept()  # again, as a game may be going on
        erased: dict[int, Line | None] = {number: None for game in doomed for number in game.lines}
        for game in doomed:  # the games on either side must not run together
            erased[min(game.lines)] = Event("correction", game.start_t, game.start_t, reason="new_game")
        return erased if kept else None

    doomed, kept = doomed_and_kept()
    delete_clips(log, (event for game in doomed for event in game.events))
    if not kept and beside(log, ".clips").exists():
        shutil.rmtree(beside(log, ".clips"))
    remake_report(log, kept)
    with suppress(PermissionError):  # on Windows, while another program has it open
        erase_lines(log, erasures)
