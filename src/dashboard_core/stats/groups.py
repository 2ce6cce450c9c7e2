"""How groups of people differ, for a table of baseline characteristics. Missing values are left out beforehand."""

import math
from collections.abc import Sequence
from itertools import combinations

import numpy as np
from scipy.special import chdtrc, fdtrc

from dashboard_core.arrays import Floats, Ints
from dashboard_core.stats.estimate import ratio
from dashboard_core.stats.sampling import Sampling

Test = tuple[str, float]
NO_TEST: Test = ("", math.nan)
NOTABLE_SMD = 0.1


def number_smd(moments: Sequence[tuple[float, float]]) -> float:
    """From each group's mean and variance: the gap over the root mean variance, averaged over all pairs."""
    pairs = combinations(moments, 2)
    return _mean([float(ratio(abs(a[0] - b[0]), math.sqrt((a[1] + b[1]) / 2))) for a, b in pairs])


def category_smd(counts: Ints | Floats) -> float:
    """The Mahalanobis distance between groups' shares (Yang and Dalton 2012), from a groups-by-levels table."""
    shares = [row / row.sum() for row in counts if row.any()]
    return _mean([_share_distance(first, second) for first, second in combinations(shares, 2)])


def mean_test(groups: Sequence[Floats]) -> Test:
    """Welch's test of equal means, which does not assume equal variances."""
    groups = [group for group in groups if group.size]
    if len(groups) < 2 or any(np.ptp(group) == 0 for group in groups):
        return NO_TEST
    sizes, means, variances = np.array([(group.size, group.mean(), group.var(ddof=1)) for group in groups]).T
    count, weights = len(groups), sizes / variances
    between = weights @ (means - np.average(means, weights=weights)) ** 2 / (count - 1)
    unevenness = ((1 - weights / weights.sum()) ** 2 / (sizes - 1)).sum() / (count**2 - 1)
    p_value = fdtrc(count - 1, 1 / (3 * unevenness), between / (1 + 2 * (count - 2) * unevenness))
    return "Welch's t test" if count == 2 else "Welch's ANOVA", float(p_value)


def rank_test(groups: Sequence[Floats]) -> Test:
    from scipy.stats import kruskal

    groups = [group for group in groups if group.size]
    if len(groups) < 2 or np.ptp(np.concatenate(groups)) == 0:
        return NO_TEST
    return "Kruskal-Wallis", float(kruskal(*groups).pvalue)


def category_test(counts: Ints) -> Test:
    """Pearson's test without continuity correction, or Fisher's for a 2 by 2 table with an expected count under 5."""
    counts = counts[counts.any(axis=1)][:, counts.any(axis=0)]
    if min(counts.shape) < 2:
        return NO_TEST
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    if counts.shape == (2, 2) and expected.min() < 5:
        from scipy.stats import fisher_exact

        return "Fisher's exact test", float(fisher_exact(counts).pvalue)
    p_value = chdtrc((counts.shape[0] - 1) * (counts.shape[1] - 1), ((counts - expected) ** 2 / expected).sum())
    return "Chi-squared" if expected.min() >= 5 else "Chi-squared (small counts: approximate)", float(p_value)


def sampled_mean_test(values: Floats, group: Ints, sampling: Sampling, of_ranks: bool) -> Test:
    """For weighted or repeated rows: Wald's F test of equal means, or of equal mean ranks (Lumley and Scott 2013)."""
    if of_ranks:
        tie = np.unique(values, return_inverse=True)[1]
        weights = np.bincount(tie, sampling.weight)
        values = (weights.cumsum() - weights / 2)[tie]
    means = [sampling.mean(values, group == each) for each in np.unique(group)]
    gaps = [each - means[0] for each in means[1:]]
    if not gaps or sampling.people <= len(means) or not all(each.se > 0 for each in gaps):
        return NO_TEST
    influences, sizes = np.array([each.by_person for each in gaps]), np.array([each.value for each in gaps])
    statistic = sizes @ np.linalg.pinv(influences @ influences.T) @ sizes / len(gaps)
    name = "Design-based rank test" if of_ranks else "Design-based Wald test"
    return name, float(fdtrc(len(gaps), sampling.people - len(means), statistic))


def sampled_category_test(level: Ints, group: Ints, sampling: Sampling) -> Test:
    """For weighted or repeated rows: Pearson's statistic with the second-order correction of Rao and Scott (1984)."""
    from scipy.sparse import csr_array

    (levels, level), (groups, group) = (np.unique(each, return_inverse=True) for each in (level, group))
    if min(levels.size, groups.size, sampling.people) < 2:
        return NO_TEST
    cells = csr_array(
        (sampling.weight / level.size, (sampling.person, level * groups.size + group)),
        (sampling.people, levels.size * groups.size),
    )
    shares, own = cells.sum(axis=0), cells.sum(axis=1)
    crossed = np.outer(own @ cells, shares)
    covariance = (cells.T @ cells).toarray() - crossed - crossed.T + own @ own * np.outer(shares, shares)
    covariance *= sampling.people / (sampling.people - 1)
    table = shares.reshape(levels.size, -1)
    expected = np.outer(table.sum(axis=1), table.sum(axis=0))
    contrasts = np.kron(*((np.eye(size) - 1 / size)[:, 1:] for size in table.shape))
    scaled = contrasts * np.nan_to_num(ratio(1, shares))[:, None]
    effects = np.linalg.pinv(contrasts.T @ scaled) @ scaled.T @ covariance @ scaled
    if not effects.trace() > 0:
        return NO_TEST
    degrees, pearson = effects.trace() ** 2 / (effects @ effects).trace(), ((table - expected) ** 2 / expected).sum()
    return "Rao-Scott chi-squared", float(fdtrc(degrees, degrees * (sampling.people - 1), pearson / effects.trace()))


def _share_distance(first: Floats, second: Floats) -> float:
    used = first + second > 0
    first, second = first[used], second[used]
    if not first @ second:
        return math.nan  # With no level in common the distance is infinite.
    covariance = (np.diag(first + second) - np.outer(first, first) - np.outer(second, second)) / 2
    difference = (first - second)[1:]
    return math.sqrt(difference @ np.linalg.solve(covariance[1:, 1:], difference))


def _mean(values: list[float]) -> float:
    return float(np.mean(values)) if values else math.nan
