"""One column of a file together with the corrections that apply to it. A cohort and a batch share these rules."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dashboard_core.arrays import Flags
from dashboard_core.data.reading.conventions import Evidence, TwoWays
from dashboard_core.data.reading.dates import read_dates
from dashboard_core.data.reading.entries import MISSING, Entries, fold
from dashboard_core.data.reading.numbers import common_unit, read_fractions, read_numbers
from dashboard_core.data.reading.table import PADDING, Declared
from dashboard_core.spec import ColumnReading, Kind, Reading


@dataclass(frozen=True, eq=False)
class Field:
    name: str
    declared: Declared
    reading: Reading
    delimiter: str = ""

    @cached_property
    def given(self) -> ColumnReading:
        return self.reading.columns.get(self.name, ColumnReading())

    @property
    def missing_codes(self) -> tuple[str, ...]:
        return (*self.reading.missing, *self.given.missing)

    @property
    def percent(self) -> str | None:
        return self.reading.percent_in(self.name)

    def entries(self, cells: pa.ChunkedArray) -> Entries:
        """The entries after missing codes and replacements, which may name a stored code or its label."""
        entries = Entries.of(cells)
        if self.missing_codes:
            entries = entries.without(self._named(entries, self.missing_codes))
        names: dict[str, str] = {}
        for old, new in self.given.replace.items():
            names |= dict.fromkeys(entries.listed(self._named(entries, [old])), new.strip(PADDING))
        if not names:
            return entries
        entries = entries.renamed(names)
        return entries.without(np.array([text in MISSING for text in entries.texts.to_pylist()], bool))

    def answered(self, entries: Entries) -> Flags:
        """The entries that the user gave as replacements, which mean what they say."""
        return self._named(entries, list(self.given.replace.values()))

    def _named(self, entries: Entries, names: Sequence[str]) -> Flags:
        """Case is ignored, and -99 also names -99.0."""
        keys = {fold(name) for name in names}
        names = [*names, *(code for code, label in self.declared.value_labels.items() if fold(label) in keys)]
        keys |= {fold(name) for name in names}
        wanted = read_numbers(pa.array([name.strip(PADDING) for name in names], pa.string())).values()
        numbers = read_numbers(entries.texts).values()
        found = np.isin(numbers, wanted)
        words = entries.present & np.isnan(numbers)
        found[words] = [fold(text) in keys for text in entries.listed(words)]
        return found

    def labelled(self, entries: Entries) -> tuple[Entries, tuple[str, ...]]:
        """The entries with value labels in place of codes, and the order of levels, as far as one is stated."""
        labels, declared = self.declared.value_labels, self.declared.levels
        if labels:
            codes = entries.listed(entries.present)
            values = read_numbers(pa.array(codes, pa.string()), stored=True).first
            in_order = sorted(zip(np.nan_to_num(values, nan=np.inf), codes, strict=True))
            declared = tuple(labels.get(code, code) for _, code in in_order)
        declared = tuple(self.given.replace.get(level, level) for level in declared)
        return entries.renamed(labels), (*self.given.levels, *declared)

    def parse(self, entries: Entries, kind: Kind, unit: str | None = None) -> TwoWays:
        """The entries as numbers or dates. Without a `unit`, the one that most cells carry is allowed."""
        if kind == "date":
            return read_dates(entries.texts, serials=True)
        if self.percent and pc.any(pc.ends_with(entries.texts, "%")).as_py():
            if self.percent == "fraction":
                return read_fractions(entries.texts, self.declared.stored_numbers)
            unit = "%"
        numbers = read_numbers(entries.texts, self.declared.stored_numbers, unit or "")
        if unit is None and 2 * entries.rows(numbers.readable) < entries.rows():
            return read_numbers(entries.texts, self.declared.stored_numbers, common_unit(entries))
        return numbers

    def stated(self, kind: Kind) -> bool | None:
        if kind == "date":
            return self.given.day_first
        decimal = self.given.decimal or self.reading.decimal
        return None if decimal is None else decimal == "."

    def convention(self, kind: Kind, own: Evidence, pointed: bool, others: Callable[[], Evidence]) -> bool | None:
        """True for a decimal point or the day first, False for the other way, and None if the user must be asked.

        The column's own entries outrank a correction, which may have been made for another file. `pointed` says that
        the ambiguous entries are all like 1.234, and none like 1,234.
        """
        for answer in (own.verdict, self.stated(kind)):
            if answer is not None:
                return answer
        if own.conflicts:
            return None
        rest = others()
        elsewhere = Evidence(rest.first, rest.second).verdict
        if kind == "number" and pointed and self.delimiter != ";":
            return True if own.second == 0 and elsewhere is not False else None
        return elsewhere
