"""Which rows meet a condition."""

import operator
import re

import pandas as pd

from dashboard_core.arrays import Flags
from dashboard_core.data.cohort import Cohort, as_levels
from dashboard_core.data.reading.entries import fold
from dashboard_core.errors import InputError
from dashboard_core.phrases import quoted
from dashboard_core.spec.filters import Filter, describe as describe

ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
MOST_LEVELS_LISTED = 12


def matches(cohort: Cohort, condition: Filter, wanted_by: str = "A filter") -> Flags:
    """A missing value meets no condition but "missing". A level that the cohort lacks is taken for a slip."""
    values = cohort.values(condition.column, wanted_by)
    if holds_text(values) and condition.operator not in ORDERINGS and condition.value is not None:
        levels = list(as_levels(values).categories)
        named = [levels[level_index(levels, text, condition.column, wanted_by)] for text in condition.texts]
        condition = condition.changed(operator="in" if condition.operator in ("=", "in") else "not in", value=named)
    return meets(values, condition, wanted_by)


def meets(values: pd.Series, condition: Filter, wanted_by: str) -> Flags:
    """A row's answer depends on no other row."""
    present = values.notna().to_numpy()
    if condition.operator in ("missing", "not missing"):
        return present if condition.operator == "not missing" else ~present
    if not holds_text(values):
        kind = "number" if pd.api.types.is_numeric_dtype(values) else "date"
        try:
            wanted = [float(text) if kind == "number" else _date(text) for text in condition.texts]
        except ValueError:
            advice = " Write one as year, month and day, such as 2024-02-01." if kind == "date" else ""
            raise InputError(
                f"{wanted_by} asks for {describe(condition)}, but that column holds {kind}s.{advice}"
            ) from None
        if condition.operator in ORDERINGS:
            return ORDERINGS[condition.operator](values, wanted[0]).to_numpy()
        found = values.isin(wanted).to_numpy()
    elif condition.operator in ORDERINGS:
        raise InputError(f'{wanted_by} asks for {describe(condition)}, but that column is not a number. Use "in".')
    elif isinstance(values.dtype, pd.CategoricalDtype):
        spellings = set(map(fold, condition.texts))
        found = values.isin([level for level in values.cat.categories if fold(level) in spellings]).to_numpy()
    else:
        found = values.isin(condition.texts).to_numpy()
    return found if condition.operator in ("=", "in") else present & ~found


def holds_text(values: pd.Series) -> bool:
    return not (pd.api.types.is_numeric_dtype(values) or pd.api.types.is_datetime64_any_dtype(values))


def level_index(levels: list[str], wanted: str, column: str, wanted_by: str) -> int:
    """Where a typed level stands, whatever its capitals."""
    folded = [level.casefold() for level in levels]
    if wanted in levels:
        return levels.index(wanted)
    if wanted.strip().casefold() in folded:
        return folded.index(wanted.strip().casefold())
    listed = f" Its levels are {quoted(levels)}." if 0 < len(levels) <= MOST_LEVELS_LISTED else ""
    raise InputError(f'{wanted_by} names the level "{wanted}", which "{column}" does not have.{listed}')


def _date(text: str) -> pd.Timestamp:
    """01/02/2024 reads two ways, and the cohort's dates have no time zone."""
    if (
        re.fullmatch(r"\d{1,2}[-/. ]\d{1,2}[-/. ]\d{2,4}.*", text.strip())
        or pd.isna(date := pd.Timestamp(text))
        or date.tz
    ):
        raise ValueError(text)
    return date
