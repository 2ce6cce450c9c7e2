"""Do the added predictors of a larger set carry information? The likelihood-ratio test, on everyone."""

import numpy as np
import pandas as pd

from dashboard_core.arrays import Floats
from dashboard_core.cache import remembered_for
from dashboard_core.evaluation.results import Results
from dashboard_core.learners.hazards import Causes
from dashboard_core.learners.linear import independent_columns
from dashboard_core.outcomes.observed import Observed
from dashboard_core.outcomes.task import Task
from dashboard_core.recipes.fitting import fit_recipe
from dashboard_core.spec import Recipe
from dashboard_core.spec.study import REGRESSIONS
from dashboard_core.stats.cox import CoxRegression, fit_cox
from dashboard_core.stats.regression import RUNAWAY_ERROR, Regression, fit_regression, with_intercept
from dashboard_core.stats.terms import ratio_test
from dashboard_core.tables.rows import Row, from_rows

COLUMNS = "model reference_set n added chi_square degrees_of_freedom p_value note people"
# With fewer, the test finds far too much.
FEWEST_EVENTS_A_TERM = 3
SHAPE = {"curvature", "curved", "knots", "interactions", "bands", "ordinal", "yeo_johnson"}
ADJUSTED = "Adjusted for weights and repeated people by Rao and Scott's method."


def smaller_task(results: Results) -> Task | None:
    """The largest set that lies within this task's, or failing that the smallest. The smallest itself has none."""
    key, own = results.task.key, set(results.task.predictors)
    tasks = sorted(results.study.find_tasks(key.outcome, None, key.cohort), key=lambda task: len(task.predictors))
    smaller = [task for task in tasks[: tasks.index(results.task)] if set(task.predictors) != own]
    within = [task for task in smaller if own.issuperset(task.predictors)]
    return within[-1] if within else next(iter(smaller), None)


def larger_sets(results: Results) -> list[Results]:
    """Those of this outcome and cohort that have a smaller one to be compared with, whichever is on show."""
    study, key, event = results.study, results.task.key, results.view.name if results.view else None
    every = [Results.of(study, task, class_name=event) for task in study.find_tasks(key.outcome, None, key.cohort)]
    return [each for each in every if each.models and smaller_task(each)]


def likelihood_ratio(results: Results) -> pd.DataFrame:
    """One line if a smaller set lies within this one. It has the terms of a chosen unpenalised regression."""
    task, base, rows = results.task, smaller_task(results), []
    if base and set(base.predictors) < set(task.predictors) and task.method != "external":
        algorithm = REGRESSIONS[bool(task.target.follow_up)]
        own = [each for each in results.study.spec.candidates if each.algorithm == algorithm and not each.predictors]
        chosen = min(
            own, key=lambda each: (each.name not in results.models, each.name != results.reference), default=None
        )
        recipe = Recipe(**chosen.recipe.model_dump(include=SHAPE)) if chosen else Recipe()
        found = remembered_for(task, ("ratio test", recipe.model_dump_json()), lambda: _test(results, base, recipe))
        rows.append({"model": chosen.name if chosen else algorithm, "reference_set": base.key.predictor_set, **found})
    return from_rows(rows, COLUMNS).astype({"degrees_of_freedom": "Int64"})


def _test(results: Results, base: Task, recipe: Recipe) -> Row:
    task, rows = results.task, np.intersect1d(results.task.rows, base.rows)
    observed = task.target.observed(rows)
    counts = {"n": rows.size, "people": observed.sampling.people, "added": len(task.predictors) - len(base.predictors)}
    too_few = {
        **counts,
        "note": f"Not estimable: it needs {FEWEST_EVENTS_A_TERM} people of each outcome for each term.",
    }
    affordable = (observed.people_by_class[1:] if observed.follow_up else observed.people_by_class).min()
    affordable //= FEWEST_EVENTS_A_TERM
    if len(task.predictors) > affordable:
        return too_few
    frame = results.study.cohort.frame[list(task.predictors)].take(rows)
    fitted = fit_recipe(recipe, frame, observed, results.study.spec.seed)
    is_old = np.array([set(base.predictors).issuperset(term.predictors) for term in fitted.terms])
    order = np.argsort(~is_old, kind="stable")
    x = fitted.matrix(frame)[:, order]
    used = independent_columns(x)
    x, old = x[:, used], int(is_old[order][used].sum())
    if x.shape[1] > affordable:
        return too_few
    if x.shape[1] == old:
        return {**counts, "note": "Not estimable: the added predictors only repeat what the others say."}
    return {**counts, **_compared(x, old, observed)}


def _compared(x: Floats, old: int, observed: Observed) -> Row:
    """All the columns against the first `old` of them."""
    larger, likelihood = _fit(x, observed)
    added = np.arange(old, x.shape[1])
    if not observed.follow_up:
        added = np.add.outer(1 + (x.shape[1] + 1) * np.arange(observed.class_count - 1), added).ravel()
    usual, is_plain = larger.inverse_information[np.ix_(added, added)], observed.sampling.enrolled.is_plain
    separating = (usual.diagonal() > RUNAWAY_ERROR**2).reshape(-1, x.shape[1] - old).any(axis=0)
    if separating.all() and not is_plain:
        return {"note": "Not estimable: the added predictors separate the outcome."}
    if separating.any() and not is_plain:
        # They have no sandwich variance to adjust by.
        without = _compared(np.delete(x, old + np.flatnonzero(separating), axis=1), old, observed)
        return without | {"note": f"{ADJUSTED} Terms that separate the outcome were left out."}
    sandwich = usual if is_plain else larger.covariance[np.ix_(added, added)]
    test = ratio_test(likelihood - _fit(x[:, :old], observed)[1], usual, sandwich)
    return {**test._asdict(), "note": "" if is_plain else ADJUSTED}


def _fit(x: Floats, observed: Observed) -> tuple[Regression | CoxRegression, float]:
    """With its log likelihood. With competing events, it is the hazard of the event itself."""
    if observed.follow_up:
        cox = fit_cox(x, Causes(observed).risk_sets[0], tolerance=1e-10)
        return cox, cox.likelihood.log_likelihood
    design, labels = with_intercept(x), observed.labels
    found = fit_regression(design, labels, observed.sampling, observed.class_count, tolerance=1e-10)
    scores = design @ found.coefficients
    return found, float(
        observed.weight @ (scores[np.arange(labels.size), labels] - np.logaddexp.reduce(scores, axis=1))
    )
