"""One line about each column of a cohort."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from dashboard_core.data.cohort import Cohort, Column

LEVELS_SHOWN = 12


def profile(cohort: Cohort) -> pd.DataFrame:
    """`missing` is a count, `mean` is for numbers only, and `note` starts with the column's open question, if any."""
    return pd.DataFrame([_describe(column, cohort.frame[column.name]) for column in cohort.columns])


def _describe(column: Column, values: pd.Series) -> dict[str, object]:
    missing = int(values.isna().sum())
    distinct = (
        int(np.count_nonzero(np.bincount(values.array.codes.astype(np.intp) + 1)[1:]))
        if column.kind == "category"
        else values.nunique()
    )
    variety = {0: "Empty.", 1: "Constant."}.get(distinct, "")
    entries = f"Entries: {_listed(column.odd_entries)}." if column.odd_entries else ""
    return {
        "column": column.name,
        "kind": column.kind,
        "missing": missing,
        "distinct": distinct,
        "mean": values.mean() if column.kind == "number" else np.nan,
        "label": column.label,
        "levels": _listed(list(values.cat.categories)) if column.kind == "category" else "",
        "note": " ".join(filter(None, (column.question, entries, variety, column.note))),
    }


def _listed(levels: Sequence[str]) -> str:
    more = len(levels) - LEVELS_SHOWN
    return "; ".join(levels[:LEVELS_SHOWN]) + (f"; and {more:,} more" if more > 0 else "")
