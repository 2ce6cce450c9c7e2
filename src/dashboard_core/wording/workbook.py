"""Tables for Excel. Text is stored as text, so leading zeros are kept and no cell is a formula or a link."""

import io
import math
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from dashboard_core.wording.export import printable

MOST_ROWS = 1_048_575
WIDEST_COLUMN = 90


def workbook_bytes(sheets: Mapping[str, pd.DataFrame], title: str = "", notes: Sequence[str] | None = None) -> bytes:
    """With `notes`, even none, each table is set out for a reader: under the title, and above its notes."""
    import xlsxwriter

    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
        book.set_properties({"title": printable(title)})
        for name, table in sheets.items():
            sheet = book.add_worksheet(name)
            _write(book, sheet, table, 0 if notes is None else 2)
            if notes is not None:
                sheet.ignore_errors({"number_stored_as_text": "A:XFD"})
                sheet.write_string(0, 0, plain_text(title), book.add_format({"bold": True}))
                for row, note in enumerate(notes, start=len(table) + 4):
                    sheet.write_string(row, 0, plain_text(note))
    return buffer.getvalue()


def _write(book: Any, sheet: Any, table: pd.DataFrame, top: int) -> None:
    bold = book.add_format({"bold": True, "bottom": 1})
    wrapped = book.add_format({"text_wrap": True, "valign": "top"})
    sheet.freeze_panes(top + 1, 0)
    for column, (title, values) in enumerate(table.items()):
        cells = values.astype(object).where(values.notna(), None).tolist()
        longest = max([12, len(str(title)), *(len(cell) for cell in cells if isinstance(cell, str))])
        sheet.set_column(column, column, min(longest, WIDEST_COLUMN) + 2, wrapped if longest > WIDEST_COLUMN else None)
        sheet.write_string(top, column, plain_text(str(title)), bold)
        for row, cell in enumerate(cells, start=top + 1):
            if isinstance(cell, bool):
                sheet.write_boolean(row, column, cell)
            elif isinstance(cell, int | float) and math.isfinite(cell):
                sheet.write_number(row, column, cell)
            elif cell:
                sheet.write_string(row, column, plain_text(str(cell)))


def plain_text(text: str) -> str:
    """XlsxWriter takes text between these tags for its own rich-text markup, and would not escape it."""
    return printable(text) + " " * (text.startswith("<r>") and text.endswith("</r>"))
