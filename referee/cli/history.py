"""`spit-referee history`: past games, scores and trends."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from referee.cli import options
from referee.cli.outputs import check_csv
from referee.cli.terminal import show, warn
from referee.common.errors import RefereeError
from referee.common.storage import replacing

if TYPE_CHECKING:
    from referee.games.history.past import Result

_BARS = "▁▂▃▄▅▆▇█"
_CHART_GAMES = 40


def history(
    csv: Annotated[
        Path | None, typer.Option("--csv", metavar="FILE", help="Write a row for each player in each game.")
    ] = None,
    page: Annotated[bool, typer.Option("--page", help="Open it in the browser, to replay, rename or delete.")] = False,
    port: options.Port = 0,
) -> None:
    """List past games, with head-to-head scores and each player's trends."""
    from referee.games.history.past import load_history

    past = load_history()
    if past.unerased:
        from referee.games.history.edits import finish_deleting

        finish_deleting()
    if csv:
        _export(csv, past.games)
    elif not page:
        _list(past.games)
    for trouble in past.skipped:
        warn(f"Skipped: {trouble}")
    if page:
        _serve(port)


def _list(games: Sequence["Result"]) -> None:
    from referee.app.display.wording import clock
    from referee.games.history.scores import RECENT_GAMES, careers, head_to_head

    if not games:
        show("No games yet. Play one, or add a video with: spit-referee review VIDEO --keep")
        return
    for game in games:
        result = f"{game.names[game.winner]} won" if game.winner else game.result_for("A")
        deals = game.kind if game.deals is None else f"{game.deals} deal{'s' * (game.deals != 1)}"
        players = f"{game.names['A']} v {game.names['B']}"
        show(f"{game.date:%Y-%m-%d %H:%M}  {players}: {result}, {deals}, {clock(game.duration_s)}")
    show("\nHead to head")
    for score in head_to_head(games):
        others = "".join(f", {n} {word}" for n, word in ((score.draws, "drawn"), (score.unfinished, "unfinished")) if n)
        show(f"  {score.names[0]} {score.wins[0]} - {score.wins[1]} {score.names[1]}{_at(score.kind)}{others}")
    show(f"\nTrends, each as the average of the last {RECENT_GAMES} games")
    for career in careers(games):
        show(f"  {career.name}{_at(career.kind)}: {career.record}")
        for trend in (trend for trend in career.trends if trend.averages):
            now = f"{trend.averages[-1]:g}{trend.unit}"
            show(f"    {trend.label:<24}{now:>8}  {_chart(trend.averages[-_CHART_GAMES:])}")


def _at(kind: str) -> str:
    return "" if kind == "Spit" else f", at {kind}"


def _chart(values: Sequence[float]) -> str:
    least, spread = min(values), max(values) - min(values)
    return "".join(_BARS[round((len(_BARS) - 1) * ((value - least) / spread if spread else 0.5))] for value in values)


def _export(path: Path, games: Sequence["Result"]) -> None:
    from referee.games.history.spreadsheet import history_csv

    check_csv(path, history_csv([]))
    try:
        with replacing(path) as scratch:
            scratch.write_bytes(history_csv(games))
    except OSError as error:
        raise RefereeError(f"Cannot write {path}: {error.strerror}.") from None
    show(f"Wrote {path}")


def _serve(port: int) -> None:
    from referee.app.page.history import history_routes
    from referee.app.page.host import hosting
    from referee.app.page.server import make_server
    from referee.cli.browser import announce

    with hosting(lambda door: make_server("history.html", history_routes(), door), port) as door:
        announce(door)
        show("Ctrl-C closes it.")
        with suppress(KeyboardInterrupt):
            while not threading.Event().wait(0.5):  # Windows cannot interrupt an endless wait
                pass
