"""Stratified splits that keep each person's rows together."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from dashboard_core.arrays import Floats, Ints, derive_seed
from dashboard_core.data.cohort import Cohort, as_levels
from dashboard_core.errors import InputError
from dashboard_core.outcomes.task import Split, Target
from dashboard_core.spec import Validation
from dashboard_core.stats.sampling import Sampling


@dataclass(frozen=True, eq=False)
class Splitter:
    target: Target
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

    def _deal(self, rows: Ints, name: object) -> tuple[Ints, Floats]:
        """Shuffle people within classes. Gives each row its person's turn, and how far through their class that is."""
        # Even with no identifier, a row that a bootstrap drew twice is one person.
        sampling = Sampling.of(rows.size, person=self.target.everyone.sampling.person[rows])
        person, stratum = sampling.person, replace(self.target.observed(rows), sampling=sampling).strata
        shuffle = np.random.default_rng(derive_seed(self.seed, name)).random(stratum.size)
        turn = np.argsort(np.lexsort((shuffle, stratum)))
        sizes = np.bincount(stratum)
        place_in_class = (turn - (np.cumsum(sizes) - sizes)[stratum] + 0.5) / sizes[stratum]
        return turn[person], place_in_class[person]


def given_split(cohort: Cohort, column: str, rows: Ints, target: Target) -> Split:
    sides = pd.Series(as_levels(cohort.values(column, "The split column"))).str.casefold().to_numpy()[rows]
    split = Split(rows[sides == "train"], rows[sides == "test"])
    if others := len(rows) - len(split.train) - len(split.test):
        raise InputError(f'The split column "{column}" must say "train" or "test" on every row; {others:,} do not.')
    people = target.everyone.sampling.person
    if both := np.intersect1d(people[split.train], people[split.test]).size:
        raise InputError(
            f'The split column "{column}" puts rows of {both:,} people on both sides, which would flatter the models. '
            "Keep each person on one side, or let the study split the rows."
        )
    return split
