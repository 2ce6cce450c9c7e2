"""Gradient-boosted trees, by XGBoost."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from dashboard_core.arrays import Floats
from dashboard_core.learners.base import (
    Hyperparameter,
    Ladder,
    Learned,
    Learner,
    Parameters,
    SettingPath,
    Shape,
    Training,
)
from dashboard_core.learners.hazard_forms.trees import with_hazard_boosting
from dashboard_core.learners.probabilities import softmax
from dashboard_core.learners.tuning.trial import Settings
from dashboard_core.recipes import forest
from dashboard_core.runtimes import load_xgboost

if TYPE_CHECKING:
    from xgboost import Booster, DMatrix

ROUNDS = Hyperparameter("Rounds", 200, 1, 3_000)
CHECKS = range(10, int(ROUNDS.high) + 1, 10)
BINS = 256
FEW_COLUMNS = 15
# A smaller cohort starts from gentler settings, since its fits are cheap and its scores noisy.
SMALL_COHORT = 2_500


def _start(training: Training, settings: Settings, objective: dict[str, Any]) -> tuple[Booster, DMatrix]:
    xgboost = load_xgboost()
    if "boosting" not in training.reusable:
        training.reusable["boosting"] = forest.binned(
            training.x, training.observed.labels, training.observed.weight, forest.bins_for(training.x.shape[1], BINS)
        )
    data = training.reusable["boosting"]
    parameters = {
        **objective,
        "max_depth": settings["depth"],
        "eta": settings["shrinkage"],
        "gamma": settings["minimum_gain"],
        "min_child_weight": settings["child_weight"],
        "subsample": settings["row_share"],
        "colsample_bytree": settings["column_share"],
        "max_bin": forest.bins_for(training.x.shape[1], BINS),
        "nthread": 1,
        "seed": training.seed,
        # XGBoost has one generator a thread, which the folds' boosters would otherwise disturb for each other.
        "seed_per_iteration": True,
    }
    return xgboost.Booster(parameters, [data]), data


def _boost(training: Training, settings: Settings, rounds: int, booster: Booster | None = None) -> Booster:
    """Carry on up to `rounds`."""
    if booster is None:
        count = training.observed.class_count
        objective: dict[str, Any] = {"objective": "multi:softprob", "num_class": count}
        booster, _ = _start(training, settings, {"objective": "binary:logistic"} if count == 2 else objective)
    for done in range(booster.num_boosted_rounds(), rounds):
        booster.update(training.reusable["boosting"], done)
    return booster


def _probabilities(margins: Floats) -> Floats:
    return softmax(np.column_stack([np.zeros(len(margins)), margins]) if margins.shape[1] == 1 else margins)


def walk(training: Training, held_out: Floats, settings: Settings) -> Iterator[tuple[int, Floats]]:
    xgboost = load_xgboost()
    booster, held = None, xgboost.DMatrix(held_out, nthread=1)
    for rounds in CHECKS:
        booster = _boost(training, settings, rounds, booster)
        margins = booster.predict(held, output_margin=True, validate_features=False)
        yield rounds, _probabilities(margins.reshape(len(held_out), -1))


def fit(training: Training, settings: Settings) -> Learned:
    return Learned({"trees": forest.to_array(_boost(training, settings, int(settings["rounds"])))})


def predict(parameters: Parameters, x: Floats) -> Floats:
    return _probabilities(forest.predict_trees(forest.from_array(parameters["trees"]), x))


def cost(shape: Shape, settings: Settings) -> float:
    depth, rounds = settings["depth"], settings.get("rounds", 30 * settings["shrinkage"] ** -0.6)
    leaves = min(2**depth, shape.rows / 20)
    return rounds * (1e-4 + depth * shape.rows * 8e-10 * (8 + shape.columns) + leaves * 6e-7 * (4 + shape.columns))


def ladders(shape: Shape) -> dict[str, Ladder]:
    is_small = shape.rows < SMALL_COHORT
    return {
        "child_weight": Ladder((1.0, 10.0), 1.0, later=True),
        "column_share": Ladder((0.5, 1.0), 0.5, later=True) if shape.columns > FEW_COLUMNS else Ladder((1.0,), 1.0),
        "row_share": Ladder((0.5, 0.7, 1.0), 0.5 if is_small else 1.0, later=True),
        "depth": Ladder((1, 2, 4, 6, 10), 2),
        "shrinkage": Ladder((0.07, 0.2), 0.07 if is_small else 0.2, later=True),
    }


_BOOSTING = Learner(
    name="boosting",
    label="Gradient boosting",
    description="gradient-boosted decision trees (XGBoost), with rounds chosen by early stopping",
    order=50,
    family="trees",
    fit=fit,
    predict=predict,
    cost=cost,
    hyperparameters={
        "depth": Hyperparameter("Tree depth", 2, 1, 16, (1, 2, 4), (1, 2, 4, 6)),
        "shrinkage": Hyperparameter("Shrinkage", 0.2, 0.001, 1.0, thorough=(0.05, 0.2)),
        "minimum_gain": Hyperparameter("Minimum loss reduction", 0.0, 0.0, 100.0, thorough=(0.0, 2.0)),
        "child_weight": Hyperparameter("Minimum child weight", 1.0, 0.0, 1_000.0, (1.0, 10.0)),
        "row_share": Hyperparameter("Share of rows for each tree", 1.0, 0.05, 1.0, thorough=(0.7, 1.0)),
        "column_share": Hyperparameter("Share of columns for each tree", 0.5, 0.05, 1.0, thorough=(0.5, 0.9)),
    },
    ladders=ladders,
    path=SettingPath("rounds", ROUNDS, walk, patience=2),
    column_importance=lambda parameters: forest.total_gain(forest.from_array(parameters["trees"])),
    contributions=lambda parameters, x: forest.tree_contributions(forest.from_array(parameters["trees"]), x),
)
LEARNERS = [with_hazard_boosting(_BOOSTING, _start, CHECKS)]
