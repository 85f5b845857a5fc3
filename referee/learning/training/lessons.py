"""An endless supply of lessons: drawn in worker processes, and kept on the training device for use again."""

import os
import time
from collections.abc import Iterator

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.utils.data import IterableDataset

from referee.learning.training.materials import Materials
from referee.learning.training.task import Task

_RENEWAL_SHARE = 0.16
"""Of a worker's time, how much goes on drawing new decks, hands and tables."""


class Lessons(IterableDataset[tuple[Tensor, Tensor]]):
    def __init__(self, task: Task, materials: Materials) -> None:
        self._task, self._materials = task, materials

    def __iter__(self) -> Iterator[tuple[Tensor, Tensor]]:
        cv2.setNumThreads(0)
        if hasattr(os, "nice"):
            os.nice(10)  # The process that feeds the GPU must never wait for a core.
        rng = np.random.default_rng()
        props, renew_at = self._materials.props(rng), 0.0
        while True:
            if (now := time.monotonic()) > renew_at:
                props.renew(rng)
                renew_at = now + (time.monotonic() - now) / _RENEWAL_SHARE
            pictures, labels = zip(
                *(self._task.draw(props, rng) for _ in range(self._task.gpu_batch // 8)), strict=True
            )
            yield torch.from_numpy(np.stack(pictures)), torch.from_numpy(np.stack(labels)).half()


class Pool:
    """The newest lessons that fit in `size_bytes`. A GPU learns far faster than they can be drawn."""

    def __init__(self, first: tuple[Tensor, Tensor], size_bytes: int, device: torch.device) -> None:
        self._capacity = len(first[0]) * max(1, size_bytes // sum(part.nbytes for part in first))
        self._parts = [
            torch.empty((self._capacity, *part.shape[1:]), dtype=part.dtype, device=device) for part in first
        ]
        self.drawn = 0
        self.add(first)

    def add(self, lessons: tuple[Tensor, Tensor]) -> None:
        start = self.drawn % self._capacity
        for kept, new in zip(self._parts, lessons, strict=True):
            kept[start : start + len(new)].copy_(new, non_blocking=True)
        self.drawn += len(lessons[0])

    def sample(self, count: int) -> tuple[Tensor, Tensor]:
        pictures, labels = self._parts
        # Newer ones oftener, or those of the first seconds would be learned by heart.
        ages = torch.rand(count, device=pictures.device) ** 1.5 * (min(self.drawn, self._capacity) - 1)
        chosen = (self.drawn - 1 - ages.round().long()) % self._capacity
        return pictures[chosen], labels[chosen]
