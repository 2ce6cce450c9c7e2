"""A list of people for Excel, which would strip leading zeros from the identifiers in a CSV file."""

import io
from typing import Any

import pandas as pd

MOST_ROWS = 1_048_575


def to_workbook(table: pd.DataFrame) -> bytes:
    """Text is stored as text, so it is kept exactly and never runs as a formula."""
    import xlsxwriter

    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.add_write_handler(str, _write_text)
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, len(table.columns), 16)
        sheet.write_row(0, 0, list(table), book.add_format({"bold": True}))
        for place, (_, values) in enumerate(table.items()):
            sheet.write_column(1, place, values.astype(object).where(values.notna(), None))
    return buffer.getvalue()


def _write_text(sheet: Any, row: int, column: int, text: str, *style: Any) -> int:
    """XlsxWriter would take text between these tags for its own markup, unescaped."""
    return sheet.write_string(row, column, text + " " * (text.startswith("<r>") and text.endswith("</r>")), *style)
