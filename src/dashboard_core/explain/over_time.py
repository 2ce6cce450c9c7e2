"""What a model of hazards says of the time before the horizon, and whether its assumption holds there."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from dashboard_core.evaluation.results import Results
from dashboard_core.explain.held_out_people import sample_rows, tested_by
from dashboard_core.learners.algorithms.cox import finite_cox
from dashboard_core.learners.hazards import Causes, cause_names
from dashboard_core.learners.model import Model
from dashboard_core.stats.cox import Drift, RiskSets, proportional_hazards as drifts
from dashboard_core.study.study import Fit
from dashboard_core.tables.rows import Row, from_blocks, from_rows

TOGETHER = "All together"
PERCENTILES = (95, 75, 50, 25, 5)
MOST_PEOPLE = 5_000
CURVE_COLUMNS = "model person time risk unit"
FEWEST_EVENTS_A_TERM = 2


def assumes_proportional_hazards(fit: Fit) -> bool:
    """The unpenalised Cox regressions. The test has no meaning for shrunken estimates."""
    return bool(fit.developments) and fit.model.has_hazards and "covariance" in fit.model.parameters


def proportional_hazards(results: Results) -> pd.DataFrame:
    """Each Cox regression's terms, fitted again to the rows behind it or, in another cohort, to that cohort."""
    rows, lines = results.task.model_rows, []
    for fit in filter(assumes_proportional_hazards, results.fits):
        people = results.study.cohort.frame.take(rows)
        causes = Causes(results.task.target.observed(rows)).risk_sets
        for name, risk_sets in zip(cause_names(len(causes)), causes, strict=True):
            lines += [{"model": fit.name, "cause": name, **line} for line in _tests(fit.model, people, risk_sets)]
    table = from_rows(lines, "model cause predictor finding chi_square degrees_of_freedom p_value note")
    return table.astype({"degrees_of_freedom": "Int64"})


def _tests(model: Model, people: pd.DataFrame, risk_sets: RiskSets) -> Iterator[Row]:
    x = model.matrix(people)
    if risk_sets.times.size < 2 or risk_sets.sampling.count(risk_sets.event) < FEWEST_EVENTS_A_TERM * x.shape[1]:
        note = "Not estimable: the test needs events at different times, and at least two for each term."
        yield {"predictor": TOGETHER, "finding": "", "note": note}
        return
    finite = finite_cox(x, risk_sets)
    owners, sound = np.array([term.effect for term in model.terms])[finite.used], finite.sound[finite.used]
    names = list(dict.fromkeys(owners[sound].tolist()))
    groups = [np.flatnonzero(sound), *(np.flatnonzero(sound & (owners == name)) for name in names)]
    for place, drift in enumerate(drifts(finite.estimates, groups) if names else ()):
        numbers = {key: getattr(drift, key) for key in ("chi_square", "degrees_of_freedom", "p_value")}
        yield {"predictor": [TOGETHER, *names][place], "finding": _finding(drift, place == 0), **numbers, "note": ""}


def _finding(drift: Drift, is_overall: bool) -> str:
    if not drift.p_value < 0.05:
        return "No sign of change"
    if is_overall:
        return "Some effects change with time"
    return "Effect fades with time" if drift.fades else "Effect grows with time"


def risk_curves(name: str, model: Model, people: pd.DataFrame, labels: Sequence[str], unit: str = "") -> pd.DataFrame:
    """Any people's risks by each time up to the horizon, from a model that `has_hazards`."""
    times, risks = model.risks_over_time(people)
    shared = {"model": name, "time": times, "unit": unit}
    blocks = (shared | {"person": label, "risk": risk} for label, risk in zip(labels, risks, strict=True))
    return from_blocks(blocks, CURVE_COLUMNS)


def risks_over_time(results: Results) -> pd.DataFrame:
    """The curves of five held-out people, from high risk to low. Under cross-validation they are from one fold."""
    target, curves = results.task.target, []
    for fit in results.fits:
        if target.follow_up and fit.developments and fit.model.has_hazards:
            part = tested_by(results, fit, sample_rows(results, MOST_PEOPLE))[0]
            people, weight = (
                results.study.cohort.frame.take(part.rows),
                target.observed(part.rows).sampling.enrolled.weight,
            )
            order = part.model.predict(people)[:, 1].argsort()
            chosen = order[np.searchsorted(100 * weight[order].cumsum() / weight.sum(), PERCENTILES)]
            labels = [f"{each}th percentile" for each in PERCENTILES]
            curves.append(risk_curves(fit.name, part.model, people.take(chosen), labels, target.follow_up.unit))
    return pd.concat(curves, ignore_index=True) if curves else from_rows([], CURVE_COLUMNS)
