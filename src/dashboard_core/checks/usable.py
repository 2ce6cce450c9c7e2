"""Which columns make sound predictors. Columns are judged by their content, never by their names."""

import numpy as np
import pandas as pd

from dashboard_core.arrays import Flags, Floats, Ints
from dashboard_core.data.cohort import Cohort
from dashboard_core.data.people import NAMES_A_PERSON, suspected_identifiers, with_identifier
from dashboard_core.outcomes.targets import make_target
from dashboard_core.outcomes.task import Target
from dashboard_core.spec import MAX_CLASSES, Outcome, StudySpec
from dashboard_core.stats.auc import auc
from dashboard_core.stats.held_out import HeldOut

UNUSABLE_KINDS = {"identifier": "it is an identifier", "text": "it is free text", "date": "it is a date"}
NEARLY_CERTAIN = 0.99
# A group smaller than this could be all of one class by chance.
SMALLEST_TELLING_GROUP = 30
MOST_ROWS_SCREENED = 20_000


def refused(spec: StudySpec, outcome: Outcome) -> dict[str, str]:
    """Columns that the design uses for something else, and for what."""
    validation = spec.validation
    roles: dict[str | None, str] = {
        validation.split_column: "it defines the split",
        validation.id_column: "it is the person identifier",
        validation.weight_column: "it holds the sampling weights",
    }
    named = {name: role for name, role in roles.items() if name}
    return named | dict.fromkeys(_defining(outcome), "it defines the outcome")


def left_out(cohort: Cohort, spec: StudySpec, outcome: Outcome) -> dict[str, str]:
    """Why each column that is no predictor by default is left out."""
    reasons = {name: "it defines another outcome" for other in spec.outcomes for name in _defining(other)}
    reasons |= dict.fromkeys(spec.risk_columns, "it is an existing risk that the study judges")
    if not spec.validation.independent_rows:
        named = filter(NAMES_A_PERSON.fullmatch, suspected_identifiers(cohort))
        reasons |= dict.fromkeys(named, "it may be a person identifier")
    reasons |= refused(with_identifier(cohort, spec), outcome)
    for column in cohort.columns:
        if reason := UNUSABLE_KINDS.get(column.kind) or _uninformative(cohort.frame[column.name]):
            reasons.setdefault(column.name, reason)
    others = [column.name for column in cohort.columns if column.name not in reasons]
    reasons |= giveaways(cohort, outcome, make_target(cohort, outcome), others)
    return {column.name: reasons[column.name] for column in cohort.columns if column.name in reasons}


def giveaways(cohort: Cohort, outcome: Outcome, target: Target, names: list[str]) -> dict[str, str]:
    """Those of the columns that reveal the outcome, and how."""
    rows = np.flatnonzero(target.labels >= 0)
    rows = rows[:: 1 + len(rows) // MOST_ROWS_SCREENED]
    labels = target.labels[rows]
    classes = [1] if len(target.classes) == 2 else range(len(target.classes))
    events = [event for each in classes if 0 < (event := labels == each).sum() < len(rows)]
    found = {name: reason for name in names if (reason := _reveals(cohort.frame[name].iloc[rows], events))}
    sources = [name for name in [*found, *_defining(outcome)] if cohort.column(name).kind == "number"]
    for source in sources:
        measurement = cohort.frame[source].to_numpy()[rows]
        if pd.unique(measurement).size <= 2 * MAX_CLASSES:
            continue
        order = rows[np.argsort(measurement)[: np.count_nonzero(~np.isnan(measurement))]]
        for name in names:
            if name not in found and _follows(cohort.frame[name].iloc[order]):
                found[name] = f'it is worked out from "{source}", which gives the outcome away'
    return found


def _defining(outcome: Outcome) -> set[str]:
    return {name for name in (outcome.column, outcome.marker, *(part.column for part in outcome.any_of)) if name}


def _uninformative(values: pd.Series) -> str | None:
    distinct = values.dropna().unique()
    if len(distinct) < 2:
        return "it is the same for everyone" if len(distinct) else "it is empty"
    if len(distinct) == 2 and {str(level).casefold() for level in distinct} == {"train", "test"}:
        return "it marks training and test rows"
    return None


def _reveals(values: pd.Series, events: list[Flags]) -> str | None:
    groups = pd.factorize(values)[0] + 1
    missing = groups == 0
    is_measurement = pd.api.types.is_float_dtype(values) and groups.max(initial=0) > 2
    for event in events:
        if missing.any() and _separates(event, missing.astype(float)):
            return "whether it is missing all but determines the outcome"
        if not is_measurement:
            if _separates(event, _group_rates(groups, event)):
                return "alone it all but determines the outcome"
            if _has_certain_group(groups[~missing], event[~missing]):
                return "everyone at one of its levels has the outcome, as if it were part of the outcome"
        elif missing.mean() < 0.5 and _separates(event[~missing], values.to_numpy()[~missing]):
            return "alone it all but determines the outcome"
    return None


def _separates(event: Flags, score: Floats) -> bool:
    return 5 <= event.sum() <= len(event) - 5 and abs(auc(HeldOut.of(event, score)).value - 0.5) >= NEARLY_CERTAIN - 0.5


def _group_rates(groups: Ints, event: Flags) -> Floats:
    """The event rate in each row's group. Small groups get the overall rate, since they match their own rows."""
    sizes = np.bincount(groups)
    return np.where(sizes >= 10, np.bincount(groups, event) / np.maximum(sizes, 1), event.mean())[groups]


def _has_certain_group(groups: Ints, event: Flags) -> bool:
    if not event.size or event.mean() > 0.75:
        return False
    sizes, events = np.bincount(groups), np.bincount(groups, event)
    large = sizes >= max(SMALLEST_TELLING_GROUP, 0.1 * event.sum())
    return bool(np.any(large & (events >= NEARLY_CERTAIN * sizes)))


def _follows(in_order_of_source: pd.Series) -> bool:
    """Whether a column is bands of the source: each of its values then forms one unbroken run."""
    codes, distinct = pd.factorize(in_order_of_source.dropna())
    sizes = np.bincount(codes)
    is_banded = 2 <= len(distinct) <= 2 * MAX_CLASSES and len(codes) - sizes.max() >= 5
    return bool(is_banded and np.count_nonzero(np.diff(codes)) == len(distinct) - 1)
