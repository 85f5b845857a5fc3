"""Other light and other faults for a batch of pictures that are already drawn. It costs a GPU almost nothing."""

from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn import functional

from referee.learning.training.warps import grid


def relight(pictures: Tensor, blur_px: float) -> Tensor:
    """Change pictures with levels from 0 to 1. `blur_px` is the deviation of the longest smear."""
    x = pictures * _field(pictures, 4).mul(_uniform(pictures, 0, 0.12)).exp()
    _on_a_share(x, 0.2, _shadow)
    _on_a_share(x, 0.12, _blinds)
    _on_a_share(x, 0.1, _glare)
    _on_a_share(x, 0.07, lambda some: some * _normal(some, 0.3, channels=3).softmax(1).mul(2.6).clamp(max=1))
    _on_a_share(x, 0.22, lambda some: _smear(some, blur_px))
    _on_a_share(x, 0.2, _bleed)
    _on_a_share(x, 0.06, lambda some: some * _uniform(some, 1.1, 1.7))
    x = torch.lerp(x.mean(1, keepdim=True), x, 1 + _normal(x, 0.16))
    x = x.clamp(1e-4, 1) ** _normal(x, 0.14).exp()
    level = x.mean((1, 2, 3), keepdim=True)  # A dim picture has its noise already, and is brightened afterwards.
    lift = _normal(x, 0.06) * level
    x = torch.addcmul(lift, x, (_normal(x, 0.1) + _normal(x, 0.035, channels=3)).exp() - lift)
    return x.addcmul_(torch.randn_like(x[:, :1]), _normal(x, 0.015) * level).clamp_(0, 1)


def _on_a_share(x: Tensor, share: float, change: Callable[[Tensor], Tensor]) -> None:
    """A batch is in no order, so a run of it is as good as a random choice."""
    if count := round(share * len(x)):
        start = int(torch.randint(len(x) - count + 1, ()))
        x[start : start + count] = change(x[start : start + count])


def _normal(x: Tensor, spread: float, channels: int = 1) -> Tensor:
    return torch.randn(len(x), channels, 1, 1, device=x.device) * spread


def _uniform(x: Tensor, low: float, high: float) -> Tensor:
    return torch.empty(len(x), 1, 1, 1, device=x.device).uniform_(low, high)


def _field(x: Tensor, knots: int) -> Tensor:
    """Smooth noise over each picture."""
    coarse = functional.interpolate(torch.randn(len(x), 1, knots, knots, device=x.device), 24, mode="bicubic")
    return functional.interpolate(coarse, x.shape[2:], mode="bilinear")


def _shadow(x: Tensor) -> Tensor:
    inside = torch.sigmoid((_field(x, 3) - 0.3) * _uniform(x, 1, 3.5).exp())
    return x * (1 - inside * (_uniform(x, 0.1, 0.5) + _normal(x, 0.02, channels=3)))


def _blinds(x: Tensor) -> Tensor:
    """Stripes of sun."""
    right, down = grid(x.shape[3], x.shape[2], x.device).T.reshape(2, *x.shape[2:])
    angle, period_px = _uniform(x, 0, torch.pi), _uniform(x, 2.4, 5.4).exp()
    waves = torch.sin(2 * torch.pi * (right * angle.cos() + down * angle.sin()) / period_px + _uniform(x, 0, 7))
    return x * (1 - torch.sigmoid(waves * _uniform(x, 0.7, 3).exp()) * _uniform(x, 0.2, 0.65))


def _glare(x: Tensor) -> Tensor:
    return torch.lerp(
        x, x.amax((1, 2, 3), keepdim=True), torch.sigmoid(2.5 * _field(x, 4) - 2) * _uniform(x, 0.3, 0.85)
    )


def _smear(x: Tensor, blur_px: float) -> Tensor:
    """Along one direction, as movement leaves it, or the flattening of a low camera's picture."""
    reach = round(2 * blur_px)
    side = 2 * reach + 1
    right, down = (grid(side, side, x.device) - reach).T.reshape(2, side, side)
    angle = _uniform(x, 0, torch.pi)
    along = (right * angle.cos() + down * angle.sin()) / _uniform(x, 0.5, blur_px)
    across = (down * angle.cos() - right * angle.sin()) / _uniform(x, 0.35, 0.4 * blur_px + 0.1)
    kernels = torch.exp(-(along**2 + across**2) / 2)
    kernels = (kernels / kernels.sum((2, 3), keepdim=True)).repeat_interleave(3, 0)
    padded = functional.pad(x.contiguous(), [reach] * 4, "replicate").flatten(0, 1)
    with torch.backends.cudnn.flags(enabled=False):  # Its search for the best way takes longer than it saves.
        return functional.conv2d(padded[None], kernels, groups=len(kernels)).view(x.shape)


def _bleed(x: Tensor) -> Tensor:
    """Video keeps far less detail of colour than of brightness."""
    grey = x.mean(1, keepdim=True)
    return grey + functional.interpolate(functional.avg_pool2d(x - grey, 4), x.shape[2:], mode="bilinear")
