"""An unpenalised regression fitted again: to each imputed set of the rows behind it, and to the complete cases."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from dashboard_core.arrays import Ints, derive_seed
from dashboard_core.cache import remembered_for
from dashboard_core.errors import InputError
from dashboard_core.evaluation.results import Results
from dashboard_core.learners.base import Shape
from dashboard_core.learners.estimates import has_covariance, refitted
from dashboard_core.learners.model import Model
from dashboard_core.outcomes.observed import Observed
from dashboard_core.recipes.chained import USUAL_SETS, completed_sets, needs_imputing, rows_with_gaps

MOST_SETS = 500
FEWEST_COMPLETE_OF_A_CLASS = 5
# Drawing a set takes about as long as this many fits to it.
FITS_A_DRAW = 10


@dataclass(frozen=True, eq=False)
class Refits:
    """`complete` is the fit to the `complete_cases`, or None if they are too few. `degrees` of freedom are those that
    there would be with no gaps.
    """

    imputed: tuple[Model, ...]
    complete: Model | None
    complete_cases: pd.DataFrame
    degrees: int


def rows_of(results: Results, name: str) -> tuple[pd.DataFrame, Observed]:
    """The predictors and outcomes behind a model."""
    study, task = results.study, results.task
    rows, predictors = study.rows_behind(task, name), [each.name for each in study.model(task, name).inputs]
    return study.cohort.frame[predictors].take(rows), task.target.observed(rows)


def sets_for(results: Results, name: str, imputations: int | None = None) -> int:
    """How many imputed sets are behind a model's ratios. One means its own estimates, with gaps filled once."""
    if imputations not in (None, 1, *range(USUAL_SETS, MOST_SETS + 1)):
        raise InputError(f"Give {USUAL_SETS} to {MOST_SETS} imputations, or 1 for the model's own estimates.")
    model = results.study.model(results.task, name)
    if imputations == 1 or results.task.method == "external" or not (model.recipe and has_covariance(model)):
        return 1
    frame = rows_of(results, name)[0]
    if imputations:
        return imputations if rows_with_gaps(model.recipe, frame).any() else 1
    return USUAL_SETS if needs_imputing(model.recipe, frame) else 1


def basis(results: Results, name: str, sets: int) -> str:
    """For the foot of a table."""
    frame = rows_of(results, name)[0]
    return (
        f"Unpenalised ratios are pooled over {sets} imputed sets of the {len(frame):,} rows behind the model, so they "
        f"differ a little from its equation, which fills each gap once. {beside_the_ratios(results, name)}"
    )


def beside_the_ratios(results: Results, name: str) -> str:
    """What the columns that come with pooled ratios hold."""
    model, (frame, observed) = results.study.model(results.task, name), rows_of(results, name)
    assert model.recipe is not None
    complete = np.count_nonzero(~rows_with_gaps(model.recipe, frame))
    return (
        f"The complete cases are {complete:,} of them, and a ratio that they cannot estimate is left out. "
        "Missing information is the share of the precision that the gaps cost."
    ) + " One person's rows were imputed separately, which can weaken a ratio." * observed.sampling.has_repeats


def seconds_to_pool(results: Results, name: str) -> float:
    """A rough estimate."""
    model, rows = results.study.model(results.task, name), results.study.rows_behind(results.task, name)
    each_fit = model.learner.cost(Shape(rows.size, len(model.terms) * (len(model.classes) - 1)), model.settings)
    return (sets_for(results, name) - 1) * (1 + FITS_A_DRAW) * each_fit


def refits(results: Results, name: str, sets: int) -> Refits:
    model, seed = results.study.model(results.task, name), derive_seed(results.study.spec.seed, "imputation")
    return remembered_for(model, ("refits", sets), lambda: _refits(model, *rows_of(results, name), sets, seed))


def _refits(model: Model, frame: pd.DataFrame, observed: Observed, sets: int, seed: int) -> Refits:
    recipe = model.recipe
    assert recipe is not None
    frame, observed = observed.without_copies(frame)
    drawn = completed_sets(recipe, frame, observed, sets, seed)
    imputed = tuple(refitted(model, recipe.code(values)[:, model.columns], observed) for values in drawn)
    rows = np.flatnonzero(~rows_with_gaps(recipe, frame))
    cases, complete = frame.take(rows), None
    if _enough(observed, rows):
        complete = refitted(model, model.matrix(cases), observed.take(rows))
    size = observed.people_by_class[1] if model.has_hazards else observed.people_by_class.sum() - 1
    return Refits(imputed, complete, cases, int(min(size, observed.sampling.people)) - len(model.terms))


def _enough(observed: Observed, rows: Ints) -> bool:
    known = rows[observed.sampling.known[rows]]
    return np.bincount(observed.labels[known], minlength=observed.class_count).min() >= FEWEST_COMPLETE_OF_A_CLASS
