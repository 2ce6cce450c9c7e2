"""A fitted model, as data."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from dashboard_core.arrays import Floats, Ints
from dashboard_core.learners import learner
from dashboard_core.learners.base import Learner, Parameters
from dashboard_core.learners.probabilities import SMALLEST, log_probabilities, softmax
from dashboard_core.learners.tuning.trial import Settings
from dashboard_core.recipes.fitted import FittedRecipe, Input, Term
from dashboard_core.stats.incidence import cumulative_incidence, steps_to

ROWS_AT_ONCE, CELLS_AT_ONCE = 20_000, 10_000_000


@dataclass(frozen=True, eq=False)
class Adjustment:
    """New probabilities = softmax(log probabilities @ matrix + shift).

    Platt scaling, undoing oversampling and recalibration all take this form.
    """

    reason: str
    matrix: Floats
    shift: Floats

    def apply(self, probabilities: Floats) -> Floats:
        return softmax(log_probabilities(probabilities) @ self.matrix + self.shift)


@dataclass(frozen=True, eq=False)
class Model:
    """`columns` are those of the recipe's matrix that the learner sees. An ensemble has `members` and no recipe.

    A regression model's parameters are `coefficients` (columns by classes) and `intercept` (classes); probabilities are
    their softmax, and a binary outcome's first class is all zeros. `logistic` adds `covariance`, over the intercept
    and columns of each class after the first, class by class, with NaN where a column cannot be estimated. A Cox
    model's `coefficients` are columns by causes, and `cox` has a `covariance` for each cause.
    `method` is a phrase for a methods section. It is kept, since a later release may fit the algorithm differently.
    """

    algorithm: str
    classes: tuple[str, ...]
    settings: Settings
    parameters: Parameters
    recipe: FittedRecipe | None
    columns: Ints
    members: tuple[Model, ...] = ()
    adjustments: tuple[Adjustment, ...] = ()
    notes: tuple[str, ...] = ()
    method: str = ""

    @property
    def has_hazards(self) -> bool:
        return "baseline" in self.parameters

    @property
    def learner(self) -> Learner:
        return learner(self.algorithm).form(self.has_hazards)

    @property
    def inputs(self) -> tuple[Input, ...]:
        """The predictors that scoring needs, as they were in the training rows."""
        if self.recipe:
            return self.recipe.inputs
        return tuple({each.name: each for member in self.members for each in member.inputs}.values())

    @cached_property
    def terms(self) -> tuple[Term, ...]:
        return tuple(self.recipe.terms[column] for column in self.columns) if self.recipe else ()

    @property
    def holds_rows(self) -> bool:
        return self.learner.holds_rows or any(member.holds_rows for member in self.members)

    def matrix(self, frame: pd.DataFrame) -> Floats:
        """What the learner sees of these people."""
        if self.recipe:
            return self.recipe.matrix(frame)[:, self.columns]
        return np.hstack([member.predict(frame) for member in self.members])

    def predict(self, frame: pd.DataFrame) -> Floats:
        """People by classes. Only the columns named by `inputs` are read."""
        at_once = min(ROWS_AT_ONCE, CELLS_AT_ONCE // len(self.inputs))
        parts = [
            self.predict_from(self.matrix(frame.iloc[start : start + at_once]))
            for start in range(0, len(frame), at_once)
        ]
        return np.vstack([np.empty((0, len(self.classes))), *parts])

    def predict_from(self, matrix: Floats) -> Floats:
        probabilities = self.learner.predict(self.parameters, matrix)
        for adjustment in self.adjustments:
            probabilities = adjustment.apply(probabilities)
        return probabilities

    def risks_over_time(self, frame: pd.DataFrame) -> tuple[Floats, Floats]:
        """Times up to the horizon, and people's risks by each. An adjusted model's curves end at its adjusted risks."""
        log_hazards = self.learner.log_hazards
        assert log_hazards is not None
        risks = cumulative_incidence(log_hazards(self.parameters, self.matrix(frame)), self.parameters["baseline"])
        if self.adjustments:
            hazards = -np.log1p(-risks.clip(max=1 - SMALLEST))
            risks = 1 - self.predict(frame)[:, :1] ** (hazards / hazards[:, -1:])
        return steps_to(self.parameters["horizon"].item()), risks
