"""Choosing the columns of a recipe's interactions from the training rows."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from dashboard_core.arrays import Floats
from dashboard_core.recipes.coding import Product, Term
from dashboard_core.spec import Recipe
from dashboard_core.stats.sampling import Sampling


def products_for(recipe: Recipe, terms: Sequence[Term], coded: Floats, sampling: Sampling) -> tuple[Product, ...]:
    """Each column of one predictor times each of the other, but never a bend times a bend, as in rms's %ia%.

    Numbers are centred, so that a penalty does not depend on where their zero is. Two levels that nobody has
    together get no column.
    """
    centres = np.where([term.is_indicator for term in terms], 0, sampling.average(coded))
    centred, products = coded - centres, []
    for pair in recipe.interactions:
        columns = ([place for place, term in enumerate(terms) if term.predictor == name] for name in pair)
        for first, second in product(*columns):
            if not (terms[first].curved and terms[second].curved) and np.ptp(centred[:, first] * centred[:, second]):
                products.append(Product(first, second, float(centres[first]), float(centres[second])))
    return tuple(products)
