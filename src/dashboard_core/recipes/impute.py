"""Filling gaps from the other predictors. Anything that no imputer fills takes the training median or mode."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dashboard_core.arrays import Array, Flags, Floats, Ints
from dashboard_core.recipes.forest import binned, from_array, grow_forest, predict_trees, to_array
from dashboard_core.recipes.inputs import Input

ROUNDS = 10
BAGGED_TREES = 25
MOST_LEVELS = 12
# These imputers' time and memory grow with the square of the predictors.
MOST_PREDICTORS = 2_000


@dataclass(frozen=True, eq=False)
class Imputer:
    """Predicts one predictor's columns of the plain design from all the other columns."""

    target: int
    coefficients: Floats | None = None
    trees: Array | None = None

    def predict(self, others: Floats) -> Floats:
        if self.trees is not None:
            return predict_trees(from_array(self.trees), others)
        assert self.coefficients is not None
        return others @ self.coefficients


class PlainDesign:
    """A column of ones, then numbers standardised and categories as indicators of their commonest levels."""

    def __init__(self, inputs: Sequence[Input], values: Floats) -> None:
        self.inputs = inputs
        self.missing = np.isnan(values)
        self.values = _fill(inputs, values).copy()
        blocks = [self._block(index, column) for index, column in enumerate(self.values.T)]
        self.sources: Ints = np.repeat(np.arange(-1, len(inputs)), [1, *(block.shape[1] for block in blocks)])
        self.matrix: Floats = np.hstack([np.ones((len(values), 1)), *blocks])

    def split(self, target: int, rows: Flags) -> tuple[Floats, Floats]:
        """The other predictors' columns, and the target's own."""
        chosen = self.matrix[rows]
        return chosen[:, self.sources != target], chosen[:, self.sources == target]

    def fill(self, imputer: Imputer) -> None:
        target, rows = imputer.target, self.missing[:, imputer.target]
        if not rows.any():
            return
        predicted, each = imputer.predict(self.split(target, rows)[0]), self.inputs[target]
        if each.is_category:
            filled = commonest(each)[predicted.argmax(axis=1)].astype(float)
        else:
            filled = np.clip(predicted[:, 0] * each.sd + each.mean, each.low, each.high)
            if each.is_binary:
                filled = np.where(filled > (each.low + each.high) / 2, each.high, each.low)
        self.values[rows, target] = filled
        self.matrix[np.ix_(rows, self.sources == target)] = self._block(target, filled)

    def _block(self, index: int, column: Floats) -> Floats:
        each = self.inputs[index]
        if each.is_category:
            return (column[:, None] == commonest(each)).astype(float)
        return ((column - each.mean) / (each.sd or 1))[:, None]


def impute(inputs: Sequence[Input], imputers: Sequence[Imputer], values: Floats) -> Floats:
    filled = _fill(inputs, values)
    if imputers and (gaps := np.isnan(values).any(axis=1)).any():
        design = PlainDesign(inputs, values[gaps])
        for imputer in imputers:
            design.fill(imputer)
        filled[gaps] = design.values
    return filled


def fit_bagged_trees(inputs: Sequence[Input], values: Floats, weight: Floats, seed: int) -> tuple[Imputer, ...]:
    design, imputers = PlainDesign(inputs, values), []
    for target in _incomplete(inputs):
        known = ~design.missing[:, target]
        data = binned(*design.split(target, known), weight[known])
        forest = grow_forest(data, BAGGED_TREES, seed, max_depth=5, min_child_weight=10)
        imputers.append(Imputer(target, trees=to_array(forest)))
        design.fill(imputers[-1])
    return tuple(imputers)


def fit_iterative(inputs: Sequence[Input], values: Floats, weight: Floats, seed: int) -> tuple[Imputer, ...]:
    """Chained ridge regressions. Only rows with gaps change, so the complete rows' cross-products are taken once."""
    gaps, root = np.isnan(values).any(axis=1), np.sqrt(weight)[:, None]
    complete = PlainDesign(inputs, values[~gaps]).matrix * root[~gaps]
    fixed = complete.T @ complete
    design, imputers = PlainDesign(inputs, values[gaps]), []
    for target in _incomplete(inputs) * ROUNDS:
        seen, own = (design.matrix * root[gaps])[~design.missing[:, target]], design.sources == target
        products = (fixed + seen.T @ seen)[~own]
        ridge = np.eye(len(products))
        imputers.append(Imputer(target, coefficients=np.linalg.solve(products[:, ~own] + ridge, products[:, own])))
        design.fill(imputers[-1])
    return tuple(imputers)


MODELLED_IMPUTATION = {"bagged_trees": fit_bagged_trees, "iterative": fit_iterative}


def _fill(inputs: Sequence[Input], values: Floats) -> Floats:
    gaps = np.isnan(values)
    return np.where(gaps, [each.fill for each in inputs], values) if gaps.any() else values


def _incomplete(inputs: Sequence[Input]) -> list[int]:
    """Fewest gaps first."""
    indices = [index for index, each in enumerate(inputs) if 0 < each.missing_share < 1]
    return sorted(indices, key=lambda index: inputs[index].missing_share)


def commonest(category: Input) -> Ints:
    return np.argsort(np.negative(category.shares), kind="stable")[:MOST_LEVELS]
