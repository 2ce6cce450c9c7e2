"""A probability forest: regression trees on the outcome's indicators (Malley and others 2012)."""

import math

import numpy as np

from dashboard_core.arrays import Floats
from dashboard_core.learners.base import (
    Hyperparameter,
    Ladder,
    Learned,
    Learner,
    Parameters,
    Shape,
    Training,
)
from dashboard_core.learners.hazard_forms.trees import with_hazard_forest
from dashboard_core.learners.probabilities import from_shares
from dashboard_core.learners.tuning.trial import Settings
from dashboard_core.recipes import forest
from dashboard_core.runtimes import load_xgboost

LEAF_SIZES = (1, 3, 10, 25, 60, 150, 400, 1_000)
# Past this a forest outgrows memory, so the search keeps leaves large enough.
MOST_LEAVES = 25_000
SMALL_COHORT = 1_000
BINS, DEEPEST = 64, 40


def grow(training: Training, target: Floats, settings: Settings) -> tuple[Parameters, Floats]:
    """A forest for each column of `target`, and each row's mean prediction by the trees that did not see it."""
    xgboost = load_xgboost()
    (rows, columns), trees, share = training.x.shape, int(settings["trees"]), settings["sample_share"]
    sampling = training.observed.sampling
    weight, mean = training.observed.weight[:, None], sampling.average(target)
    if "forest" not in training.reusable:
        training.reusable["forest"] = forest.binned(
            training.x, target, np.ones(rows), forest.bins_for(training.x.shape[1], BINS)
        )
    data = training.reusable["forest"]
    parameters = {
        "base_score": mean.tolist(),
        "eta": 1 / trees,
        # Leaves shrink slightly to the mean, so that a share is never 0 or 1.
        "lambda": 0.1,
        "max_depth": DEEPEST,
        "min_child_weight": min(settings["leaf_size"], rows * share / 8),
        "colsample_bynode": min(1.0, (settings["predictors_per_split"] + 0.5) / columns),
        "max_bin": forest.bins_for(training.x.shape[1], BINS),
        "nthread": 1,
        "seed": training.seed,
        "seed_per_iteration": True,
        "validate_parameters": False,
    }
    booster, random = xgboost.Booster(parameters, [data]), np.random.default_rng(training.seed)
    gradient = (weight * (mean - target)).astype(np.float32)
    curvature = np.broadcast_to(weight, target.shape).astype(np.float32)
    so_far, unseen_sum, unseen_count = mean.astype(np.float32), np.zeros_like(gradient), np.zeros((rows, 1))
    for tree in range(trees):
        # Every round fits the same residuals, on people of its own, which makes boosting a forest.
        is_seen = (random.random(sampling.people, dtype=np.float32) < share)[sampling.person, None]
        booster.boost(data, tree, grad=gradient * is_seen, hess=curvature * is_seen)
        total = booster.predict(data, output_margin=True, validate_features=False).reshape(rows, -1)
        is_unseen = ~is_seen
        unseen_sum += (total - so_far) * is_unseen
        unseen_count += is_unseen
        so_far = total
    return {"trees": forest.to_array(booster)}, mean + trees * unseen_sum / np.maximum(unseen_count, 1)


def fit(training: Training, settings: Settings) -> Learned:
    parameters, out_of_bag = grow(training, training.observed.indicators, settings)
    return Learned(parameters, out_of_bag=from_shares(out_of_bag))


def predict(parameters: Parameters, x: Floats) -> Floats:
    return from_shares(forest.predict_trees(forest.from_array(parameters["trees"]), x))


def ladders(shape: Shape) -> dict[str, Ladder]:
    """Small samples with more predictors a split are as good as the usual forest on a noisy outcome, and quicker."""
    root = math.sqrt(shape.columns)
    tried = sorted({min(max(round(root * 2.0**step), 1), shape.columns) for step in range(-1, 6)})
    leaves = tuple(size for size in LEAF_SIZES if shape.rows / size <= MOST_LEAVES or size == LEAF_SIZES[-1])
    start = min(leaves, key=lambda size: abs(math.log(size / max(10, math.sqrt(shape.rows) / 7))))
    is_small = shape.rows < SMALL_COHORT
    return {
        "leaf_size": Ladder(leaves, start),
        "predictors_per_split": Ladder(tuple(tried), min(round(root * (1 if is_small else 2)), shape.columns)),
        "sample_share": Ladder((0.3, 0.632), 0.632 if is_small else 0.3, later=True),
    }


def cost(shape: Shape, settings: Settings) -> float:
    leaves = shape.rows * settings["sample_share"] / settings["leaf_size"]
    return settings["trees"] * (
        1e-4 + shape.rows * (9e-8 + 1.2e-9 * shape.columns) + leaves * 8e-8 * (20 + shape.columns)
    )


def draft(settings: Settings) -> Settings:
    """Small leaves are noisier, so they get more trees, and having too few handicaps every setting alike."""
    unseen = max(1 - settings["sample_share"], 0.3)
    return {"trees": min(settings["trees"], round(max(16, 64 * settings["leaf_size"] ** -0.6) / unseen))}


_FOREST = Learner(
    name="random_forest",
    label="Random forest",
    description="a probability random forest",
    order=40,
    family="trees",
    fit=fit,
    predict=predict,
    cost=cost,
    hyperparameters={
        "predictors_per_split": Hyperparameter(
            "Predictors tried at each split", 6, 1, 50_000, (3, 6, 12), (2, 3, 6, 12, 24)
        ),
        "leaf_size": Hyperparameter("Fewest people in a leaf", 10, 1, 10_000, (1, 8, 25), (1, 3, 8, 25, 60)),
        "sample_share": Hyperparameter("Share of rows for each tree", 0.632, 0.05, 1.0, thorough=(0.4, 0.632, 0.8)),
        "trees": Hyperparameter("Trees", 500, 1, 5_000),
    },
    ladders=ladders,
    draft=draft,
    has_out_of_bag=True,
    column_importance=lambda parameters: forest.total_gain(forest.from_array(parameters["trees"])),
    contributions=lambda parameters, x: forest.tree_contributions(forest.from_array(parameters["trees"]), x),
    contribution_scale="risk",
)
LEARNERS = [with_hazard_forest(_FOREST, grow)]
