"""One table or one figure as a file, written just as a report would write it."""

from itertools import pairwise
from pathlib import Path

import pandas as pd
import plotly.graph_objects as go

from dashboard_core.charts.printed import printed
from dashboard_core.errors import InputError
from dashboard_core.files import write_file
from dashboard_core.report import images
from dashboard_core.report.content import MOST_COLUMNS_ON_A_PAGE, Report, Table
from dashboard_core.tables.readable import Shown, as_shown
from dashboard_core.wording.captions import Caption, caption_of
from dashboard_core.wording.export import to_csv
from dashboard_core.wording.workbook import MOST_ROWS, workbook_bytes

TABLE_KINDS = ("csv", "docx", "xlsx")
MOST_CELLS_IN_WORD = 20_000
ROWS_FOR_NOTES = 1_000


def table_file(shown: Shown, caption: Caption, kind: str) -> bytes:
    """In one of the `TABLE_KINDS`. CSV has no place for a caption, so its file's name must say what it is of."""
    if kind == "csv":
        return to_csv(shown.flat).encode("utf-8-sig")
    _require_room(shown.plain, kind)
    if shown.plain.empty and kind == "docx":
        raise InputError("This table has no rows for this study, so there is nothing to put in a Word file.")
    if kind == "xlsx":
        return workbook_bytes({"Table": shown.cells}, caption.text, shown.notes)
    from dashboard_core.report.word import to_word

    parts, report = _in_parts(shown.cells), Report("", "")
    for cells in parts:
        label, title = ("Table", caption.text) if cells is parts[0] else ("Table, continued", "")
        report.add(Table("", label, title, cells, shown.notes if cells is parts[-1] else ()))
    return to_word(report, {})


def write_table(
    long: pd.DataFrame,
    path: str | Path,
    title: str = "",
    shown: bool = True,
    by: str | None = None,
    private: bool = False,
) -> None:
    """As the CSV, Excel or Word file that the path's ending names. Only Word's cannot be in long form.

    A table with a line for each person, which its column `row` shows, is always private to this account.
    """
    kind, caption = kind_of(path, TABLE_KINDS), caption_of(title, long, by=by)
    if shown or kind == "docx":
        content = table_file(as_shown(long), caption, kind)
    else:
        _require_room(long, kind)
        content = to_csv(long).encode() if kind == "csv" else workbook_bytes({"Table": long}, caption.text)
    write_file(path, content, private=private or "row" in long)


def write_figure(
    drawn: go.Figure, path: str | Path, width: str = "double", caption: str = "", private: bool = False
) -> None:
    """A chart's printed form, as the PNG, SVG or PDF that the path's ending names. It takes Chrome or Edge."""
    kind = kind_of(path, images.KINDS)
    image = images.draw([(printed(drawn, width), caption)], [kind])[0][kind]
    write_file(path, image, private=private)


def kind_of(path: str | Path, kinds: tuple[str, ...]) -> str:
    if (ending := Path(path).suffix.lower().removeprefix(".")) not in kinds:
        raise InputError(f'"{Path(path).name}" must end in .{", .".join(kinds[:-1])} or .{kinds[-1]}.')
    return ending


def _require_room(table: pd.DataFrame, kind: str) -> None:
    if (kind == "xlsx" and len(table) > MOST_ROWS - ROWS_FOR_NOTES) or (
        kind == "docx" and table.size > MOST_CELLS_IN_WORD
    ):
        raise InputError(f"With {len(table):,} rows, this table is too long for a .{kind} file. Take it as CSV.")


def _in_parts(cells: pd.DataFrame) -> list[pd.DataFrame]:
    """Too many measures for a page go on in further parts, each with the columns that name its lines."""
    lead = next((place for place, title in enumerate(cells) if "CI)" in title), 0)
    if len(cells.columns) <= MOST_COLUMNS_ON_A_PAGE or not 0 < lead < MOST_COLUMNS_ON_A_PAGE - 2:
        return [cells]
    rest = len(cells.columns) - lead
    count = -(-rest // (MOST_COLUMNS_ON_A_PAGE - 2 - lead))
    edges = [lead + part * rest // count for part in range(count + 1)]
    return [cells.iloc[:, [*range(lead), *range(*span)]] for span in pairwise(edges)]
