"""What a report is asked to cover, and by which conventions."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from dashboard_core.checks.usable import from_the_outcome
from dashboard_core.errors import one_of
from dashboard_core.robustness.external_tables import provenance_of
from dashboard_core.stats.metrics import AUC_INTERVALS, SLOPE_METHODS
from dashboard_core.study.disclosure import identifying_columns
from dashboard_core.study.study import Study


@dataclass(frozen=True)
class Choices:
    """The tasks to report, the columns that define subgroups, and the risks at which people are flagged.

    `bands` pairs a column of subgroups with where to cut it. A convention of None is the study's own.
    """

    outcome: str | None = None
    predictor_set: str | None = None
    cohort: str | None = None
    subgroups: Sequence[str] = ()
    thresholds: Sequence[float] = ()
    bands: Sequence[tuple[str, Sequence[float]]] = ()
    auc_interval: str | None = None
    slope_method: str | None = None


def with_conventions(study: Study, choices: Choices, original: Study | None = None) -> Study:
    """What a validation kept of its `original` is worked out again by them. With no original, it is left out."""
    interval = one_of("AUC interval", choices.auc_interval or study.spec.auc_interval, AUC_INTERVALS)
    slope = one_of("slope method", choices.slope_method or study.spec.slope_method, SLOPE_METHODS)
    if (interval, slope) == (study.spec.auc_interval, study.spec.slope_method):
        return study
    changed = replace(study, spec=study.spec.changed(auc_interval=interval, slope_method=slope))
    if original:
        return replace(changed, provenance=provenance_of(original, changed))
    if not study.provenance:
        return changed
    scores = tuple(
        replace(each, lower=math.nan, upper=math.nan)
        if each.metric == "auc" and interval != study.spec.auc_interval
        else each
        for each in study.provenance.scores
        if each.metric != "calibration_slope" or slope == study.spec.slope_method
    )
    return replace(changed, provenance=replace(study.provenance, scores=scores))


def subgroup_columns(study: Study) -> list[str]:
    barred = identifying_columns(study).union(*(from_the_outcome(study.cohort, each) for each in study.spec.outcomes))
    return [column.name for column in study.cohort.columns if column.name not in barred and not column.question]
