"""For each network: how its lessons are drawn, how one is varied for use again, and how answers are marked."""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

from referee.pixels import Floats, Image
from referee.training import crops, scenes
from referee.training.nets import as_input
from referee.training.props import Props
from referee.vision import locator, reader
from referee.vision.locator import STRIDE


@dataclass(frozen=True)
class Task:
    name: str
    draw: Callable[[Props, Generator], tuple[Image, Floats]]
    vary: Callable[[Tensor, Tensor], tuple[Tensor, Tensor]]
    """From 8-bit pictures and their labels to the network's input and its labels."""
    loss: Callable[[Tensor, Tensor], Tensor]
    gpu_batch: int
    """A CPU takes an eighth of it."""


def _recolour(pictures: Tensor, gain_spread: float) -> Tensor:
    """Change colours, contrast and noise, which costs far less than drawing a new scene."""

    def normal(channels: int, spread: float) -> Tensor:
        return torch.randn(len(pictures), channels, 1, 1, device=pictures.device) * spread

    x = as_input(pictures)
    x = torch.lerp(x.mean(1, keepdim=True), x, 1 + normal(1, 0.13))
    lift = normal(1, 0.04)
    x = torch.addcmul(lift, x, (normal(1, gain_spread) + normal(3, 0.03)).exp() - lift)
    return x.addcmul_(torch.randn_like(x), normal(1, 0.008)).clamp_(0, 1)


def _vary_scenes(pictures: Tensor, labels: Tensor) -> tuple[Tensor, Tensor]:
    # A window that is often smaller costs less, and shows each card at other distances from the edge.
    cells = labels.shape[1] - (8, 8, 8, 4, 0)[int(torch.randint(5, ()))]
    top, left = torch.randint(labels.shape[1] - cells + 1, (2,)).tolist()
    labels = labels[:, top : top + cells, left : left + cells]
    pictures = pictures[:, top * STRIDE : (top + cells) * STRIDE, left * STRIDE : (left + cells) * STRIDE]
    turns = int(torch.randint(4, ()))
    pictures, labels = pictures.rot90(turns, (1, 2)).contiguous(), labels.rot90(turns, (1, 2)).float().clone()
    for _ in range(turns):
        for x in (locator.HEADING.start, locator.OFFSET.start, locator.SHAPE.stop - 2):
            labels[..., x : x + 2] = torch.stack([labels[..., x + 1], -labels[..., x]], dim=-1)
        labels[..., locator.SHAPE.start : locator.SHAPE.start + 2] *= -1
    return _recolour(pictures, 0.14), labels


def _vary_crops(pictures: Tensor, labels: Tensor) -> tuple[Tensor, Tensor]:
    labels = labels.float().clone()
    if torch.rand(()) < 0.5:
        pictures = pictures.flip(1, 2)
        labels[:, crops.NUDGE] = -labels[:, crops.NUDGE].roll(4, 1)
    return _recolour(pictures, 0.06), labels


def _mean(losses: Tensor, weights: Tensor) -> Tensor:
    return (losses * weights).sum() / weights.sum().clamp(min=1)


def _cross(logits: Tensor, chances: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(logits, chances, reduction="none")


def _locator_loss(outputs: Tensor, labels: Tensor) -> Tensor:
    weights = labels[..., scenes.OUTLINE_WEIGHT]
    maps = _cross(outputs[..., : locator.CARD + 1], labels[..., : locator.CARD + 1])
    errors = functional.smooth_l1_loss(outputs, labels[..., : locator.OUTPUTS], reduction="none", beta=0.12)
    # In pixels, an error in the angle moves a corner about half as far as one in the other numbers.
    outline = errors[..., locator.OFFSET.start : locator.SHAPE.start + 2].sum(-1)
    outline = outline + 3 * errors[..., locator.SHAPE.start + 2 :].sum(-1)
    return (
        40 * maps[..., : locator.BACK + 1].sum(-1).mean()
        + 3 * maps[..., locator.ARM :].sum(-1).mean()
        + 3 * _mean(outline, weights)
        + 0.5 * _mean(errors[..., locator.HEADING].sum(-1), labels[..., locator.ARM])
    )


def _reader_loss(outputs: Tensor, labels: Tensor) -> Tensor:
    def choice(logits: slice, answer: int) -> Tensor:
        answers = labels[:, answer].long()
        return functional.cross_entropy(outputs[:, logits], answers, reduction="none", label_smoothing=0.002)

    naming = choice(reader.RANK, crops.RANK) + choice(reader.SUIT, crops.SUIT)
    naming = naming + _cross(outputs[:, reader.MIRRORED], labels[:, crops.MIRRORED])
    nudges = functional.smooth_l1_loss(outputs[:, reader.NUDGE], labels[:, crops.NUDGE], reduction="none", beta=0.4)
    placing = 7 * nudges.mean(1) + 1.5 * _cross(outputs[:, reader.COVERED], labels[:, crops.COVERED])
    placing = placing + _cross(outputs[:, reader.FINGERS], labels[:, crops.FINGERS])
    return (
        _mean(naming, labels[:, crops.LEGIBLE])
        + _mean(placing, labels[:, crops.PLACED])
        + choice(reader.KIND, crops.KIND).mean()
    )


LOCATOR = Task("locator", scenes.draw_scene, _vary_scenes, _locator_loss, gpu_batch=128)
READER = Task("reader", crops.draw_crop, _vary_crops, _reader_loss, gpu_batch=384)
