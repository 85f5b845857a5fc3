"""Making the shipped models from nothing, or from earlier weights."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch

from referee.common.storage import replacing
from referee.learning.training.export import export_onnx
from referee.learning.training.loop import Plan, Status, train
from referee.learning.training.materials import Materials
from referee.learning.training.task import Task

_RANGE_SAMPLES = 96


def rebuild(task: Task, materials: Materials, plan: Plan, folder: Path, report: Callable[[Status], None]) -> Path:
    """Train and export one model into `folder`, beside its checkpoint."""
    net = train(task, materials, plan, folder / f"{task.name}.safetensors", report)
    rng = np.random.default_rng(0)
    props = materials.props(rng)
    lessons = zip(*(task.draw(props, rng) for _ in range(_RANGE_SAMPLES)), strict=True)
    model = export_onnx(net, task.vary(*(torch.from_numpy(np.stack(part)) for part in lessons))[0])
    path = folder / f"{task.name}.onnx"
    with replacing(path) as scratch:
        scratch.write_bytes(model)
    return path
