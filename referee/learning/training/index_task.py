"""Teaching the index reader."""

from torch import Tensor
from torch.nn import functional

from referee.learning.training.corners import draw_corner
from referee.learning.training.nets import as_input
from referee.learning.training.relight import relight
from referee.learning.training.task import Task


def _vary(pictures: Tensor, labels: Tensor) -> tuple[Tensor, Tensor]:
    return relight(as_input(pictures), blur_px=1.0), labels


def _loss(outputs: Tensor, labels: Tensor) -> Tensor:
    return functional.cross_entropy(outputs, labels[:, 0].long(), label_smoothing=0.005)


INDEX = Task("index", draw_corner, _vary, _loss, gpu_batch=1024)
