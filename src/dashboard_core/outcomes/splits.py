"""Stratified splits that keep each person's rows together."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from dashboard_core.arrays import Flags, Floats, Ints, derive_seed
from dashboard_core.data.cohort import Cohort, as_levels
from dashboard_core.data.filters import MOST_LEVELS_LISTED, matches
from dashboard_core.errors import InputError
from dashboard_core.outcomes.observed import Observed
from dashboard_core.outcomes.task import Split, Target
from dashboard_core.phrases import quoted
from dashboard_core.spec import Filter, Validation
from dashboard_core.stats.sampling import Sampling

TRAINING_WORDS = ("train", "training", "development", "derivation")
TEST_WORDS = ("test", "testing", "validation", "holdout", "hold-out")
# More people than this would not change which settings are chosen by enough to matter.
ENOUGH_TO_TUNE_ON, ENOUGH_OF_A_CLASS = 4_000, 300
BY_CONDITION = "Or say who is tested by a condition, under Validation or with --test-if."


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
            folds = self.folds(rows, validation.folds_dealt_for_tuning, ("tuning", name))
            return folds[: tuning_fold_count(validation, self.target.observed(rows))]
        share = validation.tuning_share / (1 - validation.test_share)
        return (self.hold_out(rows, min(share, 0.5), ("tuning", name)),)

    def _deal(self, rows: Ints, name: object) -> tuple[Ints, Floats]:
        """Shuffle people within classes. Gives each row its person's turn, and how far through their class that is."""
        # Even with no identifier, a row that a bootstrap drew twice is one person.
        sampling = Sampling.of(rows.size, person=self.target.everyone.sampling.person[rows])
        person, stratum = sampling.person, self.target.observed(rows).sampled_as(sampling).strata
        shuffle = np.random.default_rng(derive_seed(self.seed, name)).random(stratum.size)
        turn = np.argsort(np.lexsort((shuffle, stratum)))
        sizes = np.bincount(stratum)
        place_in_class = (turn - (np.cumsum(sizes) - sizes)[stratum] + 0.5) / sizes[stratum]
        return turn[person], place_in_class[person]


def tuning_fold_count(validation: Validation, training: Observed) -> int:
    """How many tuning folds are used."""
    if validation.tuning_share or validation.tuning_folds:
        return 1 if validation.tuning_share else validation.folds_dealt_for_tuning
    people = training.effective_by_class
    needed = max(ENOUGH_TO_TUNE_ON / people.sum(), ENOUGH_OF_A_CLASS / max(people.min(), 1))
    return math.ceil(validation.folds_dealt_for_tuning * min(needed, 1))


def marks_a_split(values: pd.Series) -> bool:
    words = set(values.astype("str").str.casefold())
    return bool(words & set(TRAINING_WORDS) and words & set(TEST_WORDS) and words <= {*TRAINING_WORDS, *TEST_WORDS})


def given_split(cohort: Cohort, column: str, rows: Ints, target: Target) -> Split:
    sides = as_levels(cohort.values(column, "The split column").take(rows)).remove_unused_categories()
    levels = list(sides.categories)
    train, test = ([each for each in levels if each.casefold() in words] for words in (TRAINING_WORDS, TEST_WORDS))
    split = Split(rows[sides.isin(train)], rows[sides.isin(test)])
    if others := len(rows) - len(split.train) - len(split.test):
        odd = [each for each in levels if each not in (*train, *test)]
        say = f" They say {quoted(odd)}." if 0 < len(odd) <= MOST_LEVELS_LISTED else ""
        raise InputError(
            f'The split column "{column}" must say "train" or "test" on every row; {others:,} do not.{say} '
            + BY_CONDITION
        )
    if len(test) > 1:
        raise InputError(f'The split column "{column}" has {quoted(test)}, and either may be the test. {BY_CONDITION}')
    people = target.everyone.sampling.person
    if both := np.intersect1d(people[split.train], people[split.test]).size:
        raise InputError(
            f'The split column "{column}" puts rows of {both:,} people on both sides, which would flatter the models. '
            f"Keep each person on one side, or let the study split the rows. {BY_CONDITION}"
        )
    return split


def meets_all(cohort: Cohort, conditions: Sequence[Filter]) -> Flags:
    return np.logical_and.reduce([matches(cohort, each, "The split") for each in conditions])


def fit_to_split(cohort: Cohort, test_if: Sequence[Filter], target: Target) -> Iterator[tuple[str, Flags]]:
    """Which rows can be put on one side by these conditions, with the reason why the others cannot."""
    usable = target.labels >= 0
    for name in dict.fromkeys(each.column for each in test_if if each.value is not None):
        known = cohort.values(name, "The split").notna().to_numpy()
        usable = usable & known
        yield f"No value for {name}, which decides who is tested", known
    if (sampling := target.everyone.sampling).has_repeats:
        tested = meets_all(cohort, test_if)
        trains = np.isin(sampling.person, sampling.person[usable & ~tested])
        yield "Test rows of people who are also in the training rows", ~(tested & trains)
