"""Every call that the gate is asked about in a recorded episode, and whether it was right."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple
from unittest.mock import patch

from benchmarks.recordings import Recording
from benchmarks.scoring import is_same
from benchmarks.truth import Record
from referee.games.events.event import Event
from referee.tracking import gate
from referee.tracking.gate import Gate, kind_of
from referee.tracking.plays import CALL_WITHIN_S

_HEARD_S = {"stall": 0.5, "deal_end": 0.5, "slap": 0.0}
"""The game cannot go on without these, so a right one is let through once it has been heard for this long.

All other calls are accusations.
"""


class Hearing(NamedTuple):
    """One look at which the gate was asked about a call."""

    kind: str
    case: tuple[object, ...]
    """The same for every look at one call."""
    waited_s: float
    features: Mapping[str, float]
    is_right: bool


def hearings_in(recording: Recording, name: str) -> list[Hearing]:
    """Replay an episode with a gate that accuses nobody, so that each suspicion is heard to its end."""
    hearings: list[Hearing] = []
    first_t: dict[tuple[object, ...], float] = {}
    held_up_t: dict[str, float] = {}

    class Listening(Gate):
        def passes(self, call: Event, features: Mapping[str, float]) -> bool:
            true = next((true for true in recording.truth if _bears_out(true, call)), None)
            if true and call.type in _HEARD_S:
                held_up_t[call.type] = call.decided
            elif call.decided < held_up_t.get(call.type, -CALL_WITHIN_S) + _HEARD_S.get(call.type, 0.0):
                return False  # it was right until it was held up here
            kind = kind_of(call, features)
            case = name, kind, call.card, call.player, true is None, true["t"] if true else round(call.t / 3)
            heard_s = call.decided - first_t.setdefault(case, call.decided)
            waited_s = call.decided - true["t"] if true and call.type not in _HEARD_S else heard_s
            hearings.append(Hearing(kind, case, waited_s, features, true is not None))
            return true is not None and call.type in _HEARD_S and heard_s >= _HEARD_S[call.type]

    with patch.object(gate, "shipped_gate", lambda: Listening({}, {})):
        recording.replay()
    return hearings


def _bears_out(true: Record, call: Event) -> bool:
    if call.type == "stall" and true["type"] in ("deal_end", "game_end") and true["player"] is None:
        return bool(0 <= call.decided - true["t"] <= CALL_WITHIN_S)  # with no spit cards left, it ends the deal
    kinds = (call.type, "game_end") if call.type == "deal_end" else (call.type,)
    return true["type"] in kinds and call.player == true.get("player") and is_same(true, call.to_json())


def calls_at(fitted: Gate, least_chance: float, hearings: Sequence[Hearing]) -> list[Hearing]:
    """The look at which each call would be made, with that threshold."""
    calls: dict[tuple[object, ...], Hearing] = {}
    for each in hearings:
        if each.case not in calls and fitted.chance(each.kind, each.features) > least_chance:
            calls[each.case] = each
    return list(calls.values())
