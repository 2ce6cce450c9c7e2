"""Workbooks: xlsx, xlsm, xlsb, xls and ods."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import reduce
from typing import Any

import pyarrow as pa
from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from dashboard_core.data.cohort import Origin
from dashboard_core.data.reading import limits
from dashboard_core.data.reading.entries import cell_text
from dashboard_core.data.reading.layout import FIGURE, SAMPLE_ROWS, data_rows, find_layout
from dashboard_core.data.reading.source import File, not_a_table
from dashboard_core.data.reading.table import Declared, RawTable, damaged, slices, table_of
from dashboard_core.errors import InputError
from dashboard_core.phrases import quoted

CODEBOOK_HEADER = re.compile(r"(?i)(variable|field|column|var)([ _]?(name|label))?|description|definition|coding")
LAST_CELL = re.compile(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"')


def sheets_of(file: File) -> tuple[str, ...]:
    with _workbook(file) as book:
        return _worksheets(book)


def read_excel(file: File, sheet: str | None, header_row: int | None) -> RawTable:
    with _workbook(file) as book:
        sheets = _worksheets(book)
        if not sheets:
            raise InputError("The workbook is empty: it has no worksheet.")
        if sheet is not None and sheet not in sheets and len(sheets) > 1:
            raise InputError(f'The workbook has no sheet "{sheet}". Choose one of {quoted(sheets, 30)}.')
        chosen = sheet if sheet in sheets else _likeliest(book, sheets)
        rows = _rows(book, chosen)
    sample = _texts(rows[: SAMPLE_ROWS + (header_row or 0)])
    layout = find_layout(sample, header_row)
    headers = sample[layout.header]
    columns = [_column(cells) for cells in zip(*rows[layout.first_data :], strict=True)] or [_column(())] * len(headers)
    labels = layout.labels or [""] * len(headers)
    notes = [f'Read the sheet "{chosen}", one of {len(sheets)}.'] if len(sheets) > 1 and sheet is None else []
    notes += layout.notes
    cells = table_of([texts for texts, _ in columns])
    return RawTable(
        headers,
        [Declared(label, stored_numbers=stored) for label, (_, stored) in zip(labels, columns, strict=True)],
        lambda: data_rows(slices(cells), notes),
        Origin("Excel", chosen, sheets, layout.header + 1),
        notes,
    )


@contextmanager
def _workbook(file: File) -> Iterator[CalamineWorkbook]:
    content = file.content()
    try:
        if content.getvalue().startswith(b"PK"):
            _check_archive(content)
        content.seek(0)
        with CalamineWorkbook.from_filelike(content) as book:
            yield book
    except InputError:
        raise
    except PasswordError:
        raise InputError("The workbook is protected by a password. Save a copy without one.") from None
    except (CalamineError, zipfile.BadZipFile, zlib.error, OSError, EOFError, ValueError, RuntimeError):
        raise damaged("an Excel workbook") from None


def _check_archive(content: io.BytesIO) -> None:
    with zipfile.ZipFile(content) as archive:
        limits.check_unpacked(sum(part.file_size for part in archive.infolist()))
        names = archive.namelist()
        if not any(name.startswith("xl/") or name == "content.xml" for name in names):
            raise not_a_table("it is a zip archive or a document, not a workbook")
        for name in names:
            if name.startswith("xl/worksheets/"):
                with archive.open(name) as part:
                    _check_extent(part.read(4096))


def _check_extent(start: bytes) -> None:
    """One stray cell in a far corner would make the library allocate every cell up to it."""
    if last := LAST_CELL.search(start):
        limits.check_sheet(int(last[2]), reduce(lambda number, letter: 26 * number + letter - 64, last[1], 0))


def _worksheets(book: CalamineWorkbook) -> tuple[str, ...]:
    return tuple(sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet)


def _rows(book: CalamineWorkbook, name: str, most: int | None = None) -> list[list[Any]]:
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    if sheet.end is None:
        return []
    limits.check_sheet(sheet.end[0] + 1, sheet.end[1] + 1)
    return sheet.to_python(skip_empty_area=False, nrows=most)


def _texts(rows: Sequence[Sequence[Any]]) -> list[list[str]]:
    return [[cell_text(cell) for cell in row] for row in rows]


def _likeliest(book: CalamineWorkbook, sheets: Sequence[str]) -> str:
    """The first visible sheet that is nearly as full of data as the fullest."""
    if len(sheets) == 1:
        return sheets[0]
    hidden = {sheet.name for sheet in book.sheets_metadata if sheet.visible != SheetVisibleEnum.Visible}
    merits = {name: _merit(_texts(_rows(book, name, SAMPLE_ROWS))) / (1000 if name in hidden else 1) for name in sheets}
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
