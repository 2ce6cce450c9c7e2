"""What an unpenalised regression does where some term has no finite estimate."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from dashboard_core.arrays import Flags, Floats
from dashboard_core.learners.base import VERY_WIDE, Ladder, Shape, Training
from dashboard_core.learners.linear import curve_ladders, independent_columns
from dashboard_core.learners.tuning.trial import Settings
from dashboard_core.phrases import quoted
from dashboard_core.stats.regression import RUNAWAY_ERROR

MOST_NAMED = 5
TOLERANCE = 1e-8
# With fewer, curves may all but separate the outcome, and tuning folds that needed a penalty do not show it.
ROWS_FOR_A_TERM = 15
PENALISED = "{} regression with a weak ridge penalty (a standard normal prior for a scaled term) on {}"
Estimates = TypeVar("Estimates")


@dataclass(frozen=True, eq=False)
class Finite(Generic[Estimates]):
    """`estimates` are for the columns `used`. Those `held_back` had a weak penalty: all of them, if `too_wide`."""

    estimates: Estimates
    used: Flags
    held_back: Flags
    too_wide: bool

    @property
    def sound(self) -> Flags:
        return self.used & ~self.held_back

    def notes(self, training: Training, ratios: str, too_few: str, separating: str) -> tuple[str, ...]:
        remedy = f"A weak penalty keeps those estimates finite, and their {ratios} have no interval."
        if self.too_wide:
            return (f"There are more terms than {too_few}, so no unpenalised estimate exists. {remedy} Prefer ridge.",)
        notes = []
        if self.held_back.any():
            named = _named(training, self.held_back)
            notes.append(f"Separation: some values of {named} {separating} in training. {remedy}")
        if not self.used.all():
            named = _named(training, ~self.used)
            notes.append(f"Terms of {named} repeat what other terms already say, and were left out.")
        return tuple(notes)

    def method(self, training: Training, kind: str, too_few: str, outcome: str) -> str:
        """Nothing, if no penalty was needed."""
        if self.too_wide:
            return PENALISED.format(kind, f"every term, there being more terms than {too_few}")
        which = f"the terms of {_named(training, self.held_back)} that separated the {outcome}"
        return PENALISED.format(kind, f"{which}, and no penalty on the rest") if self.held_back.any() else ""


def _named(training: Training, columns: Flags) -> str:
    return quoted([training.predictors[source] for source in np.unique(training.sources[columns])], MOST_NAMED)


def fit_finite(
    x: Floats, too_wide: bool, fit: Callable[[Floats, Floats], tuple[Estimates, Floats]]
) -> Finite[Estimates]:
    """`fit` takes columns and a penalty for each, and gives its estimates and each column's variance."""
    used = np.ones(x.shape[1], dtype=bool) if too_wide else independent_columns(x)
    held_back = np.full(x.shape[1], too_wide)
    for _ in range(3):
        estimates, variances = fit(x if used.all() else x[:, used], held_back[used].astype(float))
        runaway = ~held_back[used] & (np.abs(variances) > RUNAWAY_ERROR**2)
        if not runaway.any():
            break
        held_back[used] |= runaway
    return Finite(estimates, used, held_back, too_wide)


def affordable_curves(shape: Shape) -> dict[str, Ladder]:
    if shape.optional_curves and shape.rows < ROWS_FOR_A_TERM * (shape.columns + shape.optional_curves):
        return {"curves": Ladder((0,), 0)}
    return curve_ladders(shape)


def newton_cost(shape: Shape, settings: Settings) -> float:
    return 0.001 + shape.cells * (4e-8 + 4e-10 * shape.columns) + 1e-9 * shape.columns**3


def too_wide(shape: Shape) -> str:
    if shape.columns <= max(shape.rows, VERY_WIDE):
        return ""
    return (
        f"With {shape.columns:,} terms and {shape.rows:,} training rows, an unpenalised regression has no estimate. "
        "Lasso, elastic net and ridge are made for such data."
    )
