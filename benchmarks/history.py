"""How long a thousand games take to open."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.process import measure
from datasets.simulator import Game, play_game
from referee.games.events.event import Event
from referee.games.events.lines import Line
from referee.games.events.log import log_bytes
from referee.games.events.stocks import StockTop
from referee.games.record.header import header_for

_GAMES, _DIFFERENT_GAMES = 1000, 10
_NAMES = ("Red", "Blue", "Green")


def run(data: Path | None) -> None:
    with TemporaryDirectory() as home:
        lines = write_games(Path(home) / "games", _GAMES)
        for when in ("never opened before", "opened again"):
            usage = measure("referee", ["history"], home=Path(home))
            print(
                f"history of {_GAMES} simulated games of {lines} lines each, {when}: "
                f"{usage.wall_s:.1f} s ({usage.cpu_s:.1f} s of CPU)"
            )


def write_games(folder: Path, count: int) -> int:
    """Returns the mean number of lines in a log."""
    folder.mkdir(parents=True)
    games = [play_game(seed) for seed in range(_DIFFERENT_GAMES)]
    logs = [list(true_lines(game)) for game in games]
    for number in range(count):
        first, second = (_NAMES[(number + seat) % len(_NAMES)] for seat in range(2))
        date = datetime(2025, 1, 1) + timedelta(hours=7 * number)
        header = header_for("live", "camera", {"A": first, "B": second}, games[0].rules, None, date)
        (folder / f"{number}.events.jsonl").write_bytes(log_bytes(header, logs[number % len(logs)]))
    return sum(map(len, logs)) // len(logs)


def true_lines(game: Game, start_t: float = 0.0) -> Iterator[Line]:
    """The true events, with about as many lines for the rows as the referee writes."""
    for record in game.truth:
        event = Event.from_json({**record, "t": start_t + record["t"], "decided": start_t + record["t"]})
        yield event
        yield StockTop(event.t, event.t, event.player or "A", 0, "face", event.card, 1)
