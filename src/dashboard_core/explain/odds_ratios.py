"""Odds ratios, in the predictors' own units.

Each is a contrast between two people who differ in one predictor, taken through the model's own recipe, so scaling,
transforms and splines need no special handling.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from dashboard_core.arrays import Floats
from dashboard_core.data.groups import AS_HEADINGS, band_names
from dashboard_core.evaluation.results import Results
from dashboard_core.learners import learner
from dashboard_core.learners.model import Model
from dashboard_core.recipes.coding import Coding
from dashboard_core.recipes.inputs import Input
from dashboard_core.stats.estimate import Estimate, wald
from dashboard_core.study.study import Fit
from dashboard_core.tables.rows import Row, from_rows

LARGEST_LOG_ODDS = 700


@dataclass(frozen=True)
class Contrast:
    """The log odds at `value` less those at `against`, divided by `units`."""

    predictor: str
    words: str
    value: float | str
    against: float | str
    units: float = 1.0


def odds_ratios(results: Results) -> pd.DataFrame:
    """For regression models; only unpenalised ones have intervals. Each class is compared with the first."""
    rows = [
        row
        for fit in results.fits
        if fit.developments and learner(fit.model.algorithm).family == "regression"
        for row in _rows(fit)
    ]
    return from_rows(rows, "class model predictor contrast odds_ratio lower upper p_value note")


def _rows(fit: Fit) -> Iterator[Row]:
    model = fit.model
    assert model.recipe is not None
    used = {term.predictor for term in model.terms}
    pairs = zip(model.recipe.inputs, model.recipe.codings, strict=True)
    contrasts = [contrast for each, coding in pairs if each.name in used for contrast in _contrasts(each, coding)]
    if not contrasts:
        return
    people = pd.DataFrame({each.name: [each.typical] * (2 * len(contrasts)) for each in model.inputs})
    for index, contrast in enumerate(contrasts):
        people.loc[[2 * index, 2 * index + 1], contrast.predictor] = [contrast.value, contrast.against]
    matrix = model.matrix(people)
    is_recalibrated = any(not np.allclose(each.matrix, np.eye(len(model.classes))) for each in model.adjustments)
    for class_index, name in enumerate(model.classes[1:], start=1):
        for contrast, change in zip(contrasts, matrix[::2] - matrix[1::2], strict=True):
            # Imputing a wholly missing predictor from the others must not leak into their contrasts.
            own = np.array([term.predictor == contrast.predictor for term in model.terms])
            log_odds = _log_odds(fit, class_index, np.where(own, change, 0) / contrast.units)
            if is_recalibrated and not log_odds.note:
                log_odds = replace(log_odds, note="These are the odds ratios before recalibration.")
            ratios = np.exp(np.minimum([log_odds.value, log_odds.lower, log_odds.upper], LARGEST_LOG_ODDS))
            yield (
                {"class": name, "model": fit.name, "predictor": contrast.predictor, "contrast": contrast.words}
                | dict(zip(("odds_ratio", "lower", "upper"), ratios, strict=True))
                | {"p_value": log_odds.p_value, "note": log_odds.note}
            )


def _contrasts(each: Input, coding: Coding) -> list[Contrast]:
    """The reference is the first of two levels, or the commonest of more."""
    if each.is_category:
        reference = each.levels[0 if len(each.levels) == 2 else int(each.fill)]
        assert coding.table is not None
        alike: dict[bytes, list[str]] = defaultdict(list)
        for level, code in zip(each.levels, coding.table, strict=True):
            alike[code.tobytes()] += [level] * (level != reference)
        # Levels that were pooled have one odds ratio between them, which is true of none alone.
        shown = {
            first: f"{len(rest) + 1} levels (pooled)" if rest else first
            for first, *rest in filter(None, alike.values())
        }
        return [Contrast(each.name, f"{name} vs {reference}", level, reference) for level, name in shown.items()]
    if coding.cuts:
        lowest, *names = band_names(coding.cuts, AS_HEADINGS)
        bands = zip(names, coding.cuts, strict=True)
        return [Contrast(each.name, f"{name} vs {lowest.lower()}", cut, coding.cuts[0] - 1) for name, cut in bands]
    if each.is_binary:
        return [Contrast(each.name, f"{each.high:g} vs {each.low:g}", each.high, each.low)]
    if coding.power is None and not coding.knots:
        return [Contrast(each.name, "per unit", each.high, each.low, each.high - each.low)]
    (low, high), which = each.quartiles, "quartiles"
    if low == high:
        low, high, which = each.low, each.high, "range"
    return [Contrast(each.name, f"{high:.5g} vs {low:.5g} ({which})", high, low)]


def _log_odds(fit: Fit, class_index: int, change: Floats) -> Estimate:
    model, moved = fit.model, np.flatnonzero(change)
    coefficients = (model.parameters["coefficients"][:, class_index] - model.parameters["coefficients"][:, 0])[moved]
    value = float(change[moved] @ coefficients)
    if not moved.size:
        return Estimate(note="Not estimable: the two are pooled as one level.")
    if "covariance" not in model.parameters:
        return Estimate(value, note="No interval: a penalty shrinks these odds ratios towards 1.")
    covariance = _covariance(model, class_index)[np.ix_(moved, moved)]
    # A column left out as redundant is fixed at zero, as a reference level is.
    fitted = ~(np.isnan(covariance.diagonal()) & (coefficients == 0))
    if not fitted.any():
        return Estimate(note="Not estimable: other predictors already say the same.")
    variance = change[moved][fitted] @ covariance[np.ix_(fitted, fitted)] @ change[moved][fitted]
    recipe = fit.candidate.recipe if fit.candidate else None
    if np.isnan(variance):
        return Estimate(value, note="No interval: the predictor separates the outcome, or there are too many terms.")
    if recipe and recipe.balance != "none":
        return Estimate(value, note="No interval: oversampling counts some people more than once.")
    estimate = wald(value, math.sqrt(max(variance, 0)), test=True)
    searched = fit.candidate and fit.candidate.tuner.select_predictors
    if recipe and (searched or recipe.select != "none" or recipe.encode in ("target", "leave_one_out")):
        return replace(estimate, note="Intervals are too narrow: the outcome was used to choose or code predictors.")
    return estimate


def _covariance(model: Model, class_index: int) -> Floats:
    """One class's block, without its intercept."""
    width = len(model.columns) + 1
    block = slice((class_index - 1) * width + 1, class_index * width)
    return model.parameters["covariance"][block, block]
