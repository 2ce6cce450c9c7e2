"""What a report must not hold: anything that names one person, or gives their values."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from dashboard_core.data.filters import describe
from dashboard_core.spec import Filter, StudySpec
from dashboard_core.study.study import Study
from dashboard_core.tables.table_one import EVERYONE, MAX_LEVELS

WITHHELD = "(withheld)"
# A summary of fewer people than this comes close to being their own values.
FEWEST = 5
SMALL_GROUPS = f"Groups of fewer than {FEWEST} people are not shown."


def identifying_columns(study: Study) -> frozenset[str]:
    """Identifiers and free text, and any category that gives most people a level nearly of their own."""
    cohort, names = study.cohort, {study.spec.validation.id_column or ""}
    for column in cohort.columns:
        if column.kind in ("identifier", "text"):
            names.add(column.name)
        elif column.kind == "category":
            counts = cohort.frame[column.name].value_counts()
            if len(counts) > MAX_LEVELS and counts[counts < FEWEST].sum() > counts.sum() / 2:
                names.add(column.name)
    return frozenset(names - {""})


def without_identifiers(study: Study, hidden: frozenset[str]) -> Study:
    """A design can name people, as in a filter that drops those who withdrew. So can the flow that follows from it."""
    wordings: dict[str, str] = {}

    def withhold(entry: Any) -> Any:
        if isinstance(entry, tuple):
            return tuple(map(withhold, entry))
        if not isinstance(entry, dict):
            return entry
        if entry.keys() == Filter.model_fields.keys() and entry["column"] in hidden and entry["value"] is not None:
            safe = {**entry, "value": WITHHELD}
            wordings[describe(Filter(**entry))] = describe(Filter(**safe))
            return safe
        return {key: withhold(value) for key, value in entry.items()}

    fields = study.spec.model_dump()
    for name in hidden & fields["reading"]["columns"].keys():
        fields["reading"]["columns"][name] |= {"levels": (), "missing": (), "replace": {}}
    reading = fields.pop("reading")
    spec = StudySpec.checked(**withhold(fields), reading=reading)

    def reworded(reason: str) -> str:
        return next((reason.removesuffix(old) + new for old, new in wordings.items() if reason.endswith(old)), reason)

    tasks = tuple(
        replace(task, flow=tuple(replace(step, reason=reworded(step.reason)) for step in task.flow))
        for task in study.tasks
    )
    return replace(study, spec=spec, tasks=tasks)


def aggregates_only(name: str, table: pd.DataFrame, hidden: frozenset[str]) -> pd.DataFrame:
    """The catalogue's table of that name, less whatever in it is about a single person."""
    for column, levels in (("variable", "level"), ("predictor", "contrast")):
        if {column, levels} <= set(table):
            table = table[~table[column].isin(hidden)]
    return _RULES.get(name, lambda same: same)(table).reset_index(drop=True)


def _without_thresholds(curve: pd.DataFrame) -> pd.DataFrame:
    """Each corner's threshold is someone's risk."""
    return curve.drop(columns="threshold")


def _large_groups(table: pd.DataFrame) -> pd.DataFrame:
    return table[table["n"] >= FEWEST]


def _large_sites(table: pd.DataFrame) -> pd.DataFrame:
    return table[(table["n"] >= FEWEST) | (table["part"] != "site")]


def _large_classes(table: pd.DataFrame) -> pd.DataFrame:
    """One small class could be worked out from the others and the total, so then the total stands alone."""
    sizes = table["count"].iloc[: table["group"].nunique()]
    return table[table["group"] == EVERYONE] if (sizes < FEWEST).any() else table


def _markers_of_many(table: pd.DataFrame) -> pd.DataFrame:
    markers = [name for name in table if name.startswith("mean_marker")]
    return table.assign(**{name: table[name].where(table["flagged"] >= FEWEST, np.nan) for name in markers})


_RULES = {
    "roc": _without_thresholds,
    "precision_recall": _without_thresholds,
    "risk_spread": _large_groups,
    "subgroups": _large_groups,
    "season": _large_groups,
    "sites": _large_sites,
    "table_one": _large_classes,
    "consensus": _markers_of_many,
}
