"""The report's tables as an Excel workbook. Text is stored as text, so no cell is a formula or a link."""

import io
import math
from collections.abc import Iterable
from typing import Any

import pandas as pd

from dashboard_core.charts import CHARTS
from dashboard_core.report.content import Figure, Heading, Paragraph, Report, Table, printable
from dashboard_core.tables import TABLES

MOST_ROWS = 1_048_575
WIDEST_COLUMN = 90
CUT_SHORT = f" (the first {MOST_ROWS:,} rows, which is Excel's limit)"


def to_workbook(report: Report, tables: Iterable[tuple[str, pd.DataFrame]]) -> bytes:
    """The report's words, each of the catalogue's long `tables` unrounded, then the report's own tables."""
    import xlsxwriter

    shown = [block for block in report.blocks if isinstance(block, Table | Figure)]
    sheets = {"text": ("The report's text, with the methods and the study design", _text(report))}
    sheets |= {name: (TABLES[name].title, table) for name, table in tables}
    sheets |= {
        each.name: (each.title, each.cells) for each in shown if isinstance(each, Table) and each.name not in TABLES
    }
    contents = [
        (name, title + CUT_SHORT * (len(table) > MOST_ROWS), len(table), ", ".join(_labels(shown, name)))
        for name, (title, table) in sheets.items()
    ]
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
        book.set_properties({"title": printable(report.title)})
        _sheet(book, "contents", pd.DataFrame(contents, columns=["Sheet", "Holds", "Rows", "In the report"]))
        for name, (_, table) in sheets.items():
            _sheet(book, name, table.head(MOST_ROWS))
    return buffer.getvalue()


def _labels(shown: list[Table | Figure], sheet: str) -> list[str]:
    def behind(block: Table | Figure) -> str:
        if isinstance(block, Figure):
            return CHARTS[block.name].table if block.name in CHARTS else block.name
        return "performance" if block.name == "calibration" else block.name

    return [block.label for block in shown if behind(block) == sheet]


def _text(report: Report) -> pd.DataFrame:
    lines, section = [("Title", report.title), ("Title", report.subtitle)], ""
    for block in report.blocks:
        if isinstance(block, Heading):
            section = block.text
        elif isinstance(block, Paragraph):
            lines += [(section, line) for line in ". ".join(filter(None, [block.lead, block.text])).splitlines()]
    return pd.DataFrame(lines, columns=["Section", "Text"])


def _sheet(book: Any, name: str, table: pd.DataFrame) -> None:
    sheet, bold = book.add_worksheet(name), book.add_format({"bold": True, "bottom": 1})
    wrapped = book.add_format({"text_wrap": True, "valign": "top"})
    sheet.freeze_panes(1, 0)
    for column, (title, values) in enumerate(table.items()):
        cells = values.astype(object).where(values.notna(), None).tolist()
        longest = max([12, len(str(title)), *(len(cell) for cell in cells if isinstance(cell, str))])
        sheet.set_column(column, column, min(longest, WIDEST_COLUMN) + 2, wrapped if longest > WIDEST_COLUMN else None)
        sheet.write_string(0, column, _plain(str(title)), bold)
        for row, cell in enumerate(cells, start=1):
            if isinstance(cell, bool):
                sheet.write_boolean(row, column, cell)
            elif isinstance(cell, int | float) and math.isfinite(cell):
                sheet.write_number(row, column, cell)
            elif cell:
                sheet.write_string(row, column, _plain(str(cell)))


def _plain(text: str) -> str:
    """XlsxWriter takes text between these tags for its own rich-text markup, and would not escape it."""
    return printable(text) + " " * (text.startswith("<r>") and text.endswith("</r>"))
