"""The one gate that a spoken verdict must pass: the chance that it is right, fitted to films by `benchmarks.fit`."""

import json
import math
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from referee.common.storage import bundled
from referee.games.events.event import Event

FILE_NAME = "gate.json"
_SURE = 7.0
"""Beyond odds with this log, about a thousand to one, more makes no difference."""


class Gate(NamedTuple):
    weights: Mapping[str, Mapping[str, float]]
    """For each kind of call, what each feature adds to the log of its odds."""
    least_chance: float
    """Higher calls later and less, and lower calls wrongly."""

    def chance(self, kind: str, features: Mapping[str, float]) -> float:
        if (weights := self.weights.get(kind)) is None:
            return 0.0  # the films never showed one
        odds = weights["prior"] + sum(weights[name] * value for name, value in features.items())
        return (1 + math.tanh(odds / 2)) / 2

    def passes(self, call: Event, features: Mapping[str, float]) -> bool:
        """Each feature is 0 at best, and grows with the doubt."""
        return self.chance(kind_of(call), features) > self.least_chance


def kind_of(call: Event) -> str:
    return call.reason if call.type == "foul" and call.reason else call.type


def doubt(weight: float) -> float:
    """As a feature, from the log of some odds."""
    return math.log1p(math.exp(min(2 * _SURE, _SURE - weight)))


def passes(call: Event, **features: float) -> bool:
    return shipped_gate().passes(call, features)


@cache
def shipped_gate() -> Gate:
    return Gate(**json.loads((bundled("models") / FILE_NAME).read_text("utf-8")))
