"""A fitted recipe: data that turns any people's predictors into the matrix that a learner sees."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from dashboard_core.arrays import Floats, row_blocks
from dashboard_core.recipes.coding import Coding, Product, Term
from dashboard_core.recipes.impute import Imputer, impute
from dashboard_core.recipes.inputs import Input, read_inputs
from dashboard_core.recipes.select import Selection

__all__ = ["FittedRecipe", "Input", "Term"]
# In spreads from the centre. It changes no real risk, and keeps a mistyped value from overflowing.
FARTHEST = 1e6


@dataclass(frozen=True, eq=False)
class FittedRecipe:
    """`codings` line up with `inputs`; a constant or unselected predictor's coding has no terms.

    The matrix has each coding's columns in turn, and then the `products`.
    """

    inputs: tuple[Input, ...]
    imputers: tuple[Imputer, ...]
    codings: tuple[Coding, ...]
    centre: Floats
    spread: Floats
    selection: Selection | None = None
    notes: tuple[str, ...] = ()
    products: tuple[Product, ...] = ()

    @cached_property
    def terms(self) -> tuple[Term, ...]:
        """One for each column of `matrix`."""
        own = [term for coding in self.codings for term in coding.terms]
        return (*own, *(_product_of(own[each.first], own[each.second]) for each in self.products))

    def matrix(self, frame: pd.DataFrame) -> Floats:
        """(Coded values - centre) / spread. A missing value or an unseen level is imputed."""
        matrix = np.empty((len(frame), len(self.terms)), order="F")
        for rows in row_blocks(*matrix.shape):
            matrix[rows] = self.code(read_inputs(self.inputs, frame.iloc[rows]))
        return matrix

    def code(self, values: Floats) -> Floats:
        values = impute(self.inputs, self.imputers, values)
        matrix = np.empty((len(values), len(self.terms)), order="F")
        start = 0
        for coding, column in zip(self.codings, values.T, strict=True):
            if coding.terms:
                matrix[:, start : start + len(coding.terms)] = coding.apply(column)
                start += len(coding.terms)
        for column, each in enumerate(self.products, start):
            first, second = matrix[:, each.first], matrix[:, each.second]
            matrix[:, column] = (first - each.first_centre) * (second - each.second_centre)
        matrix -= self.centre
        matrix /= self.spread
        return matrix.clip(-FARTHEST, FARTHEST, out=matrix)


def _product_of(one: Term, other: Term) -> Term:
    curved, is_indicator = one.curved or other.curved, one.is_indicator and other.is_indicator
    return Term(f"{one.name} × {other.name}", one.predictor, one.source, curved, is_indicator, other.predictor)
