"""The history as CSV: a row for each player in each game."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import fields

from referee.app.report.statistics import PlayerStatistics
from referee.games.history.past import Result
from referee.rules import PLAYERS, opponent

_STATISTICS = [field.name for field in fields(PlayerStatistics)]
_COLUMNS = ["game", "date", "player", "opponent", "seat", "result", "deals", "duration_s", "rules", *_STATISTICS]
_NOT_TEXT = re.compile(r"\s*[-=+@＝＋－＠]|\s*[\d.($#]|(true|false)\s*$", re.IGNORECASE)  # noqa: RUF001
"""What a spreadsheet would take for a formula, a number, a date, an error or a truth value."""


def history_csv(games: Sequence[Result]) -> bytes:
    """With a byte-order mark, without which Excel garbles accents."""
    text = io.StringIO(newline="")
    writer = csv.writer(text)
    writer.writerow(_COLUMNS)
    for number, game in enumerate(games, 1):
        for player in PLAYERS:
            names = (_as_text(game.names[who]) for who in (player, opponent(player)))
            facts = [player, game.result_for(player), game.deals, game.duration_s, " ".join(game.rules) or "standard"]
            figures = (getattr(game.statistics[player], name) for name in _STATISTICS)
            rounded = (figure and round(figure, 2) for figure in figures)
            writer.writerow([number, f"{game.date:%Y-%m-%d %H:%M:%S}", *names, *facts, *rounded])
    return text.getvalue().encode("utf-8-sig")


def _as_text(name: str) -> str:
    """Where cells are parted by semicolons or tabs, what follows one would start a cell of its own."""
    return "".join("'" + part if _NOT_TEXT.match(part) else part for part in re.split(r"(?<=[;\t\r\n])", name))
