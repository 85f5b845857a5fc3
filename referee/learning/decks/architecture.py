"""Whether a deck's model is the built-in reader with other weights. Any other graph could take any time and memory.

It is looked at before ONNX Runtime sees it, since that already computes while it loads.
"""

import math

import onnx
from google.protobuf.message import DecodeError

from referee.common.storage import bundled

_SHAPE_KEEPING = ("QuantizeLinear", "DequantizeLinear", "Relu")
"""Where these steps go, like the names of all steps, is up to the versions of the libraries that exported the model."""
_MOST_STEPS, _LARGEST_TENSOR = 250, 500_000
"""The built-in reader has 143 steps, and 409,600 weights in its largest layer."""
_AS_TODAY = {31: 32}
"""Decks learned with version 0.1 have one output fewer."""


def is_a_reader(model: bytes) -> bool:
    try:
        return _layers(model) == _layers((bundled("models") / "reader.onnx").read_bytes())
    except (DecodeError, KeyError, IndexError, ValueError):
        return False


def _layers(content: bytes) -> list[object]:
    """The input, then each layer with its strides and pads and what feeds it, then which of them is the output."""
    model = onnx.load_from_string(content)
    graph = model.graph
    is_large = len(graph.node) > _MOST_STEPS or len(graph.initializer) > 2 * _MOST_STEPS or len(graph.output) > 2
    if is_large or model.functions or graph.sparse_initializer:
        raise ValueError("parts that no reader has")
    layers: list[object] = [list(graph.input)]
    sources: dict[str, object] = {"pixels": 0}

    def define(name: str, source: object) -> None:
        if name in sources:
            raise ValueError("a name with two meanings")
        sources[name] = source

    for weights in graph.initializer:
        if weights.external_data or len(weights.dims) > 4 or not 0 < math.prod(weights.dims) <= _LARGEST_TENSOR:
            raise ValueError("an outsized tensor, or one in another file")
        define(weights.name, [_AS_TODAY.get(size, size) for size in weights.dims])
    for node in graph.node:
        (output,), inputs = node.output, [sources[name] for name in node.input]
        if node.domain or any(field.message_type for each in node.attribute for field, _ in each.ListFields()):
            raise ValueError("a step with a graph or a tensor of its own")
        if node.op_type in _SHAPE_KEEPING:
            define(output, inputs[0])
        else:
            define(output, len(layers))
            layers.append(
                (node.op_type, inputs, sorted((each.name, list(each.ints)) for each in node.attribute if each.ints))
            )
    return [*layers, sources[graph.output[0].name]]
