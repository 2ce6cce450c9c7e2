"""A probability forest: regression trees on the outcome's indicators (Malley and others 2012)."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from dashboard_core.arrays import Floats
from dashboard_core.learners.base import Hyperparameter, Learned, Learner, Parameters, SettingPath, Training
from dashboard_core.learners.probabilities import from_shares
from dashboard_core.learners.tuning.trial import Settings
from dashboard_core.recipes import forest

if TYPE_CHECKING:
    from xgboost import Booster

TREES = Hyperparameter("Trees", 500, 1, 5_000)
TREES_WHILE_TUNING = 20
DEEPEST = 14
# Larger cohorts gain from averaging more different trees, not from growing bigger ones.
MOST_ROWS_A_TREE = 4_000


def _grow(training: Training, settings: Settings, trees: int) -> Booster:
    rows, columns = training.x.shape
    if "forest" not in training.reusable:
        training.reusable["forest"] = forest.binned(training.x, training.observed.indicators, training.observed.weight)
    return forest.grow_forest(
        training.reusable["forest"],
        trees,
        training.seed,
        max_depth=DEEPEST,
        min_child_weight=min(settings["leaf_size"], rows * settings["sample_share"] / 8),
        colsample_bynode=min(1.0, (settings["predictors_per_split"] + 0.5) / columns),
        subsample=min(settings["sample_share"], MOST_ROWS_A_TREE / rows),
    )


def walk(training: Training, held_out: Floats, settings: Settings) -> Iterator[tuple[int, Floats]]:
    """Settings are compared on small forests; the chosen ones then get the full number of trees."""
    yield int(TREES.default), from_shares(forest.predict_trees(_grow(training, settings, TREES_WHILE_TUNING), held_out))


def fit(training: Training, settings: Settings) -> Learned:
    return Learned({"trees": forest.to_array(_grow(training, settings, int(settings["trees"])))})


def predict(parameters: Parameters, x: Floats) -> Floats:
    return from_shares(forest.predict_trees(forest.from_array(parameters["trees"]), x))


LEARNERS = [
    Learner(
        name="random_forest",
        label="Random forest",
        description=f"a probability random forest, with settings compared on forests of {TREES_WHILE_TUNING} trees",
        order=40,
        family="trees",
        fit=fit,
        predict=predict,
        cost=0.022,
        hyperparameters={
            "predictors_per_split": Hyperparameter(
                "Predictors tried at each split", 6, 1, 5_000, (3, 6, 12), (3, 6, 12, 24)
            ),
            "leaf_size": Hyperparameter("Fewest people in a leaf", 10, 1, 10_000, (8, 25), (3, 8, 25, 60)),
            "sample_share": Hyperparameter("Share of rows for each tree", 0.632, 0.05, 1.0, thorough=(0.4, 0.632, 0.8)),
        },
        path=SettingPath("trees", TREES, walk, patience=1),
        column_importance=lambda parameters: forest.total_gain(forest.from_array(parameters["trees"])),
        contributions=lambda parameters, x: forest.tree_contributions(forest.from_array(parameters["trees"]), x),
        contribution_scale="risk",
    )
]
