"""The locator and a reader as one ONNX graph that stock Ultralytics runs as an oriented-box model.

The steps between the networks are written in PyTorch and traced. The networks leave placeholders in the trace, where
their INT8 graphs are then put, so that a learned deck, which is only such a graph, serves as well as the built-in one.
"""

import io
import warnings
from typing import Any

import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn
from torch.nn import functional

from referee.common.pixels import Floats
from referee.learning.training import warps
from referee.learning.training.dataset import CLASSES
from referee.vision import locator, quads, reader, taught
from referee.vision.locator import STRIDE
from referee.vision.reader import CROP_CORNERS, CROP_SIZE

PICTURE_PX = 1280
MOST_CARDS = 100

_LEVELS_PX = (896, 640, 448, 320, 224, 160, 96, 64)
_CANDIDATES = 1500
_LEAST_SCORE = 0.3
_CORRECTIONS = 2
_DOMAIN = "referee"


def single_graph(locator_model: bytes, reader_model: bytes, layer: Floats | None = None) -> bytes:
    """`layer` is a taught deck's."""
    networks = {"locator": onnx.load_from_string(locator_model), "reader": onnx.load_from_string(reader_model)}
    if layer is not None:
        _add_layer(networks["reader"].graph, layer)
    traced = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            _Finder(networks["reader"].graph.output[0].type.tensor_type.shape.dim[-1].dim_value),
            (torch.zeros(1, 3, PICTURE_PX, PICTURE_PX),),
            traced,  # type: ignore[arg-type]
            input_names=["images"],
            output_names=["output0"],
            opset_version=17,
            custom_opsets={_DOMAIN: 1},
            dynamo=False,
        )
    model = onnx.load_from_string(traced.getvalue())
    _fill_placeholders(model, networks)
    model.graph.output[0].CopyFrom(helper.make_tensor_value_info("output0", onnx.TensorProto.FLOAT, [1, MOST_CARDS, 7]))
    facts = {
        "description": "Spit Referee: the playing cards that lie on top",
        "license": "AGPL-3.0",
        "task": "obb",
        "names": dict(enumerate(CLASSES)),
        "imgsz": [PICTURE_PX, PICTURE_PX],
        "stride": 32,
        "batch": 1,
        "channels": 3,
        "end2end": True,
    }
    helper.set_model_props(model, {key: str(value) for key, value in facts.items()})
    return bytes(model.SerializeToString())


def _add_layer(graph: onnx.GraphProto, layer: Floats) -> None:
    """The deck's answers follow the reader's own in its output."""
    outputs, features = (each.name for each in graph.output)
    graph.initializer.extend(map(numpy_helper.from_array, (layer[:-1], layer[-1]), ("deck/weights", "deck/biases")))
    graph.node.append(helper.make_node("Flatten", [features], ["deck/features"]))
    graph.node.append(helper.make_node("Gemm", ["deck/features", "deck/weights", "deck/biases"], ["deck/answers"]))
    graph.node.append(helper.make_node("Concat", [outputs, "deck/answers"], ["deck/outputs"], axis=1))
    shape = [None, reader.OUTPUTS + taught.OUTPUTS]
    graph.output[0].CopyFrom(helper.make_tensor_value_info("deck/outputs", onnx.TensorProto.FLOAT, shape))


class _Placeholder(torch.autograd.Function):
    @staticmethod
    def forward(_: Any, pixels: Tensor, name: str, outputs: int) -> Tensor:
        cells = [side // STRIDE for side in pixels.shape[1:3]] if name == "locator" else []
        return torch.zeros(len(pixels), *cells, outputs)

    @staticmethod
    def symbolic(graph: Any, pixels: Any, name: str, outputs: int) -> Any:
        sizes = [*[None] * (3 if name == "locator" else 1), outputs]
        return graph.op(f"{_DOMAIN}::{name}", pixels).setType(pixels.type().with_dtype(torch.float).with_sizes(sizes))


def _run(name: str, pictures: Tensor, outputs: int) -> Tensor:
    pixels = (255 * pictures.clamp(0, 1)).round().to(torch.uint8).permute(0, 2, 3, 1)
    return _Placeholder.apply(pixels, name, outputs)  # type: ignore[no-any-return, no-untyped-call]


def _fill_placeholders(model: onnx.ModelProto, networks: dict[str, onnx.ModelProto]) -> None:
    """Every use of a network gets its own steps, but they share one copy of its weights."""
    graphs = {name: onnx.compose.add_prefix_graph(each.graph, f"{name}/") for name, each in networks.items()}
    nodes = []
    for use, node in enumerate(model.graph.node):
        if node.domain != _DOMAIN:
            nodes.append(node)
            continue
        graph = graphs[node.op_type]
        names = {name: f"{use}/{name}" for step in graph.node for name in step.output}
        names |= {graph.input[0].name: node.input[0], graph.output[0].name: node.output[0]}
        for step in graph.node:
            inputs, outputs = ([names.get(name, name) for name in each] for each in (step.input, step.output))
            nodes.append(helper.make_node(step.op_type, inputs, outputs))
            nodes[-1].attribute.extend(step.attribute)
    weights = [*model.graph.initializer, *(each for graph in graphs.values() for each in graph.initializer)]
    model.graph.CopyFrom(helper.make_graph(nodes, "cards", model.graph.input, model.graph.output, weights))
    del model.opset_import[1:]


class _Finder(nn.Module):
    """From an RGB picture to rows of x, y, width, length, confidence, class and angle."""

    def __init__(self, reader_outputs: int) -> None:
        super().__init__()
        self._reader_outputs = reader_outputs

    def forward(self, rgb: Tensor) -> Tensor:
        bgr = rgb[:, [2, 1, 0]]
        corners, scores = _propose(bgr)
        for _ in range(_CORRECTIONS):
            nudges = self._read(bgr, corners)[:, reader.NUDGE].reshape(-1, 4, 2) * reader.NUDGE_UNIT_PX
            corners = _in_picture(corners, torch.from_numpy(CROP_CORNERS) + nudges.clamp(-20, 20))
        chances, classes = _chances(self._read(bgr, corners)).max(1)
        # Ultralytics keeps what is over 0.25 by default. Squared, that is the 0.5 that `finder` asks of a single look.
        confidences = (chances * (scores / 0.8).clamp(max=1)) ** 2
        middles, long, short, _ = (torch.from_numpy(quads.PARTS) @ corners / 4).unbind(1)
        lengths, widths = 2 * long.norm(dim=1), 2 * short.norm(dim=1)
        confidences = confidences * _stands_alone(middles, widths, confidences)
        angles = torch.atan(-long[:, 0] / (long[:, 1] + 1e-6))
        rows = torch.stack([*(middles + 0.5).unbind(1), widths, lengths, confidences, classes.float(), angles], 1)
        rows = torch.cat([rows, torch.zeros(MOST_CARDS, 7)])
        return rows[rows[:, 4].topk(MOST_CARDS).indices][None]

    def _read(self, bgr: Tensor, corners: Tensor) -> Tensor:
        width, height = CROP_SIZE
        # Sampled twice as finely and averaged, or a large card would lose the thin strokes of its index.
        places = _in_picture(corners, (warps.grid(2 * width, 2 * height, bgr.device) - 0.5) / 2)
        strip = functional.avg_pool2d(warps.sample(bgr, places.reshape(1, -1, 2 * width, 2)), 2)
        return _run("reader", warps.whiten(strip.reshape(3, -1, height, width).transpose(0, 1)), self._reader_outputs)


def _propose(bgr: Tensor) -> tuple[Tensor, Tensor]:
    """The locator's outlines from every scale, one for each card, with their scores. There is always at least one."""
    levels = bgr[0, :, ::8, ::8].amax(0).flatten()
    bgr = bgr * (225 / 256 / levels.topk((PICTURE_PX // 8) ** 2 // 100).values[-1].clamp(min=0.1)).clamp(1, 5)
    votes, places = [], []
    for size_px in _LEVELS_PX:
        level = functional.interpolate(functional.avg_pool2d(bgr, PICTURE_PX // size_px), size_px, mode="bilinear")
        votes.append(_run("locator", level, locator.OUTPUTS).reshape(-1, locator.OUTPUTS))
        centres = (warps.grid(size_px // STRIDE, size_px // STRIDE, bgr.device) + 0.5) * STRIDE
        places.append(functional.pad(centres, (0, 1), value=1) * (PICTURE_PX / size_px))
    scores, best = torch.cat(votes)[:, : locator.BACK + 1].sigmoid().sum(1).topk(_CANDIDATES)
    cells, (centres, zooms) = torch.cat(votes)[best], torch.split(torch.cat(places)[best], [2, 1], 1)
    middles = centres - 0.5 + zooms * cells[:, locator.OFFSET] * locator.OFFSET_UNIT_PX
    long, short, skew = (zooms * part for part in _decode(cells[:, locator.SHAPE]))
    corners = torch.from_numpy(quads.PARTS.T.copy()) @ torch.stack([middles, long, short, skew], 1)

    sizes, order = long.norm(dim=1), torch.arange(_CANDIDATES)
    near = (middles[:, None] - middles).norm(dim=2) < 0.5 * sizes
    alike = (sizes[:, None] / sizes).log().abs() < 0.3
    scores = scores * ((near & alike & (order < order[:, None])).sum(1) == 0)
    scores, best = scores.topk(MOST_CARDS)
    worth_reading = (scores > _LEAST_SCORE) | (order[:MOST_CARDS] == 0)
    return corners[best][worth_reading], scores[worth_reading]


def _decode(shapes: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """As `quads.decode_shape`: the two half-axes and the skew."""

    def axis(x: Tensor, y: Tensor, size: Tensor) -> Tensor:
        angle = torch.atan2(y, x + 1e-6) / 2
        return quads.UNIT_PX * size.exp()[:, None] * torch.stack([angle.cos(), angle.sin()], 1)

    long, short = axis(*shapes[:, :3].unbind(1)), axis(*shapes[:, 3:6].unbind(1))
    clockwise = long[:, :1] * short[:, 1:] > long[:, 1:] * short[:, :1]
    return long, torch.where(clockwise, short, -short), long.norm(dim=1, keepdim=True) * shapes[:, 6:]


def _in_picture(corners: Tensor, in_crop: Tensor) -> Tensor:
    first, _, last, _ = torch.from_numpy(CROP_CORNERS)
    return warps.project(warps.from_unit_square(corners), (in_crop - first) / (last - first))


def _chances(outputs: Tensor) -> Tensor:
    """For each of `CLASSES`, that the outline is that card and nothing covers it."""
    face, back, _ = torch.split(outputs[:, reader.KIND].softmax(1), 1, 1)
    joker = outputs[:, reader.JOKER_CHANCE, None].sigmoid() if outputs.shape[1] >= reader.OUTPUTS else 0 * face
    names = outputs[:, reader.SUIT].softmax(1)[:, :, None] * outputs[:, reader.RANK].softmax(1)[:, None]
    chances = torch.cat([face * (1 - joker) * names.flatten(1), back**3, face * joker], 1)
    covered = outputs[:, reader.COVERED, None]
    if outputs.shape[1] > reader.OUTPUTS:  # as `reader._with_opinion`
        answers = outputs[:, reader.OUTPUTS :]
        own = answers[:, : taught.OTHER + 1].softmax(1)
        other = own[:, taught.OTHER, None]
        chances = own[:, [*range(taught.FACES.stop), taught.BACK, taught.JOKER]] + other * chances
        covered = covered + (1 - other) * answers[:, taught.HIDING.start, None]
    return chances * (1 - covered.sigmoid())


def _stands_alone(middles: Tensor, widths: Tensor, confidences: Tensor) -> Tensor:
    """Of two cards that overlap, only the surer can be on top."""
    overlap = (middles[:, None] - middles).norm(dim=2) < 0.45 * torch.maximum(widths[:, None], widths)
    return torch.sum(overlap & (confidences > confidences[:, None]), 1) == 0
