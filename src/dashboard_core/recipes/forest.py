"""XGBoost's trees as data, and forests grown with them. Imputation, Boruta and the tree learners share these."""

from __future__ import annotations

import weakref
from typing import TYPE_CHECKING, Any

import numpy as np

from dashboard_core.arrays import Array, Floats
from dashboard_core.runtimes import load_xgboost

if TYPE_CHECKING:
    from xgboost import Booster, DMatrix

FOREST_BINS, FEWEST_BINS, MOST_BINS_IN_ALL = 32, 16, 128_000
_loaded: dict[int, Booster] = {}


def bins_for(columns: int, usual: int) -> int:
    """Each node of a tree holds every bin of every column, so very many columns get fewer."""
    return min(usual, max(MOST_BINS_IN_ALL // columns, FEWEST_BINS))


def binned(x: Floats, target: Array, weight: Floats, bins: int = FOREST_BINS) -> DMatrix:
    xgboost = load_xgboost()
    return xgboost.QuantileDMatrix(x, label=target, weight=weight if np.ptp(weight) else None, max_bin=bins, nthread=1)


def grow_forest(data: DMatrix, trees: int, seed: int, **parameters: Any) -> Booster:
    """Regression trees on row samples, averaged. Leaves shrink slightly to the mean, so a share is never 0 or 1."""
    xgboost = load_xgboost()
    fixed = {"eta": 1, "lambda": 0.5, "subsample": 0.632, "max_bin": FOREST_BINS, "nthread": 1}
    booster = xgboost.Booster({**fixed, "num_parallel_tree": trees, "seed": seed, **parameters}, [data])
    booster.update(data, 0)
    return booster


def to_array(booster: Booster) -> Array:
    return np.frombuffer(booster.save_raw("ubj"), dtype=np.uint8)


def from_array(saved: Array) -> Booster:
    """Parsed once, and kept for as long as the array lives. It predicts on every core, or on one in a worker."""
    xgboost = load_xgboost()
    if id(saved) not in _loaded:
        _loaded[id(saved)] = xgboost.Booster(model_file=bytearray(saved.data))
        weakref.finalize(saved, _loaded.pop, id(saved), None)
    return _loaded[id(saved)]


def predict_trees(booster: Booster, x: Floats) -> Floats:
    """Rows by outputs, before any link function."""
    margins = booster.inplace_predict(np.ascontiguousarray(x, dtype=np.float32), predict_type="margin")
    return np.asarray(margins, dtype=np.float64).reshape(len(x), -1)


def total_gain(booster: Booster) -> Floats:
    gain = np.zeros(booster.num_features())
    for name, value in booster.get_score(importance_type="total_gain").items():
        gain[int(name.removeprefix("f"))] = value
    return gain


def tree_contributions(booster: Booster, x: Floats) -> Floats:
    """TreeSHAP values: rows by outputs by columns."""
    xgboost = load_xgboost()
    values = booster.predict(xgboost.DMatrix(x, nthread=1), pred_contribs=True)
    return np.asarray(values, dtype=np.float64).reshape(len(x), -1, x.shape[1] + 1)[:, :, :-1]
