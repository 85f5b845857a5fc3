"""Changed copies of the built-in reader, as a deck would hold them."""

import onnx
from onnx import numpy_helper

from referee.common.storage import bundled


def changed_reader(change):
    model = onnx.load(bundled("models") / "reader.onnx")
    model.ClearField("doc_string")  # the checksum
    change(model)
    return model.SerializeToString()


def as_in_version_0_1(model):
    """It had no output for jokers."""
    for weights in model.graph.initializer:
        if ".linear." in weights.name:
            weights.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(weights)[:31], weights.name))
    model.graph.output[0].type.tensor_type.shape.dim[-1].dim_value = 31
    del model.graph.output[1:]
