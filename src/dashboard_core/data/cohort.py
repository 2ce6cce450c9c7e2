"""A cohort: the table as it was understood."""

import hashlib
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from dashboard_core.errors import InputError
from dashboard_core.spec import Kind, Reading


@dataclass(frozen=True)
class Column:
    """`label` is a statistics package's variable label.

    `question` is set while the column is ambiguous (a few words among numbers; day or month first). It says what was
    found and how to settle it, and a study cannot use the column until it is settled. `asks` says which part of a
    `ColumnReading` settles it: `entries` (`missing`, `replace` or `kind`, for the `odd_entries`), `day_first` or
    `decimal`. `note` says what reading did to the column, such as merging spellings.
    """

    name: str
    kind: Kind
    label: str = ""
    question: str = ""
    asks: Literal["", "entries", "day_first", "decimal"] = ""
    odd_entries: tuple[str, ...] = ()
    note: str = ""


@dataclass(frozen=True)
class Origin:
    """What was understood about the file. `header_row` counts from 1; what a format lacks is left empty."""

    format: str = ""
    sheet: str = ""
    sheets: tuple[str, ...] = ()
    header_row: int | None = None
    delimiter: str = ""


@dataclass(frozen=True, eq=False)
class Cohort:
    """One row of `frame` for each data row of the file, indexed from 0.

    Numbers are float64, categories are Categoricals of text in level order, dates are datetime64, and identifiers and
    free text are strings exactly as they came.
    """

    frame: pd.DataFrame
    columns: tuple[Column, ...]
    name: str = ""
    reading: Reading = Reading()  # noqa: RUF009 (immutable)
    notes: tuple[str, ...] = ()
    origin: Origin = Origin()

    def __len__(self) -> int:
        return len(self.frame)

    @cached_property
    def fingerprint(self) -> str:
        """SHA-256 over every cell, name, kind and level order."""
        digest = hashlib.sha256()
        for column in self.columns:
            values = self.frame[column.name]
            levels = list(values.cat.categories) if column.kind == "category" else []
            digest.update(repr((column.name, column.kind, levels)).encode())
            digest.update(pd.util.hash_pandas_object(values, index=False).to_numpy().tobytes())
        return digest.hexdigest()

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    def column(self, name: str, wanted_by: str = "") -> Column:
        """The column of that name, or a message that names the entry that asked for it."""
        if name not in self._by_name:
            folded = {each.casefold(): each for each in self._by_name}
            near = [folded[each] for each in get_close_matches(name.casefold(), folded, n=1)]
            raise InputError(
                (
                    f'{wanted_by} names the column "{name}", which is not in the file.'
                    if wanted_by
                    else f'The file has no column "{name}".'
                )
                + (f' Did you mean "{near[0]}"?' if near else " Check its spelling.")
            )
        return self._by_name[name]

    def values(self, name: str, wanted_by: str = "") -> pd.Series:
        """A column's values, for use in a study."""
        if question := self.column(name, wanted_by).question:
            raise InputError(question)
        return self.frame[name]


def number_text(number: float) -> str:
    """A number as a person would type it: 1, not 1.0."""
    return np.format_float_positional(number + 0.0, trim="-")


def as_levels(values: pd.Series) -> pd.Categorical:
    """Any column as text levels: a category keeps its order, and others are sorted."""
    levels = pd.Categorical(values)
    if pd.api.types.is_float_dtype(levels.categories):
        return levels.rename_categories([number_text(level) for level in levels.categories])
    return levels.rename_categories(levels.categories.astype(str))
