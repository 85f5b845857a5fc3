"""Fine-tuning the built-in reader on one deck.

The early layers already see edges, pips and letters, so they are frozen and each lesson passes through them once.
The late layers then study those features several times over, which is what fits the work into minutes on a CPU.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from referee.art import Art, Deck
from referee.rules import Card
from referee.storage import bundled
from referee.training.crops import draw_crop
from referee.training.export import export_onnx
from referee.training.muon import Muon
from referee.training.nets import Net, load_net
from referee.training.props import OneDeckProps
from referee.training.reader_task import READER
from referee.vision.reader import COVERED, NUDGE

_FROZEN_LAYERS = 6
_BATCH = 32
_LEARNING_RATE = 2e-3
_WARM_UP_STEPS = 32
_HEAD_BOOST = 3
"""A deck whose letters mean something new is mostly a matter for the last layer."""
_OWN_SHARE = 0.85
"""Of the lessons. The rest show other decks, so that what holds for all cards is not forgotten."""
_WEAK_CARD_REPEATS = 2
_RENEW_EVERY_BATCHES = 12
_CALIBRATION_BATCHES = 5


@dataclass(frozen=True)
class Effort:
    """A fixed amount of work, so that a slow computer takes longer but learns as well."""

    lessons: int = 6400
    passes: int = 2
    exam_views: int = 12
    """For each card."""


def fine_tune(deck: Deck, weak_cards: Sequence[Card], effort: Effort, report: Callable[[float], None]) -> bytes:
    """A model for `Reader`. It studies `weak_cards` more, and reports the share of the work that is done."""
    rng = np.random.default_rng(0)
    torch.manual_seed(0)
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    # It stays in evaluation mode: batches of one deck would spoil the statistics gathered from many.
    net = load_net("reader", bundled("models") / "reader.safetensors").to(device).eval()
    early, late = _split(net)
    props = OneDeckProps(deck, Art([], [], [], []), rng, share=_OWN_SHARE)
    props.own_pack.cards += list(weak_cards) * _WEAK_CARD_REPEATS
    batches = max(1, effort.lessons // _BATCH)
    drawing_share = 1 / (1 + effort.passes)

    features: list[Tensor] = []
    labels: list[Tensor] = []
    samples = []
    for batch in range(batches):
        if batch % _RENEW_EVERY_BATCHES == 0:
            props.renew(rng)
        pictures, answers = map(np.stack, zip(*(draw_crop(props, rng) for _ in range(_BATCH)), strict=True))
        inputs, targets = READER.vary(torch.from_numpy(pictures).to(device), torch.from_numpy(answers).to(device))
        with torch.no_grad():
            features += early(inputs).half().unbind()
        labels += targets.unbind()
        if batch < _CALIBRATION_BATCHES:
            samples.append(inputs.cpu())
        report(drawing_share * (batch + 1) / batches)

    _study(late, features, labels, effort.passes, lambda done: report(drawing_share + (1 - drawing_share) * done))
    return export_onnx(net, torch.cat(samples))


def _split(net: Net) -> tuple[nn.Module, Net]:
    """The frozen layers, and a net of the others that shares their weights with `net`."""
    late = Net(net.name)
    late.layers = net.layers[_FROZEN_LAYERS:]
    return net.layers[:_FROZEN_LAYERS], late.eval()


def _study(
    net: Net, features: list[Tensor], labels: list[Tensor], passes: int, report: Callable[[float], None]
) -> None:
    batches = [batch.tolist() for _ in range(passes) for batch in torch.split(torch.randperm(len(labels)), _BATCH)]
    kernels: list[Tensor] = [weight for weight in net.layers[:-1].parameters() if weight.ndim == 4]
    rest = [weight for weight in net.parameters() if all(weight is not kernel for kernel in kernels)]
    muon, adam = Muon(kernels), torch.optim.Adam(rest, betas=(0.9, 0.98))
    for step, batch in enumerate(batches):
        done = (step + 1) / len(batches)
        rate = _LEARNING_RATE * min((step + 1) / _WARM_UP_STEPS, 1, (1 - step / len(batches)) / 0.8)
        adam.param_groups[0]["lr"] = rate * _HEAD_BOOST
        inputs = torch.stack([features[i] for i in batch]).float().contiguous(memory_format=torch.channels_last)
        loss = READER.loss(net(inputs), torch.stack([labels[i] for i in batch]))
        net.zero_grad()
        torch.autograd.backward(loss)
        # Steps large enough to rename a card would only shake the answers that are the same for every deck.
        for weight in list(net.parameters())[-2:]:
            assert weight.grad is not None
            weight.grad[COVERED : NUDGE.stop] = 0
        nn.utils.clip_grad_norm_(net.parameters(), 5.0)
        adam.step()
        muon.step(rate)
        report(done)
