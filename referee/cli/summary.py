"""A game in a few lines of text."""

from collections import Counter
from collections.abc import Mapping, Sequence

from referee.cli.terminal import clock
from referee.events.calls import Call
from referee.events.event import Event
from referee.events.standing import standing
from referee.record.game import GameRecord
from referee.rules import PLAYERS, Player


def caption(event: Event, call: Call) -> str:
    return f"{clock(event.decided):>8}  {call.text}"


def summary(events: Sequence[Event], names: Mapping[Player, str], missed_s: float = 0.0) -> str:
    events = [event for event in standing(events) if event.reason != "too_late"]
    totals = Counter(event.type for event in events)
    lines = [f"{_count(totals['deal'], 'deal')}, {_count(totals['stall'], 'stall')}."]
    for player in PLAYERS:
        own = Counter(event.type for event in events if event.player == player)
        counts = (_count(own[kind], kind.replace("_", " ")) for kind in ("play", "illegal_play", "foul"))
        lines.append(f"{names[player]}: {', '.join(counts)}.")
    for end in (event for event in events if event.type == "game_end"):
        lines.append(f"{names[end.player]} won the game." if end.player else "The game was a draw.")
    if missed_s:
        lines.append(f"The referee missed {clock(missed_s)} of the game, so these counts may be too low.")
    return "\n".join(lines)


def summaries(games: Sequence[GameRecord], missed_s: float = 0.0) -> str:
    if len(games) == 1:
        return summary(games[0].events, games[0].names, missed_s)
    lines = [f"{_count(len(games), 'game')}."]
    for number, game in enumerate(games, 1):
        missed = missed_s if number == len(games) else 0.0
        lines.append(f"Game {number}, from {clock(game.start_t)}: {summary(game.events, game.names, missed)}")
    return "\n".join(lines)


def _count(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
