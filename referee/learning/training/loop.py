"""Training one network for a given time, with checkpoints."""

import copy
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import cv2
import torch
from safetensors import safe_open
from torch.utils.data import DataLoader

from referee.learning.training.lessons import Lessons, Pool
from referee.learning.training.materials import Materials
from referee.learning.training.muon import Muon
from referee.learning.training.nets import Net, load_net, save_weights
from referee.learning.training.task import Task

_CHECKPOINT_EVERY_S = 20
_CPU_REUSE, _GPU_REUSE = 3, 40
"""How often a lesson is studied at most. On a CPU, drawing another takes the processor from training."""


@dataclass(frozen=True)
class Plan:
    duration_s: float
    workers: int
    """Processes that draw lessons."""
    start_from: Path | None = None
    """Weights to improve on, where there is no checkpoint yet."""
    learning_rate: float = 3e-3
    frozen_layers: int = 0
    """The first layers take most of the time, and change least when good weights are improved."""
    kept_share: float = 0.0
    """Of the weights to improve on, in the result. A short run forgets a little, and their mean with it does not."""


@dataclass(frozen=True)
class Status:
    name: str
    progress: float
    loss: float
    drawn: int
    studied: int

    def __str__(self) -> str:
        return f"{self.name} {self.progress:.0%}: loss {self.loss:.3f}, {self.drawn} drawn, {self.studied} studied"


def train(task: Task, materials: Materials, plan: Plan, checkpoint: Path, report: Callable[[Status], None]) -> Net:
    """Train until the plan's time is used, going on from `checkpoint` if an earlier run left one."""
    net = load_net(task.name, checkpoint if checkpoint.exists() else plan.start_from)
    net.layers[: plan.frozen_layers].eval().requires_grad_(False)
    resumed = progress = _progress_of(checkpoint)
    if progress >= 1:
        return net
    cv2.setNumThreads(0)  # Its threads would not survive the fork. The workers start before CUDA does, likewise.
    lessons = iter(DataLoader(Lessons(task, materials), None, num_workers=plan.workers, prefetch_factor=6))
    gpu = torch.cuda.is_available()
    device, batch = torch.device("cuda" if gpu else "cpu"), task.gpu_batch // (1 if gpu else 8)
    torch.backends.cudnn.benchmark = True
    pool = Pool(next(lessons), torch.cuda.mem_get_info()[1] // 3 if gpu else 1_000_000_000, device)
    average = copy.deepcopy(net.to(device))
    weights, averaged = ([t for t in each.state_dict().values() if t.is_floating_point()] for each in (net, average))
    muon = Muon([weight for weight in net.parameters() if _is_inner_kernel(weight)])
    *rest, last, bias = (weight for weight in net.parameters() if not _is_inner_kernel(weight))
    # At the full rate, one step of a wide last layer would move the corners further than they are wrong.
    groups = [{"params": [*rest, bias], "share": 1.0}, {"params": [last], "share": 1.5 / last.shape[1] ** 0.5}]
    adam = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=gpu)

    started = saved = time.monotonic()
    steps, recent_loss = 0, torch.zeros((), device=device)
    with ThreadPoolExecutor(1) as fetcher:
        fetching = fetcher.submit(next, lessons)
        while progress < 1:
            if (gpu and fetching.done()) or steps * batch >= (_GPU_REUSE if gpu else _CPU_REUSE) * pool.drawn:
                pool.add(fetching.result())
                fetching = fetcher.submit(next, lessons)
            steps += 1
            rate = plan.learning_rate * min(steps / 60, 1, (1 - progress) / 0.75)
            for group in adam.param_groups:
                group["lr"] = rate * group["share"]
            pictures, labels = task.vary(*pool.sample(batch))
            with torch.autocast(device.type, torch.bfloat16, enabled=gpu):
                outputs = net(pictures)
            loss = task.loss(outputs, labels)
            net.zero_grad()
            loss.backward()  # type: ignore[no-untyped-call]
            torch.nn.utils.clip_grad_norm_(net.parameters(), 10.0)
            adam.step()
            muon.step(rate)
            torch._foreach_lerp_(averaged, weights, max(0.002, 10 / (steps + 9)))
            recent_loss.lerp_(loss.detach(), max(0.01, 1 / steps))

            now = time.monotonic()
            progress = min(1.0, resumed + (now - started) / plan.duration_s)
            if progress == 1 and plan.start_from:
                first = load_net(task.name, plan.start_from).to(device).state_dict().values()
                torch._foreach_lerp_(averaged, [each for each in first if each.is_floating_point()], plan.kept_share)
            if now - saved > _CHECKPOINT_EVERY_S or progress == 1:
                save_weights(average, checkpoint, progress)
                report(Status(task.name, progress, float(recent_loss), pool.drawn, steps * batch))
                saved = now
    return average.cpu()


def _is_inner_kernel(weight: torch.Tensor) -> bool:
    """Muon suits neither the first layer, nor the last, nor one with more outputs than inputs."""
    return weight.requires_grad and weight.ndim == 4 and 32 <= len(weight) <= weight[0].numel()


def _progress_of(checkpoint: Path) -> float:
    if not checkpoint.exists():
        return 0.0
    with safe_open(checkpoint, "pt") as opened:
        return float((opened.metadata() or {}).get("progress", 0))
