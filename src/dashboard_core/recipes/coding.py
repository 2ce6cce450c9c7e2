"""How one predictor becomes columns."""

from dataclasses import dataclass

import numpy as np
from scipy.special import boxcox1p

from dashboard_core.arrays import Floats


@dataclass(frozen=True)
class Term:
    """One column of the matrix. `source` is its predictor's place among the recipe's inputs."""

    name: str
    predictor: str
    source: int
    curved: bool = False
    is_indicator: bool = False


@dataclass(frozen=True, eq=False)
class Coding:
    """A level, or a number's band between `cuts`, looks up its row of `table`.

    Any other number gives z, which is itself or its Yeo-Johnson transform with `power`. One knot adds the column
    (z - knot)^2 - tilt z, and three add a restricted cubic spline less tilt z. The tilt makes that column
    uncorrelated with z in the training rows, so that a penalty can drop the bend and keep the line.
    """

    terms: tuple[Term, ...] = ()
    table: Floats | None = None
    cuts: tuple[float, ...] = ()
    power: float | None = None
    knots: tuple[float, ...] = ()
    tilt: float = 0.0

    def apply(self, values: Floats) -> Floats:
        if self.table is not None:
            return self.table[np.searchsorted(self.cuts, values, side="right") if self.cuts else values.astype(int)]
        line = values if self.power is None else yeo_johnson(values, self.power)
        if not self.knots:
            return line[:, None]
        return np.array([line, bend(line, self.knots) - self.tilt * line]).T


def yeo_johnson(values: Floats, power: float) -> Floats:
    size = np.abs(values)
    return np.where(values >= 0, boxcox1p(size, power), -boxcox1p(size, 2 - power))


def bend(values: Floats, knots: tuple[float, ...]) -> Floats:
    """A square about one knot, or Harrell's restricted cubic spline, which is straight beyond its outer knots."""
    if len(knots) == 1:
        return (values - knots[0]) ** 2
    first, middle, last = knots
    past = np.maximum(values - np.array(knots)[:, None], 0)
    weights = np.array([1, -(last - first) / (last - middle), (middle - first) / (last - middle)])
    return weights @ (past * past * past) / (last - first) ** 2
