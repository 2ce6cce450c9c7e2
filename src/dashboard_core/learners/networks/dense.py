"""Dense layers with batch normalisation and dropout, beside a direct path from the inputs to the scores.

The direct path lets the layers learn only what a straight line misses; without it, a deep network on a few thousand
people predicts worse than regression does.
"""

from typing import Any

import numpy as np

from dashboard_core.learners.base import Parameters, Training
from dashboard_core.learners.networks.architecture import Predicting, Shapes, glorot, roomy, roomy_columns
from dashboard_core.learners.tuning.trial import Settings


def start(hidden_layers: int, training: Training, settings: Settings, random: np.random.Generator) -> Parameters:
    columns, width = training.x.shape[1], int(settings["width"])
    parameters = {
        "direct": np.zeros((columns, training.observed.class_count)),
        "output": np.zeros((width, training.observed.class_count)),
        "output_bias": np.log(training.class_shares),
    }
    for layer in range(hidden_layers):
        parameters[f"layer{layer}"] = glorot(random, width if layer else columns, width)
        parameters[f"layer{layer}_bias"] = parameters[f"layer{layer}_mean"] = np.zeros(width)
        parameters[f"layer{layer}_variance"] = np.ones(width)
    return parameters


def room(parameters: Parameters) -> Shapes:
    columns, classes = parameters["direct"].shape
    columns, width = roomy_columns(columns), roomy(len(parameters["output"]), 16)
    shapes: Shapes = {name: (width,) * array.ndim for name, array in parameters.items()}
    return shapes | {
        "direct": (columns, classes),
        "layer0": (columns, width),
        "output": (width, classes),
        "output_bias": (classes,),
    }


def forward(parameters: Parameters, x: Any, mode: Predicting) -> Any:
    hidden, layer = x, 0
    while (name := f"layer{layer}") in parameters:
        hidden = mode.normalise(hidden @ parameters[name], parameters, name) + parameters[f"{name}_bias"]
        hidden, layer = mode.xp.where(hidden > 0, hidden, 0), layer + 1
    return x @ parameters["direct"] + mode.drop(hidden) @ parameters["output"] + parameters["output_bias"]
