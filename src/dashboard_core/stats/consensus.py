"""Flagging only those on whom several models agree."""

from collections.abc import Sequence

import numpy as np
from scipy.special import stdtrit

from dashboard_core.arrays import Floats
from dashboard_core.stats.estimate import ratio
from dashboard_core.stats.thresholds import Ranking


def consensus_score(risks: Sequence[Floats], at_least: int | None = None) -> Floats:
    """Each person's k-th highest risk, which reaches a threshold just when at least k models flag them.

    By default all must, so it is the lowest risk. It is a rule, not a risk: it has no calibration.
    """
    return np.sort(risks, axis=0)[len(risks) - (at_least or len(risks))]


def mean_among_flagged(ranking: Ranking, marker: Floats, thresholds: Floats) -> tuple[Floats, Floats, Floats]:
    """The mean marker of the flagged at each threshold, with its t interval. Missing markers are left out."""
    ranked, places = marker[ranking.order], ranking.places(thresholds)
    known = ~np.isnan(ranked)
    centre = ranked[known].mean() if known.any() else 0.0
    parts = (
        np.column_stack([np.where(known, ranked - centre, 0), known]) * ranking.held.sampling.enrolled.weight[:, None]
    )
    total, weight = ranking.running(parts)[places].T
    mean, people = ratio(total, weight), ranking.people(thresholds, known)
    residual = np.column_stack([np.ones(mean.size), -mean])
    squares = np.einsum("ti,tij,tj->t", residual, ranking.running_products(parts)[places], residual)
    degrees = np.where(people >= 2, people - 1, np.nan)
    half = stdtrit(degrees, 0.975) * ratio(
        np.sqrt(np.maximum(squares, 0) * ranking.widening * people / degrees), weight
    )
    return centre + mean, centre + mean - half, centre + mean + half
