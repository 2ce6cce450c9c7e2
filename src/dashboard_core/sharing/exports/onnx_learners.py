"""Trees and networks as ONNX nodes, from the scaled columns to a score for each class or cause."""

import json
from collections import defaultdict
from collections.abc import Callable
from itertools import count
from typing import Any

import numpy as np

from dashboard_core.arrays import Array, Floats
from dashboard_core.learners.base import Parameters
from dashboard_core.learners.hazard_forms.trees import TREES
from dashboard_core.learners.model import Model
from dashboard_core.learners.networks.architecture import FARTHEST_INPUT, VARIANCE_FLOOR
from dashboard_core.learners.networks.sequence import DIRECTIONS, EMBEDDING, KERNEL
from dashboard_core.recipes import forest
from dashboard_core.sharing.exports.eight_bit import in_eight_bits

# The rounding of an input to a float, as a share of it, and the most of a spread that a split may move for it.
FLOAT_ERROR, LARGEST_NUDGE = 2e-7, 1e-5
# Ours are write, keep, show and proposal. ONNX has show before keep.
GATE_ORDER = [0, 2, 1, 3]


class Graph:
    """Nodes and constants as they are added. No name of its own can be that of one of the `inputs`."""

    def __init__(self, inputs: list[str], eight_bit: bool) -> None:
        self.inputs, self.eight_bit = inputs, eight_bit
        self.nodes: list[Any] = []
        self.constants: list[Any] = []
        self._known: dict[tuple[Any, ...], str] = {}
        self._names = (name for name in map("v{}".format, count()) if name not in inputs)

    def constant(self, values: Any) -> str:
        from onnx import numpy_helper

        values = np.asarray(values)
        if (key := (values.dtype, values.shape, values.tobytes())) not in self._known:
            self._known[key] = next(self._names)
            self.constants.append(numpy_helper.from_array(values, self._known[key]))
        return self._known[key]

    def add(self, operator: str, *parts: Any, **attributes: Any) -> str:
        from onnx import helper

        given = [part if isinstance(part, str) else self.constant(part) for part in parts]
        self.nodes.append(helper.make_node(operator, given, [name := next(self._names)], **attributes))
        return name

    def cast(self, name: str, kind: type) -> str:
        from onnx import helper

        return self.add("Cast", name, to=helper.np_dtype_to_tensor_dtype(np.dtype(kind)))

    def reshape(self, name: str, *shape: int) -> str:
        return self.add("Reshape", name, np.array(shape, np.int64))

    def columns(self, name: str, width: int) -> list[str]:
        return [self.add("Gather", name, np.array([place], np.int64), axis=1) for place in range(width)]

    def weights(self, values: Floats, arranged: Callable[[Array], Array] = np.asarray) -> str:
        if not self.eight_bit:
            return self.constant(arranged(values).astype(np.float32))
        whole, scale = in_eight_bits(values)
        # Given DequantizeLinear, ONNX Runtime rounds the inputs too, and so loses more than was measured.
        return self.add("Mul", self.cast(self.constant(arranged(whole)), np.float32), scale)


def _trees(graph: Graph, model: Model, matrix: str) -> list[str]:
    recipe = model.recipe
    assert recipe is not None
    offsets = (recipe.centre / recipe.spread)[model.columns]
    boosters = [forest.from_array(model.parameters[key]) for key in TREES if key in model.parameters]
    width = len(model.classes) if len(model.classes) > 2 else 1
    return [score for each in boosters for score in graph.columns(ensemble(graph, each, matrix, offsets), width)]


def ensemble(graph: Graph, booster: Any, matrix: str, offsets: Floats) -> str:
    """A split lies on someone's value, so it is lowered by as much as that value may have lost as a float."""
    saved = json.loads(booster.save_raw("json"))["learner"]["gradient_booster"]["model"]
    origin = forest.predict_trees(booster, np.zeros((1, offsets.size)))[0]
    lists: dict[str, list[Any]] = defaultdict(list)
    for index, (tree, target) in enumerate(zip(saved["trees"], saved["tree_info"], strict=True)):
        left, right, column = (np.array(tree[key]) for key in ("left_children", "right_children", "split_indices"))
        values, reached, layer = np.array(tree["split_conditions"], np.float32), [], np.array([0])
        while layer.size:  # Pruning leaves nodes that nothing leads to.
            reached += layer.tolist()
            layer = np.concatenate([left[layer], right[layer]])
            layer = layer[layer >= 0]
        node = 0
        while left[node] >= 0:
            node = left[node] if values[node] > 0 else right[node]
        origin[target] -= values[node]
        left, right, column, values = (each[reached] for each in (left, right, column, values))
        is_leaf = left < 0
        nudge = np.minimum(FLOAT_ERROR * (np.abs(values + offsets[column.astype(int)]) + np.abs(values)), LARGEST_NUDGE)
        own = {
            "nodes_treeids": np.full(is_leaf.size, index),
            "nodes_nodeids": np.array(reached),
            "nodes_modes": np.where(is_leaf, "LEAF", "BRANCH_LT"),
            "nodes_featureids": column,
            "nodes_values": np.where(is_leaf, 0, values - nudge),
            "nodes_truenodeids": left.clip(0),
            "nodes_falsenodeids": right.clip(0),
            "target_treeids": np.full(is_leaf.sum(), index),
            "target_nodeids": np.array(reached)[is_leaf],
            "target_ids": np.full(is_leaf.sum(), target),
            "target_weights": values[is_leaf],
        }
        for key, part in own.items():
            lists[key] += part.tolist()
    whole = {"n_targets": origin.size, "base_values": origin.tolist()}
    return graph.add("TreeEnsembleRegressor", matrix, domain="ai.onnx.ml", **whole, **lists)


def _network(graph: Graph, model: Model, matrix: str) -> list[str]:
    x, parameters = graph.add("Clip", matrix, np.float32(-FARTHEST_INPUT), np.float32(FARTHEST_INPUT)), model.parameters
    scores = (_sequence if "embedding" in parameters else _dense)(graph, parameters, x)
    return graph.columns(graph.add("Add", scores, _floats(parameters["output_bias"])), len(model.classes))


def _floats(values: Floats) -> Array:
    return values.astype(np.float32)


def _dense(graph: Graph, parameters: Parameters, x: str) -> str:
    add, hidden, layer = graph.add, x, 0
    while (name := f"layer{layer}") in parameters:
        scale = 1 / np.sqrt(parameters[f"{name}_variance"] + VARIANCE_FLOOR)
        shift = parameters[f"{name}_bias"] - parameters[f"{name}_mean"] * scale
        product = add("MatMul", hidden, graph.weights(parameters[name]))
        hidden, layer = add("Relu", add("Add", add("Mul", product, _floats(scale)), _floats(shift))), layer + 1
    direct = add("MatMul", x, graph.weights(parameters["direct"]))
    return add("Add", direct, add("MatMul", hidden, graph.weights(parameters["output"])))


def _sequence(graph: Graph, parameters: Parameters, x: str) -> str:
    """People by places by channels throughout."""
    add = graph.add
    embedded = add("Mul", graph.reshape(x, 0, -1, 1), graph.weights(parameters["embedding"]))
    owners = graph.cast(graph.constant(parameters["owner_fixed"].T.astype(np.uint8)), np.float32)
    values = add("Add", add("MatMul", owners, embedded), _floats(parameters["embedding_bias"]))
    if "convolution" in parameters:
        kernel = graph.weights(parameters["convolution"], lambda each: each.reshape(KERNEL, EMBEDDING, -1).T)
        channels = add("Transpose", values, perm=[0, 2, 1])
        filtered = add("Conv", channels, kernel, _floats(parameters["convolution_bias"]), pads=[1, 1])
        values = add("Transpose", add("Relu", add("MaxPool", filtered, kernel_shape=[2], strides=[2])), perm=[0, 2, 1])
    if "lstm_bias" in parameters:
        values = _read_both_ways(graph, parameters, values)
    output = graph.weights(parameters["output"], lambda each: each.reshape(-1, each.shape[-1]))
    return add("MatMul", add("Flatten", values), output)


def _read_both_ways(graph: Graph, parameters: Parameters, values: str) -> str:
    add, units = graph.add, len(parameters["lstm_state"])

    def by_direction(weights: Array) -> Array:
        return weights[:, :, GATE_ORDER].reshape(len(weights), DIRECTIONS, -1).transpose(1, 2, 0)

    # Our gates are (1 + tanh) / 2, which is the sigmoid of twice the input.
    doubled = _floats(np.repeat([2, 2, 2, 1], units)[:, None])
    of_input, of_state = (
        add("Mul", graph.weights(parameters[name], by_direction), doubled) for name in ("lstm_input", "lstm_state")
    )
    bias = _floats(by_direction(parameters["lstm_bias"][None]) * doubled)[:, :, 0]
    steps, biases = add("Transpose", values, perm=[1, 0, 2]), np.hstack([bias, np.zeros_like(bias)])
    states = add("LSTM", steps, of_input, of_state, biases, direction="bidirectional", hidden_size=units)
    # We keep the backward states in the order that they were reached.
    forward, backward = graph.columns(states, DIRECTIONS)
    length = len(parameters["output"])
    both = add("Concat", forward, add("Gather", backward, np.arange(length, dtype=np.int64)[::-1], axis=0), axis=1)
    return add("Transpose", both, perm=[2, 0, 1, 3])


LEARNERS: dict[str, Callable[[Graph, Model, str], list[str]]] = {"trees": _trees, "network": _network}
