"""Making the shipped models from nothing, or from earlier weights."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from referee.storage import replacing
from referee.training.export import export_onnx
from referee.training.loop import Plan, Status, train
from referee.training.materials import Materials
from referee.training.tasks import Task

_RANGE_SAMPLES = 96


def rebuild(task: Task, materials: Materials, plan: Plan, folder: Path, report: Callable[[Status], None]) -> Path:
    """Train and export one model into `folder`, beside its checkpoint."""
    net = train(task, materials, plan, folder / f"{task.name}.safetensors", report)
    rng = np.random.default_rng(0)
    props = materials.props(rng)
    model = export_onnx(net, np.stack([task.draw(props, rng)[0] for _ in range(_RANGE_SAMPLES)]))
    path = folder / f"{task.name}.onnx"
    with replacing(path) as scratch:
        scratch.write_bytes(model)
    return path
