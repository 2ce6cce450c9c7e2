"""Dense layers with batch normalisation and dropout, beside a direct path from the inputs to the scores.

The direct path lets the layers learn only what a straight line misses; without it, a deep network on a few thousand
people predicts worse than regression does. On a few hundred, the layers learn the noise before that path has found
the line, so there it starts from a ridge regression.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from dashboard_core.arrays import Floats
from dashboard_core.learners.base import Parameters, Training
from dashboard_core.learners.networks.architecture import Predicting, Shapes, glorot, roomy, roomy_columns
from dashboard_core.learners.tuning.trial import Settings
from dashboard_core.stats.regression import fit_regression, with_intercept

SMALL_COHORT, MOST_COEFFICIENTS = 2_000, 300
# Less than the whole regression, which would leave the layers too little to start on.
HEAD_START = 0.7
EVIDENCE_ROUNDS, FIRST_PENALTY, HEAVIEST_PENALTY = 4, 10.0, 1e4


def is_small(rows: int, coefficients: int) -> bool:
    return rows < SMALL_COHORT and coefficients <= MOST_COEFFICIENTS


def starts_from_ridge(training: Training) -> bool:
    return is_small(training.observed.sampling.people, training.x.shape[1] * (training.observed.class_count - 1))


def start(hidden_layers: int, training: Training, settings: Settings, random: np.random.Generator) -> Parameters:
    columns, width = training.x.shape[1], int(settings["width"])
    parameters = {
        "direct": np.zeros((columns, training.observed.class_count)),
        "output": np.zeros((width, training.observed.class_count)),
        "output_bias": np.log(training.class_shares),
    }
    if starts_from_ridge(training):
        if "ridge" not in training.reusable:
            training.reusable["ridge"] = _ridge(training)
        table = training.reusable["ridge"]
        parameters["direct"] = HEAD_START * table[1:]
        parameters["output_bias"] += HEAD_START * (table[0] - parameters["output_bias"])
    for layer in range(hidden_layers):
        parameters[f"layer{layer}"] = glorot(random, width if layer else columns, width)
        parameters[f"layer{layer}_bias"] = parameters[f"layer{layer}_mean"] = np.zeros(width)
        parameters[f"layer{layer}_variance"] = np.ones(width)
    return parameters


def _ridge(training: Training) -> Floats:
    """Intercept and columns by classes, with the penalty that these rows make likeliest (MacKay 1992)."""
    design, observed, penalty = with_intercept(training.x), training.observed, FIRST_PENALTY
    is_penalised = np.arange(design.shape[1]) > 0
    for _ in range(EVIDENCE_ROUNDS):
        fit = fit_regression(
            design,
            observed.labels,
            observed.sampling,
            observed.class_count,
            penalty=penalty * is_penalised,
            tolerance=0.01,
        )
        variances = fit.inverse_information.diagonal().reshape(-1, design.shape[1])[:, is_penalised]
        learned, size = (1 - penalty * variances).sum(), np.square(fit.coefficients[is_penalised]).sum()
        penalty = learned / size if 0 < learned < size * HEAVIEST_PENALTY else HEAVIEST_PENALTY
    return fit.coefficients - fit.coefficients.mean(axis=1, keepdims=True)


def merge(networks: Sequence[Parameters]) -> Parameters:
    """One network, with theirs side by side in each layer, whose scores are the mean of theirs."""
    from scipy.linalg import block_diag

    def merged(name: str, parts: list[Floats]) -> Floats:
        if name in ("direct", "output_bias"):
            return np.mean(parts, axis=0)
        if name == "output":
            return np.vstack(parts) / len(parts)
        return np.hstack(parts) if name == "layer0" or parts[0].ndim == 1 else block_diag(*parts)

    return {name: merged(name, [each[name] for each in networks]) for name in networks[0]}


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
