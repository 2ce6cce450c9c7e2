"""Stratified splits that keep each person's rows together."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from dashboard_core.arrays import Floats, Ints, derive_seed
from dashboard_core.data.cohort import Cohort, as_levels
from dashboard_core.errors import InputError
from dashboard_core.outcomes.task import Split
from dashboard_core.spec import Validation


@dataclass(frozen=True, eq=False)
class Splitter:
    """`labels` and `people` have an entry for each row of the cohort."""

    labels: Ints
    people: Ints
    seed: int

    def hold_out(self, rows: Ints, share: float, name: object = "test") -> Split:
        _, place_in_class = self._deal(rows, name)
        held = place_in_class < share
        return Split(rows[~held], rows[held])

    def folds(self, rows: Ints, count: int, name: object = "folds", repeat: int = 0) -> tuple[Split, ...]:
        turn, _ = self._deal(rows, (name, repeat))
        return tuple(Split(rows[turn % count != fold], rows[turn % count == fold], repeat) for fold in range(count))

    def tuning(self, rows: Ints, validation: Validation, name: object) -> tuple[Split, ...]:
        """Splits within a model's training rows."""
        if validation.tuning_share is None:
            return self.folds(rows, validation.tuning_folds, ("tuning", name))
        share = validation.tuning_share / (1 - validation.test_share)
        return (self.hold_out(rows, min(share, 0.5), ("tuning", name)),)

    def people_in_each_class(self, rows: Ints, class_count: int) -> list[int]:
        return [np.unique(self.people[rows[self.labels[rows] == each]]).size for each in range(class_count)]

    def _deal(self, rows: Ints, name: object) -> tuple[Ints, Floats]:
        """Shuffle people within classes. Gives each row its person's turn, and how far through their class that is.

        Someone with rows in several classes is dealt with the rarest of them.
        """
        labels = self.labels[rows]
        commonness = np.argsort(np.argsort(np.bincount(labels), kind="stable"))[labels]
        person, distinct = pd.factorize(self.people[rows])
        stratum = np.full(len(distinct), commonness.max())
        np.minimum.at(stratum, person, commonness)
        shuffle = np.random.default_rng(derive_seed(self.seed, name)).random(len(distinct))
        turn = np.argsort(np.lexsort((shuffle, stratum)))
        sizes = np.bincount(stratum)
        place_in_class = (turn - (np.cumsum(sizes) - sizes)[stratum] + 0.5) / sizes[stratum]
        return turn[person], place_in_class[person]


def people_of(cohort: Cohort, validation: Validation) -> Ints:
    """A number for each person. A row with no identifier is a person of its own."""
    rows = np.arange(len(cohort))
    if validation.id_column is None:
        return rows
    codes, _ = pd.factorize(cohort.values(validation.id_column, "The person identifier"))
    return np.where(codes < 0, len(cohort) + rows, codes)


def given_split(cohort: Cohort, column: str, rows: Ints, people: Ints) -> Split:
    sides = pd.Series(as_levels(cohort.values(column, "The split column"))).str.casefold().to_numpy()[rows]
    split = Split(rows[sides == "train"], rows[sides == "test"])
    if others := len(rows) - len(split.train) - len(split.test):
        raise InputError(f'The split column "{column}" must say "train" or "test" on every row; {others:,} do not.')
    if both := np.intersect1d(people[split.train], people[split.test]).size:
        raise InputError(
            f'The split column "{column}" puts rows of {both:,} people on both sides, which would flatter the models. '
            "Keep each person on one side, or let the study split the rows."
        )
    return split
