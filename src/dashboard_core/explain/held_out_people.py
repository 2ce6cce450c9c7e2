"""Held-out people with the model that did not train on them, for questions that need new predictions."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from dashboard_core.arrays import Floats, Ints, derive_seed
from dashboard_core.evaluation.results import Results
from dashboard_core.explain.interactions import with_products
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


class Mixer:
    """Predicts for made-up people, each of whose values is one of these people's, as the model has prepared it."""

    def __init__(self, model: Model, people: pd.DataFrame) -> None:
        self._model, self._members = model, [Mixer(member, people) for member in model.members]
        self._matrix = np.ascontiguousarray(model.matrix(people))
        self._columns: dict[str, list[int]] = {}
        # A model of hazards measures its columns for the event alone, and a competing event may use others.
        sizes = None if model.has_hazards else model.learner.column_importance
        matters = sizes(model.parameters) if sizes else np.ones(len(model.terms))
        multiplied = {name for term in model.terms if term.partner for name in term.predictors}
        for column, term in enumerate(model.terms):
            if not term.partner and (matters[column] or term.predictor in multiplied):
                self._columns.setdefault(term.predictor, []).append(column)

    @cached_property
    def used(self) -> set[str]:
        return set(self._columns).union(*(member.used for member in self._members))

    def predict(self, own: Ints, donors: Mapping[str, Ints]) -> Floats:
        """For the people at `own`, with each of these predictors taken from its donors."""
        if self._members:
            return self._model.predict_from(np.hstack([member.predict(own, donors) for member in self._members]))
        mixed = self._matrix[own]
        for name in donors.keys() & self._columns.keys():
            mixed[:, self._columns[name]] = self._matrix[donors[name][:, None], self._columns[name]]
        return self._model.predict_from(with_products(self._model, mixed))
