import numpy as np
import pandas as pd
import pytest

from dashboard_core.data.read import read_cohort
from dashboard_core.data.reading import limits
from dashboard_core.data.reading.levels import natural_order
from dashboard_core.errors import InputError
from dashboard_core.spec import Reading
from tests.dashboard_core.data.reading.files import listed, read_column

LAB = ["12", "15.5", "<10", "20", "not done", "31"]
RANDOM = np.random.default_rng(0)


def test_spellings_of_one_answer_are_one_level():
    column, values = read_column(["yes", "Yes", "YES ", "No", "no.", "No"])
    assert values == ["Yes"] * 3 + ["No"] * 3
    assert "merged" in column.note


def test_genotypes_keep_their_case():
    assert read_column(["AA", "Aa", "aa"])[1] == ["AA", "Aa", "aa"]


@pytest.mark.parametrize("code", ["", "NA", "N/A", ".", "?", "#N/A", "NULL", " n/a ", "#DIV/0!"])
def test_missing_codes(code):
    assert read_column(["1", code, "3"])[1] == [1, None, 3]
    assert read_column(["a", code, "b"])[1] == ["a", None, "b"]


def test_added_missing_codes():
    assert read_column(["1", "-99", "-99.0", "Refused"], missing=["-99", "refused"])[1] == [1, None, None, None]
    assert listed(read_cohort(b"a,b\n-99,x\n2,-99\n", Reading(missing=["-99"])).frame["b"]) == ["x", None]


@pytest.mark.parametrize("cells", [["None", "Some", "None"], ["+", "-", "+"], ["Na", "K", "K"]])
def test_answers_that_look_like_missing_are_levels(cells):
    assert read_column(cells)[1] == cells


def test_words_among_numbers_are_asked_about():
    column, values = read_column(LAB)
    assert (column.kind, column.asks, column.odd_entries) == ("number", "entries", ("<10", "not done"))
    assert all(words in column.question for words in ('"x"', "data row 3", "Cohort page", "[reading.columns.x]"))
    assert values == [12, 15.5, None, 20, None, 31]


@pytest.mark.parametrize(
    "cells",
    [["1", "2", "inf"], ["5", "7", "10²"], ["70 kg", "81 kg", "170 lb", "65 kg"], ["<3"] * 20 + ["4", "5", "9"]],
)
def test_other_doubtful_numbers_are_asked_about(cells):
    assert read_column(cells)[0].asks == "entries"


@pytest.mark.parametrize(
    ("corrections", "expected"),
    [
        ({"replace": {"<10": "5"}, "missing": ["not done"]}, [12, 15.5, 5, 20, None, 31]),
        ({"kind": "number"}, [12, 15.5, None, 20, None, 31]),
        ({"kind": "category"}, LAB),
    ],
)
def test_corrections_settle_odd_entries(corrections, expected):
    column, values = read_column(LAB, **corrections)
    assert (column.question, values) == ("", expected)


def test_corrections_for_absent_columns_are_ignored():
    assert len(read_cohort(b"a,b\n1,2\n", Reading(sheet="Data", columns={"gone": {"kind": "date"}}))) == 1


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1.234", "2.345"], [1.234, 2.345]),
        (["1,234", "2.5"], [1234, 2.5]),
        (["1,234", "2,5"], [1.234, 2.5]),
        (["1,234", "0,125"], [1.234, 0.125]),
        (["1,234", "1,234,567"], [1234, 1234567]),
        (["−3", "１２", "+4", "1'250"], [-3, 12, 4, 1250]),
        (["81.5 kg", "70kg", "66"], [81.5, 70, 66]),
        (["$1,250.50", "$3"], [1250.5, 3]),
        (["12%", "7.5%"], [12, 7.5]),
    ],
)
def test_numbers(cells, expected):
    column, values = read_column(cells)
    assert (column.question, values) == ("", expected)


@pytest.mark.parametrize(("mark", "delimiter", "other"), [(",", ",", "."), (".", ";", ",")])
def test_a_mark_that_nothing_settles_is_asked_about(mark, delimiter, other):
    cells = [f"1{mark}234", "980"]
    assert read_column(cells, delimiter)[0].asks == "decimal"
    assert read_column(cells, delimiter, decimal=mark)[1] == [1.234, 980]
    assert read_column(cells, delimiter, decimal=other)[1] == [1234, 980]


def test_lists_of_answers_are_not_taken_for_decimals():
    content = b'ticked,bmi\n"1,2",21.5\n3,30.25\n"2,4",28\n'
    assert read_cohort(content).column("ticked").odd_entries == ("1,2", "2,4")
    settled = read_cohort(content, Reading(columns={"ticked": {"kind": "category"}}))
    assert listed(settled.values("ticked")) == ["1,2", "3", "2,4"]


def test_other_columns_settle_the_decimal_mark():
    assert read_cohort(b"a;b\n1.234;2,5\n980;3,25\n").frame["a"].tolist() == [1234, 980]


@pytest.mark.parametrize(
    "text",
    [
        *("2024-01-31", "2024/1/31", "31/01/2024", "1/31/2024", "31.01.2024", "31-01-24", "20240131"),
        *("31 Jan 2024", "31-Jan-24", "31JAN2024", "January 31, 2024", "Wed, 31st January 2024"),
    ],
)
def test_dates(text):
    column, values = read_column([text])
    assert (column.kind, column.question, values) == ("date", "", [pd.Timestamp(2024, 1, 31)])


@pytest.mark.parametrize("text", ["2024-01-31T23:05:00-05:00", "1/31/2024 11:05 PM", "31JAN2024:23:05:00"])
def test_times_stay_on_their_own_clock(text):
    assert read_column([text])[1] == [pd.Timestamp(2024, 1, 31, 23, 5)]


def test_months_and_day_numbers():
    assert read_column(["1991-01", "Mar 1992"])[1] == [pd.Timestamp(1991, 1, 1), pd.Timestamp(1992, 3, 1)]
    assert read_column(["45322"], kind="date")[1] == [pd.Timestamp(2024, 1, 31)]
    assert "make it a date" in read_column(["45322", "45100", "44007", "45391", "45213"])[0].note


def test_day_or_month_first():
    cells = ["01/02/2024", "03/04/2024"]
    assert read_column(cells)[0].asks == "day_first"
    assert read_column([*cells, "13/04/2024", "04/13/2024"])[0].asks == "day_first"
    assert read_column(cells, day_first=False)[1][0] == pd.Timestamp(2024, 1, 2)
    assert read_column(cells, day_first=True)[1][0] == pd.Timestamp(2024, 2, 1)
    assert read_column([*cells, "13/04/2024"], day_first=False)[1][0] == pd.Timestamp(2024, 2, 1)


def test_impossible_date_is_asked_about():
    assert read_column(["2023-02-28", "2023-02-29", "2023-03-01"])[0].odd_entries == ("2023-02-29",)


@pytest.mark.parametrize("cells", [["007", "010", "123"], ["123456789012345678", "123456789012345679"]])
def test_identifiers_stay_as_typed(cells):
    column, values = read_column(cells)
    assert (column.kind, values) == ("identifier", cells)


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        (range(1, 41), "identifier"),
        (RANDOM.integers(10**9, 10**10, 30), "identifier"),
        (RANDOM.choice(np.arange(500, 4500), 40, replace=False), "number"),
        (range(40, 80), "number"),
        (RANDOM.choice(np.arange(150, 450), 60, replace=False) * 1000, "number"),
        ([0, 1] * 20, "number"),
        (["250.83", "V57", "428", "276", "428", "E909"] * 3, "category"),
        (["0", "1", "2", "3+"] * 3, "category"),
        (["2011-12", "2012-13"] * 3, "category"),
        (["10 mg", "20 mg"] * 5, "category"),
        (["0-9", "10-19", "20-29"], "category"),
        ([f"seen on ward {number}" for number in range(30)], "text"),
    ],
)
def test_kind_follows_content(cells, kind):
    column, _ = read_column(cells)
    assert (column.kind, column.question) == (kind, "")


def test_diagnosis_codes_keep_their_zeros():
    assert read_column(["250.1", "250.10", "V57"])[1] == ["250.1", "250.10", "V57"]


@pytest.mark.parametrize(
    "levels",
    [
        ["No", "Maybe", "Yes"],
        ["[0-10)", "[10-20)", "[90-100)", "[100-110)", ">200"],
        ["<30", "30-49", "50", ">50"],
        ["-2", "-1", "0.5", "2", "10"],
        ["Stage II", "Stage IV", "Stage V", "Stage IX"],
        ["apple", "Banana", "site 2", "site 10"],
        ["Under 5,000", "5,000-19,999", "20,000 or more"],
    ],
)
def test_natural_order(levels):
    assert natural_order(reversed(levels)) == natural_order(sorted(levels)) == levels


def test_chosen_level_order():
    reading = Reading(columns={"x": {"levels": ["Poor", "Unseen", "Fair"]}})
    cohort = read_cohort(b"x,y\nFair,1\nGood,1\npoor,0\n", reading)
    assert list(cohort.frame["x"].cat.categories) == ["Poor", "Fair", "Good"]


def test_level_limit(monkeypatch):
    monkeypatch.setattr(limits, "MAX_LEVELS", 2)
    with pytest.raises(InputError, match="2 levels"):
        read_column(["1", "2", "3"], kind="category")
