"""Odds ratios and hazard ratios, in the predictors' own units.

Each is a contrast between two people who differ in one predictor, taken through the model's own recipe, so scaling,
transforms and splines need no special handling. Where many rows have gaps, an unpenalised regression's are pooled
over imputed sets.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from dashboard_core.arrays import Floats
from dashboard_core.data.cohort import as_levels
from dashboard_core.data.groups import AS_HEADINGS, band_names
from dashboard_core.evaluation.results import Results
from dashboard_core.explain.imputed import Refits, basis, beside_the_ratios, refits, sets_for
from dashboard_core.explain.interactions import Values, conditions_for, in_words
from dashboard_core.explain.points import is_points_score
from dashboard_core.learners.estimates import has_covariance
from dashboard_core.learners.hazards import cause_names
from dashboard_core.learners.model import Model
from dashboard_core.recipes.chained import LARGEST_SHARE_FILLED_ONCE
from dashboard_core.recipes.coding import Coding
from dashboard_core.recipes.inputs import Input
from dashboard_core.stats.estimate import Estimate, wald
from dashboard_core.stats.rubin import pooled
from dashboard_core.study.final import FINAL
from dashboard_core.study.study import Fit
from dashboard_core.tables.rows import Row, from_rows, with_limits

LARGEST_LOG_RATIO = 700
OF_IMPUTATION = "complete_cases complete_cases_lower complete_cases_upper missing_information basis"
TOO_NARROW = "Intervals are too narrow: the outcome was used to choose or code predictors."
FILLED_ONCE = (
    "These are the frozen model's own, with each gap in its training rows filled once. Quote the original study's, "
    "which allow for the gaps."
)


@dataclass(frozen=True)
class Contrast:
    """The log odds or log hazard at `value` less that at `against`, divided by `units`, at the values `given`."""

    predictor: str
    words: str
    value: float | str
    against: float | str
    units: float = 1.0
    given: Values = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Effects:
    """One linear predictor: a class against the first, or a cause's log hazard. `names` lead its lines of the table."""

    names: Row
    coefficients: Floats
    covariance: Floats | None


def ratios_of(model: Model) -> str:
    """The name of a regression model's table."""
    return "hazard_ratios" if model.has_hazards else "odds_ratios"


def odds_ratios(results: Results, imputations: int | None = None) -> pd.DataFrame:
    """For logistic models; only unpenalised ones have intervals. Each class is compared with the first."""
    rows = [
        row for fit in regressions(results, "odds_ratios") for row in _rows(results, fit, "odds_ratio", imputations)
    ]
    return from_rows(rows, f"class model predictor contrast odds_ratio lower upper p_value note {OF_IMPUTATION}")


def hazard_ratios(results: Results, imputations: int | None = None) -> pd.DataFrame:
    """For Cox models; only unpenalised ones have intervals. With a competing event, each cause has its own."""
    fits = regressions(results, "hazard_ratios")
    rows = [row for fit in fits for row in _rows(results, fit, "hazard_ratio", imputations)]
    return from_rows(rows, f"model cause predictor contrast hazard_ratio lower upper p_value note {OF_IMPUTATION}")


def final_ratios(results: Results) -> pd.DataFrame:
    """Those of a finalised regression, from everyone and before shrinkage, which would bias them."""
    final, rows = results.study.final(results.task), []
    key = "hazard_ratio" if final and final.model.has_hazards else "odds_ratio"
    if final and final.source in results.models and _has_ratios(final.model):
        fit = results.study.fit(results.task, final.source)
        fit = replace(fit, name=FINAL, developments=(replace(fit.developments[-1], model=final.as_estimated),))
        # A model that chooses its predictors is not pooled when it is finalised, but its ratios still can be.
        sets = final.imputations or (1 if final.candidate.recipe.is_blind else sets_for(results, FINAL))
        foot = "These are from everyone" + f", pooled over {sets} imputed sets" * (sets > 1)
        foot += ", and before shrinkage, so they differ a little from the equation." if final.shrinkage else "."
        if sets > 1:
            foot += f" {beside_the_ratios(results, FINAL)}"
        rows = [row | {"basis": foot} for row in _rows(results, fit, key, sets)]
    leading = "model cause" if key == "hazard_ratio" else "class model"
    return from_rows(rows, f"{leading} predictor contrast {key} lower upper p_value note {OF_IMPUTATION}")


def _has_ratios(model: Model) -> bool:
    return model.learner.family == "regression" and not is_points_score(model)


def regressions(results: Results, table: str) -> list[Fit]:
    fitted = [fit for fit in results.fits if fit.developments and _has_ratios(fit.model)]
    return [fit for fit in fitted if ratios_of(fit.model) == table]


def _by_class(model: Model) -> Iterator[Effects]:
    coefficients, covariance = model.parameters["coefficients"], model.parameters.get("covariance")
    width = len(model.columns) + 1
    for index, name in enumerate(model.classes[1:], start=1):
        without_intercept = slice((index - 1) * width + 1, index * width)
        block = None if covariance is None else covariance[without_intercept, without_intercept]
        yield Effects({"class": name}, coefficients[:, index] - coefficients[:, 0], block)


def _by_cause(model: Model) -> Iterator[Effects]:
    coefficients, covariance = model.parameters["coefficients"], model.parameters.get("covariance")
    for index, name in enumerate(cause_names(coefficients.shape[1])):
        yield Effects({"cause": name}, coefficients[:, index], None if covariance is None else covariance[index])


def _effects(model: Model) -> list[Effects]:
    return list(_by_cause(model) if model.has_hazards else _by_class(model))


def _rows(results: Results, fit: Fit, key: str, imputations: int | None) -> Iterator[Row]:
    model = fit.model
    assert model.recipe is not None
    used = {term.predictor for term in model.terms}
    pairs = zip(model.recipe.inputs, model.recipe.codings, strict=True)
    contrasts = [contrast for each, coding in pairs if each.name in used for contrast in _contrasts(each, coding)]
    contrasts = [
        replace(each, given=given, words=each.words + f", where {in_words(given)}" * bool(given))
        for each in contrasts
        for given in conditions_for(model, each.predictor)
    ]
    if not contrasts:
        return
    people = pd.DataFrame({each.name: [each.typical] * (2 * len(contrasts)) for each in model.inputs})
    for index, contrast in enumerate(contrasts):
        people.loc[[2 * index, 2 * index + 1], contrast.predictor] = [contrast.value, contrast.against]
        for name, value in contrast.given.items():
            people.loc[[2 * index, 2 * index + 1], name] = value
    matrix = model.matrix(people)
    # A shift in the log odds at the horizon leaves odds ratios as they were, but not hazard ratios.
    is_recalibrated = any(
        model.has_hazards or not np.allclose(each.matrix, np.eye(len(model.classes))) for each in model.adjustments
    )
    words = key.replace("_", " ") + "s"
    sets = sets_for(results, fit.name, imputations)
    again, foot = (refits(results, fit.name, sets), basis(results, fit.name, sets)) if sets > 1 else (None, "")
    if results.task.method == "external" and has_covariance(model) and _had_many_gaps(model):
        foot = FILLED_ONCE
    for place, effects in enumerate(_effects(model)):
        for contrast, change in zip(contrasts, matrix[::2] - matrix[1::2], strict=True):
            # Imputing a wholly missing predictor from the others must not leak into their contrasts.
            own = np.array([contrast.predictor in term.predictors for term in model.terms])
            change = np.where(own, change, 0) / contrast.units
            if again:
                logged, beside = _over_imputations(again, place, contrast, change, words)
            else:
                logged, beside = _unless_oversampled(fit, _log_ratio(effects, change, words)), {}
            if _used_the_outcome(fit) and not logged.note:
                logged = replace(logged, note=TOO_NARROW)
            if is_recalibrated and not logged.note:
                logged = replace(logged, note=f"These are the {words} before recalibration.")
            yield (
                {**effects.names, "model": fit.name, "predictor": contrast.predictor, "contrast": contrast.words}
                | dict(zip((key, "lower", "upper"), _ratios(logged), strict=True))
                | {"p_value": logged.p_value, "note": logged.note, "basis": foot, **beside}
            )


def _ratios(logged: Estimate) -> Floats:
    return np.exp(np.minimum([logged.value, logged.lower, logged.upper], LARGEST_LOG_RATIO))


def _had_many_gaps(model: Model) -> bool:
    """As far as the model can tell, since it counts the gaps in each predictor and not the rows with any."""
    return sum(each.missing_share for each in model.inputs) > LARGEST_SHARE_FILLED_ONCE


def _over_imputations(
    again: Refits, place: int, contrast: Contrast, change: Floats, words: str
) -> tuple[Estimate, Row]:
    """The pooled log ratio of one class or cause, and the cells that stand beside it."""
    in_sets = [_log_ratio(_effects(model)[place], change, words) for model in again.imputed]
    values, errors = np.array([(each.value, each.se) for each in in_sets]).T
    if np.isnan(errors).any():
        return Estimate(float(values.mean()), note=next(each.note for each in in_sets if each.note)), {}
    found, complete = pooled(values, errors**2, again.degrees), Estimate()
    # Without one of its two levels, a contrast would silently be with some other.
    levels = {each for each in (contrast.value, contrast.against) if isinstance(each, str)}
    has_both = not levels or levels <= set(as_levels(again.complete_cases[contrast.predictor]).unique())
    if again.complete and has_both and place < len(effects := _effects(again.complete)):
        complete = _log_ratio(effects[place], change, words)
    beside = with_limits("complete_cases", _ratios(complete)) if complete.se > 0 else {}
    return found.estimate, beside | {"missing_information": found.missing_information}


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


def _log_ratio(effects: Effects, change: Floats, words: str) -> Estimate:
    moved = np.flatnonzero(change)
    coefficients = effects.coefficients[moved]
    value = float(change[moved] @ coefficients)
    if not moved.size:
        return Estimate(note="Not estimable: the two are pooled as one level.")
    if effects.covariance is None:
        return Estimate(value, note=f"No interval: a penalty shrinks these {words} towards 1.")
    covariance = effects.covariance[np.ix_(moved, moved)]
    # A column left out as redundant is fixed at zero, as a reference level is.
    fitted = ~(np.isnan(covariance.diagonal()) & (coefficients == 0))
    if not fitted.any():
        return Estimate(note="Not estimable: other predictors already say the same.")
    variance = change[moved][fitted] @ covariance[np.ix_(fitted, fitted)] @ change[moved][fitted]
    if np.isnan(variance):
        return Estimate(value, note="No interval: the predictor separates the outcome, or there are too many terms.")
    return wald(value, math.sqrt(max(variance, 0)), test=True)


def _unless_oversampled(fit: Fit, logged: Estimate) -> Estimate:
    if fit.candidate and fit.candidate.recipe.balance != "none" and not (fit.model.has_hazards or logged.note):
        return Estimate(logged.value, note="No interval: oversampling counts some people more than once.")
    return logged


def _used_the_outcome(fit: Fit) -> bool:
    return bool(fit.candidate and fit.candidate.chooses_by_outcome)
