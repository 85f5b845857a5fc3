"""A game in a few lines of text."""

from collections import Counter
from collections.abc import Mapping, Sequence

from referee.cli.terminal import clock
from referee.errors import RefereeError
from referee.events.calls import Call
from referee.events.event import Event
from referee.events.standing import standing
from referee.rules import PLAYERS, Player
from referee.view import CameraView

_OBSTACLES = ("rule_mismatch", "profile_hides_table", "too_few_frames")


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


def nothing_refereed(name: str, events: Sequence[Event], camera: CameraView) -> RefereeError | None:
    """The error for a video that has ended with no game followed in it."""
    obstacles = [event for event in events if event.type == "notice" and event.reason in _OBSTACLES]
    if obstacles and not any(event.type in ("play", "illegal_play") for event in events):
        message = f"Nothing was refereed in {name}. {obstacles[-1].text}"
        if camera.suggested_rules is not None:
            message += " Give: " + " ".join(f"--rule {rule}" for rule in camera.suggested_rules or ["standard"])
        return RefereeError(message)
    if any(event.type != "notice" for event in events):
        return None
    return RefereeError(
        f"No Spit layout was found in {name}. Both rows must be in view, from above and well lit. "
        "If the rows are dealt by a house rule, name it with --rule."
    )


def _count(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
