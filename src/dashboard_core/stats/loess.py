"""Local linear regression with tricube weights and no robustness passes: R's loess(degree = 1, surface = "direct").

Robustness passes treat the rarer outcome as outliers, and bend a calibration curve far from the truth.

Fitting at every person's risk, as the ICI asks, is quadratic if each window is summed afresh. But on each side of its
centre the tricube weight is a polynomial, so a window's weighted sums follow from running sums of powers of x.
That is exact, and linear after one sort.
"""

from dataclasses import dataclass

import numpy as np

from dashboard_core.arrays import Floats, Ints
from dashboard_core.stats.estimate import Z_95, ratio
from dashboard_core.stats.held_out import HeldOut
from dashboard_core.stats.sampling import Sampling

DEFAULT_SPAN = 0.75
POWERS = 12  # The weight has degree 9, and the normal equations add 2.
POINTS_AT_ONCE = 2_048
NARROWEST = 1e-20
FLAT = 1e-9


@dataclass(frozen=True, eq=False)
class Band:
    fitted: Floats
    lower: Floats
    upper: Floats


def loess(held: HeldOut, at: Floats, span: float = DEFAULT_SPAN) -> Floats:
    """The share with the event at each risk of `at`, from the nearest `span` share of the weight."""
    ordered = _in_order(held)
    x, weight = ordered.risk.astype(np.float64), ordered.sampling.weight
    terms = np.array([weight, weight * ordered.event])
    starts, ends, anchors, reach = _windows(x, ordered.sampling, at, span)
    fitted = _mean_of_nearest(x, terms, at, reach)
    # Powers taken about a point inside the window stay as small as it is narrow, so no precision is lost however
    # skewed x is.
    for anchor in np.unique(anchors[reach > NARROWEST]):
        points = np.flatnonzero((anchors == anchor) & (reach > NARROWEST))
        near = slice(starts[points].min(), ends[points].max())
        running = _running_powers(x[near] - x[anchor], terms[:, near], anchor - near.start)
        for part in np.array_split(points, points.size // POINTS_AT_ONCE + 1):
            cuts = np.array([starts[part], np.clip(x.searchsorted(at[part]), starts[part], ends[part]), ends[part]])
            line = _fit_windows(running, cuts - near.start, at[part] - x[anchor], reach[part])
            fitted[part] = np.where(np.isnan(line), fitted[part], line)
    return fitted


def loess_band(held: HeldOut, at: Floats, span: float = DEFAULT_SPAN, widening: float = 1.0) -> Band:
    """The curve of a binary outcome with a pointwise 95% band, all cut to 0..1.

    The fit is a weighted sum of outcomes, and each outcome has the variance p(1 - p) of its own fitted value. One
    pooled variance would make the band too wide where risks are low and too narrow where they are near a half.
    The variance then grows by as much as the residuals of one person's rows go together.
    """
    ordered = _in_order(held)
    x, sampling = ordered.risk, ordered.sampling
    starts, ends, _, reach = _windows(x, sampling, at, span)
    fitted, own = np.split(np.clip(loess(ordered, np.concatenate([at, x]), span), 0, 1), [at.size])
    variances = np.maximum(own * (1 - own), 1 / (max(int(sampling.people * span + 1e-5), 3) + 2))
    variance = np.empty(at.size)
    for index, window in enumerate(map(slice, starts, ends)):
        hat = _hat_row((x[window] - at[index]) / max(reach[index], NARROWEST), sampling.weight[window])
        variance[index] = hat**2 @ variances[window]
        if sampling.has_repeats and (residuals := hat * (ordered.event[window] - own[window])).any():
            variance[index] *= (np.bincount(sampling.person[window], residuals) ** 2).sum() / (residuals @ residuals)
    half = Z_95 * np.sqrt(variance * widening)
    return Band(fitted, np.clip(fitted - half, 0, 1), np.clip(fitted + half, 0, 1))


def _in_order(held: HeldOut) -> HeldOut:
    """The rows with a known outcome, from the lowest risk up, keeping their weights."""
    rows, sampling = np.argsort(held.risk), held.sampling
    rows = rows[sampling.known[rows]]
    return HeldOut(held.event[rows], held.risk[rows], sampling.fixed.take(rows))


def _windows(x: Floats, sampling: Sampling, at: Floats, span: float) -> tuple[Ints, Ints, Ints, Floats]:
    """Where each window starts and ends in the sorted points, a point in it that others share, and its reach."""
    # R rounds a window down to whole points. Here the unit is the lightest person.
    below = np.append(0, sampling.weight.cumsum()) / sampling.by_person(sampling.weight).min()
    size = min(max(np.floor(below[-1] * span + 1e-5), 3), below[-1]) * (1 - 1e-12)
    end_of = below.searchsorted(below[below + size <= below[-1]] + size)
    # The narrowest window that holds this much weight is one of the two whose middles are nearest.
    later = ((x[: end_of.size] + x[end_of - 1]) / 2).searchsorted(at)
    pair = np.clip([later - 1, later], 0, end_of.size - 1)
    reaches = np.maximum(at - x[pair], x[end_of[pair] - 1] - at)
    starts, reach = np.where(reaches[0] <= reaches[1], *pair), reaches.min(axis=0)
    anchors = np.clip(below.searchsorted(np.ceil(below[starts] / size) * size, "right") - 1, starts, end_of[starts] - 1)
    ends = np.maximum(end_of[starts], x.searchsorted(at + reach, "left"))
    return np.minimum(starts, x.searchsorted(at - reach, "right")), ends, anchors, reach


def _mean_of_nearest(x: Floats, terms: Floats, at: Floats, reach: Floats) -> Floats:
    """The answer where ties leave a window with no width, or with all its points on the rim."""
    margin = reach * (1 + 1e-12) + NARROWEST
    first, last = x.searchsorted(at - margin, "left"), x.searchsorted(at + margin, "right")
    totals = np.pad(terms.cumsum(axis=1), ((0, 0), (1, 0)))
    weight, events = totals[:, last] - totals[:, first]
    return ratio(events, weight)


def _running_powers(x: Floats, terms: Floats, origin: int) -> Floats:
    """Sums of both `terms` times x^k up to each position, counted outwards from `origin`: powers by 2 by positions."""
    running = np.zeros((POWERS, 2, x.size + 1))
    for power in range(POWERS):
        running[power, :, origin + 1 :] = terms[:, origin:].cumsum(axis=1)
        running[power, :, :origin] = -terms[:, :origin][:, ::-1].cumsum(axis=1)[:, ::-1]
        terms = terms * x
    return running


def _fit_windows(running: Floats, cuts: Ints, centre: Floats, reach: Floats) -> Floats:
    """`cuts` holds each window's start, centre and end. NaN where no point has any weight."""
    moments = np.diff(running.take(cuts, axis=2), axis=2)
    for lowest in range(1, POWERS):  # The binomial theorem, from powers of x to powers of x - centre.
        moments[lowest:] -= centre * moments[lowest - 1 : -1]
    moments /= (reach ** np.arange(POWERS)[:, None])[:, None, None, :]
    both, right_less_left = moments[:, :, 1] + moments[:, :, 0], moments[:, :, 1] - moments[:, :, 0]
    weighted = both[0:3] - 3 * right_less_left[3:6] + 3 * both[6:9] - right_less_left[9:12]
    total = np.where(weighted[0, 0] > FLAT * both[0, 0], weighted[0, 0], np.nan)
    (_, mean_y), (mean_x, mean_xy), (mean_xx, _) = weighted / total
    variance = mean_xx - mean_x**2
    return mean_y - mean_x * (mean_xy - mean_x * mean_y) / np.where(variance > FLAT, variance, np.inf)


def _hat_row(distance: Floats, weight: Floats) -> Floats:
    """Each outcome's weight in the fitted value, from its signed distance as a share of the window's reach."""
    base = 1 - np.abs(distance * distance * distance)
    weights = base * base * base * weight
    weights = weights / weights.sum() if weights.sum() > FLAT * weight.sum() else weight / weight.sum()
    mean = weights @ distance
    centred = distance - mean
    variance = weights @ centred**2
    return weights * (1 - mean * centred / variance) if variance > FLAT else weights
