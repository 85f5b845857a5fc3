"""Perspective for batches of tensors, in steps that a GPU need not wait for and that ONNX can express."""

import torch
from torch import Tensor
from torch.nn import functional

from referee.vision.reader import PAPER_LEVEL, PAPER_SHARE, PAPER_WINDOW, PRINT_LEVEL, PRINT_SHARE


def from_unit_square(quads: Tensor) -> Tensor:
    """The ... x 3 x 3 mappings from (0, 0), (1, 0), (1, 1), (0, 1) to ... x 4 x 2 corners (Heckbert, 1989)."""
    first, second, third, fourth = quads.unbind(-2)
    gap, one, other = first - second + third - fourth, second - third, fourth - third
    size = _cross(one, other)
    across, down = _cross(gap, other) / size, _cross(one, gap) / size
    columns = [
        torch.cat([second - first + across * second, across], -1),
        torch.cat([fourth - first + down * fourth, down], -1),
        torch.cat([first, torch.ones_like(size)], -1),
    ]
    return torch.stack(columns, -1)


def _cross(first: Tensor, second: Tensor) -> Tensor:
    return first[..., :1] * second[..., 1:] - first[..., 1:] * second[..., :1]


def project(mappings: Tensor, points: Tensor) -> Tensor:
    """Move ... x N x 2 points by ... x 3 x 3 mappings."""
    across, down, origin = mappings[..., None, :, :].unbind(-1)
    moved = points[..., :1] * across + points[..., 1:] * down + origin
    return moved[..., :2] / moved[..., 2:]


def grid(width: int, height: int, device: torch.device) -> Tensor:
    """The (x, y) of every pixel, row by row."""
    columns, rows = (torch.arange(size, dtype=torch.float32, device=device) for size in (width, height))
    return torch.stack(torch.meshgrid(columns, rows, indexing="xy"), -1).flatten(0, 1)


def sample(pictures: Tensor, places: Tensor, mode: str = "bilinear") -> Tensor:
    """The pictures at batch x height x width x 2 places, which are in pixels. Their edges go on for ever."""
    height, width = pictures.shape[2:]
    shares = torch.stack([(places[..., 0] + 0.5) / width, (places[..., 1] + 0.5) / height], -1)
    return functional.grid_sample(pictures, 2 * shares - 1, mode, "border", align_corners=False)


def whiten(crops: Tensor) -> Tensor:
    """As `reader.whiten`, on levels from 0 to 1."""
    window = crops[(..., *PAPER_WINDOW)].flatten(2)
    count = int(window.shape[2])
    levels = window.topk(count - int(PAPER_SHARE * count)).values
    paper, palest = levels[..., -1], levels[..., count - int(PRINT_SHARE * count) - 1]
    least = torch.maximum(0.4 * paper, PRINT_LEVEL * palest).amax(1, keepdim=True)
    paper = torch.maximum(paper, least.clamp(min=16 / 255))
    return (crops * (PAPER_LEVEL / 255 / paper)[..., None, None]).clamp(0, 1)
