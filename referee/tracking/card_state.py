"""The card-state model: from the cues of each look, whether a face is held, laid, beneath another or not there.

It is the mean of a few small recurrent networks, each fitted to its own share of simulated films by `benchmarks.fit`.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from referee.common.pixels import Floats
from referee.common.storage import bundled

STATES = ("not_there", "held", "on_top", "beneath", "taken_back")
NOT_THERE, HELD, ON_TOP, BENEATH, TAKEN_BACK = range(len(STATES))
# What the network says of each face, after the chance of each state.
OF_A, SPAT, LAIN = range(len(STATES), len(STATES) + 3)
OUTPUTS = LAIN + 1
LAIN_UNIT_S = 0.1
"""`LAIN` is the log of one plus the time since it was laid, in these."""
_TIMED_S = 0.3
FILE_NAME = "card-state.npz"


@dataclass(eq=False, slots=True)
class Belief:
    """What the looks so far say of one face."""

    chances: Sequence[float] = (1.0, 0.0, 0.0, 0.0, 0.0)
    """Of each state."""
    landed_t: float = 0.0
    """When it touched the pile, if it has."""
    of_a: float = 0.0
    """The log of the odds that player A brought it."""
    spat: float = 0.0
    """The same, that it is a spit card."""
    memory: Floats | None = field(default=None, repr=False)

    @property
    def laid(self) -> float:
        """The chance that it has touched the pile, whatever became of it then."""
        return sum(self.chances[ON_TOP:])

    def update(self, chances: Sequence[float], outputs: Sequence[float], t: float) -> None:
        before, self.chances = self.laid, chances
        lain_s = LAIN_UNIT_S * math.expm1(max(0.0, outputs[LAIN]))
        # A landing is timed best as it happens, so a look counts while it is recent, or if it makes one likelier.
        share = max(1 - before / (self.laid + 1e-9), math.exp(-lain_s / _TIMED_S))
        self.landed_t += share * (t - lain_s - self.landed_t)
        self.of_a, self.spat = outputs[OF_A], outputs[SPAT]


class CardStateModel:
    def __init__(self, weights: Mapping[str, Floats]) -> None:
        """Each has an axis of networks first, and PyTorch's name for a linear `take`, a GRU `follow` or a `tell`."""
        self._weights = {
            name: np.ascontiguousarray(np.atleast_3d(each).swapaxes(1, 2), np.float32) for name, each in weights.items()
        }
        self._blank = np.zeros(self._weights["tell.weight"].shape[:2], np.float32)

    def update(self, beliefs: Sequence[Belief], cues: Sequence[Sequence[Sequence[float]]], t: float) -> None:
        """Take in one look, with a row of cues for each belief. A new one has rows for earlier looks too."""
        memory = np.stack([self._blank if each.memory is None else each.memory for each in beliefs], axis=1)
        for index, rows in enumerate(cues):
            for taken in self._take(rows[:-1]).swapaxes(0, 1) if len(rows) > 1 else ():
                memory[:, index, None] = self._follow(memory[:, index, None], taken[:, None])
        memory = self._follow(memory, self._take([rows[-1] for rows in cues]))
        outputs = self._layer("tell.{}", memory).mean(axis=0)
        powers = np.exp(outputs[:, : len(STATES)].astype(float))
        chances = powers / powers.sum(axis=1, keepdims=True)
        for index, (belief, states, told) in enumerate(zip(beliefs, chances.tolist(), outputs.tolist(), strict=True)):
            belief.memory = memory[:, index]
            belief.update(states, told, t)

    def _take(self, rows: Sequence[Sequence[float]]) -> Floats:
        return self._layer("follow.{}_ih_l0", np.maximum(self._layer("take.{}", np.array(rows, np.float32)), 0))

    def _follow(self, memory: Floats, new: Floats) -> Floats:
        old, size = self._layer("follow.{}_hh_l0", memory), memory.shape[-1]
        gates = (1 + np.tanh((new[..., :-size] + old[..., :-size]) / 2)) / 2
        fresh = np.tanh(new[..., -size:] + gates[..., :size] * old[..., -size:])
        return np.asarray(fresh + gates[..., size:] * (memory - fresh))

    def _layer(self, name: str, inputs: Floats) -> Floats:
        return np.asarray(inputs @ self._weights[name.format("weight")] + self._weights[name.format("bias")])


@cache
def shipped_model(networks: tuple[int, int] | None = None) -> CardStateModel:
    """With only that range of its networks, if one is given."""
    with np.load(bundled("models") / FILE_NAME) as weights:
        return CardStateModel({name: each[slice(*networks or (None,))] for name, each in weights.items()})
