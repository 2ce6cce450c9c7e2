"""The one training loop: Adam with a decaying rate and a ridge penalty, keeping a running average of the parameters.

JAX compiles for each shape, so nothing that is compiled depends on the number of rows or on a setting's value.
"""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import count
from math import ceil, prod
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax

from dashboard_core.arrays import Floats
from dashboard_core.learners.base import Parameters, Training
from dashboard_core.learners.networks.architecture import (
    FARTHEST_INPUT,
    NOT_LEARNED,
    NOT_PENALISED,
    Architecture,
    Predicting,
    Shapes,
    roomy_columns,
)
from dashboard_core.learners.networks.compiling import compile_once
from dashboard_core.learners.tuning.trial import Settings

jax.config.update("jax_cpu_enable_async_dispatch", False)

MOST_STEPS_A_CALL, MOST_CELLS_A_CALL = 24, 2_000_000
FEWEST_STEPS_BETWEEN_CHECKS = 20
NOISE_VALUES = 1 << 16
ADAM = optax.scale_by_adam()


class _Learning(Predicting):
    xp = jnp

    def __init__(self, noise: Any, offset: Any, dropout: Any) -> None:
        self.noise, self.offset, self.dropout = noise, offset, dropout
        self.statistics: dict[str, Any] = {}

    def drop(self, values: Any) -> Any:
        # A moving window on fixed noise is far quicker, to run and to compile, than JAX's generator.
        noise = jnp.tile(self.noise, 1 + ceil(values.size / NOISE_VALUES))
        window = jax.lax.dynamic_slice(noise, (self.offset,), (values.size,)).reshape(values.shape)
        return jnp.where(window >= self.dropout, values / (1 - self.dropout), 0)

    def normalise(self, values: Any, parameters: Parameters, name: str) -> Any:
        mean = values.mean(axis=0)
        variance = jnp.square(values - mean).mean(axis=0)
        self.statistics |= {f"{name}_mean": mean, f"{name}_variance": variance}
        return (values - mean) * jax.lax.rsqrt(variance + 1e-3)

    def scan(self, step: Callable[[Any, Any], tuple[Any, Any]], state: Any, sequence: Any) -> Any:
        return jax.lax.scan(step, state, sequence)[1]


def _pack(parameters: Parameters, shapes: Shapes) -> Floats:
    """One vector, padded with zeros, so that Adam is a few operations rather than a few for each layer."""
    vector = np.zeros(sum(map(prod, shapes.values())), dtype=np.float32)
    for name, view in _unpack(vector, shapes).items():
        view[tuple(map(slice, parameters[name].shape))] = parameters[name]
    return vector


def _unpack(vector: Any, shapes: Shapes) -> Parameters:
    parameters, start = {}, 0
    for name, shape in shapes.items():
        parameters[name] = vector[start : start + prod(shape)].reshape(shape)
        start += prod(shape)
    return parameters


@cache
def _compiled(forward: Callable[..., Any], layout: tuple[tuple[str, tuple[int, ...]], ...]) -> Callable[..., Any]:
    shapes = dict(layout)

    def loss(parameters: Parameters, x: Any, truth: Any, mode: _Learning) -> tuple[Any, dict[str, Any]]:
        scores = jax.nn.log_softmax(forward(parameters, x, mode))
        return -(scores * truth).sum() / len(truth), mode.statistics

    def advance(state: Any, fixed: Any, x: Any, truth: Any, offsets: Any, steps: Any, rates: Any) -> Any:
        learned, ridge, noise = fixed
        rate, dropout, memory = rates

        def step(index: Any, state: Any) -> Any:
            vector, average, moments = state
            parameters, mode = _unpack(vector, shapes), _Learning(noise, offsets[index], dropout)
            gradients, statistics = jax.grad(loss, has_aux=True)(parameters, x[index], truth[index], mode)
            gradient = jnp.concatenate([gradients[name].ravel() for name in shapes])
            update, moments = ADAM.update(gradient * learned + ridge * vector, moments)
            vector = (
                jnp.concatenate([statistics.get(name, parameters[name]).ravel() for name in shapes]) - rate * update
            )
            return vector, average + (vector - average) * jnp.maximum(1 / memory, 2 / (1 + moments.count)), moments

        return jax.lax.fori_loop(0, steps, step, state)

    return compile_once(advance)


def train(architecture: Architecture, training: Training, settings: Settings) -> Iterator[Parameters]:
    """The averaged parameters, after each epoch and without end."""
    random = np.random.default_rng(training.seed)
    first = architecture.start(training, settings, random)
    shapes = architecture.room(first)
    advance = _compiled(architecture.forward, tuple(shapes.items()))
    (rows, columns), batch = training.x.shape, int(settings["batch_size"])
    x = np.zeros((rows, roomy_columns(columns)), dtype=np.float32)
    x[:, :columns] = np.clip(training.x, -FARTHEST_INPUT, FARTHEST_INPUT)
    observed = training.observed
    truth = (np.eye(observed.class_count)[observed.labels] * observed.weight[:, None]).astype(np.float32)

    def marking(left_out: tuple[str, ...]) -> Floats:
        return _pack({name: np.full(each.shape, not name.endswith(left_out)) for name, each in first.items()}, shapes)

    ridge = marking(NOT_PENALISED) * np.float32(settings["ridge"] / rows)
    fixed = jax.device_put((marking(NOT_LEARNED), ridge, random.random(NOISE_VALUES, dtype=np.float32)))
    vector = _pack(first, shapes)
    state = (vector, vector, optax.ScaleByAdamState(np.int32(0), np.zeros_like(vector), np.zeros_like(vector)))
    taken = 0
    a_call = min(MOST_STEPS_A_CALL, ceil(MOST_CELLS_A_CALL / (batch * x.shape[1])))
    for epoch in count(1):
        # Part of a batch is carried over. Rounded up each epoch, 150 rows would take twice the steps of a fold's 120.
        steps = ceil(epoch * max(rows / batch, 1)) - taken
        rate = settings["learning_rate"] / (1 + settings["decay"] * taken / 100)
        rates = np.array([rate, settings["dropout"], max(steps, FEWEST_STEPS_BETWEEN_CHECKS)], dtype=np.float32)
        order = random.permutation(rows)
        for done in range(0, steps, a_call):
            chosen = order.take(np.arange(done * batch, (done + a_call) * batch), mode="wrap").reshape(-1, batch)
            offsets = random.integers(NOISE_VALUES, size=a_call, dtype=np.int32)
            state = advance(state, fixed, x[chosen], truth[chosen], offsets, min(a_call, steps - done), rates)
        taken += steps
        averaged = _unpack(np.asarray(state[1], dtype=np.float64), shapes)
        yield {name: averaged[name][tuple(map(slice, each.shape))] for name, each in first.items()}
