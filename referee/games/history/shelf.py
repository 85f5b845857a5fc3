"""The history, held for a change. Each change takes effect with one line or one new file, so a kill spoils none."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from referee.app.report.html import write_report
from referee.common.errors import RefereeError
from referee.common.storage import locked
from referee.games.events.log import add_lines
from referee.games.events.marks import Filing, Renaming
from referee.games.history.carrying import Bridge
from referee.games.history.clips import beside, clips_beside
from referee.games.history.past import Result, load_history, logs, result_id
from referee.games.record.game import GameRecord
from referee.games.record.sitting import read_games
from referee.rules import Player

GONE = "That game is no longer in the history."


class Finder:
    """Reads each log once."""

    def __init__(self) -> None:
        self._logs = logs()
        self._games_in = cache(lambda log: {result_id(log, game): game for game in read_games(log)})

    def find(self, wanted_id: str) -> tuple[Path, GameRecord]:
        """Only among the user folder's logs: an id comes from a page, and must not name any other file."""
        log = self._logs.get(wanted_id.rpartition("@")[0])
        if not (log and (game := self._games_in(log).get(wanted_id))):
            raise RefereeError(GONE)
        return log, game


class Shelf(Finder):
    def __init__(self) -> None:
        self.history = load_history()
        self._by_id = {result.id: result for results in self.history.results.values() for result in results}
        super().__init__()

    def result(self, wanted_id: str) -> Result:
        if wanted_id not in self._by_id:
            raise RefereeError(GONE)
        return self._by_id[wanted_id]

    def results_with(self, wanted_id: str) -> list[Result]:
        """All those of the same game. The last is the one that counts."""
        return self.history.results[self.result(wanted_id).game]

    def file(self, wanted_id: str, game_id: str, rank: int) -> None:
        log, game = self.find(wanted_id)
        add_lines(log, [Filing(game.start_t, game.end_t, game_id, rank)])

    def make_it_count(self, wanted_id: str) -> None:
        if (counting := self.results_with(wanted_id)[-1]).id != wanted_id:
            self.file(wanted_id, counting.game, counting.rank + 1)

    def rename(self, wanted_id: str, names: Mapping[Player, str], seated_as: GameRecord) -> None:
        """In every result of that game."""
        for result in self.results_with(wanted_id):
            log, game = self.find(result.id)
            if (seated := Bridge(seated_as, game).seated(names)) != game.names:
                add_lines(log, [Renaming(game.start_t, game.end_t, seated)])
            remake_report(log)


@contextmanager
def changing(doing: str) -> Iterator[None]:
    """No other program changes the history meanwhile."""
    try:
        with locked("history"):
            yield
    except OSError as error:
        raise RefereeError(f"Cannot {doing}: {error.filename or 'the user folder'}: {error.strerror}.") from None


def remake_report(log: Path, games: Sequence[GameRecord] | None = None) -> None:
    """The report that a live run left beside its log. By default it has all the log's games."""
    if not (report := beside(log, ".report.html")).is_file():
        return
    if games := read_games(log) if games is None else games:
        write_report(report, games, clips_beside(log))
    else:
        report.unlink()
