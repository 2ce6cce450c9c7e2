"""Local linear regression with tricube weights and no robustness passes: R's loess(degree = 1, surface = "direct").

Robustness passes treat the rarer outcome as outliers, and bend a calibration curve far from the truth.

Fitting at every person's risk, as the ICI asks, is quadratic if each window is summed afresh. But on each side of its
centre the tricube weight is a polynomial, so a window's weighted sums follow from running sums of powers of x.
That is exact, and linear after one sort.
"""

from dataclasses import dataclass

import numpy as np

from dashboard_core.arrays import Flags, Floats, Ints
from dashboard_core.stats.estimate import Z_95, ratio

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


def loess(x: Floats, y: Floats | Flags, at: Floats, span: float = DEFAULT_SPAN) -> Floats:
    """The fitted value at each of `at`, from the nearest `span` share of the points."""
    order = np.argsort(x)
    x, y = x[order].astype(np.float64), y[order].astype(np.float64)
    size, starts, reach = _windows(x, at, span)
    fitted = _mean_of_nearest(x, y, at, reach)
    # Each window holds exactly one multiple of its size. Powers taken about that point stay as small as the window
    # is narrow, so no precision is lost however skewed x is.
    anchors = -(-starts // size) * size
    for anchor in np.unique(anchors):
        points = np.flatnonzero((anchors == anchor) & (reach > NARROWEST))
        first = max(anchor - size, 0)
        near = slice(first, anchor + size)
        running = _running_powers(x[near] - x[anchor], y[near], anchor - first)
        for part in np.array_split(points, points.size // POINTS_AT_ONCE + 1):
            ends = starts[part] + size
            cuts = np.array([starts[part], np.clip(x.searchsorted(at[part]), starts[part], ends), ends]) - first
            line = _fit_windows(running, cuts, at[part] - x[anchor], reach[part])
            fitted[part] = np.where(np.isnan(line), fitted[part], line)
    return fitted


def loess_band(risk: Floats, event: Flags, at: Floats, span: float = DEFAULT_SPAN) -> Band:
    """The curve of a binary outcome with a pointwise 95% band, all cut to 0..1.

    The fit is a weighted sum of outcomes, and each outcome has the variance p(1 - p) of its own fitted value. One
    pooled variance would make the band too wide where risks are low and too narrow where they are near a half.
    """
    x = np.sort(risk)
    size, starts, reach = _windows(x, at, span)
    fitted, own = np.split(np.clip(loess(risk, event, np.concatenate([at, x]), span), 0, 1), [at.size])
    variance = np.maximum(own * (1 - own), 1 / (size + 2))
    se = np.empty(at.size)
    for index, (centre, start, width) in enumerate(zip(at, starts, reach, strict=True)):
        window = slice(start, start + size)
        se[index] = np.sqrt(_hat_row((x[window] - centre) / max(width, NARROWEST)) ** 2 @ variance[window])
    return Band(fitted, np.clip(fitted - Z_95 * se, 0, 1), np.clip(fitted + Z_95 * se, 0, 1))


def _windows(x: Floats, at: Floats, span: float) -> tuple[int, Ints, Floats]:
    """How many sorted points a window holds, where each window starts, and how far it reaches from its centre."""
    size = min(max(int(x.size * span + 1e-5), 3), x.size)
    starts = ((x[: x.size - size] + x[size:]) / 2).searchsorted(at)
    return size, starts, np.maximum(at - x[starts], x[starts + size - 1] - at)


def _mean_of_nearest(x: Floats, y: Floats, at: Floats, reach: Floats) -> Floats:
    """The answer where ties leave a window with no width, or with all its points on the rim."""
    margin = reach * (1 + 1e-12) + NARROWEST
    first, last = x.searchsorted(at - margin, "left"), x.searchsorted(at + margin, "right")
    totals = np.concatenate([[0], y.cumsum()])
    return ratio(totals[last] - totals[first], last - first)


def _running_powers(x: Floats, y: Floats, origin: int) -> Floats:
    """Sums of x^k and y x^k up to each position, counted outwards from `origin`: powers by 2 by positions."""
    running = np.zeros((POWERS, 2, x.size + 1))
    terms = np.array([np.ones(x.size), y])
    for power in range(POWERS):
        running[power, :, origin + 1 :] = terms[:, origin:].cumsum(axis=1)
        running[power, :, :origin] = -terms[:, :origin][:, ::-1].cumsum(axis=1)[:, ::-1]
        terms *= x
    return running


def _fit_windows(running: Floats, cuts: Ints, centre: Floats, reach: Floats) -> Floats:
    """`cuts` holds each window's start, centre and end. NaN where no point has any weight."""
    moments = np.diff(running.take(cuts, axis=2), axis=2)
    for lowest in range(1, POWERS):  # The binomial theorem, from powers of x to powers of x - centre.
        moments[lowest:] -= centre * moments[lowest - 1 : -1]
    moments /= (reach ** np.arange(POWERS)[:, None])[:, None, None, :]
    both, right_less_left = moments[:, :, 1] + moments[:, :, 0], moments[:, :, 1] - moments[:, :, 0]
    weighted = both[0:3] - 3 * right_less_left[3:6] + 3 * both[6:9] - right_less_left[9:12]
    total = np.where(weighted[0, 0] > FLAT * (cuts[2] - cuts[0]), weighted[0, 0], np.nan)
    (_, mean_y), (mean_x, mean_xy), (mean_xx, _) = weighted / total
    spread = mean_xx - mean_x**2
    return mean_y - mean_x * (mean_xy - mean_x * mean_y) / np.where(spread > FLAT, spread, np.inf)


def _hat_row(distance: Floats) -> Floats:
    """Each outcome's weight in the fitted value, from its signed distance as a share of the window's reach."""
    base = 1 - np.abs(distance * distance * distance)
    weights = base * base * base
    weights = weights / weights.sum() if weights.sum() > FLAT * distance.size else np.full(base.size, 1 / base.size)
    mean = weights @ distance
    centred = distance - mean
    spread = weights @ centred**2
    return weights * (1 - mean * centred / spread) if spread > FLAT else weights
