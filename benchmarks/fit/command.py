"""Film episodes, and fit the card-state model, the search's costs and the gate to them. All are written to `models/`.

What has been recorded is kept, so a run that is broken off goes on where it was.
"""

import json
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import AbstractContextManager
from enum import StrEnum
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from random import Random
from typing import Annotated, TypeVar
from unittest.mock import patch

import numpy as np
import torch
import typer

from benchmarks.episodes import FOLDER, recorded
from benchmarks.fit.cards import fit_card_state
from benchmarks.fit.costs import GUESSED_COSTS, Beam, beams_in, fit_costs
from benchmarks.fit.gate import fit_gate
from benchmarks.fit.hearings import Hearing, hearings_in
from benchmarks.fit.labels import Example, examples_in
from benchmarks.recordings import load
from referee.common.pixels import Floats
from referee.common.storage import bundled, replacing
from referee.tracking import card_state, costs, gate, landings

_SHARES_OF_LOOKS = (1.0, 0.6)
_CHOOSING_SHARE = 1 / 6
_NETWORKS = 3
"""Each leaves out a third of the episodes. The costs and the gate are fitted to what it says of those."""
_ROUNDS = 2
"""Other costs keep other hypotheses in the beam, so they are fitted in rounds. Each adds a share of the episodes."""

S = TypeVar("S")
T = TypeVar("T")


class Stage(StrEnum):
    CARDS = "cards"
    COSTS = "costs"
    GATE = "gate"


def main(
    data: Annotated[Path | None, typer.Option(help="The data folder. Without it, all the art is drawn.")] = None,
    hours: Annotated[float, typer.Option(help="To fit on. A sixth as much again is filmed for thresholds.")] = 6.0,
    only: Annotated[list[Stage] | None, typer.Option(help="Each stage rests on those before it.")] = None,
    folder: Path = FOLDER,
    processes: int = 2,
) -> None:
    def gathered(find: Callable[[S], list[T]], jobs: Sequence[S]) -> list[T]:
        """In fresh processes, which load what has just been fitted."""
        with ProcessPoolExecutor(processes, get_context("spawn")) as pool:
            return [each for found in pool.map(find, jobs) for each in found]

    torch.set_num_threads(1)
    stages, to_fit = only or list(Stage), recorded("fit", hours, data, folder, processes)
    if Stage.CARDS in stages:
        networks = gathered(partial(_network, gathered(_examples, to_fit)), range(_NETWORKS))
        weights = {name: np.stack([each[name] for each in networks]) for name in networks[0]}
        with replacing(bundled("models") / card_state.FILE_NAME) as scratch, scratch.open("wb") as file:
            np.savez(file, allow_pickle=False, **weights)
    if Stage.COSTS in stages:
        _write(costs.FILE_NAME, GUESSED_COSTS)
        beams: list[Beam] = []
        for first in range(_ROUNDS):
            beams += gathered(_beams, to_fit[first::_ROUNDS])
            _write(costs.FILE_NAME, fit_costs(beams))
    if Stage.GATE in stages:
        to_choose = recorded("choose", _CHOOSING_SHARE * hours, data, folder, processes)
        heard, held_out = gathered(_hearings, to_fit), gathered(_hearings, to_choose)
        fitted = fit_gate(heard, held_out)
        _write(gate.FILE_NAME, fitted._asdict())
        for kind, chance in fitted.least_chances.items():
            print(f"{kind} is called at a chance of {chance:.0%}.")


def _left_out_by(path: Path) -> int:
    return Random(path.stem).randrange(_NETWORKS)


def _examples(path: Path) -> list[tuple[int, Example]]:
    recording = load(path)
    return [(_left_out_by(path), each) for share in _SHARES_OF_LOOKS for each in examples_in(recording, share)]


def _network(examples: Sequence[tuple[int, Example]], number: int) -> list[dict[str, Floats]]:
    return [fit_card_state([each for left_out_by, each in examples if left_out_by != number], number)]


def _as_if_new(path: Path) -> AbstractContextManager[object]:
    """A network is surer of the episodes that it was fitted to than it will be of any game."""
    networks = (_left_out_by(path), _left_out_by(path) + 1) if path.parent.name == "fit" else None
    return patch.object(landings, "shipped_model", partial(card_state.shipped_model, networks))


def _beams(path: Path) -> list[Beam]:
    with _as_if_new(path):
        return beams_in(load(path))


def _hearings(path: Path) -> list[Hearing]:
    with _as_if_new(path):
        return hearings_in(load(path), path.stem)


def _write(name: str, fitted: object) -> None:
    with replacing(bundled("models") / name) as scratch:
        scratch.write_text(json.dumps(fitted, indent=2) + "\n", "utf-8")
