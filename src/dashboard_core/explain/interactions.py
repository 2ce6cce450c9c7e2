"""What explanations need where a column of a model's matrix is the product of two others."""

from collections.abc import Iterator

import numpy as np

from dashboard_core.arrays import Floats
from dashboard_core.learners.model import Model
from dashboard_core.recipes.inputs import Input

MOST_LEVELS_GIVEN = 5
Values = dict[str, float | str]


def with_products(model: Model, matrix: Floats) -> Floats:
    """The matrix, with its interactions worked out afresh, in place, from its other columns."""
    for place, first, second, centre, spread in _factors(model, matrix):
        matrix[:, place] = (first * second - centre) / spread
    return matrix


def lopsidedness(model: Model, matrix: Floats) -> Floats:
    """In each product, how far its first predictor's Shapley value is above half, and the second's below.

    For a times b against the training rows, that is (a mean(b) - mean(a) b) / 2.
    """
    found = np.zeros_like(matrix)
    for place, first, second, _, spread in _factors(model, matrix, with_means=True):
        found[:, place] = (first[:-1] * second[-1] - first[-1] * second[:-1]) / (2 * spread)
    return found


def _factors(
    model: Model, matrix: Floats, with_means: bool = False
) -> Iterator[tuple[int, Floats, Floats, float, float]]:
    """Each product's place, its two factors, and its centre and spread. The training means may follow the rows."""
    if not (recipe := model.recipe) or not any(term.partner for term in model.terms):
        return
    rows = np.vstack([matrix, model.parameters["means"]]) if with_means else matrix
    coded = rows * recipe.spread[model.columns] + recipe.centre[model.columns]
    places = {column: place for place, column in enumerate(model.columns.tolist())}
    for column, each in enumerate(recipe.products, len(recipe.terms) - len(recipe.products)):
        if column in places:
            first, second = coded[:, places[each.first]], coded[:, places[each.second]]
            factors = first - each.first_centre, second - each.second_centre
            yield places[column], *factors, recipe.centre[column], recipe.spread[column]


def conditions_for(model: Model, predictor: str) -> list[Values]:
    """The partners' values at which a predictor's effect is given. One varies, and the rest are typical."""
    names = {name for term in model.terms if predictor in term.predictors for name in term.predictors} - {predictor}
    partners = [each for each in model.inputs if each.name in names]
    typical: Values = {each.name: each.levels[int(each.fill)] if each.levels else each.fill for each in partners}
    found = [typical | {each.name: value} for each in partners for value in _telling_values(each)]
    return list({tuple(each.values()): each for each in found}.values()) or [{}]


def in_words(values: Values) -> str:
    return " and ".join(
        f"{name} is {value if isinstance(value, str) else format(value, '.5g')}" for name, value in values.items()
    )


def _telling_values(each: Input) -> list[float] | list[str]:
    if each.is_category:
        return [each.levels[at] for at in np.sort(np.argsort(np.negative(each.shares))[:MOST_LEVELS_GIVEN])]
    low, high = each.quartiles
    return [each.low, each.high] if each.is_binary or low == high else [low, each.fill, high]
