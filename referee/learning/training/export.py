"""From a trained network to the INT8 ONNX model that the referee runs."""

import copy
import tempfile
import warnings
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from onnxruntime.quantization import CalibrationDataReader, QuantType, quantize_static
from onnxruntime.quantization.shape_inference import quant_pre_process
from torch import Tensor

from referee.common.pixels import Image
from referee.learning.training.nets import Net
from referee.vision.network import sealed


class _Samples(CalibrationDataReader):  # type: ignore[misc]
    def __init__(self, inputs: Tensor) -> None:
        self._batches = iter(torch.split(inputs, 8))

    def get_next(self) -> dict[str, Image] | None:
        batch = next(self._batches, None)
        return None if batch is None else {"input": batch.contiguous().numpy()}


def export_onnx(net: Net, samples: Tensor) -> bytes:
    """The model for `Locator` or `Reader`. A hundred or so `samples` of its input set the range of each layer."""
    axes = {0: "batch", 2: "height", 3: "width"} if net.name == "locator" else {0: "batch"}
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        exact, tidied, rounded = (Path(folder) / f"{step}.onnx" for step in ("exact", "tidied", "rounded"))
        torch.onnx.export(
            copy.deepcopy(net).cpu().eval(),
            (samples[:1],),
            exact,
            input_names=["input"],
            output_names=["outputs"],
            dynamic_axes={"input": axes},
            opset_version=17,
            dynamo=False,
        )
        quant_pre_process(exact, tidied, skip_symbolic_shape=True)
        last = [node.name for node in onnx.load(tidied).graph.node if node.op_type in ("Conv", "Gemm")][-1]
        quantize_static(
            tidied,
            rounded,
            _Samples(samples),
            op_types_to_quantize=["Conv", "Relu", "Add", "Concat", "Resize"],
            nodes_to_exclude=[last],
            activation_type=QuantType.QUInt8,
            per_channel=True,
            reduce_range=True,  # With all 8 bits, sums overflow on x86 processors that lack VNNI.
            extra_options={
                "CalibMovingAverage": True,
                "TensorQuantOverrides": {"input": [{"rmin": np.float32(0), "rmax": np.float32(1)}]},
            },
        )
        model = onnx.load(rounded)
    _take_pixels(model.graph)
    if net.name == "reader":
        _show_features(model.graph)
    model.graph.output[0].type.tensor_type.shape.dim[-1].dim_value = net.outputs
    return sealed(model.SerializeToString())


def _take_pixels(graph: onnx.GraphProto) -> None:
    """The first step rounds floats back to the bytes that they came from; take OpenCV's bytes instead."""
    (rounding,) = (node for node in graph.node if "input" in node.input)
    scale = next(numpy_helper.to_array(each) for each in graph.initializer if each.name == rounding.input[1])
    assert np.isclose(scale, 1 / 255)
    rounding.CopyFrom(helper.make_node("Transpose", ["pixels"], list(rounding.output), perm=[0, 3, 1, 2]))
    batch, _, height, width = (axis.dim_param or axis.dim_value for axis in graph.input[0].type.tensor_type.shape.dim)
    graph.input[0].CopyFrom(helper.make_tensor_value_info("pixels", TensorProto.UINT8, [batch, height, width, 3]))
    del graph.value_info[:]


def _show_features(graph: onnx.GraphProto) -> None:
    """A second output for taught decks: the last map, before two layers narrow it to the reader's own questions."""
    features = [node for node in graph.node if node.op_type == "Conv"][-2].input[0]
    graph.output.append(helper.make_tensor_value_info(features, TensorProto.FLOAT, None))
