"""A deck from someone else can hold other weights, and nothing else."""

from datetime import date

import numpy as np
import pytest
from onnx import TensorProto, helper, numpy_helper

from referee.common.errors import RefereeError
from referee.learning.decks import readers, store
from tests.support.readers import changed_reader


def first(model, kind):
    return next(node for node in model.graph.node if node.op_type == kind)


def option(node, name):
    return next(each for each in node.attribute if each.name == name)


def add_to_the_answer(model, steps, **constants):
    """`steps` make a number called `extra`."""
    model.graph.initializer.extend(numpy_helper.from_array(value, name) for name, value in constants.items())
    first(model, "Gemm").output[0] = "answer"
    model.graph.node.extend([*steps, helper.make_node("Add", ["answer", "extra"], ["outputs"])])


def huge_tensor(model):
    steps = [
        helper.make_node("RandomUniform", [], ["huge"], shape=[100_000, 100_000]),
        helper.make_node("ReduceMax", ["huge"], ["extra"], keepdims=0),
    ]
    add_to_the_answer(model, steps)


def endless_loop(model):
    def values(**kinds):
        return [helper.make_tensor_value_info(name, kind, []) for name, kind in kinds.items()]

    body = helper.make_graph(
        [helper.make_node("Identity", ["on"], ["still_on"]), helper.make_node("Neg", ["x"], ["y"])],
        "body",
        values(turn=TensorProto.INT64, on=TensorProto.BOOL, x=TensorProto.FLOAT),
        values(still_on=TensorProto.BOOL, y=TensorProto.FLOAT),
    )
    loop = helper.make_node("Loop", ["", "yes", "zero"], ["extra"], body=body)
    add_to_the_answer(model, [loop], yes=np.array(True), zero=np.array(0, np.float32))


def huge_padding(model):
    """The next layer strides over it, so the answer keeps its shape."""
    one, two, *_ = (node for node in model.graph.node if node.op_type == "Conv")
    option(one, "pads").ints[:] = [0, 0, 159_841, 111_889]
    option(two, "strides").ints[:] = [2000, 2000]


def huge_sparse_weights(model):
    values, places = numpy_helper.from_array(np.ones(1, np.float32), "few"), numpy_helper.from_array(np.array([0]))
    model.graph.sparse_initializer.append(helper.make_sparse_tensor(values, places, [10_000, 10_000]))


def many_more_steps(model):
    layer = first(model, "Conv").output[0]
    model.graph.node.extend(helper.make_node("Relu", [layer], [f"copy{number}"]) for number in range(1000))


def a_layer_that_cannot_run(model):
    option(first(model, "Conv"), "group").i = 2


def deck_file(change, folder):
    store.save_deck("made", store.LearnedDeck(changed_reader(change), 1.0, date(2026, 1, 2), is_retrained=True))
    return store.deck_path("made").rename(folder / "sent.spitdeck")


@pytest.mark.parametrize(
    "change", [huge_tensor, endless_loop, huge_padding, huge_sparse_weights, many_more_steps, a_layer_that_cannot_run]
)
def test_another_network_is_not_imported(change, tmp_path):
    with pytest.raises(RefereeError, match=r"sent\.spitdeck is damaged, or is not a deck"):
        readers.import_deck(deck_file(change, tmp_path))
    assert store.list_decks() == []


def test_a_reader_from_other_versions_of_the_libraries_is_imported(tmp_path):
    def rename_and_add_a_step(model):
        first(model, "Flatten").output[0] = "flat"
        model.graph.node.insert(-1, helper.make_node("Relu", ["flat"], [first(model, "Gemm").input[0]]))
        model.producer_version = "99"

    assert readers.import_deck(deck_file(rename_and_add_a_step, tmp_path)) == "sent"
