"""Workbooks read as their sheets show them."""

import io
import zipfile

import pytest
import xlsxwriter

from dashboard_core.data.read import read_batches, read_cohort
from dashboard_core.data.reading.questions import OpenQuestion
from dashboard_core.spec import Reading
from tests.dashboard_core.data.reading.files import listed, read_column, written


def sheet_of(cells, hidden=(), merged=()):
    """A column `x` of values or (value, number format), beside a column `n` that counts in tens."""
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["n", "x"])
        for top, bottom in merged:
            sheet.merge_range(top, 1, bottom, 1, "")
        for row, cell in enumerate(cells, 1):
            value, shown = cell if isinstance(cell, tuple) else (cell, "General")
            sheet.write(row, 0, 10 * row)
            sheet.write(row, 1, value, book.add_format({"num_format": shown}))
            sheet.set_row(row, options={"hidden": row in hidden})
    return content.getvalue()


def both_ways(content, kind, **corrections):
    (batch,) = read_batches(content, Reading(**corrections), {"x": kind})
    whole = listed(read_cohort(content, Reading(**corrections)).values("x"))
    assert listed(batch.frame["x"]) == whole
    return whole


def test_merged_cells_are_filled_and_blank_ones_are_not():
    content = sheet_of(["North", None, None, "South", None, None], merged=[(1, 3), (4, 5)])
    assert both_ways(content, "category") == ["North"] * 3 + ["South"] * 2 + [None]


def test_hidden_rows_are_a_question():
    content = sheet_of([1.5, 2.5, 3.5], hidden=[2])
    with pytest.raises(OpenQuestion, match=r"1 row of data hidden.*row 3.*--hidden-rows"):
        read_cohort(content)
    with pytest.raises(OpenQuestion, match="hidden"):
        read_batches(content, Reading(header_row=1), {"x": "number"})
    assert both_ways(content, "number", hidden_rows="drop") == [1.5, 3.5]
    assert both_ways(content, "number", hidden_rows="keep") == [1.5, 2.5, 3.5]


def test_padded_codes_are_read_as_shown():
    content = sheet_of([(1234, "0000000"), (56, "000\\-0000"), (12345678, "0000000"), (7, "0000")])
    (batch,) = read_batches(content, Reading(), {"x": "identifier"})
    assert listed(batch.frame["x"]) == ["0001234", "000-0056", "12345678", "0007"]


@pytest.mark.parametrize(
    "content",
    [
        sheet_of([(0.57, "0%"), (0.071, "0.0%"), 45, 60, 30]),
        written([["n", "x"], *enumerate(["57%", "7.1 %", "45", "60", "30"])]).encode(),
    ],
    ids=["workbook", "text"],
)
def test_percentages_beside_plain_numbers_are_a_question(content):
    assert read_cohort(content).column("x").asks == "percent"
    with pytest.raises(OpenQuestion, match="--percent"):
        read_batches(content, Reading(), {"x": "number"})
    assert both_ways(content, "number", percent="number") == [57, 7.1, 45, 60, 30]
    assert both_ways(content, "number", columns={"x": {"percent": "fraction"}}) == [0.57, 0.071, 45, 60, 30]


def test_percentages_alone_ask_nothing():
    content = sheet_of([(0.57, "0%"), (0.071, "0.0%"), 0])
    assert both_ways(content, "number") == [0.57, 0.071, 0]
    assert both_ways(content, "number", percent="number") == [57, 7.1, 0]
    assert both_ways(sheet_of([(57, '0"%"'), 45]), "number") == [57, 45]
    column, values = read_column(["50.5%", "7%", "12%", "0"])
    assert (column.unit, column.question, values) == ("%", "", [50.5, 7, 12, 0])


def test_untidy_archives_are_read():
    moved = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(sheet_of([1.5, 2.5, 3.5], hidden=[1]))) as old, zipfile.ZipFile(moved, "w") as new:
        for name in old.namelist():
            new.writestr(name.removeprefix("xl/"), old.read(name).replace(b"xl/", b""))
    content = bytearray(moved.getvalue())
    content[content.index(b"_rels/.rels") - 20] ^= 1  # The two records of one part now disagree on its time
    assert both_ways(bytes(content), "number", hidden_rows="drop") == [2.5, 3.5]
