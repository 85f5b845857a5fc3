"""The kinds of call that a family can switch off. Their events are logged all the same."""

from collections.abc import Collection, Iterable

from referee.common.errors import RefereeError
from referee.games.events.event import Event

CALL_KINDS = {
    "start": "The start of a deal",
    "stalls": "When nobody can move",
    "illegal-plays": "Cards that do not fit",
    "fouls": "Fouls",
    "hints": "Hints that there is a move",
    "counts": "Card counts",
}
"""Each kind's name, and its words on the page."""

_KIND_OF = {
    "deal": "start",
    "stall": "stalls",
    "illegal_play": "illegal-plays",
    "play_on": "illegal-plays",
    "foul": "fouls",
    "overlooked": "hints",
    "counts": "counts",
}


def kinds_named(names: Iterable[str]) -> tuple[str, ...]:
    """`none` names no kind, as it must to turn every call back on."""
    spellings = {kind.removesuffix("s"): kind for kind in (*CALL_KINDS, "none")}
    chosen = set()
    for name in names:
        kind = spellings.get("-".join(name.lower().replace("_", " ").split()).removesuffix("s"))
        if kind is None:
            raise RefereeError(f"There is no kind of call {name!r}. Choose from: {', '.join(CALL_KINDS)}.")
        chosen.add(kind)
    return tuple(kind for kind in CALL_KINDS if kind in chosen)


class Switchboard:
    """Is shown every event in order, since a repeated "Spit!" is of the same kind as the call that it repeats."""

    def __init__(self) -> None:
        self._spit_kind = "start"

    def lets_through(self, event: Event, calls_off: Collection[str]) -> bool:
        if event.type in ("deal", "stall"):
            self._spit_kind = _KIND_OF[event.type]
        return (self._spit_kind if event.type == "spit_again" else _KIND_OF.get(event.type)) not in calls_off
