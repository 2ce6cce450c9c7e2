"""The report's tables as an Excel workbook."""

from collections.abc import Iterable

import pandas as pd

from dashboard_core.catalogue import TABLES
from dashboard_core.charts import CHARTS
from dashboard_core.report.content import Figure, Heading, Paragraph, Report, Table
from dashboard_core.report.topics import method_of
from dashboard_core.wording.workbook import MOST_ROWS, workbook_bytes

CUT_SHORT = f" (the first {MOST_ROWS:,} rows, which is Excel's limit)"


def to_workbook(report: Report, tables: Iterable[tuple[str, pd.DataFrame]]) -> bytes:
    """The report's words, each of the catalogue's long `tables` unrounded, then the report's own tables."""
    shown = [block for block in report.blocks if isinstance(block, Table | Figure)]
    sheets = {"text": ("The report's text, with the methods and the study design", _text(report))}
    sheets |= {name: (TABLES[name].title, table) for name, table in tables}
    sheets |= {
        each.name: (each.title, each.cells) for each in shown if isinstance(each, Table) and each.name not in TABLES
    }
    contents = [
        (
            name,
            title + CUT_SHORT * (len(table) > MOST_ROWS),
            len(table),
            ", ".join(_labels(shown, name)),
            method_of(name),
        )
        for name, (title, table) in sheets.items()
    ]
    index = pd.DataFrame(contents, columns=["Sheet", "Holds", "Rows", "In the report", "Method"])
    kept = {name: table.head(MOST_ROWS) for name, (_, table) in sheets.items()}
    return workbook_bytes({"contents": index, **kept}, report.title)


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
