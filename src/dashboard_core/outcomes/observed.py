"""What was observed of some rows: all that a learner or a recipe is told besides the predictors."""

import hashlib
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from dashboard_core.arrays import Array, Flags, Floats, Ints
from dashboard_core.stats.censoring import allow_for_censoring
from dashboard_core.stats.follow_up import FollowUp
from dashboard_core.stats.held_out import HeldOutClasses
from dashboard_core.stats.sampling import Sampling


@dataclass(frozen=True, eq=False)
class Observed:
    """Each row's class, weight and person. A row censored before the horizon has class 0 and no weight."""

    labels: Ints
    class_count: int
    sampling: Sampling

    def take(self, rows: Ints | Flags) -> Self:
        return replace(self, labels=self.labels[rows], sampling=self.sampling.take(rows))

    def sampled_as(self, sampling: Sampling) -> Self:
        """With other sampling weights or people."""
        return replace(self, sampling=allow_for_censoring(sampling, self.follow_up))

    def where_known(self) -> tuple[Ints, Self]:
        """The rows with a known outcome, as classes with no follow-up. Their weights stand for the rest too."""
        rows = np.flatnonzero(self.sampling.known)
        if self.follow_up is None:
            return rows, self
        return rows, replace(self, sampling=self.sampling.fixed).take(rows)

    @property
    def follow_up(self) -> FollowUp | None:
        return self.sampling.follow_up

    def beside(self, probabilities: Floats) -> HeldOutClasses:
        return HeldOutClasses(self.labels, probabilities, self.sampling)

    @property
    def weight(self) -> Floats:
        return self.sampling.weight

    @property
    def indicators(self) -> Floats:
        """A column for the event, or one for each of several classes."""
        return np.eye(self.class_count)[self.labels][:, 1 if self.class_count == 2 else 0 :]

    @property
    def class_shares(self) -> Floats:
        return np.bincount(self.labels, self.weight, self.class_count) / self.labels.size

    @property
    def people_by_class(self) -> Ints:
        """Someone with rows in several classes counts in each."""
        return self.sampling.count_by(self.labels, self.class_count)

    @property
    def effective_by_class(self) -> Floats:
        """Class by class, since weights that only set one class against another lose no information."""
        return np.array([self.sampling.effective_size(self.labels == each) for each in range(self.class_count)])

    @property
    def strata(self) -> Ints:
        """For each person, the rarest class that they have a row in: 0 is the rarest of all. Unknown is a class."""
        labels = np.where(self.sampling.known, self.labels, self.class_count)
        commonness = np.argsort(np.argsort(np.bincount(labels), kind="stable"))[labels]
        strata = np.full(self.sampling.people, commonness.max())
        np.minimum.at(strata, self.sampling.person, commonness)
        return strata

    @property
    def digest(self) -> bytes:
        parts = (self.labels, self.sampling.enrolled.weight, self.sampling.person, *self._follow_up_columns)
        return hashlib.sha256(b"|".join(each.tobytes() for each in parts)).digest()

    @property
    def _follow_up_columns(self) -> tuple[Array, ...]:
        if (follow_up := self.follow_up) is None:
            return ()
        return follow_up.time, follow_up.cause, np.full(self.labels.size, follow_up.horizon)

    def distinct_rows(self, predictors: pd.DataFrame) -> Ints:
        """Each row's place among those that `without_copies` keeps."""
        if not self.sampling.has_repeats:
            return np.arange(self.labels.size)
        values = pd.util.hash_pandas_object(predictors, index=False).to_numpy()
        alike = [self.sampling.person, self.labels, values, *self._follow_up_columns]
        return pd.Series(values).groupby(alike, sort=False).ngroup().to_numpy()

    def without_copies(self, predictors: pd.DataFrame) -> tuple[pd.DataFrame, Self]:
        """A person's identical rows say no more than one of them that has all their weight."""
        if not self.sampling.has_repeats:
            return predictors, self
        person, same = self.sampling.person, self.distinct_rows(predictors)
        first = np.unique(same, return_index=True)[1]
        sampling = Sampling.of(
            first.size, np.bincount(same, self.sampling.enrolled.weight).astype(float), person[first]
        )
        return predictors.take(first), self.take(first).sampled_as(sampling)
