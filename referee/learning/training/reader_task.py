"""Teaching the reader: a new look at each lesson, and how its answers are marked."""

import torch
from torch import Tensor
from torch.nn import functional

from referee.learning.training import crops, warps
from referee.learning.training.nets import as_input
from referee.learning.training.relight import relight
from referee.learning.training.task import Task, cross_entropy, weighted_mean
from referee.vision import reader
from referee.vision.reader import CROP_CORNERS, CROP_SIZE

_MIRRORED_SHARE = 0.15
_LEAST_HIDDEN = 0.004
_ERRORS_PX = (0.6, 7.0)
"""The least and the greatest deviation of a corner, which span the locator's errors."""


def _vary(pictures: Tensor, labels: Tensor) -> tuple[Tensor, Tensor]:
    """Cut each card out as inexactly as the locator would, either way up, and sometimes in a mirror."""
    count, device, labels = len(pictures), pictures.device, labels.float().clone()
    upright = torch.as_tensor(CROP_CORNERS).to(device, non_blocking=True)
    drawn_at = (upright + crops.SPARE_PX).expand(count, 4, 2)
    turned, mirrored = (torch.rand(count, 1, 1, device=device) < share for share in (0.5, _MIRRORED_SHARE))
    drawn_at = torch.where(turned, drawn_at.roll(2, 1), drawn_at)
    drawn_at = torch.where(mirrored, drawn_at.flip(1).roll(2, 1), drawn_at)
    errors = _errors(upright - upright.mean(0), count)
    to_drawn = warps.from_unit_square(drawn_at) @ torch.linalg.inv_ex(warps.from_unit_square(upright + errors))[0]
    places = warps.project(to_drawn, warps.grid(*CROP_SIZE, device)).view(count, *CROP_SIZE[::-1], 2)
    labels[:, crops.NUDGE], labels[:, crops.MIRRORED] = errors.flatten(1) / reader.NUDGE_UNIT_PX, mirrored.flatten()
    views = relight(warps.sample(as_input(pictures), places, "bicubic"), blur_px=2.5)
    return warps.whiten(views).contiguous(memory_format=torch.channels_last), labels


def _errors(corners: Tensor, count: int) -> Tensor:
    def normal(*shape: int) -> Tensor:
        return torch.randn(count, *shape, device=corners.device).clamp(-2.5, 2.5)

    least, most = _ERRORS_PX
    size_px = least * (most / least) ** torch.rand(count, 1, 1, device=corners.device)
    return size_px * (corners @ normal(2, 2) / 130 + 0.8 * normal(1, 2) + 0.6 * normal(4, 2))


def _loss(outputs: Tensor, labels: Tensor) -> Tensor:
    def choice(logits: slice, answer: int) -> Tensor:
        answers = labels[:, answer].long()
        return functional.cross_entropy(outputs[:, logits], answers, reduction="none", label_smoothing=0.002)

    def yes_or_no(logit: int, answer: int) -> Tensor:
        return cross_entropy(outputs[:, logit], labels[:, answer])

    naming = 1.5 * choice(reader.RANK, crops.RANK) + choice(reader.SUIT, crops.SUIT)
    naming = naming + 0.7 * yes_or_no(reader.MIRRORED, crops.MIRRORED)
    nudges = functional.smooth_l1_loss(outputs[:, reader.NUDGE], labels[:, crops.NUDGE], reduction="none", beta=0.2)
    placing = 4 * nudges.mean(1) + 2 * yes_or_no(reader.COVERED, crops.COVERED)
    placing = placing + yes_or_no(reader.FINGERS, crops.FINGERS)
    # A fingertip on an edge hides a fiftieth of a card, and says that it is held. Cross-entropy alone would ignore it.
    shares = labels[:, crops.FINGERS].logit(_LEAST_HIDDEN)
    placing = placing + 0.3 * functional.smooth_l1_loss(outputs[:, reader.FINGERS], shares, reduction="none")
    return (
        weighted_mean(naming, labels[:, crops.LEGIBLE])
        + weighted_mean(placing, labels[:, crops.PLACED])
        + 1.5 * yes_or_no(reader.JOKER_CHANCE, crops.IS_JOKER).mean()
        + choice(reader.KIND, crops.KIND).mean()
    )


READER = Task("reader", crops.draw_crop, _vary, _loss, gpu_batch=512)
