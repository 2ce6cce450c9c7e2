"""Which predictors does each model lean on? Always by original predictor, never by dummy or spline term."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from dashboard_core.arrays import Floats
from dashboard_core.errors import some_of
from dashboard_core.evaluation.results import Results
from dashboard_core.explain.held_out_people import sample_rows
from dashboard_core.explain.permutation import MOST_PEOPLE, permutation_importance
from dashboard_core.explain.shap_values import by_predictor, can_explain, closed_form, explain
from dashboard_core.stats.estimate import Estimate
from dashboard_core.study.study import Fit
from dashboard_core.tables.rows import cells, from_rows

FEW_TERMS = 100


@dataclass(frozen=True)
class Method:
    """It `applies` to some models only. A `slow` one makes many new predictions.

    `scale` names a model's own scale, where the models do not share one.
    """

    measure: Callable[[Results, Fit], dict[str, Estimate]]
    unit: str
    applies: Callable[[Fit], bool] = lambda fit: True
    slow: bool = False
    scale: Callable[[Results, Fit], str] = lambda results, fit: ""

    def is_quick(self, fit: Fit) -> bool:
        return not self.slow or (fit.model.learner.family == "regression" and len(fit.model.terms) <= FEW_TERMS)

    def suits(self, fit: Fit) -> bool:
        return fit.uses_predictor_set and self.applies(fit)


def _named(results: Results, values: Floats, note: str = "") -> dict[str, Estimate]:
    return {name: Estimate(value, note=note) for name, value in zip(results.task.predictors, values, strict=True)}


def _coefficients(results: Results, fit: Fit) -> dict[str, Estimate]:
    """The SD of a predictor's part of the log odds. For one straight term, that is its standardised coefficient."""
    rows = sample_rows(results, MOST_PEOPLE)
    parts = closed_form(fit.model, results.study.cohort.frame.iloc[rows], results.task.predictors).swapaxes(0, 1)
    sampling = results.task.target.observed(rows).sampling
    return _named(results, np.sqrt([sampling.variance(each) for each in parts]).mean(axis=0))


def _gain(results: Results, fit: Fit) -> dict[str, Estimate]:
    by_column = fit.model.learner.column_importance
    assert by_column is not None
    gain = by_predictor(by_column(fit.model.parameters), fit.model, results.task.predictors)
    return _named(results, gain / (gain.sum() or 1))


def _shap(results: Results, fit: Fit) -> dict[str, Estimate]:
    explained = explain(results, fit)
    note = f"On the {explained.scale} scale, from {explained.rows.size:,} held-out people."
    sampling = results.task.target.observed(explained.rows).sampling
    return _named(results, sampling.average(np.abs(explained.values).mean(axis=1)), note)


def _of_family(family: str) -> Callable[[Fit], bool]:
    return lambda fit: fit.model.learner.family == family


METHODS = {
    "permutation": Method(permutation_importance, "Rise in held-out log loss when shuffled", slow=True),
    "coefficient": Method(
        _coefficients, "Standardised size of effect on the log odds or log hazard", _of_family("regression")
    ),
    "gain": Method(_gain, "Share of the trees' total gain", _of_family("trees")),
    "shap": Method(
        _shap,
        "Mean absolute SHAP value",
        can_explain,
        slow=True,
        scale=lambda results, fit: explain(results, fit).scale,
    ),
}


def importance(results: Results, methods: Sequence[str] | None = None) -> pd.DataFrame:
    """Most important first. A column of existing risks has no predictors, so it has no rows."""
    rows = []
    for name in some_of("importance method", methods, METHODS):
        for fit in filter(METHODS[name].suits, results.fits):
            measured = sorted(METHODS[name].measure(results, fit).items(), key=lambda pair: -pair[1].value)
            shared = {"model": fit.name, "method": name, "scale": METHODS[name].scale(results, fit)}
            rows += [
                {**shared, "predictor": predictor, "importance": each.value, **cells(each)}
                for predictor, each in measured
            ]
    return from_rows(rows, "model method predictor importance lower upper scale note")
