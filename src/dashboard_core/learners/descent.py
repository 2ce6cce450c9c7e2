"""Newton steps under glmnet's penalty: mean loss + penalty (mix |b| + (1 - mix) b^2 / 2).

The penalised least squares is left to scikit-learn's coordinate descent, which unlike its logistic solvers can work on
the small matrix of cross-products. Only the columns in play enter it, so memory grows with the cells.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from dashboard_core.arrays import Floats, Ints, cross_products
from dashboard_core.learners.base import Parameters, Training

FEWEST_ADMITTED = 60
MOST_STEPS = 100
LARGEST_TYPICAL_MOVE = 1.0


class Descent(ABC):
    """Linear scores, one for each class or cause, which start at `intercept`. Those that are `free` take turns."""

    def __init__(self, training: Training, mix: float, intercept: Floats, free: Sequence[int]) -> None:
        self.x, self.mix, self.intercept, self.free = training.x, mix, intercept, free
        self.directions = row_space(self.x) if not mix and self.x.shape[1] > len(self.x) else None
        if self.directions is not None:
            self.x = self.x @ self.directions
        self.coefficients = np.zeros((intercept.size, self.x.shape[1]))
        self.scores = np.repeat(intercept[:, None], len(self.x), axis=1)
        steepest = max(np.abs(self.derivatives(each)[0] @ self.x).max() for each in free)
        self.penalty_that_zeroes_all = steepest / len(self.x) / max(mix, 1e-9)

    @property
    @abstractmethod
    def parameters(self) -> Parameters: ...

    @abstractmethod
    def predict(self, x: Floats) -> Floats: ...

    @abstractmethod
    def derivatives(self, each: int) -> tuple[Floats, Floats]:
        """Each row's gradient and curvature in one score."""

    @property
    def table(self) -> Floats:
        """The coefficients: columns by scores."""
        return self.coefficients.T.copy() if self.directions is None else self.directions @ self.coefficients.T

    def solve(self, penalty: float, tolerance: float) -> None:
        for _ in range(MOST_STEPS if penalty < self.penalty_that_zeroes_all else 0):
            if sum(self._step(each, penalty, tolerance) for each in self.free) < tolerance:
                break

    def move(self, each: int, change: Floats, shift: float, moved: Floats) -> None:
        self.coefficients[each] += change
        self.intercept[each] += shift
        self.scores[each] += moved

    def _step(self, each: int, penalty: float, tolerance: float) -> float:
        residual, weight = self.derivatives(each)
        change, shift = newton_step(self.x, weight, residual, self.coefficients[each], penalty, self.mix, tolerance)
        moved = self.x @ change + shift
        damping = min(1.0, LARGEST_TYPICAL_MOVE / float(np.sqrt(moved @ moved / len(moved)) + 1e-12))
        self.move(each, damping * change, damping * shift, damping * moved)
        return float(weight @ moved**2) / len(moved)


def newton_step(
    x: Floats, weight: Floats, residual: Floats, old: Floats, penalty: float, mix: float, tolerance: float
) -> tuple[Floats, float]:
    """The change in the coefficients, and in an unpenalised intercept.

    `residual` is each row's gradient of the log likelihood by its score, and `weight` its curvature.
    """
    means = weight @ x / weight.sum()
    gradient = residual @ x - means * residual.sum()
    change = np.zeros_like(old)
    if (columns := _in_play(old, np.abs(gradient) - len(x) * penalty * mix, mix)).size:
        part, start = x if columns.size == old.size else x[:, columns], old[columns]
        if columns.size > len(x) and mix:
            scaled = np.asfortranarray((part - means[columns]) * np.sqrt(weight)[:, None])
            solved = _descend(scaled, scaled @ start + residual / np.sqrt(weight), start, penalty, mix, tolerance)
        else:
            products = cross_products(part, weight, means[columns], np.float32)
            cross_response = products @ start + gradient[columns]
            if mix:
                response = np.sqrt(weight) * (part @ start - means[columns] @ start) + residual / np.sqrt(weight)
                solved = _descend(part, response, start, penalty, mix, tolerance, products, cross_response)
            else:
                solved = np.linalg.solve(products + len(x) * penalty * np.eye(start.size), cross_response)
        change[columns] = solved - start
    return change, residual.sum() / weight.sum() - means @ change


def _in_play(old: Floats, excess: Floats, mix: float) -> Ints:
    """The columns in the model, and those whose gradient most exceeds the penalty."""
    if not mix or old.size <= FEWEST_ADMITTED:
        return np.arange(old.size)
    held, waiting = np.flatnonzero(old), np.flatnonzero((old == 0) & (excess > 0))
    return np.union1d(held, waiting[np.argsort(-excess[waiting])[: max(FEWEST_ADMITTED, held.size)]])


def _descend(
    x: Floats,
    response: Floats,
    start: Floats,
    penalty: float,
    mix: float,
    tolerance: float,
    products: Floats | bool = False,
    cross_response: Floats | None = None,
) -> Floats:
    from sklearn import config_context
    from sklearn.linear_model import enet_path

    with config_context(skip_parameter_validation=True):
        _, solved, _ = enet_path(
            x,
            response,
            l1_ratio=mix,
            alphas=np.array([penalty]),
            precompute=products,
            Xy=cross_response,
            coef_init=start.copy(),
            check_input=False,
            tol=max(tolerance / 10, 1e-7),
            max_iter=100_000,
        )
    return solved[:, 0]


def row_space(x: Floats) -> Floats:
    """Orthonormal directions that span the rows. Ridge estimates lie among them, however many the columns."""
    return np.linalg.qr(x.T)[0]
