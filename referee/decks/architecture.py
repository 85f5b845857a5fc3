"""Whether a deck's model is the built-in reader with other weights. Any other graph could take any time and memory.

It is looked at before ONNX Runtime sees it, since that already computes while it loads.
"""

import math
from functools import cache
from typing import Any

from google.protobuf.descriptor_pb2 import FileDescriptorProto
from google.protobuf.descriptor_pool import DescriptorPool
from google.protobuf.message import DecodeError
from google.protobuf.message_factory import GetMessages

from referee.storage import bundled

# The fields of onnx.proto that a reader has, as the `onnx` package comes only with the train extra. Those that are not
# looked at have no name. Functions, subgraphs, sparse tensors and outside files are left out, and so are refused.
_SCHEMA = {
    "Model": {7: "Graph graphs", 1: "int64", 2: "bytes", 3: "bytes", 6: "bytes", 8: "bytes", 14: "bytes"},
    "Graph": {1: "Node nodes", 5: "Tensor weights", 11: "bytes inputs", 12: "Value outputs", 2: "bytes", 10: "bytes"},
    "Node": {1: "bytes inputs", 2: "bytes outputs", 4: "bytes kinds", 5: "Option options", 3: "bytes"},
    "Option": {1: "bytes names", 8: "int64 sizes", 2: "float", 3: "int64", 4: "bytes", 20: "int64"},
    "Tensor": {1: "int64 sizes", 8: "bytes names", 2: "int64", 4: "float", 5: "int64", 9: "bytes"},
    "Value": {1: "bytes names", 2: "bytes"},
}
_SHAPE_KEEPING = (b"QuantizeLinear", b"DequantizeLinear", b"Relu")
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
    model = _model_class().FromString(content)
    size_bytes = model.ByteSize()
    model.DiscardUnknownFields()
    (graph,) = model.graphs
    if model.ByteSize() < size_bytes or len(graph.nodes) > _MOST_STEPS or len(graph.weights) > 2 * _MOST_STEPS:
        raise ValueError("parts that no reader has")
    layers: list[object] = [list(graph.inputs)]
    sources: dict[bytes, object] = {b"pixels": 0}

    def define(names: list[bytes], source: object) -> None:
        (name,) = names
        if name in sources:
            raise ValueError("a name with two meanings")
        sources[name] = source

    for weights in graph.weights:
        if len(weights.sizes) > 4 or not 0 < math.prod(weights.sizes) <= _LARGEST_TENSOR:
            raise ValueError("an outsized tensor")
        define(weights.names, [_AS_TODAY.get(size, size) for size in weights.sizes])
    for node in graph.nodes:
        (kind,), inputs = node.kinds, [sources[name] for name in node.inputs]
        if kind in _SHAPE_KEEPING:
            define(node.outputs, inputs[0])
        else:
            define(node.outputs, len(layers))
            strides_and_pads = [(list(each.names), list(each.sizes)) for each in node.options if each.sizes]
            layers.append((kind, inputs, sorted(strides_and_pads)))
    return [*layers, [sources[name] for output in graph.outputs for name in output.names]]


@cache
def _model_class() -> Any:
    schema = FileDescriptorProto(name="reader.proto")
    for title, fields in _SCHEMA.items():
        message = schema.message_type.add(name=title)
        for number, declaration in fields.items():
            kind, _, name = declaration.partition(" ")
            typed = {"type_name": kind} if kind in _SCHEMA else {"type": f"TYPE_{kind.upper()}"}
            message.field.add(name=name or f"f{number}", number=number, label="LABEL_REPEATED", **typed)
    return GetMessages([schema], DescriptorPool())["Model"]
