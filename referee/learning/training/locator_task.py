"""Teaching the locator: a new view of each scene, what each cell of that view holds, and how answers are marked."""

import torch
from torch import Tensor
from torch.nn import functional

from referee.learning.training import scenes, warps
from referee.learning.training.nets import as_input
from referee.learning.training.relight import relight
from referee.learning.training.task import Task, cross_entropy, weighted_mean
from referee.vision import locator, quads
from referee.vision.locator import STRIDE

VIEW_PX = 224
OUTLINE_WEIGHT = locator.OUTPUTS
"""An answer holds what the locator should say and then, here, how much the outline matters in that cell."""

_CELLS = VIEW_PX // STRIDE


def _vary(pictures: Tensor, labels: Tensor) -> tuple[Tensor, Tensor]:
    count, device = len(pictures), pictures.device
    cards, maps = torch.split(labels.float(), [scenes.MOST_CARDS * scenes.CARD_FIELDS, scenes.MAP_NUMBERS], 1)
    turning, middle = _random_view(count, device), 12 * torch.randn(count, 1, 2, device=device)
    to_scene = torch.linalg.inv_ex(turning)[0]

    def resampled(layers: Tensor, step_px: int, mode: str) -> Tensor:
        side = VIEW_PX // step_px
        places = ((warps.grid(side, side, device) - (side - 1) / 2) @ to_scene + middle / step_px).view(
            -1, side, side, 2
        )
        inside = places.abs().amax(3)[:, None] < layers.shape[2] / 2
        inside[: count // 2] = True  # Beyond the camera's picture, the table's canvas has streaks and a photo nothing.
        return warps.sample(layers, places + (layers.shape[2] - 1) / 2, mode).mul(inside)

    views = relight(resampled(as_input(pictures), 1, "bicubic"), blur_px=1.5)
    maps = resampled(maps.view(count, -1, scenes.MAP_SIDE, scenes.MAP_SIDE), scenes.MAP_STEP_PX, "bilinear")
    maps = functional.avg_pool2d(maps, STRIDE // scenes.MAP_STEP_PX).flatten(2).mT
    cards = cards.view(count, -1, scenes.CARD_FIELDS)
    corners = (cards[..., scenes.CORNERS].reshape(count, -1, 2) - middle) @ turning + (VIEW_PX - 1) / 2
    answers = torch.zeros(count, _CELLS**2, OUTLINE_WEIGHT + 1, device=device)
    _mark_cards(answers, _clockwise(corners.view(count, -1, 4, 2)), cards)
    _mark_arms(answers, maps, turning)
    return views.contiguous(memory_format=torch.channels_last), answers.view(count, _CELLS, _CELLS, -1)


def _random_view(count: int, device: torch.device) -> Tensor:
    """2 x 2 matrices that turn, scale, slant and sometimes mirror row vectors."""

    def rotation(angle: Tensor) -> Tensor:
        return torch.stack([angle.cos(), angle.sin(), -angle.sin(), angle.cos()], 1).view(-1, 2, 2)

    quarter, askew, angle, lean, slanted, slant, zoom, mirror = torch.rand(8, count, device=device)
    angle = ((4 * quarter).floor() + (angle - 0.5) * torch.where(askew < 0.45, 1, 0.08)) * torch.pi / 2
    squash = 1 - slant * torch.where(slanted < 0.3, 0.22, 0.05)
    scales = torch.stack([torch.where(mirror < 0.25, -squash, squash), 1 / squash.sqrt()], 1)
    scales = scales * (0.92 + 0.22 * zoom[:, None])
    lean = ((4 * lean).floor() * (askew >= 0.45) + 4 * lean * (askew < 0.45)) * torch.pi / 2
    return torch.bmm(rotation(lean) * scales[:, None], rotation(angle))


def _clockwise(corners: Tensor) -> Tensor:
    one, other = corners[..., 2, :] - corners[..., 0, :], corners[..., 3, :] - corners[..., 1, :]
    clockwise = one[..., 0] * other[..., 1] > one[..., 1] * other[..., 0]
    return torch.where(clockwise[..., None, None], corners, corners.flip(-2).roll(2, -2))


def _mark_cards(answers: Tensor, corners: Tensor, cards: Tensor) -> None:
    """The cells near a card's middle give its score, and vote for its outline."""
    centres = warps.grid(_CELLS, _CELLS, corners.device) * STRIDE + (STRIDE - 1) / 2
    on_card = warps.project(torch.linalg.inv_ex(warps.from_unit_square(corners))[0], centres)
    nearness = ((0.75 - (2 * on_card - 1).norm(dim=-1)) / 0.33).nan_to_num(0).clamp(0, 1)
    middles, shapes, lengths_px = encode_outlines(corners)
    nearness = nearness * ((130 - lengths_px) / 30).clamp(0, 1)
    scores, face_up = nearness * cards[..., scenes.TOPNESS, None], cards[..., scenes.FACE_UP, None]
    answers[..., locator.FACE], answers[..., locator.BACK] = (
        (scores * face_up).amax(1),
        (scores * (1 - face_up)).amax(1),
    )
    answers[..., OUTLINE_WEIGHT], owner = (nearness * cards[..., scenes.WEIGHT, None]).max(1)
    answers[..., locator.OFFSET] = (middles.take_along_dim(owner[..., None], 1) - centres) / locator.OFFSET_UNIT_PX
    answers[..., locator.SHAPE] = shapes.take_along_dim(owner[..., None], 1)


def encode_outlines(corners: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Each outline's middle, the shape that `quads.decode_shape` reads, and its length."""
    parts = torch.as_tensor(quads.PARTS).to(corners.device, non_blocking=True) @ corners / 4
    middles, long, short, skew = parts.unbind(-2)
    half_length = long.norm(dim=-1, keepdim=True)
    shape = []
    for axis in (long, short):
        size = axis.norm(dim=-1, keepdim=True)
        x, y = (axis / size).split(1, -1)
        shape += [x * x - y * y, 2 * x * y, (size / quads.UNIT_PX).log()]
    return middles, torch.cat([*shape, skew / half_length], -1), 2 * half_length


def _mark_arms(answers: Tensor, maps: Tensor, turning: Tensor) -> None:
    answers[..., locator.ARM : locator.CARD + 1] = maps[..., : scenes.HEADING.start].clamp(0, 1)
    answers[..., locator.HEADING] = functional.normalize(maps[..., scenes.HEADING] @ turning, dim=-1)


def _loss(outputs: Tensor, answers: Tensor) -> Tensor:
    maps = cross_entropy(outputs[..., : locator.CARD + 1], answers[..., : locator.CARD + 1])
    errors = functional.smooth_l1_loss(outputs, answers[..., : locator.OUTPUTS], reduction="none", beta=0.05)
    # In pixels, an error in an angle moves a corner less than half as far as one in a size or the skew.
    shape = errors[..., locator.SHAPE]
    outline = errors[..., locator.OFFSET].sum(-1) + shape.sum(-1) + 1.5 * (shape[..., 2] + shape[..., 5:].sum(-1))
    return (
        70 * maps[..., : locator.BACK + 1].sum(-1).mean()
        + (7 * maps[..., locator.ARM] + 4 * maps[..., locator.HAND] + 2 * maps[..., locator.CARD]).mean()
        + 2.5 * weighted_mean(outline, answers[..., OUTLINE_WEIGHT])
        + 0.4 * weighted_mean(errors[..., locator.HEADING].sum(-1), answers[..., locator.ARM])
    )


LOCATOR = Task("locator", scenes.draw_scene, _vary, _loss, gpu_batch=192)
