"""Fitting a recipe, and preparing the rows that it was fitted on. Only training rows are ever passed in."""

from dataclasses import replace

import numpy as np
import pandas as pd

from dashboard_core.arrays import Floats, Ints, row_blocks
from dashboard_core.errors import InputError
from dashboard_core.outcomes.observed import Observed
from dashboard_core.recipes import categories
from dashboard_core.recipes.coding import Coding
from dashboard_core.recipes.fitted import FittedRecipe
from dashboard_core.recipes.forward import forward_order
from dashboard_core.recipes.impute import MODELLED_IMPUTATION, MOST_PREDICTORS, impute
from dashboard_core.recipes.inputs import Input, describe_inputs, read_inputs
from dashboard_core.recipes.interactions import products_for
from dashboard_core.recipes.numbers import code_number
from dashboard_core.recipes.select import boruta
from dashboard_core.spec import Recipe
from dashboard_core.stats.sampling import Sampling

# Standardising would stretch a rare indicator until it swamped distances and networks.
SMALLEST_INDICATOR_SPREAD = 0.25


def fit_recipe(recipe: Recipe, frame: pd.DataFrame, observed: Observed, seed: int) -> FittedRecipe:
    if recipe.keep:
        best = forward_order(*to_rank(recipe, frame, observed), observed, recipe.keep)
        frame = frame.iloc[:, sorted(best)]
    everyone = observed.sampling.enrolled
    inputs = describe_inputs(frame, everyone)
    values = read_inputs(inputs, _carried(recipe, frame))
    fit_imputers = MODELLED_IMPUTATION.get(recipe.impute)
    if fit_imputers and len(inputs) > MOST_PREDICTORS:
        raise InputError(
            f"Filling each predictor's gaps from all the others needs at most {MOST_PREDICTORS:,} predictors, "
            f"and there are {len(inputs):,}. Fill gaps with the median, or choose fewer predictors."
        )
    imputers = fit_imputers(inputs, values, everyone.weight, seed) if fit_imputers else ()
    values = impute(inputs, imputers, values)
    constant = {inputs[place].name for place in np.flatnonzero(np.ptp(values, axis=0) == 0)}
    if len(constant) == len(inputs):
        raise InputError("Every predictor is empty or the same for everyone in the training rows.")
    selection = None
    if recipe.select == "boruta":
        rows, known = observed.where_known()
        selection = boruta(inputs, values[rows], known, recipe.boruta_rounds, seed)
    kept = ({each.name for each in inputs} - constant) & (selection.kept if selection else set(frame.columns))
    if recipe.curvature == "auto" and not recipe.curved and sum(not each.is_category for each in inputs) > len(frame):
        # Too few people to tell which of so many numbers bend.
        recipe = recipe.changed(curvature="none")
    codings = tuple(
        _coding(each, source, values[:, source], observed, recipe) if each.name in kept else Coding()
        for source, each in enumerate(inputs)
    )
    if not any(coding.terms for coding in codings):
        raise InputError("The recipe leaves no predictor that varies in the training rows.")
    notes = [f'"{name}" is empty or constant in the training rows, so was not used.' for name in sorted(constant)]
    notes += [
        f'The rare levels of "{term.predictor}" were pooled.'
        for coding in codings
        for term in coding.terms
        if term.name.endswith(categories.POOLED)
    ]
    if selection and set(selection.decisions) == {"rejected"}:
        notes.append("Boruta rejected every predictor, so the model uses only the one that came closest.")
    unscaled = FittedRecipe(inputs, imputers, codings, np.zeros(1), np.ones(1), selection, tuple(notes))
    if recipe.interactions:
        unscaled = replace(unscaled, products=products_for(recipe, unscaled.terms, unscaled.code(values), everyone))
    return _scaled(unscaled, values, everyone, recipe)


def to_rank(recipe: Recipe, frame: pd.DataFrame, observed: Observed) -> tuple[Floats, Ints]:
    """The columns that forward selection judges, and their sources. They are the same whatever the model."""
    plain = fit_recipe(Recipe(ordinal=recipe.ordinal), frame, observed, 0)
    return plain.matrix(frame), np.array([term.source for term in plain.terms])


def training_matrix(
    recipe: Recipe, fitted: FittedRecipe, frame: pd.DataFrame, observed: Observed, seed: int
) -> tuple[Floats, Observed]:
    """As `fitted.matrix`, but for carrying forward, encodings that use the outcome, and oversampling."""
    random = np.random.default_rng(seed)
    frame = _carried(recipe, frame)
    matrix = fitted.matrix(frame)
    for source, each in enumerate(fitted.inputs):
        if categories.uses_outcome(each, recipe) and fitted.codings[source].terms:
            own = np.array([term.source == source for term in fitted.terms])
            codes = impute(fitted.inputs, fitted.imputers, read_inputs(fitted.inputs, frame))[:, source].astype(int)
            rates = categories.rates_without_own_outcome(codes, observed, recipe, random)
            matrix[:, own] = (rates - fitted.centre[own]) / fitted.spread[own]
    if recipe.balance == "oversample":
        labels, counts = observed.labels, np.bincount(observed.labels)
        extra = [random.choice(np.flatnonzero(labels == k), counts.max() - count) for k, count in enumerate(counts)]
        rows = np.concatenate([np.arange(len(labels)), *extra])
        copied = observed.take(rows)
        # Weights could leave the classes unequal still.
        balanced = Sampling.of(rows.size, copied.weight / copied.class_shares[copied.labels], copied.sampling.person)
        return matrix[rows], replace(copied, sampling=balanced)
    return matrix, observed


def _carried(recipe: Recipe, frame: pd.DataFrame) -> pd.DataFrame:
    return frame.ffill() if recipe.impute == "carry_forward" else frame


def _coding(each: Input, source: int, values: Floats, observed: Observed, recipe: Recipe) -> Coding:
    if each.is_category:
        return categories.code_category(each, source, values.astype(int), observed, recipe)
    return code_number(each, source, values, observed.sampling.enrolled, recipe)


def _scaled(fitted: FittedRecipe, values: Floats, sampling: Sampling, recipe: Recipe) -> FittedRecipe:
    """A block of rows at a time, since the whole matrix may be the largest thing in memory."""
    blocks = []
    for rows in row_blocks(len(values), len(fitted.terms)):
        matrix, weight = fitted.code(values[rows]), sampling.weight[rows]
        mean = weight @ matrix / (weight.sum() or 1)
        blocks.append((matrix.min(axis=0), matrix.max(axis=0), mean, weight @ (matrix - mean) ** 2, weight.sum()))
    lows, highs, means, squares, weights = map(np.array, zip(*blocks, strict=True))
    extent = highs.max(axis=0) - lows.min(axis=0)
    if recipe.scale == "min_max":
        centre, spread = lows.min(axis=0), extent
    else:
        floor = np.array([term.is_indicator for term in fitted.terms]) * extent * SMALLEST_INDICATOR_SPREAD
        centre = np.average(means, axis=0, weights=weights)
        spread = np.maximum(np.sqrt((squares.sum(axis=0) + weights @ (means - centre) ** 2) / weights.sum()), floor)
    return replace(fitted, centre=centre, spread=np.where(extent > 0, spread, 1))
