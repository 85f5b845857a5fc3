"""The networks in PyTorch, and their weights on disk."""

from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import Tensor, nn

from referee.common.errors import RefereeError
from referee.common.storage import bundled, replacing
from referee.learning.training.yolo import YAML, Classify, parse_model


class Net(nn.Module):
    """The layers that Ultralytics builds from an architecture in `models/`, giving raw outputs on the last axis."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.name = name
        self.layers, _ = parse_model(YAML.load(bundled("models") / f"{name}.yaml"), ch=3, verbose=False)  # type: ignore[no-untyped-call]

    @property
    def outputs(self) -> int:
        return len(list(self.parameters())[-1])

    def forward(self, x: Tensor) -> Tensor:
        outputs: list[Tensor] = []
        for layer in self.layers:
            source = x if layer.f == -1 else [outputs[index] for index in layer.f]
            # The last layer keeps full precision: in bfloat16 the corners would move in steps.
            if isinstance(layer, Classify):  # Its own forward ends in one softmax, but we have several answers.
                features = layer.conv(source).flatten(1)
                with torch.autocast(x.device.type, enabled=False):
                    x = layer.linear(features.float())
            elif isinstance(layer, nn.Conv2d):
                with torch.autocast(x.device.type, enabled=False):
                    x = layer(x.float()).permute(0, 2, 3, 1)
            else:
                x = layer(source)
            outputs.append(x)
        return x


def as_input(pictures: Tensor) -> Tensor:
    """A batch of 8-bit pictures as the networks take it."""
    return pictures.permute(0, 3, 1, 2).float() / 255


def load_net(name: str, weights: Path | None = None) -> Net:
    """The `locator`, `reader` or `index`, untrained unless given weights."""
    net = Net(name)
    if weights is not None:
        try:
            net.load_state_dict(load_file(weights))
        except (OSError, SafetensorError, RuntimeError) as error:
            raise RefereeError(f"{weights} is missing, damaged, or not the weights of a {name}.") from error
    return net.to(memory_format=torch.channels_last)  # type: ignore[call-overload, no-any-return]


def save_weights(net: nn.Module, path: Path, progress: float = 1.0) -> None:
    """Write the weights, and what share of their training is done. Kernels are halved in size."""
    tensors = {
        name: (tensor.half() if tensor.ndim > 1 else tensor).cpu().contiguous()
        for name, tensor in net.state_dict().items()
    }
    with replacing(path) as scratch:
        scratch.write_bytes(save(tensors, {"format": "1", "progress": str(progress)}))
