"""Fitting the search's costs, so that the hypotheses which tell what truly happened get the most weight.

An episode is replayed with costs that remember what they are the sum of. Each beam then says how its hypotheses would
rank under other costs, without another replay.
"""

import json
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import astuple, fields
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np
import torch
from torch import nn

from benchmarks.recordings import Recording, Whereabouts
from benchmarks.truth import Record
from referee.common.pixels import Floats
from referee.rules import UNREAD, Card
from referee.tracking import odds
from referee.tracking.costs import COSTS, Costs
from referee.tracking.hypothesis import Act, Hypothesis
from referee.tracking.tracker import Tracker

_NAMES = [each.name for each in fields(Costs)]
GUESSED_COSTS: dict[str, float] = json.loads(Path(__file__).with_name("guessed_costs.json").read_text("utf-8"))
"""Set by hand. Every fit starts from these and is drawn towards them, so that fitting again does not drift."""
_GUESSES = np.array([GUESSED_COSTS[name] for name in _NAMES])
_ACTS = ("spit", "play", "illegal_play", "take_back")
_BEAM = 9.0, 16
_EVERY_S, _JUDGED_S, _SLACK_S = 0.3, 3.0, 0.15
_SAME_S = 2.5
_MISLABELLED = 0.003
"""The share of beams in which the truth itself may mislead."""
_BEAMS_A_MOMENT = 8
"""So many beams in a row are about the same cards, and count as one."""
_FREEDOM, _LEAST_FREEDOM, _STEPS = 0.2, 0.3, 300


class Beam(NamedTuple):
    costs: Floats
    """What its hypotheses would cost under the guessed costs."""
    slopes: Floats
    """How much each hypothesis's cost changes with each of `Costs`."""
    are_right: Floats


class _Sum(float):
    """A number, with its slope against each of `Costs`."""

    slopes: Floats

    def __new__(cls, value: float, slopes: Floats) -> "_Sum":
        made = super().__new__(cls, value)
        made.slopes = slopes
        return made

    def __add__(self, other: float) -> "_Sum":
        slopes = self.slopes + other.slopes if isinstance(other, _Sum) else self.slopes
        return _Sum(float(self) + float(other), slopes)

    def __mul__(self, other: float) -> float:
        return _Sum(float(self) * other, self.slopes * other) if other else 0.0

    def __sub__(self, other: float) -> "_Sum":
        return self + other * -1

    def __rsub__(self, other: float) -> float:
        return self * -1 + other

    def __truediv__(self, other: float) -> float:
        return self * (1 / other)

    __radd__, __rmul__ = __add__, __mul__


def beams_in(recording: Recording) -> list[Beam]:
    """Those in which some hypotheses tell the last few seconds better than others."""
    truth = [true for true in recording.truth if true["type"] in _ACTS]
    sums: dict[str, Any] = {
        name: _Sum(getattr(COSTS, name), row) for name, row in zip(_NAMES, np.eye(len(_NAMES)), strict=True)
    }
    beams, last_t, moved = [], 0.0, np.array(astuple(COSTS)) - _GUESSES
    with patch.multiple(COSTS, **sums), patch.multiple(odds, BEAM=_BEAM, WIDE_BEAM=_BEAM):
        tracker = Tracker(recording.rules, recording.second_look)
        for seen in recording.looks:
            tracker.take_in(seen)
            if tracker.deal and not tracker.share_out and tracker.now > last_t + _EVERY_S:
                hypotheses = [each for each in tracker.deal.search.hypotheses if each.lost_t is None]
                last_t, near = tracker.now, [true for true in truth if abs(true["t"] - tracker.now) < 2 * _JUDGED_S]
                tops = _tops_about(recording.whereabouts, last_t)
                errors = np.array([_errors(each, near, last_t) + _wrong_tops(each, tops) for each in hypotheses])
                if len(set(errors.tolist())) > 1:
                    slopes = np.array([getattr(each.cost, "slopes", np.zeros(len(_NAMES))) for each in hypotheses])
                    costs = np.array([float(each.cost) for each in hypotheses]) - slopes @ moved
                    beams.append(Beam(costs - costs[0], slopes - slopes[0], errors == errors.min()))
    return beams


def _errors(hypothesis: Hypothesis, truth: Sequence[Record], now: float) -> int:
    """What it leaves out of the last few seconds, and what it makes up."""
    happened = [true for true in truth if true["t"] < now + _SLACK_S]
    due = (true for true in happened if now - _JUDGED_S < true["t"] < now - _SLACK_S)
    missed = sum(not any(_tells(act, true) for act in hypothesis.story) for true in due)
    told = (act for act in hypothesis.story if act.t > now - _JUDGED_S)
    return missed + sum(not any(_tells(act, true) for true in happened) for act in told)


def _tops_about(whereabouts: Sequence[Whereabouts], now: float) -> set[Card]:
    start, end = (bisect_right(whereabouts, now + s, key=lambda each: each.t) for s in (-_SLACK_S, _SLACK_S))
    return {pile[-1] for each in whereabouts[max(0, start - 1) : end] for pile in each.piles if pile}


def _wrong_tops(hypothesis: Hypothesis, tops: set[Card]) -> int:
    """Without these, a hypothesis that never puts an old mistake right would seem the best."""
    return sum(top != UNREAD and top not in tops for top in hypothesis.position.tops.values())


def _tells(act: Act, true: Record) -> bool:
    """A card that was never read cannot be known not to fit."""
    if (act.player, act.pile) != (true["player"], true["pile"]) or abs(act.t - true["t"]) > _SAME_S:
        return False
    is_vague = UNREAD in (act.card, act.on) and {act.type, true["type"]} == {"play", "illegal_play"}
    return (act.card == UNREAD or str(act.card) == true["card"]) and (is_vague or act.type == true["type"])


def fit_costs(beams: Sequence[Beam]) -> Mapping[str, float]:
    """They move from the guesses only as far as the films ask, and none falls below nothing."""
    columns = ([torch.tensor(each, dtype=torch.float32) for each in column] for column in zip(*beams, strict=True))
    costs, slopes, are_right = (nn.utils.rnn.pad_sequence(each, batch_first=True) for each in columns)
    is_padding = torch.arange(costs.shape[1]) >= torch.tensor([len(each.costs) for each in beams])[:, None]
    before = torch.tensor(_GUESSES, dtype=torch.float32)
    freedom = _FREEDOM * before + _LEAST_FREEDOM * torch.tensor([not name.endswith("_mm") for name in _NAMES])
    steps = torch.zeros(len(_NAMES), requires_grad=True)
    optimizer = torch.optim.Adam([steps], 0.05)
    for _ in range(_STEPS):
        optimizer.zero_grad()
        weights = (-costs - slopes @ (steps * freedom)).masked_fill(is_padding, -torch.inf).softmax(dim=1)
        loss = -((weights * are_right).sum(dim=1) + _MISLABELLED).log().sum() / _BEAMS_A_MOMENT
        (loss + steps.square().sum() / 2).backward()  # type: ignore[no-untyped-call]
        optimizer.step()
        steps.data = torch.maximum(steps.data, -before / freedom)
    fitted = (before + steps * freedom).tolist()
    return {name: round(max(0.0, cost), 3) for name, cost in zip(_NAMES, fitted, strict=True)}
