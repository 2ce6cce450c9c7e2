"""Bands that suit a score on paper: few, cut at round numbers, and each with enough people."""

import math
from dataclasses import replace

import numpy as np

from dashboard_core.arrays import Floats
from dashboard_core.recipes.coding import Coding, Term
from dashboard_core.stats.sampling import Sampling

CUT_SHARES = (0.1, 0.3, 0.5, 0.7, 0.9)
FEWEST_IN_A_BAND = 10
# Cuts are multiples of a round step, of which about this many span the middle 80% of people.
STEPS_ACROSS = 10


def round_cuts(values: Floats, sampling: Sampling) -> tuple[float, ...]:
    distinct, quantiles = np.unique(values), sampling.quantiles(values, CUT_SHARES)
    if distinct.size <= len(CUT_SHARES) + 1:
        return _with_enough(distinct[1:], values, sampling)
    if quantiles[0] == quantiles[-1]:
        # Nearly everyone has one value, such as 0, so the rest must place the cuts.
        quantiles = np.quantile(values[values != quantiles[0]], CUT_SHARES)
    step = _round_step(float(np.ptp(quantiles) or np.ptp(values)) / STEPS_ACROSS)
    step = max(step, 1) if (distinct % 1 == 0).all() else step
    cuts = np.maximum(np.round(quantiles / step), distinct[0] // step + 1) * step
    return _with_enough(np.unique([float(f"{cut:z.12g}") for cut in cuts]), values, sampling)


def _round_step(size: float) -> float:
    """The nearest of 1, 2 and 5 times a power of ten."""
    steps = 10.0 ** math.floor(math.log10(size)) * np.array([1, 2, 5, 10])
    return float(steps[np.abs(np.log(steps / size)).argmin()])


def _with_enough(cuts: Floats, values: Floats, sampling: Sampling) -> tuple[float, ...]:
    kept: list[float] = []
    for cut in cuts.tolist():
        below = (values < cut) & (values >= (kept[-1] if kept else -math.inf))
        if min(sampling.count(below), sampling.count(values >= cut)) >= FEWEST_IN_A_BAND:
            kept.append(cut)
    return tuple(kept)


def with_band_means(coding: Coding, values: Floats, sampling: Sampling) -> Coding:
    """A last column of each band's mean, so that points can follow a smooth curve and not each band's luck."""
    if coding.table is None or len(coding.cuts) < 2:
        return coding
    band, first = np.searchsorted(coding.cuts, values, side="right"), coding.terms[0]
    means = np.bincount(band, sampling.weight * values) / np.bincount(band, sampling.weight)
    term = Term(f"{first.predictor} (band's mean)", first.predictor, first.source)
    return replace(coding, terms=(*coding.terms, term), table=np.column_stack([coding.table, means]))
