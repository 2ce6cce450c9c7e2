"""The one reader behind every door. The format is told from the content, never from the file's name."""

import ctypes
import platform
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import chain
from pathlib import Path
from typing import TypeAlias

import pandas as pd
import pyarrow as pa

from dashboard_core.data.cohort import Cohort
from dashboard_core.data.reading import limits
from dashboard_core.data.reading.batches import Batch, stream
from dashboard_core.data.reading.codes import split_codes
from dashboard_core.data.reading.columns import draft, finish, pooled_evidence
from dashboard_core.data.reading.delimited import read_delimited
from dashboard_core.data.reading.entries import Entries
from dashboard_core.data.reading.excel import read_excel, sheets_of
from dashboard_core.data.reading.field import Field
from dashboard_core.data.reading.packages import read_package
from dashboard_core.data.reading.questions import OpenQuestion
from dashboard_core.data.reading.r_data import read_r, tables_of
from dashboard_core.data.reading.source import TEXT, open_file
from dashboard_core.data.reading.table import NAMES_LISTED, Misfit, RawTable, tidy_name, unique_names
from dashboard_core.data.reading.typed import read_frame, read_parquet
from dashboard_core.errors import InputError
from dashboard_core.phrases import counted, quoted
from dashboard_core.spec import Kind, Reading

__all__ = [
    "FILE_TYPES",
    "Batch",
    "Source",
    "column_names",
    "missing_codes",
    "read_batches",
    "read_cohort",
    "sheet_names",
]

FILE_TYPES = (
    *("csv", "tsv", "txt", "gz", "bz2", "xz"),
    *("xlsx", "xlsm", "xlsb", "xls", "ods"),
    *("parquet", "sav", "zsav", "por", "dta", "sas7bdat", "xpt"),
    *("rds", "rda", "rdata"),
)
AS_FOUND = Reading()
Source: TypeAlias = str | Path | bytes | pd.DataFrame


def read_cohort(source: Source, reading: Reading = AS_FOUND, name: str = "") -> Cohort:
    table = _open_table(source, reading)
    cells = _all_cells(table)
    names = unique_names(table.headers)
    places = _used_places(table, cells)
    fields = [Field(names[place], table.declared[place], reading, table.origin.delimiter) for place in places]
    # Arrow does most of a draft's work, outside Python's lock.
    with ThreadPoolExecutor(pa.cpu_count()) as threads:
        drafts = list(threads.map(draft, fields, map(cells.column, places)))
    elsewhere = {kind: pooled_evidence(drafts, kind) for kind in {each.guess.kind for each in drafts}}
    finished = [finish(each, elsewhere[each.guess.kind]) for each in drafts]
    notes = list(table.notes)
    if renamed := [names[place] for place in places if names[place] != tidy_name(table.headers[place])]:
        notes.append(f"Columns with a blank or repeated header were renamed: {quoted(renamed, NAMES_LISTED)}.")
    frame = pd.DataFrame({column.name: values for column, values in finished}, copy=False)
    columns = tuple(column for column, _ in finished)
    del cells, drafts
    _release_memory()
    return Cohort(frame, columns, name or _name_of(source), reading, tuple(notes), table.origin)


def _release_memory() -> None:
    """Allocators keep what the cells' text took, which for a wide file is many times the cohort."""
    pa.default_memory_pool().release_unused()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


def read_batches(
    source: Source,
    reading: Reading,
    kinds: Mapping[str, Kind],
    name: str = "",
    levels: Mapping[str, Sequence[str]] | None = None,
) -> Iterator[Batch]:
    """The columns in `kinds`, in batches and in file order. A file that lacks one is refused at once.

    A header may differ from the wanted name in case, spaces and underscores. `levels` gives the levels that a model
    knows for each category, so that "YES" or "1.0" in this file comes out as the model's "Yes" or "1".
    """
    table = _open_for(source, reading, kinds)
    places = _places(table, kinds)
    if absent := [column for column in kinds if column not in places]:
        file = f'The file "{name}"' if (name := name or _name_of(source)) else "The file"
        raise InputError(
            f"{file} lacks {counted(len(absent), 'column')}: {quoted(absent)}. Add or rename "
            f"{'it' if len(absent) == 1 else 'them'}."
        )
    batches = stream(table, reading, places, kinds, levels or {})
    if (first := next(batches, None)) is None:
        raise _no_rows()
    return chain([first], batches)


def column_names(source: Source, reading: Reading = AS_FOUND, wanted: Collection[str] = ()) -> tuple[str, ...]:
    """The names that `read_cohort` would give. With `wanted`, the table is found as `read_batches` finds it."""
    table = _open_for(source, reading, wanted)
    if (first := next(table.blocks(), None)) is None:
        raise _no_rows()
    names = unique_names(table.headers)
    return tuple(names[place] for place in _used_places(table, first.cells))


def sheet_names(source: Source) -> tuple[str, ...]:
    """A workbook's sheets or an R file's tables, and none for other formats."""
    if isinstance(source, pd.DataFrame):
        return ()
    file = open_file(source)
    return sheets_of(file) if file.format == "Excel" else tables_of(file) if file.format == "R data" else ()


def missing_codes(typed: str, source: Source, reading: Reading = AS_FOUND) -> tuple[str, ...]:
    """The codes in a typed list. "-99,0" is one code in a file with decimal commas, and "-99, 0" is always two."""
    as_laid_out = reading.changed(hidden_rows="keep")
    return split_codes(typed, cache(lambda: _open_table(source, as_laid_out)), reading.decimal)


def _name_of(source: Source) -> str:
    return Path(source).name if isinstance(source, str | Path) else ""


def _open_table(source: Source, reading: Reading) -> RawTable:
    if isinstance(source, pd.DataFrame):
        return read_frame(source)
    file = open_file(source)
    if file.format == TEXT:
        return read_delimited(file, reading)
    if file.format == "Excel":
        return read_excel(file, reading)
    if file.format == "R data":
        return read_r(file, reading.sheet)
    return read_parquet(file) if file.format == "Parquet" else read_package(file)


def _open_for(source: Source, reading: Reading, wanted: Collection[str]) -> RawTable:
    """A sheet and header row chosen for the training file are set aside if this file is laid out another way."""
    if not wanted or (reading.sheet is None and reading.header_row is None):
        return _open_table(source, reading)
    sheet = reading.sheet if reading.sheet in sheet_names(source) else None
    as_found = reading.changed(sheet=sheet, header_row=None)
    try:
        table = _open_table(source, reading.changed(sheet=sheet))
    except OpenQuestion:
        if _places(_open_table(source, reading.changed(sheet=sheet, hidden_rows="keep")), wanted):
            raise
        return _open_table(source, as_found)
    except InputError:
        return _open_table(source, as_found)
    return table if _places(table, wanted) else _open_table(source, as_found)


def _places(table: RawTable, wanted: Collection[str]) -> dict[str, int]:
    """Where each wanted column is, for those that are there."""

    def loosely(name: str) -> str:
        return re.sub(r"[\s_]+", " ", name).casefold()

    exact = {name: place for place, name in enumerate(unique_names(table.headers))}
    alike: dict[str, list[int]] = {}
    for name, place in exact.items():
        if name not in wanted:
            alike.setdefault(loosely(name), []).append(place)
    found = {name: [exact[name]] if name in exact else alike.get(loosely(name), []) for name in wanted}
    return {name: places[0] for name, places in found.items() if len(places) == 1}


def _used_places(table: RawTable, cells: pa.Table) -> list[int]:
    """A column with neither a header nor a value is only a margin."""
    places = [
        place for place, header in enumerate(table.headers) if tidy_name(header) or Entries.of(cells[place]).rows()
    ]
    if not places:
        raise _no_rows()
    return places


def _all_cells(table: RawTable) -> pa.Table:
    width, rows = len(table.headers), 0
    parts: list[pa.Table] = []
    short: list[Misfit] = []
    for block in table.blocks():
        rows += len(block.cells)
        limits.check_shape(rows, width)
        for misfit in block.misfits.values():
            _refuse_unless_short(misfit, width)
            short.append(misfit)
        parts.append(block.cells)
    if not rows:
        raise _no_rows()
    if short:
        table.notes.append(
            f"{counted(len(short), 'line')} had fewer cells than the header (the first is line {short[0].line:,}). "
            "The last columns were read as missing there."
        )
    return pa.concat_tables(parts)


def _refuse_unless_short(misfit: Misfit, width: int) -> None:
    found = f"{counted(misfit.cells, 'cell')}, and the header has {width:,}"
    if misfit.cut:
        raise InputError(f"The file seems truncated: it ends in line {misfit.line:,} after {found}. Export it again.")
    if misfit.cells > width:
        raise OpenQuestion(
            f"Line {misfit.line:,} has {found}. Put quotation marks round any value that holds the separator, or "
            "choose the right header row."
        )


def _no_rows() -> InputError:
    return InputError("The table is empty: it has no data rows under its header. Export it again with its rows.")
