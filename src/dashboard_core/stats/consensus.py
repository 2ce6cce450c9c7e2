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
    from_the_top = marker[ranking.order[::-1]]
    known = ~np.isnan(from_the_top)
    centre = from_the_top[known].mean() if known.any() else 0.0
    centred = np.where(known, from_the_top - centre, 0)
    flagged = ranking.risks.size - ranking.risks.searchsorted(thresholds, "left")
    people, total, squares = (
        np.concatenate([[0], each.cumsum()])[flagged] / ranking.repeats for each in (known, centred, centred**2)
    )
    mean = ratio(total, people)
    freedom = np.where(people >= 2, people - 1, np.nan)
    half = stdtrit(freedom, 0.975) * np.sqrt(np.maximum(ratio(squares, people) - mean**2, 0) / freedom)
    return centre + mean, centre + mean - half, centre + mean + half
