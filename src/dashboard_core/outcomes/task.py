"""A task: one outcome, predictor set and cohort, with its rows and folds. Rows are positions in the cohort's frame."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from dashboard_core.arrays import Floats, Ints
from dashboard_core.outcomes.observed import Observed
from dashboard_core.spec import Candidate, Combination
from dashboard_core.stats.censoring import allow_for_censoring
from dashboard_core.stats.follow_up import FollowUp
from dashboard_core.stats.sampling import Sampling


@dataclass(frozen=True)
class Season:
    """The fitted wave: level + sine * sin(angle) + cosine * cos(angle), with angle = 2 pi day / 365.25."""

    level: float
    sine: float
    cosine: float


@dataclass(frozen=True, eq=False)
class Target:
    """An outcome worked out for every row of the cohort.

    `labels` index `classes`, and are -1 where the outcome is missing. A binary outcome's event is class 1. Ordered
    grades run from best to worst. `marker` is the measurement behind a cut outcome, deseasonalised if `season` is set.
    Without `sampling`, the rows are equal and independent. With `follow_up`, the event is one by its horizon, and a
    label of 0 may be that of someone censored earlier: `known_labels` tells them apart.
    """

    classes: tuple[str, ...]
    labels: Ints
    ordered: bool = False
    marker_name: str | None = None
    marker: Floats | None = None
    season: Season | None = None
    sampling: Sampling | None = None
    follow_up: FollowUp | None = None

    @cached_property
    def everyone(self) -> Observed:
        sampling = allow_for_censoring(self.sampling or Sampling.of(self.labels.size), self.follow_up)
        return Observed(self.labels, len(self.classes), sampling)

    @cached_property
    def known_labels(self) -> Ints:
        """-1 also for those censored before the horizon."""
        return np.where(self.follow_up.censored_early, -1, self.labels) if self.follow_up else self.labels

    def observed(self, rows: Ints) -> Observed:
        return self.everyone.take(rows)


@dataclass(frozen=True, eq=False)
class Split:
    train: Ints
    test: Ints
    repeat: int = 0


@dataclass(frozen=True)
class FlowStep:
    """One line of the participant flow."""

    reason: str
    excluded: int
    remaining: int


@dataclass(frozen=True, eq=False)
class Task:
    """`method` is `given` when existing risks are judged on everyone, and `external` when frozen models are.

    Those two have one split, with no training rows. `warnings` are the notes that mean the results may mislead.
    `checked_for` has what the checks before training looked for.
    """

    key: Combination
    target: Target
    predictors: tuple[str, ...]
    rows: Ints
    method: Literal["holdout", "cv", "given", "external"]
    splits: tuple[Split, ...]
    flow: tuple[FlowStep, ...] = ()
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    checked_for: tuple[str, ...] = ()

    @property
    def training_sets(self) -> tuple[Ints, ...]:
        """The rows of each model to develop: one for each split, and the model kept for scoring last."""
        trains = tuple(split.train for split in self.splits)
        return (*trains, self.rows) if self.method == "cv" else trains

    @property
    def model_rows(self) -> Ints:
        """Those behind the model kept for scoring, or everyone where nothing was trained."""
        return self.training_sets[-1] if self.training_sets[-1].size else self.rows

    def predictors_for(self, candidate: Candidate) -> tuple[str, ...]:
        return candidate.predictors or self.predictors

    def class_counts(self, rows: Ints | None = None) -> Ints:
        """Those censored before the horizon are in no class."""
        labels = self.target.known_labels[self.rows if rows is None else rows]
        return np.bincount(labels + 1, minlength=len(self.target.classes) + 1)[1:]
