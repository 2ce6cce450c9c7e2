"""k nearest neighbours, with a fraction of one more who has the overall class shares, so that no risk is 0 or 1."""

from collections.abc import Iterator

import numpy as np

from dashboard_core.arrays import Floats, Ints
from dashboard_core.learners.base import Hyperparameter, Learned, Learner, Parameters, SettingPath, Training
from dashboard_core.learners.tuning.trial import Settings

NEIGHBOURS = Hyperparameter("Neighbours", 25, 1, 2_000)
NEIGHBOUR_COUNTS = (1, 3, 5, 9, 15, 25, 40, 65, 100, 160, 260, 420)
STEPS_A_UNIT = 256
PRIOR_NEIGHBOURS = 0.25


def _on_grid(x: Floats) -> Floats:
    """Whole-number coordinates have exact distances, so ties fall the same way alone as in a batch."""
    return np.rint(np.clip(x, -30, 30) * STEPS_A_UNIT)


def _neighbours(parameters: Parameters, x: Floats, count: int) -> Ints:
    from sklearn.neighbors import NearestNeighbors

    known = len(parameters["labels"])
    tie_break = np.sqrt(np.arange(known) / known)
    search = NearestNeighbors(n_neighbors=min(count, known), algorithm="brute")
    search.fit(np.column_stack([parameters["rows"], tie_break]))
    return search.kneighbors(np.column_stack([_on_grid(x), np.zeros(len(x))]), return_distance=False)


def _shares(parameters: Parameters, nearest: Ints) -> Floats:
    classes = parameters["labels"][nearest]
    weight = parameters["weight"][nearest] if "weight" in parameters else 1  # Format 1 had no weights.
    votes = np.column_stack([(weight * (classes == each)).sum(axis=1) for each in range(len(parameters["shares"]))])
    prior = parameters.get("prior", 1)  # Format 1 had a whole one.
    return (votes + prior * parameters["shares"]) / (votes.sum(axis=1, keepdims=True) + prior)


def fit(training: Training, settings: Settings) -> Learned:
    order = np.random.default_rng(training.seed).permutation(len(training.x))
    return Learned(
        {
            "rows": _on_grid(training.x[order]).astype(np.int16),
            "labels": training.observed.labels[order].astype(np.int8),
            "weight": training.observed.weight[order],
            "shares": training.class_shares,
            "prior": np.array([PRIOR_NEIGHBOURS]),
            "count": np.array([settings["neighbours"]]),
        }
    )


def predict(parameters: Parameters, x: Floats) -> Floats:
    return _shares(parameters, _neighbours(parameters, x, int(parameters["count"][0])))


def walk(training: Training, held_out: Floats, settings: Settings) -> Iterator[tuple[int, Floats]]:
    parameters = fit(training, {"neighbours": NEIGHBOUR_COUNTS[-1]}).parameters
    nearest = _neighbours(parameters, held_out, NEIGHBOUR_COUNTS[-1])
    for count in reversed(NEIGHBOUR_COUNTS):
        yield count, _shares(parameters, nearest[:, :count])


LEARNERS = [
    Learner(
        name="knn",
        label="Nearest neighbours",
        description="k nearest neighbours on the scaled predictors",
        order=90,
        family="kernel",
        fit=fit,
        predict=predict,
        cost=lambda shape, settings: 0.005 + shape.rows**2 * (3e-9 + 2e-11 * shape.columns),
        path=SettingPath("neighbours", NEIGHBOURS, walk, patience=len(NEIGHBOUR_COUNTS)),
        holds_rows=True,
    )
]
