"""How one predictor becomes columns."""

from dataclasses import dataclass

import numpy as np
from scipy.special import boxcox1p

from dashboard_core.arrays import Floats


@dataclass(frozen=True)
class Term:
    """One column of the matrix. `source` is its predictor's place among the recipe's inputs.

    A column of an interaction also has a `partner`, which is the second predictor.
    """

    name: str
    predictor: str
    source: int
    curved: bool = False
    is_indicator: bool = False
    partner: str = ""

    @property
    def predictors(self) -> tuple[str, ...]:
        return (self.predictor, self.partner) if self.partner else (self.predictor,)

    @property
    def effect(self) -> str:
        """The predictor or the interaction that it is part of."""
        return " × ".join(self.predictors)


@dataclass(frozen=True)
class Product:
    """A column of an interaction: two coded columns, before scaling and each less its centre, multiplied."""

    first: int
    second: int
    first_centre: float = 0.0
    second_centre: float = 0.0


@dataclass(frozen=True, eq=False)
class Coding:
    """A level, or a number's band between `cuts`, looks up its row of `table`.

    Any other number gives z, which is itself or its Yeo-Johnson transform with `power`. One knot adds the column
    (z - knot)^2 - tilt z, and k knots add the k - 2 columns of a restricted cubic spline, each less its tilt z. The
    tilt makes a column uncorrelated with z in the training rows, so that a penalty can drop the bend and keep the line.
    """

    terms: tuple[Term, ...] = ()
    table: Floats | None = None
    cuts: tuple[float, ...] = ()
    power: float | None = None
    knots: tuple[float, ...] = ()
    tilt: float = 0.0
    later_tilts: tuple[float, ...] = ()

    @property
    def tilts(self) -> Floats:
        """One for each column after the line."""
        return np.array([self.tilt, *self.later_tilts] if self.knots else [])

    def apply(self, values: Floats) -> Floats:
        if self.table is not None:
            return self.table[np.searchsorted(self.cuts, values, side="right") if self.cuts else values.astype(int)]
        line = values if self.power is None else yeo_johnson(values, self.power)
        if not self.knots:
            return line[:, None]
        return np.vstack([line, bends(line, self.knots) - self.tilts[:, None] * line]).T


def yeo_johnson(values: Floats, power: float) -> Floats:
    size = np.abs(values)
    return np.where(values >= 0, boxcox1p(size, power), -boxcox1p(size, 2 - power))


def bends(values: Floats, knots: tuple[float, ...]) -> Floats:
    """Columns by people: a square about one knot, or a restricted cubic spline."""
    if len(knots) == 1:
        return (values[None] - knots[0]) ** 2
    past = np.maximum(values - np.array(knots)[:, None], 0)
    return spline_weights(knots) @ (past * past * past)


def spline_weights(knots: tuple[float, ...]) -> Floats:
    """Columns by knots: how much of max(z - knot, 0)^3 is in each column of Harrell's spline, straight at its ends."""
    early, (before_last, last) = np.array(knots[:-2]), knots[-2:]
    tails = np.array([early - last, before_last - early]).T / (last - before_last)
    return np.hstack([np.eye(early.size), tails]) / (last - knots[0]) ** 2
