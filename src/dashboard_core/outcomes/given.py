"""Risks or scores that the file already holds."""

import numpy as np

from dashboard_core.arrays import Floats
from dashboard_core.data.cohort import Cohort
from dashboard_core.errors import InputError

# Probabilities saved to two decimals can miss 1 by this much.
ROUNDING = 0.02


def given_risks(cohort: Cohort, name: str, classes: tuple[str, ...]) -> tuple[Floats, bool]:
    """Rows by classes, NaN where missing, and whether they are probabilities rather than a score.

    A graded outcome takes one column for each class, named NAME_CLASS as `score` writes them.
    """
    if len(classes) == 2:
        risk = _numbers(cohort, name)
        return np.column_stack([1 - risk, risk]), not np.any((risk < 0) | (risk > 1))
    columns = [f"{name}_{each}" for each in classes]
    if absent := [column for column in columns if column not in cohort.frame]:
        raise InputError(
            f'The outcome has {len(classes)} classes, so "{name}" needs a column for each, and "{absent[0]}" is not '
            "in the file. Add them, or name one level as the event."
        )
    risks = np.column_stack([_numbers(cohort, column) for column in columns])
    total = risks.sum(axis=1, keepdims=True)
    if np.any(risks < 0) or np.any(abs(total - 1) > ROUNDING):
        raise InputError(f'The columns of "{name}" must be probabilities that add up to 1 on each row.')
    return risks / total, True


def _numbers(cohort: Cohort, name: str) -> Floats:
    values = cohort.values(name, "The list of existing risks")
    if cohort.column(name).kind != "number":
        raise InputError(f'The risk column "{name}" was not read as numbers. Correct its kind, or choose another.')
    return values.to_numpy(dtype=float) / (100 if cohort.column(name).unit == "%" else 1)
