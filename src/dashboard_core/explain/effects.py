"""How does the risk change with each predictor, with the others held still?"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from dashboard_core.arrays import Floats, derive_seed
from dashboard_core.errors import some_of
from dashboard_core.evaluation.results import Results
from dashboard_core.explain.in_use import InUse, models_in_use
from dashboard_core.explain.interactions import conditions_for, in_words
from dashboard_core.learners.estimates import covariances_of
from dashboard_core.learners.hazards import Causes
from dashboard_core.learners.model import Model
from dashboard_core.learners.probabilities import SMALLEST
from dashboard_core.recipes.inputs import Input
from dashboard_core.stats.cox import PartialLikelihood
from dashboard_core.stats.estimate import Z_95
from dashboard_core.stats.regression import with_intercept
from dashboard_core.study.disclosure import FEWEST_PEOPLE_SHOWN
from dashboard_core.tables.rows import Row, from_blocks

MOST_PREDICTORS, MOST_LEVELS, POINTS = 24, 12, 25
SPAN = (0.025, 0.975)
PEOPLE_AVERAGED = 100
NUDGE = 1e-5
ADJUSTED = "The other predictors are held at their median or commonest level."
PARTIAL = "Partial dependence: the mean risk of {:,} people when all are given the same value. It has no band."
# From each line's risk to its lower and upper limits.
Band = Callable[[Floats], tuple[Floats, Floats]]


def effects(results: Results, predictors: Sequence[str] | None = None) -> pd.DataFrame:
    """A number runs over its middle 95%, and `level` names a category's. An interaction has a line for each `given`."""
    blocks: list[Row] = []
    if predictors:
        some_of("predictor", predictors, [*results.task.predictors, *results.study.spec.score_columns])
    for used in models_in_use(results):
        names = predictors or predictors_used(used.model)[:MOST_PREDICTORS]
        inputs = {each.name: each for each in used.model.inputs}
        draw = _adjusted if used.model.learner.family == "regression" else _partial
        blocks += [
            {"model": used.name} | each for each in draw(results, used, [inputs[n] for n in names if n in inputs])
        ]
    return from_blocks(blocks, "model predictor given level value risk lower upper note")


def predictors_used(model: Model) -> list[str]:
    """Among very many, those that the model leans on most come first."""
    if model.members:
        return list(dict.fromkeys(name for member in model.members for name in predictors_used(member)))
    terms, sizes = model.terms, None if model.has_hazards else model.learner.column_importance
    if sizes and len(model.inputs) > MOST_PREDICTORS:
        terms = tuple(terms[column] for column in np.argsort(-sizes(model.parameters), kind="stable"))
    return list(dict.fromkeys(name for term in terms for name in term.predictors))


def _values(results: Results, used: InUse, predictor: Input) -> tuple[list[float] | list[str], Row]:
    """What to give the predictor, and its cells. A level that very few people have is left out."""
    values = predictor.read(results.study.cohort.frame[predictor.name].take(used.rows))
    known = np.flatnonzero(~np.isnan(values))
    sampling, values = results.task.target.observed(used.rows[known]).sampling.enrolled, values[known]
    if predictor.is_category:
        counts = sampling.count_by(values.astype(int), len(predictor.levels))
        commonest = np.sort(np.argsort(-counts, kind="stable")[:MOST_LEVELS])
        levels = [predictor.levels[at] for at in commonest if counts[at] >= FEWEST_PEOPLE_SHOWN]
        return levels, {"level": levels, "value": np.nan}
    grid = np.unique(values)
    if predictor.is_binary:
        return grid.tolist(), {"level": [f"{each:g}" for each in grid], "value": np.nan}
    if grid.size > MOST_LEVELS:
        low, high = sampling.quantiles(values, SPAN)
        grid = np.linspace(low, high, POINTS) if low < high else np.linspace(grid[0], grid[-1], POINTS)
    return grid.tolist(), {"level": "", "value": grid}


def _adjusted(results: Results, used: InUse, predictors: Sequence[Input]) -> Iterator[Row]:
    model = used.model
    typical = pd.DataFrame({each.name: [each.typical] for each in model.inputs})
    band: Band | None
    band, note = None, f"{ADJUSTED} There is no band, as the estimates are penalised or the classes were balanced."
    if used.has_intervals and not model.has_hazards:
        band, note = partial(_odds_band, results, model), f"{ADJUSTED} {used.caveat}".strip()
    elif used.has_intervals and results.task.method == "external":
        note = f"{ADJUSTED} Only the original study can give the band."
    elif used.has_intervals:
        band, note = _hazard_band(results, used), f"{ADJUSTED} {used.caveat}".strip()
    usual = model.matrix(typical)
    for each in predictors:
        values, cells = _values(results, used, each)
        for given in conditions_for(model, each.name) if values else ():
            x = model.matrix(typical.iloc[[0] * len(values)].assign(**{**given, each.name: values}))
            lower, upper = np.where(_separates(model, x - usual), np.nan, band(x)) if band else (np.nan, np.nan)
            yield (
                {"predictor": each.name, "given": in_words(given), **cells}
                | {"risk": _risk(results, model, x), "lower": lower, "upper": upper, "note": note}
            )


def _partial(results: Results, used: InUse, predictors: Sequence[Input]) -> Iterator[Row]:
    random = np.random.default_rng(derive_seed(results.study.spec.seed, "partial dependence"))
    rows = random.permutation(used.rows)[:PEOPLE_AVERAGED]
    people = results.study.cohort.frame[[each.name for each in used.model.inputs]].take(rows)
    sampling = results.task.target.observed(rows).sampling.enrolled
    for each in predictors:
        values, cells = _values(results, used, each)
        if values:
            altered = people.iloc[np.arange(rows.size).repeat(len(values))].assign(**{each.name: values * rows.size})
            risks = results.event_view.risk(used.model.predict(altered)).reshape(rows.size, -1)
            yield (
                {"predictor": each.name, "given": "", **cells, "risk": sampling.average(risks)}
                | {"lower": np.nan, "upper": np.nan, "note": PARTIAL.format(sampling.people)}
            )


def _risk(results: Results, model: Model, x: Floats, **changed: Floats) -> Floats:
    probabilities = replace(model, parameters=model.parameters | changed).predict_from(x)
    return results.event_view.risk(probabilities).clip(SMALLEST, 1 - 1e-12)


def _separates(model: Model, change: Floats) -> Floats:
    """Whether each line moves a term that has an estimate but no variance."""
    variances = covariances_of(model)[0].diagonal()[not model.has_hazards :][: len(model.terms)]
    return (np.abs(change) > 1e-9) @ (np.isnan(variances) & model.parameters["coefficients"].any(axis=1))


def _odds_band(results: Results, model: Model, x: Floats) -> tuple[Floats, Floats]:
    """By the delta method on the log odds, which for two classes is exact."""
    centre, intercept = logit(_risk(results, model, x)), model.parameters["intercept"]
    nudged = (intercept + NUDGE * each for each in np.eye(intercept.size)[1:])
    rates = [(logit(_risk(results, model, x, intercept=each)) - centre) / NUDGE for each in nudged]
    gradient = np.hstack([with_intercept(x) * rate[:, None] for rate in rates])
    half = Z_95 * np.sqrt(_quadratic(gradient, covariances_of(model)[0]))
    return expit(centre - half), expit(centre + half)


def _hazard_band(results: Results, used: InUse) -> Band:
    """On the log cumulative hazard, with the error of each cause's baseline at the horizon and of its coefficients."""
    model, baseline = used.model, used.model.parameters["baseline"]
    everyone = model.matrix(results.study.cohort.frame.take(used.rows))
    causes = Causes(results.task.target.observed(used.rows)).risk_sets
    errors = [
        PartialLikelihood(risk_sets, log_hazards).baseline_error(everyone)
        for risk_sets, log_hazards in zip(causes, (everyone @ model.parameters["coefficients"]).T, strict=True)
    ]

    def band(x: Floats) -> tuple[Floats, Floats]:
        def logged(times: Floats | float) -> Floats:
            return np.log(-np.log1p(-_risk(results, model, x, baseline=baseline * times)))

        centre, variance = logged(1), np.zeros(len(x))
        for unit, (steady, own), covariance in zip(np.eye(len(errors)), errors, covariances_of(model), strict=True):
            rate = (logged(np.exp(NUDGE * unit)) - centre) / NUDGE
            variance += rate**2 * (own + _quadratic(x - steady, covariance))
        half = Z_95 * np.sqrt(variance)
        return -np.expm1(-np.exp(centre - half)), -np.expm1(-np.exp(centre + half))

    return band


def _quadratic(gradient: Floats, covariance: Floats) -> Floats:
    return (gradient @ np.nan_to_num(covariance) * gradient).sum(axis=1).clip(0)
