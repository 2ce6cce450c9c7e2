"""Choosing a category's coding from the training rows."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from dashboard_core.arrays import Floats, Ints
from dashboard_core.outcomes.observed import Observed
from dashboard_core.recipes.coding import Coding, Term
from dashboard_core.recipes.inputs import Input
from dashboard_core.spec import Recipe
from dashboard_core.stats.regression import with_intercept

MOST_LEVELS = 40
FEWEST_IN_A_LEVEL = 5
SMALLEST_LEVEL_SHARE = 0.001
POOLED = "other (rare levels)"
# A level's outcome rate is drawn to the overall rate as if by this many more people.
SMOOTHING = 10
CROSS_FITTING_FOLDS = 5
LEAVE_ONE_OUT_NOISE = 0.05


def uses_outcome(category: Input, recipe: Recipe) -> bool:
    by_outcome = recipe.encode in ("target", "leave_one_out")
    return by_outcome and len(category.levels) > 2 and category.name not in recipe.ordinal


def code_category(category: Input, source: int, codes: Ints, observed: Observed, recipe: Recipe) -> Coding:
    name, count = category.name, len(category.levels)
    if name in recipe.ordinal or recipe.encode == "label":
        return Coding((Term(name, name, source, is_indicator=count == 2),), np.arange(count, dtype=float)[:, None])
    if uses_outcome(category, recipe):
        rates = _rates(codes, observed.indicators, observed.weight, count)
        return Coding(tuple(Term(f"{name} (outcome rate {k + 1})", name, source) for k in range(rates.shape[1])), rates)
    table, shown = indicator_table(
        category.levels, observed.sampling.enrolled.count_by(codes, count), recipe.encode == "one_hot"
    )
    return Coding(tuple(Term(f"{name}: {level}", name, source, is_indicator=True) for level in shown), table)


def indicator_table(levels: Sequence[str], counts: Ints, one_hot: bool) -> tuple[Floats, list[str]]:
    """Levels by indicators, and their names. `counts` are of people. The commonest has none; rare ones share one."""
    by_count = np.argsort(-counts, kind="stable")
    is_common = counts >= max(FEWEST_IN_A_LEVEL, SMALLEST_LEVEL_SHARE * counts.sum())
    is_common[by_count[MOST_LEVELS:]] = False
    is_common[by_count[0]] = True
    if np.count_nonzero(~is_common) == 1:
        is_common[:] = True
    shown = [
        index for index in np.flatnonzero(is_common).tolist() if index != by_count[0] or (one_hot and len(levels) > 2)
    ]
    table = (np.arange(len(levels))[:, None] == np.array(shown, dtype=int)).astype(float)
    names = [levels[index] for index in shown]
    return (table, names) if is_common.all() else (np.column_stack([table, ~is_common]), [*names, POOLED])


def rates_without_own_outcome(codes: Ints, observed: Observed, recipe: Recipe, random: np.random.Generator) -> Floats:
    """A training row's outcome rates, from other people only."""
    count, outcome, weight, person = codes.max() + 1, observed.indicators, observed.weight, observed.sampling.person
    if recipe.encode == "leave_one_out":
        own = (
            pd.DataFrame(weight[:, None] * with_intercept(outcome)).groupby([person, codes]).transform("sum").to_numpy()
        )
        sizes = np.bincount(codes, weight)[codes, None] + SMOOTHING
        rates = (_rates(codes, outcome, weight, count)[codes] * sizes - own[:, 1:]) / (sizes - own[:, :1])
        # Leaving one out shifts a row's rate by its own outcome; noise of that size keeps trees from reading it back.
        return rates + random.standard_normal(rates.shape) * np.maximum(LEAVE_ONE_OUT_NOISE * rates, own[:, :1] / sizes)
    folds = (random.permutation(observed.sampling.people) % CROSS_FITTING_FOLDS)[person]
    by_fold = [_rates(codes, outcome, weight * (folds != fold), count) for fold in range(CROSS_FITTING_FOLDS)]
    return np.array(by_fold)[folds, codes]


def _rates(codes: Ints, outcome: Floats, weight: Floats, count: int) -> Floats:
    totals = np.column_stack([np.bincount(codes, weight * column, count) for column in outcome.T])
    return (totals + SMOOTHING * totals.sum(axis=0) / weight.sum()) / (
        np.bincount(codes, weight, count)[:, None] + SMOOTHING
    )
