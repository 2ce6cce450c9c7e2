"""Workbooks: xlsx, xlsm, xlsb, xls and ods."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from decimal import Decimal
from typing import Any
from xml.etree.ElementTree import ParseError

import numpy as np
import pyarrow as pa
from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    MergedCellsNotSupported,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from dashboard_core.data.cohort import Origin
from dashboard_core.data.reading import limits, questions
from dashboard_core.data.reading.appearance import PERCENT, Appearance, appearance_of, column_number, padded
from dashboard_core.data.reading.entries import cell_text
from dashboard_core.data.reading.layout import FIGURE, SAMPLE_ROWS, find_layout
from dashboard_core.data.reading.rows import data_rows
from dashboard_core.data.reading.source import File, not_a_table
from dashboard_core.data.reading.table import (
    Declared,
    RawTable,
    check_sheet_name,
    damaged,
    slices,
    table_of,
    unique_names,
)
from dashboard_core.errors import InputError
from dashboard_core.phrases import counted
from dashboard_core.spec import Reading

CODEBOOK_HEADER = re.compile(r"(?i)(variable|field|column|var)([ _]?(name|label))?|description|definition|coding")
LAST_CELL = re.compile(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"')
MAIN_PART = re.compile(r"(?i)xl[/\\].*|(.*/)?workbook\d*\.(xml|bin)|content\.xml")
DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, OSError, EOFError, ValueError, RuntimeError, ParseError)
Rows = list[list[Any]]
Merge = tuple[tuple[int, int], tuple[int, int]]


def sheets_of(file: File) -> tuple[str, ...]:
    with _workbook(file) as (book, _):
        return _worksheets(book)


def read_excel(file: File, reading: Reading) -> RawTable:
    with _workbook(file) as (book, archive):
        sheets = _worksheets(book)
        if not sheets:
            raise InputError("The workbook is empty: it has no worksheet.")
        check_sheet_name(reading.sheet, sheets)
        chosen = reading.sheet if reading.sheet in sheets else _likeliest(book, sheets)
        looks = appearance_of(archive, chosen) if archive else Appearance()
        rows, merges = _sheet(book, chosen, merged=looks.may_have_merges)
    notes = [f'Read the sheet "{chosen}", one of {len(sheets)}.'] if len(sheets) > 1 and reading.sheet is None else []
    sample = _texts(rows[: SAMPLE_ROWS + (reading.header_row or 0)])
    try:
        layout = find_layout(sample, reading.header_row)
    except questions.OpenQuestion as asked:
        raise questions.in_sheet(asked, chosen, sheets) from None
    headers, first = sample[layout.header], layout.first_data
    notes += layout.notes
    if filled := _fill(rows, [merge for merge in merges if merge[0][0] >= first]):
        notes.append(f"{counted(filled, 'merged cell')} filled with the value that the sheet shows across them.")
    shown_notes = {
        place: _show(rows, place, looks.formats.get(place, {}), first, reading.percent_in(name) == "number")
        for place, name in enumerate(unique_names(headers))
    }
    columns = [_column(cells) for cells in zip(*rows[first:], strict=True)] or [_column(())] * len(headers)
    labels = layout.labels or [""] * len(headers)
    cells = table_of([texts for texts, _ in columns])
    hidden = np.array([row in looks.hidden_rows and any(map(cell_text, rows[row])) for row in range(first, len(rows))])
    left_out = None
    if hidden.any():
        if reading.hidden_rows is None:
            question = questions.about_hidden_rows(int(hidden.sum()), first + int(hidden.argmax()) + 1)
            raise questions.in_sheet(question, chosen, sheets)
        if reading.hidden_rows == "drop":
            cells, left_out = cells.filter(~hidden), cells.filter(hidden)
        notes.append(f"{counted(int(hidden.sum()), 'hidden row')} {'left out' if left_out else 'used'}, as chosen.")
    return RawTable(
        headers,
        [
            Declared(labels[place], stored_numbers=stored, note=shown_notes[place])
            for place, (_, stored) in enumerate(columns)
        ],
        lambda: data_rows(lambda: slices(cells), notes, reading.footer_rows, left_out),
        Origin("Excel", chosen, sheets, layout.header + 1),
        notes,
    )


@contextmanager
def _workbook(file: File) -> Iterator[tuple[CalamineWorkbook, zipfile.ZipFile | None]]:
    content = file.content()
    try:
        is_zip = content.getvalue().startswith(b"PK")
        content = _unzipped(content) if is_zip else content
        content.seek(0)
        with CalamineWorkbook.from_filelike(content) as book:
            yield book, zipfile.ZipFile(content) if is_zip else None
    except InputError:
        raise
    except PasswordError:
        raise InputError("The workbook is protected by a password. Save a copy without one.") from None
    except DAMAGE:
        raise damaged("an Excel workbook") from None


def _unzipped(content: io.BytesIO) -> io.BytesIO:
    """The archive without compression. The library refuses the untidy zip headers that some programs write."""
    plain = io.BytesIO()
    with zipfile.ZipFile(content) as archive, zipfile.ZipFile(plain, "w") as copy:
        limits.check_unpacked(sum(part.file_size for part in archive.infolist()))
        names = dict.fromkeys(archive.namelist())
        if not any(map(MAIN_PART.fullmatch, names)):
            raise not_a_table("it is a zip archive, a document or a saved study, not a workbook")
        for name in names:
            part = archive.read(name)
            _check_extent(part[:4096])
            copy.writestr(name, part)
    return plain


def _check_extent(start: bytes) -> None:
    """One stray cell in a far corner would make the library allocate every cell up to it."""
    if last := LAST_CELL.search(start):
        limits.check_sheet(int(last[2]), column_number(last[1]))


def _worksheets(book: CalamineWorkbook) -> tuple[str, ...]:
    return tuple(sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet)


def _sheet(
    book: CalamineWorkbook, name: str, most: int | None = None, merged: bool = False
) -> tuple[Rows, list[Merge]]:
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=merged)
    except MergedCellsNotSupported:
        return _sheet(book, name, most)
    if sheet.end is None:
        return [], []
    limits.check_sheet(sheet.end[0] + 1, sheet.end[1] + 1)
    return sheet.to_python(skip_empty_area=False, nrows=most), (sheet.merged_cell_ranges or []) if merged else []


def _fill(rows: Rows, merges: Sequence[Merge]) -> int:
    """Gives each cell of a merged range its value. A note merged across an otherwise empty row stays a note."""
    filled = 0
    for (top, left), (bottom, right) in merges:
        if top < len(rows) and left < len(rows[top]) and (value := rows[top][left]) != "":
            for row in rows[top : bottom + 1]:
                if any(cell != "" for cell in (*row[:left], *row[right + 1 :])):
                    width = len(row[left : right + 1])
                    filled += width - (row is rows[top])
                    row[left : right + 1] = [value] * width
    return filled


def _show(rows: Rows, column: int, formats: Mapping[int, str], first: int, in_per_cent: bool) -> str:
    """Writes padded codes as the sheet shows them, and percentages too unless all are. Returns a note on the column."""
    if not formats:
        return ""
    numbers = {row: cell for row in range(first, len(rows)) if type(cell := rows[row][column]) in (float, int)}
    percentages = [row for row in numbers if formats.get(row) == PERCENT]
    for row, number in numbers.items():
        if formats.get(row, PERCENT) != PERCENT and number >= 0 and number % 1 == 0:
            rows[row][column] = padded(int(number), formats[row])
    plain = any(number and formats.get(row) != PERCENT for row, number in numbers.items())
    typed = any(isinstance(row[column], str) and any(map(str.isdigit, row[column][:1])) for row in rows[first:])
    if percentages and not (plain or typed or in_per_cent):
        return "Percentages, read as the sheet stores them: 45% is 0.45."
    for row in percentages:
        rows[row][column] = f"{Decimal(f'{numbers[row]:.15g}').scaleb(2):f}%"
    return ""


def _texts(rows: Sequence[Sequence[Any]]) -> list[list[str]]:
    return [[cell_text(cell) for cell in row] for row in rows]


def _likeliest(book: CalamineWorkbook, sheets: Sequence[str]) -> str:
    """The first visible sheet that is nearly as full of data as the fullest."""
    if len(sheets) == 1:
        return sheets[0]
    hidden = {sheet.name for sheet in book.sheets_metadata if sheet.visible != SheetVisibleEnum.Visible}
    merits = {
        name: _merit(_texts(_sheet(book, name, SAMPLE_ROWS)[0])) / (1000 if name in hidden else 1) for name in sheets
    }
    return next(name for name, merit in merits.items() if merit >= 0.6 * max(merits.values()))


def _merit(rows: Sequence[Sequence[str]]) -> float:
    """Counts filled cells. Words count for less than numbers, and a codebook's cells for very little."""
    cells = [cell for row in rows for cell in row if cell]
    codebook = any(CODEBOOK_HEADER.fullmatch(cell.strip()) for row in rows[:3] for cell in row[:2])
    return sum(1 if FIGURE.fullmatch(cell) else 0.05 if " " in cell else 0.3 for cell in cells) / (
        50 if codebook else 1
    )


def _column(cells: Sequence[Any]) -> tuple[pa.Array, bool]:
    """The cells as text, and whether the column's decimal mark is known to be the point."""
    texts = [cell_text(cell) for cell in cells]
    if not any("," in text for text in texts):
        return pa.array(texts, pa.string()), any(isinstance(cell, float) for cell in cells)
    # Beside typed decimal commas, a stored 1.234 gets a fourth place, so that it cannot be taken for thousands.
    texts = [
        text + "0" if isinstance(cell, float) and text[-4:-3] == "." and "e" not in text else text
        for cell, text in zip(cells, texts, strict=True)
    ]
    return pa.array(texts, pa.string()), False
