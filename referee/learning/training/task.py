"""What training needs to know about a network."""

from collections.abc import Callable
from dataclasses import dataclass

from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

from referee.common.pixels import Floats, Image
from referee.learning.training.props import Props


@dataclass(frozen=True)
class Task:
    name: str
    draw: Callable[[Props, Generator], tuple[Image, Floats]]
    """A lesson: an 8-bit picture and its label."""
    vary: Callable[[Tensor, Tensor], tuple[Tensor, Tensor]]
    """From a batch of lessons to the network's input and what it should answer, differently each time."""
    loss: Callable[[Tensor, Tensor], Tensor]
    gpu_batch: int
    """A CPU takes an eighth of it."""


def weighted_mean(losses: Tensor, weights: Tensor) -> Tensor:
    return (losses * weights).sum() / weights.sum().clamp(min=1)


def cross_entropy(logits: Tensor, chances: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(logits, chances, reduction="none")
