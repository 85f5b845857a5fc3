"""How long a log of many games takes to add to the history, and to add again."""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.history import true_lines
from benchmarks.process import measure
from datasets.simulator import play_game
from referee.games.events.calls import DEFAULT_NAMES
from referee.games.events.lines import Line
from referee.games.events.log import log_bytes
from referee.games.record.header import header_for
from referee.rules import Rules

_GAMES = 200


def run(data: Path | None) -> None:
    lines, start_t = list[Line](), 0.0
    for game in map(play_game, range(_GAMES)):
        lines += true_lines(game, start_t)
        start_t += game.duration_s
    with TemporaryDirectory() as home:
        log = Path(home) / "many.events.jsonl"
        log.write_bytes(log_bytes(header_for("live", "camera", DEFAULT_NAMES, Rules(), None), lines))
        for when in ("first", "second"):
            usage = measure("referee", ["review", log, "--keep"], home=Path(home))
            print(f"review --keep of {_GAMES} games in {len(lines)} lines, the {when} time: {usage.cpu_s:.1f} s of CPU")
