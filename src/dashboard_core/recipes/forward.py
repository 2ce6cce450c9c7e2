"""Putting predictors in order by forward selection in a logistic regression."""

import numpy as np

from dashboard_core.arrays import Floats, Ints
from dashboard_core.outcomes.observed import Observed
from dashboard_core.stats.regression import fit_regression, information_of, with_intercept

# Of more predictors than this, only those that do best alone are candidates.
MOST_CANDIDATES = 100
# A standard normal prior on each scaled term, so that a rare level that separates cannot win by that.
PENALTY = 1.0


def forward_order(x: Floats, sources: Ints, observed: Observed, depth: int) -> list[int]:
    """The first `depth` of the `sources` of these columns. With follow-up, the outcome is that at the horizon."""
    rows, observed = observed.where_known()
    x, left = x[rows], np.unique(sources)
    if left.size > MOST_CANDIDATES:
        parts = np.array_split(left, -(-left.size // MOST_CANDIDATES))
        alone = np.concatenate([_gains(x, sources, observed, [], part) for part in parts])
        left = np.sort(left[np.argsort(-alone, kind="stable")[:MOST_CANDIDATES]])
    chosen: list[int] = []
    while left.size and len(chosen) < depth:
        best = int(_gains(x, sources, observed, chosen, left).argmax())
        chosen, left = [*chosen, int(left[best])], np.delete(left, best)
    return chosen


def _gains(x: Floats, sources: Ints, observed: Observed, chosen: list[int], candidates: Ints) -> Floats:
    """How far each candidate would lower the AIC: its score chi-squared, less twice its degrees of freedom."""
    inside, outside = (np.flatnonzero(np.isin(sources, each)) for each in (chosen, candidates))
    design, held = with_intercept(x[:, np.append(inside, outside)]), inside.size + 1
    sampling, later = observed.sampling, observed.class_count - 1
    penalty = np.append(0, np.full(design.shape[1] - 1, PENALTY))
    fitted = fit_regression(
        design[:, :held], observed.labels, sampling, later + 1, penalty=penalty[:held], tolerance=0.01
    )
    shares = (observed.labels == np.arange(1, later + 1)[:, None]) - fitted.residuals / sampling.weight
    information = information_of(design, sampling.weight, shares.clip(0, 1)) + np.diag(np.tile(penalty, later))
    owners = np.tile(np.append(np.full(held, -1), sources[outside]), later)
    scores, across = (fitted.residuals @ design).ravel(), information[:, owners == -1]
    information -= across @ fitted.inverse_information @ across.T
    # Weights and repeated rows say less than as many equal people would.
    worth = sampling.effective_size() / len(x)
    groups = (np.flatnonzero(owners == each) for each in candidates)
    return np.array(
        [
            worth * scores[own] @ np.linalg.solve(information[np.ix_(own, own)], scores[own]) - 2 * own.size
            for own in groups
        ]
    )
