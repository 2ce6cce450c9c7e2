"""A cohort: the table as it was understood."""

import hashlib
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from dashboard_core.arrays import Flags
from dashboard_core.cache import Cache
from dashboard_core.errors import InputError
from dashboard_core.spec import Kind, Reading, Step


@dataclass(frozen=True)
class Column:
    """`label` is a statistics package's variable label.

    `question` is set while the column is ambiguous (a few words among numbers; day or month first). It says what was
    found and how to settle it, and a study cannot use the column until it is settled. `asks` says which part of a
    `ColumnReading` settles it: `entries` (`missing`, `replace` or `kind`, for the `odd_entries`), `day_first` or
    `decimal`. `note` says what reading did to the column, such as merging spellings. `unit` was written beside its
    numbers. `is_case_weight` marks the column that the file itself weights its cases by.
    """

    name: str
    kind: Kind
    label: str = ""
    question: str = ""
    asks: Literal["", "entries", "day_first", "decimal", "percent"] = ""
    odd_entries: tuple[str, ...] = ()
    note: str = ""
    unit: str = ""
    is_case_weight: bool = False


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

    A prepared cohort is `unprepared` after `steps`, each of which had one of the `effects`. Rows that they drop stay in
    place: `dropped` has each reason, with the rows that went for it and for no earlier one.
    """

    frame: pd.DataFrame
    columns: tuple[Column, ...]
    name: str = ""
    reading: Reading = Reading()  # noqa: RUF009 (immutable)
    notes: tuple[str, ...] = ()
    origin: Origin = Origin()
    steps: tuple[Step, ...] = ()
    effects: tuple[str, ...] = ()
    dropped: tuple[tuple[str, Flags], ...] = ()
    unprepared: "Cohort | None" = None

    def __len__(self) -> int:
        return len(self.frame)

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    @property
    def as_read(self) -> "Cohort":
        return self if self.unprepared is None else self.unprepared

    @cached_property
    def preparations(self) -> Cache:
        """The latest cohorts prepared from this one. They refer to it, so a cache outside it would never let it go."""
        return Cache(8)

    @cached_property
    def kept(self) -> Flags:
        return ~np.any([np.zeros(len(self), dtype=bool), *(rows for _, rows in self.dropped)], axis=0)

    @property
    def without_dropped(self) -> "Cohort":
        """The kept rows and their levels alone, for describing. Positions in it are not the file's."""
        return self._kept_only if self.dropped else self

    @cached_property
    def _kept_only(self) -> "Cohort":
        frame = self.frame[self.kept].reset_index(drop=True)
        for name in frame.select_dtypes("category"):
            frame[name] = frame[name].cat.remove_unused_categories()
        return replace(self, frame=frame, steps=(), effects=(), dropped=(), unprepared=None)

    @cached_property
    def fingerprint(self) -> str:
        """SHA-256 over every cell, name, kind and level order, and which rows are kept."""
        digest = hashlib.sha256()
        for column in self.columns:
            values = self.frame[column.name]
            levels = list(values.cat.categories) if column.kind == "category" else []
            digest.update(repr((column.name, column.kind, levels)).encode())
            digest.update(pd.util.hash_pandas_object(values, index=False).to_numpy().tobytes())
        if self.dropped:
            digest.update(self.kept.tobytes())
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
