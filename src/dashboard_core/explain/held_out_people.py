"""Held-out people with the model that did not train on them, for questions that need new predictions."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from dashboard_core.arrays import Ints, derive_seed
from dashboard_core.evaluation.results import Results
from dashboard_core.learners.model import Model
from dashboard_core.study.study import Fit


@dataclass(frozen=True, eq=False)
class Tested:
    model: Model
    rows: Ints


def sample_rows(results: Results, people: int) -> Ints:
    """A seeded sample of those tested. It is the same for every model, and a larger sample holds a smaller one."""
    random = np.random.default_rng(derive_seed(results.study.spec.seed, "explained people"))
    return np.sort(random.permutation(results.rows)[:people])


def tested_by(results: Results, fit: Fit, rows: Ints) -> list[Tested]:
    """Under cross-validation, each of the first repeat's models with its own share of the rows."""
    if results.task.method != "cv":
        return [Tested(fit.model, rows)]
    pairs = zip(results.task.splits, fit.developments, strict=False)
    parts = [Tested(each.model, np.intersect1d(rows, split.test)) for split, each in pairs if split.repeat == 0]
    return [part for part in parts if part.rows.size]


def mixed_people(frame: pd.DataFrame, donors: Mapping[str, Ints]) -> pd.DataFrame:
    """Made-up people, whose value in each column comes from that column's donor rows."""
    return pd.DataFrame({name: frame[name].array.take(rows) for name, rows in donors.items()}, copy=False)
