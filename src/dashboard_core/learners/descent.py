"""One Newton step under glmnet's penalty: mean loss + penalty (mix |b| + (1 - mix) b^2 / 2).

The penalised least squares is left to scikit-learn's coordinate descent, which unlike its logistic solvers can work on
the small matrix of cross-products. Only the columns in play enter it, so memory grows with the cells.
"""

import numpy as np

from dashboard_core.arrays import Floats, Ints, cross_products

FEWEST_ADMITTED = 60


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
