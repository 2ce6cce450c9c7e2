"""The predictors read as a sequence: embedding, dropout, convolution, max pooling, bidirectional LSTM, scores."""

from typing import Any

import numpy as np

from dashboard_core.learners.base import Parameters, Training
from dashboard_core.learners.networks.architecture import Predicting, Shapes, glorot, roomy, roomy_columns
from dashboard_core.learners.tuning.trial import Settings

EMBEDDING = 8
KERNEL = 3
GATES = 4
DIRECTIONS = 2


def start(training: Training, settings: Settings, random: np.random.Generator) -> Parameters:
    """The convolution is there if the settings have `filters`, and the LSTM if they have `units`."""
    # Pooling takes pairs, so an odd number of predictors gets one empty place.
    length, width = len(training.predictors) + len(training.predictors) % 2, EMBEDDING
    parameters: Parameters = {
        "embedding": random.normal(0, 0.3, (training.x.shape[1], width)),
        "embedding_bias": random.normal(0, 0.1, (length, width)),
        "owner_fixed": np.eye(length)[training.sources],
    }
    if filters := int(settings.get("filters", 0)):
        parameters["convolution"] = glorot(random, KERNEL * width, filters)
        parameters["convolution_bias"] = np.full(filters, 0.1)
        length, width = length // 2, filters
    directions = 1
    if units := int(settings.get("units", 0)):
        parameters["lstm_input"] = glorot(random, width, DIRECTIONS, GATES, units)
        parameters["lstm_state"] = glorot(random, units, DIRECTIONS, GATES, units) / 2
        parameters["lstm_bias"] = np.zeros((DIRECTIONS, GATES, units))
        directions, width = DIRECTIONS, units
    parameters["output"] = random.normal(0, 0.02, (length, directions, width, training.observed.class_count))
    parameters["output_bias"] = np.log(training.class_shares)
    return parameters


def room(parameters: Parameters) -> Shapes:
    shapes: Shapes = {name: array.shape for name, array in parameters.items()}
    columns, width = roomy_columns(len(parameters["embedding"])), EMBEDDING
    shapes |= {"embedding": (columns, width), "owner_fixed": (columns, len(parameters["embedding_bias"]))}
    if "convolution" in parameters:
        width = roomy(len(parameters["convolution_bias"]), 16)
        shapes |= {"convolution": (KERNEL * EMBEDDING, width), "convolution_bias": (width,)}
    if "lstm_bias" in parameters:
        gates = (DIRECTIONS, GATES, roomy(len(parameters["lstm_state"]), 8))
        shapes |= {"lstm_input": (width, *gates), "lstm_state": (gates[-1], *gates), "lstm_bias": gates}
        width = gates[-1]
    length, directions, _, classes = shapes["output"]
    return shapes | {"output": (length, directions, width, classes)}


def forward(parameters: Parameters, x: Any, mode: Predicting) -> Any:
    """A number's embedding is a learned vector times its value; a category's is the vector of its level."""
    spread = parameters["owner_fixed"][:, :, None] * parameters["embedding"][:, None, :]
    values = (
        mode.drop(x @ spread.reshape(len(spread), -1)).reshape(len(x), -1, EMBEDDING) + parameters["embedding_bias"]
    )
    if "convolution" in parameters:
        values = _convolve_and_pool(parameters, values, mode.xp)
    if "lstm_bias" in parameters:
        values = _read_both_ways(parameters, values, mode)
    output = parameters["output"]
    return values.reshape(len(x), -1) @ output.reshape(-1, output.shape[-1]) + parameters["output_bias"]


def _convolve_and_pool(parameters: Parameters, values: Any, xp: Any) -> Any:
    people, length, _ = values.shape
    padded = xp.pad(values, ((0, 0), (1, 1), (0, 0)))
    windows = xp.concatenate([padded[:, shift : shift + length] for shift in range(KERNEL)], axis=2)
    filtered = windows.reshape(people * length, -1) @ parameters["convolution"] + parameters["convolution_bias"]
    pairs = filtered.reshape(people, length // 2, 2, -1)
    pooled = xp.maximum(pairs[:, :, 0], pairs[:, :, 1])
    return xp.where(pooled > 0, pooled, 0)


def _read_both_ways(parameters: Parameters, values: Any, mode: Predicting) -> Any:
    """Every step's state, in both directions, which run side by side in one pass."""
    xp, units = mode.xp, len(parameters["lstm_state"])
    people, length, width = values.shape
    by_direction = {
        name: parameters[name].reshape(-1, DIRECTIONS, GATES * units).transpose(1, 0, 2)
        for name in ("lstm_input", "lstm_state", "lstm_bias")
    }
    steps = values.transpose(1, 0, 2)
    both = xp.stack([steps, steps[::-1]]).reshape(DIRECTIONS, length * people, width)
    drives = (both @ by_direction["lstm_input"] + by_direction["lstm_bias"]).reshape(DIRECTIONS, length, people, -1)

    def step(state: tuple[Any, Any], drive: Any) -> tuple[tuple[Any, Any], Any]:
        hidden, cell = state
        # A gate is (1 + tanh) / 2, a sigmoid with its input doubled, so one tanh serves all four.
        write, keep, show, proposal = xp.split(xp.tanh(drive + hidden @ by_direction["lstm_state"]), GATES, axis=2)
        cell = ((1 + keep) * cell + (1 + write) * proposal) / 2
        hidden = (1 + show) / 2 * xp.tanh(cell)
        return (hidden, cell), hidden

    empty = xp.zeros((DIRECTIONS, people, units), dtype=values.dtype)
    return mode.scan(step, (empty, empty), drives.transpose(1, 0, 2, 3)).transpose(2, 0, 1, 3)
