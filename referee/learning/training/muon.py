"""The Muon optimiser (Keller Jordan and others, 2024), for convolutions: PyTorch's own takes only matrices."""

from collections import defaultdict

import torch
from torch import Tensor

_MOMENTUM = 0.95
_WEIGHT_DECAY = 0.05


class Muon:
    """Momentum, with each kernel's step made orthogonal so that rare directions are learned as fast as common ones."""

    def __init__(self, kernels: list[Tensor]) -> None:
        alike = defaultdict(list)
        for kernel in kernels:
            alike[kernel.shape].append(kernel)
        self._groups = [(group, torch.zeros_like(torch.stack(group).flatten(2))) for group in alike.values()]

    @torch.no_grad()
    def step(self, learning_rate: float) -> None:
        for group, velocity in self._groups:
            gradients = torch.stack([kernel.grad for kernel in group if kernel.grad is not None]).flatten(2)
            velocity.lerp_(gradients, 1 - _MOMENTUM)
            steps = _orthogonal(gradients.lerp_(velocity, _MOMENTUM))
            size = 0.2 * max(steps.shape[1:]) ** 0.5  # As large as AdamW's steps, so that they share a learning rate.
            for kernel, step in zip(group, steps, strict=True):
                kernel.mul_(1 - learning_rate * _WEIGHT_DECAY).sub_(step.view(kernel.shape), alpha=learning_rate * size)


def _orthogonal(matrices: Tensor) -> Tensor:
    """Newton-Schulz iteration."""
    x = matrices / (torch.linalg.matrix_norm(matrices, keepdim=True) + 1e-7)
    for _ in range(5):
        gram = x @ x.mT
        x = torch.baddbmm(x, torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return x  # type: ignore[no-any-return]
