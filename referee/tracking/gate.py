"""The one gate that a spoken verdict must pass: the chance that it is right, fitted to films by `benchmarks.fit`."""

import json
import math
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from referee.common.storage import bundled
from referee.games.events.event import Event

FILE_NAME = "gate.json"
PILE_HIDDEN = "pile_hidden_before"
"""Only a card that may have landed on one from an unseen hand has this feature. Such calls are a kind of their own."""
_SURE = 7.0
"""Beyond odds with this log, about a thousand to one, more makes no difference."""


class Gate(NamedTuple):
    weights: Mapping[str, Mapping[str, float]]
    """For each kind of call, what each feature adds to the log of its odds."""
    least_chances: Mapping[str, float]
    """For each kind. Higher calls later and less, and lower calls wrongly."""

    def chance(self, kind: str, features: Mapping[str, float]) -> float:
        weights = self.weights[kind]
        odds = weights["prior"] + sum(weights[name] * value for name, value in features.items())
        return (1 + math.tanh(odds / 2)) / 2

    def passes(self, call: Event, features: Mapping[str, float]) -> bool:
        """Each feature is 0 at best, and grows with the doubt. A kind that the films never showed does not pass."""
        kind = kind_of(call, features)
        return kind in self.weights and self.chance(kind, features) > self.least_chances[kind]


def kind_of(call: Event, features: Mapping[str, float]) -> str:
    if PILE_HIDDEN in features:
        return "illegal_from_hand"
    return call.reason if call.type == "foul" and call.reason else call.type


def doubt(weight: float) -> float:
    """As a feature, from the log of some odds."""
    return math.log1p(math.exp(min(2 * _SURE, _SURE - weight)))


def passes(call: Event, **features: float) -> bool:
    return shipped_gate().passes(call, features)


@cache
def shipped_gate() -> Gate:
    return Gate(**json.loads((bundled("models") / FILE_NAME).read_text("utf-8")))
