"""Fitting the card-state model."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from benchmarks.fit.labels import UNKNOWN, Example
from referee.common.pixels import Floats
from referee.tracking import card_state
from referee.tracking.cues import NAMES

_WIDTH, _BATCH, _LONGEST, _EPOCHS = 64, 48, 110, 20
_RATE, _DECAY = 6e-3, 0.05
_NOISE, _DROPOUT = 0.03, 0.03
_NEWS_S = 1.0
"""Looks this near to a change of state are the ones that decide calls, and count most."""
_MAY_FAIL = {
    ("shows_elsewhere", "came_lately", "came_from_a", "carried", "carried_a"): 0.2,
    ("tips", "tips_a", "tips_on_pile", "tips_on_pile_a", "tip_outwards", "tips_beyond", "tips_beyond_a"): 0.15,
    ("size", "grown", "raised"): 0.3,
}
"""How often each group of cues is withheld from a face, so that the model leans on none of them alone."""
_ARM_LOST = 0.2
"""How often an arm goes unseen for a stretch, so that a hand which vanishes is not taken to have let go."""
_OF_ARMS = torch.tensor([bool(re.search("tip|arm_|under_|cover$", name)) for name in NAMES])
_FOR_A = torch.tensor([name.endswith("_a") for name in NAMES])


class Batch(NamedTuple):
    """Faces by looks, padded at the end."""

    cues: Tensor
    states: Tensor
    worth: Tensor
    of_a: Tensor
    spat: Tensor
    lain: Tensor
    """Negative where it is not known, and then the two before it mean nothing."""


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.take, self.follow = nn.Linear(len(NAMES), _WIDTH), nn.GRU(_WIDTH, _WIDTH, batch_first=True)
        self.tell, self.drop = nn.Linear(_WIDTH, card_state.OUTPUTS), nn.Dropout(_DROPOUT)

    def forward(self, cues: Tensor) -> Tensor:
        followed, _ = self.follow(self.drop(self.take(cues).relu()))
        told: Tensor = self.tell(self.drop(followed))
        return told


def fit_card_state(examples: Sequence[Example], seed: int) -> dict[str, Floats]:
    torch.manual_seed(seed)
    torch.set_num_threads(1)
    rng, network = np.random.default_rng(seed), Network()
    every = torch.from_numpy(np.concatenate([each.cues[:_LONGEST] for each in examples]))
    mean, spread = every.mean(0) * ~_FOR_A, every.std(0) + 1e-3
    steps = _EPOCHS * math.ceil(len(examples) / _BATCH)
    optimizer = torch.optim.AdamW(network.parameters(), _RATE, weight_decay=_DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, _RATE, total_steps=steps, pct_start=0.1)
    rows = [_rows(each) for each in examples]
    for _ in range(_EPOCHS):
        for batch in _batches(rows, rng):
            batch = _varied(batch)
            cues = (batch.cues - mean) / spread
            # A lasting error, as another camera or kind of hand gives, and one that changes with each look.
            cues = cues + _NOISE * (torch.randn_like(cues[:, :1]) + torch.randn_like(cues))
            optimizer.zero_grad()
            _loss(network(cues), batch).backward()  # type: ignore[no-untyped-call]
            nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimizer.step()
            schedule.step()
    weights = network.state_dict()
    weights["take.weight"] = weights["take.weight"] / spread
    weights["take.bias"] = weights["take.bias"] - weights["take.weight"] @ mean
    return {name: each.numpy() for name, each in weights.items()}


def _rows(example: Example) -> Batch:
    times, states, landing = example.times[:_LONGEST], example.states[:_LONGEST], example.landing
    changes = np.append(times[1:][states[1:] != states[:-1]], times[0])
    is_news = np.abs(times[:, None] - changes).min(axis=1) < _NEWS_S
    worth = (states != UNKNOWN) * np.where(is_news | (states == card_state.HELD), 1.0, 0.3)
    lain_s = times - landing.t if landing else np.full(len(times), -1.0)
    lain = np.where(lain_s < 0, -1.0, np.log1p(lain_s.clip(0, 5) / card_state.LAIN_UNIT_S))
    facts = (np.full(len(times), holds) for holds in _facts(example))
    columns = example.cues[:_LONGEST], states.clip(0), worth, *facts, lain
    return Batch(*(torch.tensor(each, dtype=torch.float32) for each in columns))


def _facts(example: Example) -> tuple[bool, ...]:
    return (example.landing.player == "A", example.landing.is_spit) if example.landing else (False, False)


def _batches(rows: Sequence[Batch], rng: np.random.Generator) -> Iterator[Batch]:
    """Faces of about one length go together, so that little of a batch is padding."""
    order = np.argsort([len(each.cues) * rng.uniform(0.8, 1.2) for each in rows])
    for start in rng.permutation(range(0, len(rows), _BATCH)):
        columns = zip(*(rows[index] for index in order[start : start + _BATCH]), strict=True)
        yield Batch(*(nn.utils.rnn.pad_sequence(list(column), batch_first=True) for column in columns))


def _varied(batch: Batch) -> Batch:
    """Half the time the players change places."""
    swapped = torch.rand(len(batch.cues), 1) < 0.5
    cues = torch.where(swapped[..., None] & _FOR_A, -batch.cues, batch.cues)
    for names, share in _MAY_FAIL.items():
        cues[..., [NAMES.index(name) for name in names]] *= torch.rand(len(cues), 1, 1) > share
    start, end = (torch.rand(2, len(cues), 1) * cues.shape[1]).sort(dim=0).values
    looks = torch.arange(cues.shape[1])
    is_lost = (start < looks) & (looks < end) & (torch.rand(len(cues), 1) < _ARM_LOST)
    cues = cues.masked_fill(is_lost[..., None] & _OF_ARMS, 0.0)
    return batch._replace(cues=cues, of_a=torch.where(swapped, 1 - batch.of_a, batch.of_a))


def _loss(told: Tensor, batch: Batch) -> Tensor:
    states = told[..., : len(card_state.STATES)].transpose(1, 2)
    loss = functional.cross_entropy(states, batch.states.long(), reduction="none")
    facts = torch.stack([batch.of_a, batch.spat], dim=-1)
    said = told[..., card_state.OF_A : card_state.LAIN]
    story = functional.binary_cross_entropy_with_logits(said, facts, reduction="none").sum(-1)
    timing = functional.smooth_l1_loss(told[..., card_state.LAIN], batch.lain, reduction="none", beta=0.3)
    loss = loss + (batch.lain >= 0) * (story + timing / 2)
    return (batch.worth * loss).sum() / (_BATCH * _LONGEST / 4)
