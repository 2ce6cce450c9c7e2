"""A small invented cohort, and ways to read a few cells."""

import csv
import io

from dashboard_core.data.read import read_cohort
from dashboard_core.spec import ColumnReading, Reading

ROWS = [
    ["person", "seen", "age", "weight", "cost", "smoker", "site"],
    ["P001", "2024-03-15", "67", "81.5", "1250.5", "Yes", "Malmö"],
    ["P002", "2024-01-02", "54", "70.25", "980", "No", "Zürich"],
    ["P003", "2023-12-30", "71", "", "15300.75", "No", "Malmö"],
    ["P004", "2024-02-29", "48", "102", "-45.1", "Yes", "Leeds, UK"],
    ["P005", "2024-07-04", "80", "66.4", "2200", "No", "Zürich"],
]


def written(rows=ROWS, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return text.getvalue()


def read_column(cells, delimiter=",", **corrections):
    """The description and the values of a column `x`, with None where missing."""
    rows = [["arm", "x"], *(["A", cell] for cell in cells)]
    reading = Reading(columns={"x": ColumnReading(**corrections)})
    cohort = read_cohort(written(rows, delimiter=delimiter).encode(), reading)
    return cohort.column("x"), listed(cohort.frame["x"])


def listed(values):
    return values.astype(object).where(values.notna(), None).tolist()
