import gzip
import io
import zipfile
from datetime import date

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import xlsxwriter

from dashboard_core.data.read import read_cohort, sheet_names
from dashboard_core.data.reading import limits
from dashboard_core.errors import InputError
from dashboard_core.spec import Reading
from tests.dashboard_core.data.reading.files import listed, written

CODEBOOK = [["Variable", "Description", "Code"], *([f"v{number}", "Meaning", number] for number in range(60))]
DATA = [["Audit"], [], ["age", "seen", "died"], [50, date(2024, 1, 2), True], [61.125, date(2024, 3, 4), False]]


def workbook(**sheets):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"default_date_format": "dd/mm/yy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for position, row in enumerate(rows):
                sheet.write_row(position, 0, row)
    return content.getvalue()


def saved(frame, form, folder):
    path = folder / "no_extension"
    if form == "parquet":
        return frame.to_parquet()
    if form == "excel":
        frame.to_excel(path, index=False, engine="xlsxwriter")
    else:
        getattr(pyreadstat, f"write_{form}")(frame, path)
    return path.read_bytes()


@pytest.mark.parametrize("form", ["parquet", "excel", "sav", "dta", "xport"])
def test_every_format_gives_the_same_cohort_and_refuses_a_truncated_file(form, tmp_path):
    clean = read_cohort(written().encode())
    content = saved(clean.frame.astype({"smoker": "str", "site": "str"}), form, tmp_path)
    assert read_cohort(content).fingerprint == read_cohort(gzip.compress(content)).fingerprint == clean.fingerprint
    with pytest.raises(InputError, match="truncated"):
        read_cohort(content[:-30])


def test_default_sheet_is_the_one_like_data():
    content = workbook(Codebook=CODEBOOK, Empty=[], Data=DATA)
    cohort = read_cohort(content)
    assert sheet_names(content) == cohort.origin.sheets == ("Codebook", "Empty", "Data")
    assert (cohort.origin.sheet, cohort.origin.header_row) == ("Data", 3)
    assert cohort.frame["seen"].tolist() == [pd.Timestamp(2024, 1, 2), pd.Timestamp(2024, 3, 4)]
    assert len(read_cohort(content, Reading(sheet="Codebook"))) == 60
    with pytest.raises(InputError, match='no sheet "Other"'):
        read_cohort(content, Reading(sheet="Other"))
    assert sheet_names(b"a,b\n1,2\n") == ()


def test_stored_numbers_beside_typed_decimal_commas():
    content = workbook(Data=[["a", "b"], [1.234, 1.234], ["2,5", 2.345]])
    assert read_cohort(content, Reading(decimal=",")).frame.to_numpy().tolist() == [[1.234, 1.234], [2.5, 2.345]]


def test_stray_cell_in_a_far_corner_is_refused():
    with pytest.raises(InputError, match="last used cell"):
        read_cohort(workbook(Data=[["a"], *[[]] * 20_000, [*[None] * 16_000, 1]]))


def test_zip_that_is_no_workbook():
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("word/document.xml", "")
    with pytest.raises(InputError, match="not a workbook"):
        read_cohort(content.getvalue())


@pytest.mark.parametrize("form", ["parquet", "excel"])
def test_unpacked_size_is_limited(form, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 100)
    with pytest.raises(InputError, match="unpacked"):
        read_cohort(saved(pd.DataFrame({"a": range(100)}), form, tmp_path))


def test_labels_and_declared_missing_values(tmp_path):
    frame = pd.DataFrame({"health": [3, 1, 9, 2, 1], "age": [50, 61, 999, 70, 44]}, dtype=float)
    pyreadstat.write_sav(
        frame,
        tmp_path / "survey.sav",
        column_labels={"health": "General health"},
        variable_value_labels={"health": {1: "Poor", 2: "Fair", 3: "Good", 9: "Refused"}, "age": {999: "Unknown"}},
        missing_ranges={"health": [9]},
    )
    cohort = read_cohort(tmp_path / "survey.sav")
    assert cohort.column("health").label == "General health"
    assert listed(cohort.frame["health"]) == ["Good", "Poor", None, "Fair", "Poor"]
    assert list(cohort.frame["health"].cat.categories) == ["Poor", "Fair", "Good"]
    assert cohort.column("age").odd_entries == ("Unknown",)

    corrections = {"age": {"missing": ["Unknown"]}, "health": {"kind": "number"}}
    settled = read_cohort(tmp_path / "survey.sav", Reading(columns=corrections))
    assert listed(settled.values("age")) == [50, 61, None, 70, 44]
    assert listed(settled.values("health")) == [3, 1, None, 2, 1]


def test_stata_tagged_missing_and_single_precision(tmp_path):
    pyreadstat.write_dta(pd.DataFrame({"x": [1.5, "a"]}), tmp_path / "a.dta", missing_user_values={"x": ["a"]})
    assert listed(read_cohort(tmp_path / "a.dta").values("x")) == [1.5, None]
    pd.DataFrame({"x": np.float32([1.1, 25.3])}).to_stata(tmp_path / "b.dta", write_index=False)
    assert listed(read_cohort(tmp_path / "b.dta").values("x")) == [1.1, 25.3]


@pytest.mark.parametrize("door", [lambda frame: frame, pd.DataFrame.to_parquet])
def test_typed_columns(door):
    frame = pd.DataFrame(
        {
            "grade": pd.Categorical(["High", "Low", None], ["Low", "High"]),
            "flag": [True, False, True],
            "record": pd.array([123456789012345678, None, 123456789012345679], "Int64"),
            "exact": [0.1 + 0.2, 1e-300, 1.234],
            "seen": pd.to_datetime(["2024-01-31 23:30"] * 3).tz_localize("America/New_York"),
        },
        index=[5, 3, 9],
    )
    read = read_cohort(door(frame)).frame
    assert list(read) == list(frame)
    assert list(read["grade"].cat.categories) == ["Low", "High"]
    assert listed(read["flag"]) == ["True", "False", "True"]
    assert listed(read["record"]) == ["123456789012345678", None, "123456789012345679"]
    assert listed(read["exact"]) == [0.1 + 0.2, 1e-300, 1.234]
    assert read["seen"][0] == pd.Timestamp(2024, 1, 31, 23, 30)


def test_bands_and_periods_from_a_notebook():
    frame = pd.DataFrame(
        {"band": pd.cut([5, 15], [0, 10, 20]), "month": pd.period_range("2020-01", periods=2, freq="M")}
    )
    read = read_cohort(frame).frame
    assert listed(read["band"]) == ["(0, 10]", "(10, 20]"]
    assert read["month"][1] == pd.Timestamp(2020, 2, 1)
