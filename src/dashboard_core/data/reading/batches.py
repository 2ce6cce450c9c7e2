"""Streams the wanted columns of a file, each forced to a given kind."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dashboard_core.arrays import Flags
from dashboard_core.data.reading import questions
from dashboard_core.data.reading.columns import draft, only_points, pooled_evidence, strings
from dashboard_core.data.reading.conventions import Evidence, TwoWays
from dashboard_core.data.reading.entries import MISSING_TEXTS, Entries, blanked
from dashboard_core.data.reading.field import Field
from dashboard_core.data.reading.levels import Spellings
from dashboard_core.data.reading.numbers import common_unit, percentages, plain_numbers, read_numbers
from dashboard_core.data.reading.table import Block, RawTable, unique_names
from dashboard_core.errors import InputError
from dashboard_core.spec import Kind, Reading

STRAY_SHARE = 0.01
BLANK = pa.array([""])


@dataclass(frozen=True, eq=False)
class Batch:
    """Consecutive rows, indexed by their position among the file's data rows, with values as in a `Cohort`.

    `unreadable` has the same rows and columns. It is True where a cell held something that could not be read as its
    kind, and the value there is missing. `ragged` flags lines with more or fewer cells than the header. A long line's
    cells are all unreadable, as are those that a short line lacks. Identifiers and text are kept as typed.
    """

    frame: pd.DataFrame
    unreadable: pd.DataFrame
    ragged: Flags

    def __len__(self) -> int:
        return len(self.frame)


def stream(
    table: RawTable,
    reading: Reading,
    places: Mapping[str, int],
    kinds: Mapping[str, Kind],
    levels: Mapping[str, Sequence[str]],
) -> Iterator[Batch]:
    survey = Survey(table, reading)
    readers = {
        name: ColumnStream(survey.field(name, place), place, kinds[name], levels.get(name, ()), survey)
        for name, place in places.items()
    }
    done = 0
    for block in table.blocks():
        index = pd.RangeIndex(done, done + len(block.cells))
        ragged = np.zeros(len(index), bool)
        ragged[list(block.misfits)] = True
        read = {name: reader.read(block, done, len(table.headers)) for name, reader in readers.items()}
        frame = pd.DataFrame({name: values for name, (values, _) in read.items()}, index, copy=False)
        yield Batch(frame, pd.DataFrame({name: bad for name, (_, bad) in read.items()}, index, copy=False), ragged)
        done += len(index)


@dataclass(frozen=True, eq=False)
class Survey:
    """Looks beyond the batch in hand, which is needed only for a column that its first entries do not settle."""

    table: RawTable
    reading: Reading

    def field(self, name: str, place: int) -> Field:
        return Field(name, self.table.declared[place], self.reading, self.table.origin.delimiter)

    @cached_property
    def other_columns(self) -> dict[Kind, Evidence]:
        cells = next(self.table.blocks()).cells
        names = unique_names(self.table.headers)
        drafts = [draft(self.field(name, place), cells.column(place)) for place, name in enumerate(names)]
        return {"number": pooled_evidence(drafts, "number"), "date": pooled_evidence(drafts, "date")}


class ColumnStream:
    """Reads one column batch by batch. Whatever it decides, it decides once."""

    def __init__(self, field: Field, place: int, kind: Kind, levels: Sequence[str], survey: Survey) -> None:
        self.field, self.place, self.kind, self.levels, self.survey = field, place, kind, levels, survey
        declared = [*field.declared.levels, *field.declared.value_labels.values()]
        self.spellings = Spellings(levels or [*field.given.levels, *declared])
        self.unit: str | None = None
        self.evidence = Evidence()
        self.decided = False
        self.first: bool | None = None

    def read(self, block: Block, done: int, width: int) -> tuple[Any, Flags]:
        """The values, and which cells could not be read."""
        cells = block.cells.column(self.place)
        lost = np.zeros(len(cells), bool)
        if self.kind in ("identifier", "text"):
            return strings(Entries.of(cells, BLANK if pa.types.is_string(cells.type) else MISSING_TEXTS)), lost
        if block.misfits:
            for row, misfit in block.misfits.items():
                lost[row] = misfit.cells > width or self.place >= misfit.cells - misfit.cut
            cells = blanked(cells, lost)
        if self.kind == "category":
            entries, order = self.field.labelled(self.field.entries(cells))
            return self.spellings.categorical(entries, (*self.levels, *order))[0], lost
        if (numbers := self._plain(cells)) is not None:
            return numbers, lost
        values, unread = self._measured(self.field.entries(cells), done)
        return values, lost | unread

    def _plain(self, cells: pa.ChunkedArray) -> np.ndarray | None:
        """Once decimal points are certain, measurements that seldom repeat are quicker to convert cell by cell."""
        certain = self.kind == "number" and self.decided and self.first and pa.types.is_string(cells.type)
        if not certain or self.field.missing_codes or self.field.given.replace or self.unit:
            return None
        return plain_numbers(blanked(cells, pc.equal(cells, "")))

    def _measured(self, entries: Entries, done: int) -> tuple[np.ndarray, Flags]:
        if self.unit is None and entries.rows():
            self.unit = common_unit(entries) if self.kind == "number" and plain_numbers(entries.texts) is None else ""
        parsed = self.field.parse(entries, self.kind, self.unit)
        strays = self._on_another_scale(entries, done)
        if not self.decided:
            self._decide(entries, parsed, done)
        values = parsed.values(self.first is not False)
        values[strays] = None
        if self.first is None:
            values[parsed.ambiguous] = None
        return values[entries.codes], (entries.present & pd.isna(values))[entries.codes]

    def _on_another_scale(self, entries: Entries, done: int) -> Flags:
        """Percentages among plain numbers, or the reverse. More than a stray few need the user's word."""
        if self.kind != "number" or self.field.percent:
            return np.zeros(len(entries.texts), bool)
        signed, plain = percentages(entries)
        if self.unit == "%" and not signed.any():
            plain = np.nan_to_num(read_numbers(entries.texts).values()) != 0
        strays = plain if self.unit == "%" else signed
        if entries.rows(strays) > max(1, STRAY_SHARE * entries.rows()):
            raise questions.about_percent(self.field.name, done + entries.first_row(strays))
        return strays

    def _decide(self, entries: Entries, parsed: TwoWays, done: int) -> None:
        self.evidence += parsed.evidence
        if not parsed.ambiguous.any():
            # A handful of entries may be slips, so they decide nothing until a decision is needed.
            if self.evidence.first + self.evidence.second > 1 / STRAY_SHARE and self.evidence.verdict is not None:
                self.decided, self.first = True, self.evidence.verdict
            return
        self.decided, self.first = True, self.evidence.verdict
        if self.first is None and self.kind == "number":
            # Numbers printed to three places are common, and must not cost a pass over the file for each column.
            self.first = self._convention(self.evidence, only_points(entries, parsed))
        if self.first is not None:
            return
        evidence, pointed, doubtful, rows = self._whole_column()
        self.first = self._convention(evidence, pointed)
        if self.first is None and (doubtful > max(1, STRAY_SHARE * rows) or doubtful == rows):
            fix = "dates as 2024-02-01" if self.kind == "date" else "numbers without thousands marks"
            doubt = questions.ambiguity(self.field.name, self.kind, done + entries.first_row(parsed.ambiguous))
            raise InputError(f"{doubt} Save its {fix}, or state the convention in the spec's [reading] table.")

    def _convention(self, evidence: Evidence, pointed: bool) -> bool | None:
        return self.field.convention(self.kind, evidence, pointed, lambda: self.survey.other_columns[self.kind])

    def _whole_column(self) -> tuple[Evidence, bool, int, int]:
        """The evidence, whether the ambiguous entries all lack commas, and the counts of ambiguous and filled rows."""
        evidence, pointed, doubtful, rows = Evidence(), True, 0, 0
        for block in self.survey.table.blocks():
            entries = self.field.entries(block.cells.column(self.place))
            parsed = self.field.parse(entries, self.kind, self.unit)
            evidence += parsed.evidence
            pointed &= only_points(entries, parsed)
            doubtful += entries.rows(parsed.ambiguous)
            rows += entries.rows()
            if evidence.verdict is not None:
                break
        return evidence, pointed, doubtful, rows
