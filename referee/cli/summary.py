"""A game in a few lines of text."""

from collections import Counter
from collections.abc import Mapping, Sequence

from referee.cli.terminal import clock
from referee.errors import RefereeError
from referee.events.calls import Call
from referee.events.event import Event
from referee.rules import PLAYERS, Player


def caption(event: Event, call: Call) -> str:
    return f"{clock(event.decided):>8}  {call.text}"


def summary(events: Sequence[Event], names: Mapping[Player, str]) -> str:
    events = [event for event in events if event.reason != "too_late"]
    totals = Counter(event.type for event in events)
    lines = [f"{_count(totals['deal'], 'deal')}, {_count(totals['stall'], 'stall')}."]
    for player in PLAYERS:
        own = Counter(event.type for event in events if event.player == player)
        counts = (_count(own[kind], kind.replace("_", " ")) for kind in ("play", "illegal_play", "foul"))
        lines.append(f"{names[player]}: {', '.join(counts)}.")
    for end in (event for event in events if event.type == "game_end"):
        lines.append(f"{names[end.player]} won the game." if end.player else "The game was a draw.")
    return "\n".join(lines)


def no_layout(name: str) -> RefereeError:
    return RefereeError(
        f"No Spit layout was found in {name}. Both rows must be in view, from above and well lit. "
        "If the rows are dealt by a house rule, name it with --rule."
    )


def _count(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
