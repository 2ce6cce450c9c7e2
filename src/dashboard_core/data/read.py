"""The one reader behind every door."""

import io
from pathlib import Path

import pandas as pd

from dashboard_core.data.cohort import Cohort, Column, Origin, as_levels
from dashboard_core.errors import InputError
from dashboard_core.spec import Kind, Reading

FILE_TYPES = ("csv",)
Source = str | Path | bytes | pd.DataFrame


def read_cohort(source: Source, reading: Reading = Reading(), name: str = "") -> Cohort:  # noqa: B008
    if isinstance(source, pd.DataFrame):
        frame = source.reset_index(drop=True).rename(columns=str)
    else:
        name = name or ("" if isinstance(source, bytes) else Path(source).name)
        try:
            frame = pd.read_csv(
                io.BytesIO(source) if isinstance(source, bytes) else source,
                keep_default_na=False,
                na_values=["", "NA", "N/A", ".", "?", "#N/A", "NULL"],
                low_memory=False,
            )
        except (OSError, ValueError) as error:
            raise InputError("The file could not be read as a CSV table.") from error
    columns = []
    for column, values in frame.items():
        given = reading.columns.get(str(column))
        kind = (given and given.kind) or _kind(values)
        if kind == "number":
            frame[column] = values.astype(float)
        elif kind == "date":
            frame[column] = pd.to_datetime(values, format="ISO8601")
        elif kind == "category":
            levels = as_levels(values)
            first = [level for level in (given.levels if given else ()) if level in levels.categories]
            frame[column] = levels.reorder_categories([*dict.fromkeys([*first, *levels.categories])])
        else:
            frame[column] = values.astype("str")
        columns.append(Column(str(column), kind))
    return Cohort(frame, tuple(columns), name, reading, origin=Origin("CSV"))


def sheet_names(source: Source) -> tuple[str, ...]:
    return ()


def _kind(values: pd.Series) -> Kind:
    distinct = len(values) > 50 and values.is_unique
    if pd.api.types.is_numeric_dtype(values):
        return "identifier" if distinct and pd.api.types.is_integer_dtype(values) else "number"
    if (
        pd.api.types.is_datetime64_any_dtype(values)
        or values.dropna().astype("str").str.match(r"\d{4}-\d\d(-|$)").all()
    ):
        return "date"
    return "identifier" if distinct else "category"
