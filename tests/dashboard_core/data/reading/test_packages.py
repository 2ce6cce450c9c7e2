"""Text, dates and weights in files from statistics packages."""

import struct

import pandas as pd
import pyreadstat
import pytest

from dashboard_core.data.read import read_cohort
from dashboard_core.spec import Reading
from tests.dashboard_core.data.reading.files import listed


@pytest.fixture
def saved(tmp_path):
    def save(extension, columns, **options):
        getattr(pyreadstat, f"write_{extension}")(pd.DataFrame(columns), tmp_path / "file", **options)
        return (tmp_path / "file").read_bytes()

    return save


@pytest.mark.parametrize(("extension", "options"), [("sav", {}), ("dta", {"version": 13}), ("dta", {}), ("xport", {})])
def test_text_is_utf_8_where_it_can_be_and_western_otherwise(saved, extension, options):
    towns = ["Zürich", "Cantà", "≥65…", "MalmXs"]
    content = saved(extension, {"town": towns}, column_labels=["Città"], **options).replace(b"MalmXs", b"Malm\xf6s")
    cohort = read_cohort(content)
    assert (listed(cohort.frame["town"]), cohort.column("town").label) == ([*towns[:3], "Malmös"], "Città")


def test_a_character_cut_by_the_columns_width_is_dropped(saved):
    content = saved("sav", {"größe": ["Zürich X"]}).replace(b" X", b" \xc3")
    assert listed(read_cohort(content).frame["größe"]) == ["Zürich"]


@pytest.mark.parametrize(
    ("extension", "shown_as", "stored", "value"),
    [
        ("dta", "%tdDD/NN/CCYY", 20_386, pd.Timestamp("2015-10-25")),
        ("dta", "%tcCCYY-NN-DD_HH:MM", 90_000_000, pd.Timestamp("1960-01-02 01:00")),
        ("dta", "%tq", 5, pd.Timestamp("1961-04-01")),
        ("sav", "MOYR8", 141_428 * 86_400, pd.Timestamp("1970-01-01")),
        ("sav", "DTIME14", 90_000, 25),
        ("sav", "TIME8", 90_061, "25:01:01"),
        ("xport", "DDMMYYP10.", 366, pd.Timestamp("1961-01-01")),
        ("por", "F8.2", 1.5, 1.5),
    ],
)
def test_a_display_format_says_what_a_number_counts(saved, extension, shown_as, stored, value):
    content = saved(extension, {"X": [float(stored), None], "N": [1, 2]}, variable_format={"X": shown_as})
    assert listed(read_cohort(content).frame["X"]) == [value, None]


def test_an_impossible_date_is_a_question(saved):
    content = saved("sav", {"seen": [6.3e12, 1.39e10, 1.38e10]}, variable_format={"seen": "DATETIME20"})
    column = read_cohort(content).column("seen")
    assert (column.kind, column.odd_entries) == ("date", ("6300000000000",))


@pytest.mark.parametrize(("place", "weights"), [(0, []), (4, ["age"]), (5, ["w"])])
def test_the_files_case_weight_is_marked(saved, place, weights):
    columns = {"name": ["a name of three records"], "age": [50.0], "w": [2.5]}
    content = saved("sav", columns, column_labels=["Name", "Age in years", ""], missing_ranges={"age": [999]})
    cohort = read_cohort(content[:76] + struct.pack("<i", place) + content[80:])
    assert [column.name for column in cohort.columns if column.is_case_weight] == weights


def test_labelled_ends_of_a_scale_can_be_given_their_numbers(saved):
    content = saved("sav", {"pain": [*range(11)] * 3}, variable_value_labels={"pain": {0: "None at all", 10: "Worst"}})
    assert read_cohort(content).column("pain").odd_entries == ("None at all", "Worst")
    answered = Reading(columns={"pain": {"replace": {"None at all": "0", "Worst": "10"}}})
    assert listed(read_cohort(content, answered).values("pain")) == [*range(11)] * 3
