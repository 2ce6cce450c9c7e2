"""What the training loop needs to know about a network."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from dashboard_core.arrays import Floats
from dashboard_core.learners.base import Parameters, Training
from dashboard_core.learners.probabilities import softmax
from dashboard_core.learners.tuning.trial import Settings

Shapes = dict[str, tuple[int, ...]]
# Inputs are scaled, so this trims only values that are far out of range.
FARTHEST_INPUT = 8
VARIANCE_FLOOR = 1e-3
ROWS_AT_ONCE = 512
NOT_LEARNED = ("_mean", "_variance", "_fixed")
NOT_PENALISED = (*NOT_LEARNED, "_bias")


class Predicting:
    """The operations that differ between predicting (NumPy) and training (JAX, in `loop`)."""

    xp: Any = np

    def drop(self, values: Any) -> Any:
        return values

    def normalise(self, values: Any, parameters: Parameters, name: str) -> Any:
        return (values - parameters[f"{name}_mean"]) / np.sqrt(parameters[f"{name}_variance"] + VARIANCE_FLOOR)

    def scan(self, step: Callable[[Any, Any], tuple[Any, Any]], state: Any, sequence: Any) -> Any:
        outputs = []
        for item in sequence:
            state, output = step(state, item)
            outputs.append(output)
        return np.stack(outputs)


@dataclass(frozen=True)
class Architecture:
    """`start` gives the first parameters, and `forward` each class's score.

    `room` gives the shapes that are compiled: roomier than the real ones, and the same for most cohorts and settings.
    The spare parameters stay at zero, which must leave the scores as they are. Those whose name ends in `_bias` are
    not penalised, and those that end in `_mean`, `_variance` or `_fixed` are not learned by descent.
    """

    start: Callable[[Training, Settings, np.random.Generator], Parameters]
    room: Callable[[Parameters], Shapes]
    forward: Callable[[Parameters, Any, Predicting], Any]

    def predict(self, parameters: Parameters, x: Floats) -> Floats:
        x = np.clip(x, -FARTHEST_INPUT, FARTHEST_INPUT)
        starts = range(0, len(x), ROWS_AT_ONCE)
        return softmax(np.vstack([self.forward(parameters, x[at : at + ROWS_AT_ONCE], Predicting()) for at in starts]))


def roomy(size: int, least: int) -> int:
    return max(least, 1 << (size - 1).bit_length())


def roomy_columns(count: int) -> int:
    return roomy(count, 64)


def glorot(random: np.random.Generator, *shape: int) -> Floats:
    return random.normal(0, np.sqrt(2 / (shape[0] + shape[-1])), shape)
