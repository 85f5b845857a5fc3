"""A game in a few lines of text."""

from collections.abc import Sequence

from referee.app.report.stalls import stalls_in
from referee.app.report.statistics import tally
from referee.cli.terminal import clock
from referee.games.events.calls import Call
from referee.games.events.event import Event
from referee.games.record.doubts import doubts
from referee.games.record.game import GameRecord
from referee.rules import PLAYERS


def caption(event: Event, call: Call) -> str:
    return f"{clock(event.decided):>8}  {call.text}"


def summary(game: GameRecord, missed_s: float = 0.0) -> str:
    lines = [_outline(game)]
    kinds = ("play", "illegal_play", "foul") if game.has_both_rows else ("play", "illegal_play")
    for player in PLAYERS:
        own = tally(player, game.ledger.standing)
        lines.append(f"{game.names[player]}: {', '.join(_count(own[kind], kind.replace('_', ' ')) for kind in kinds)}.")
    if end := game.ending:
        lines.append(f"{game.names[end.player]} won the game." if end.player else "The game was a draw.")
    if missed_s:
        lines.append(f"The referee missed {clock(missed_s)} of the game, so these counts may be too low.")
    elif doubts(game) or not game.has_both_rows:
        lines.append("The referee was not sure of every card, and these counts are of those that it judged.")
    return "\n".join(lines)


def summaries(games: Sequence[GameRecord], missed_s: float = 0.0) -> str:
    if len(games) == 1:
        return summary(games[0], missed_s)
    lines = [f"{_count(len(games), 'game')}."]
    for number, game in enumerate(games, 1):
        lines.append(f"Game {number}, from {clock(game.start_t)}: {summary(game, missed_s * (number == len(games)))}")
    return "\n".join(lines)


def _outline(game: GameRecord) -> str:
    if game.rules.speed:
        return "Speed."
    if game.lacks_a_row:
        return "The referee could not follow both rows."
    stalls = stalls_in(game)
    return _count(game.deals, "deal") + ("." if stalls is None else f", {_count(stalls, 'stall')}.")


def _count(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
