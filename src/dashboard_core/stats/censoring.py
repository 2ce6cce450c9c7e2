"""At a horizon, censoring is a weight: each person whose outcome is known also stands for some who left earlier.

G is the Kaplan-Meier curve of censoring, with events before censorings at a tie. A row with a known outcome weighs
1 / G just before its time or the horizon, and a row censored earlier weighs nothing. The weighted share with the event
is then the Aalen-Johansen estimate.
"""

from dataclasses import dataclass

import numpy as np

from dashboard_core.arrays import Array, Flags, Floats, Ints
from dashboard_core.stats.follow_up import FollowUp
from dashboard_core.stats.sampling import Sampling


@dataclass(frozen=True, eq=False)
class CensoredSampling(Sampling):
    """`weight` is the sampling weight times the censoring weight, which any rows taken estimate afresh.

    `outlasted` counts the distinct times of early censoring that each row was followed beyond. At each such time,
    `leaving` is the weight censored and `staying` the weight followed further.
    """

    before_censoring: Sampling
    followed: FollowUp
    outlasted: Ints
    leaving: Floats
    staying: Floats

    @property
    def enrolled(self) -> Sampling:
        return self.before_censoring

    @property
    def follow_up(self) -> FollowUp:
        return self.followed

    @property
    def known(self) -> Flags:
        return ~self.followed.censored_early

    def take(self, rows: Ints | Flags) -> Sampling:
        return allow_for_censoring(self.enrolled.take(rows), self.followed.take(rows))

    def tiled(self, times: int) -> Sampling:
        rows = np.tile(np.arange(self.weight.size), times)
        return allow_for_censoring(self.enrolled.tiled(times), self.followed.take(rows))

    def count(self, among: Flags) -> int:
        return super().count(among & self.known)

    def count_by(self, codes: Ints, levels: int) -> Ints:
        return super().count_by(np.where(self.known, codes, levels), levels + 1)[:-1]

    def influence(self, scores: Array) -> Array:
        """A row also moves an estimate through G: by leaving, it raises the weight of all who stay."""
        if not self.leaving.size:
            return self.by_person(scores)
        if scores.ndim > 1:
            return np.column_stack([self.influence(column) for column in scores.T])
        mean_later = _beyond(self.outlasted, scores, self.leaving.size) / np.where(self.staying > 0, self.staying, 1)
        hazard = self.leaving / (self.leaving + self.staying)
        expected = np.append(0, np.cumsum(mean_later * hazard))
        on_leaving = np.append(mean_later * (1 - hazard), 0)
        through_g = self.followed.censored_early * on_leaving[self.outlasted] - expected[self.outlasted]
        return self.by_person(scores + self.enrolled.weight * through_g)


def allow_for_censoring(enrolled: Sampling, follow_up: FollowUp | None) -> Sampling:
    if follow_up is None:
        return enrolled
    early = follow_up.censored_early
    times = np.unique(follow_up.time[early])
    outlasted = times.searchsorted(follow_up.time)
    leaving = np.bincount(outlasted[early], enrolled.weight[early], times.size).astype(float)
    staying = _beyond(outlasted, enrolled.weight, times.size)
    inverse_g = np.append(1, np.cumprod(1 + leaving / np.where(staying > 0, staying, np.inf)))
    weight = enrolled.weight * ~early * inverse_g[outlasted]
    if times.size and weight.any():
        # The mean is 1 already, unless follow-up ends before the horizon.
        weight /= weight.mean()
    return CensoredSampling(weight, enrolled.person, enrolled, follow_up, outlasted, leaving, staying)


def _beyond(outlasted: Ints, values: Array, times: int) -> Floats:
    """Totals over the rows followed beyond each time."""
    return np.bincount(outlasted, values, times + 1)[:0:-1].cumsum(dtype=float)[::-1]
