"""Fitting the gate, and choosing its thresholds."""

import math
from collections import defaultdict
from collections.abc import Sequence

import torch
from torch import nn
from torch.nn import functional

from benchmarks.fit.hearings import Hearing, calls_at
from referee.tracking.gate import Gate

_THRESHOLDS = [percent / 100 for percent in range(90, 100)]
_WRONG_SHARE = 0.02
_DEADLINES_S = (0.6, 1.2, math.inf)
_SHRINK, _UNTRIED, _STEPS = 0.1, 0.5, 800
_USUAL_WEIGHT = -0.5
"""A doubt that the films seldom raise still counts for about this."""
_LEAST_WEIGHT = -0.1
"""One that no film bears out may still be borne out at a real table."""


def fit_gate(hearings: Sequence[Hearing], held_out: Sequence[Hearing]) -> Gate:
    """The weights are fitted to `hearings`, and the thresholds chosen on both."""
    kinds = sorted({each.kind for each in hearings})
    fitted = Gate({kind: fit_weights([each for each in hearings if each.kind == kind]) for kind in kinds}, {})
    heard = {kind: [each for each in (*hearings, *held_out) if each.kind == kind] for kind in kinds}
    return fitted._replace(least_chances={kind: _threshold(fitted, heard[kind]) for kind in kinds})


def _threshold(fitted: Gate, hearings: Sequence[Hearing]) -> float:
    """The lowest at which few enough calls are wrong. A kind for which there is none is never said."""
    for chance in _THRESHOLDS:
        calls = calls_at(fitted, chance, hearings)
        if sum(not call.is_right for call in calls) <= _WRONG_SHARE * len(calls):
            return chance
    return 1.0


def fit_weights(hearings: Sequence[Hearing]) -> dict[str, float]:
    """A logistic regression in which no doubt can make a call likelier.

    A call is made at the first look that passes. So a wrong one is judged by its surest look, and a right one by its
    surest up to each deadline.
    """
    names, cases = list(hearings[0].features), defaultdict[object, list[Hearing]](list)
    for each in hearings:
        cases[each.case].append(each)
    trials = [
        (looks, 1 / len(_DEADLINES_S) if case[0].is_right else 1.0)
        for case in cases.values()
        for deadline_s in (_DEADLINES_S if case[0].is_right else [math.inf])
        if (looks := [each for each in case if each.waited_s < deadline_s])
    ]
    rows = [torch.tensor([[float(each.features[name]) for name in names] for each in looks]) for looks, _ in trials]
    features = nn.utils.rnn.pad_sequence(rows, batch_first=True)
    is_padding = torch.arange(features.shape[1]) >= torch.tensor([len(each) for each in rows])[:, None]
    is_right, worth = torch.tensor([(float(looks[0].is_right), worth) for looks, worth in trials]).T
    prior, weights = torch.zeros(1, requires_grad=True), torch.zeros(len(names), requires_grad=True)
    # The films cannot talk these down: a family's deck may be read worse than theirs, and a late call is of little use.
    most = torch.tensor([_USUAL_WEIGHT if name in ("misread", "waited") else _LEAST_WEIGHT for name in names])
    optimizer = torch.optim.Adam([prior, weights], 0.05)
    for _ in range(_STEPS):
        optimizer.zero_grad()
        surest = (prior + features @ weights).masked_fill(is_padding, -math.inf).amax(dim=1)
        loss = functional.binary_cross_entropy_with_logits(surest, is_right, worth, reduction="sum")
        # As if part of one more call, with no doubt at all, had been wrong: a few right calls prove little.
        loss = loss + functional.binary_cross_entropy_with_logits(prior, torch.tensor([0.5])) * _UNTRIED
        (loss + _SHRINK * (weights - _USUAL_WEIGHT).square().sum()).backward()  # type: ignore[no-untyped-call]
        optimizer.step()
        weights.data.clamp_(max=most)
    fitted = zip(["prior", *names], torch.cat([prior, weights]).tolist(), strict=True)
    return {name: round(weight, 3) for name, weight in fitted}
