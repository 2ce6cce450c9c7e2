"""Corrections on the Cohort page, driven without a browser."""

import io

import pandas as pd
import pytest

from dashboard_core import read_cohort, simple_spec
from dashboard_core.spec import Reading, StudySpec
from dashboard_ui.cohort import kept_upload
from tests.cohorts import GRADES
from tests.dashboard_ui.driving import Page


@pytest.fixture
def mine(page_workspace):
    return page_workspace


def test_corrections_apply_travel_in_the_design_and_can_be_undone(mine):
    mine.set_draft(simple_spec("event"))
    sixty = (mine.cohort.frame["age"] == 60).sum()
    page = Page("cohort", tab="Corrections")
    page.set("Codes that mean missing, in every column", "60")
    page.set("Column to correct", "event")
    page.set("Kind", "category")
    page.set("Column to correct", "grade")
    page.set("Order of levels", ["Severe", "Moderate"])
    assert mine.cohort.frame["age"].isna().sum() == sixty > 0
    assert mine.cohort.column("event").kind == "category"
    assert tuple(mine.cohort.frame["grade"].cat.categories) == GRADES[::-1]
    travelled = StudySpec.from_toml(mine.draft.to_toml()).reading
    assert read_cohort(mine.folder / mine.setup.upload, travelled).fingerprint == mine.cohort.fingerprint
    page.set("Undo all corrections")
    assert mine.cohort.reading == mine.draft.reading == Reading()


def test_each_question_can_be_answered(mine):
    rows = [f"{'not done' if row == 3 else row * 1.5},0{row % 9 + 1}/02/2020" for row in range(60)]
    mine.open_file("\n".join(["crp,drawn", *rows]).encode(), "questions.csv")
    page = Page("cohort")
    page.set("Use these meanings")
    page.set("Day first")
    assert [column.question for column in mine.cohort.columns] == ["", ""]
    assert mine.cohort.frame["crp"].isna().sum() == 1
    assert set(mine.cohort.frame["drawn"].dt.month) == {2}


def test_another_sheet_can_be_chosen_and_a_bad_header_row_changes_nothing(mine):
    with pd.ExcelWriter(workbook := io.BytesIO(), engine="xlsxwriter") as writer:
        pd.DataFrame({"a": range(40), "b": 1.5}).to_excel(writer, sheet_name="Large", index=False)
        pd.DataFrame({"c": range(9), "d": 2.5}).to_excel(writer, sheet_name="Small", index=False)
    mine.open_file(workbook.getvalue(), "two.xlsx")
    page = Page("cohort", tab="Corrections")
    page.set("Sheet", "Small")
    page.set("Row that holds the column names", 500)
    assert len(page.app.toast) == 1
    assert (list(mine.cohort.frame), page.find("Row that holds").value) == (["c", "d"], 1)


def test_existing_risks_are_judged_on_everyone_with_no_training(mine, monkeypatch):
    monkeypatch.setattr("dashboard_ui.frame.navigation.go", lambda page: None)
    page = Page("cohort", tab="Judge existing risks")
    page.set("Outcome column", "event")
    page.set("Risk columns", ["age"])
    page.set("Judge these risks")
    mine.refresh()
    mine.training.wait()
    mine.refresh()
    assert [(fit.name, fit.candidate, len(fit.held_out[0].rows)) for fit in mine.study.fits] == [("age", None, 600)]
    assert mine.draft.candidates


def test_a_decimal_comma_in_a_missing_code_does_not_split_it(mine):
    mine.open_file(b"bmi;smokes\n-99,0;0\n27,5;1\n30,1;0\n", "euro.csv")
    Page("cohort", tab="Corrections").set("Codes that mean missing, in every column", "-99,0")
    assert mine.cohort.frame.isna().sum().tolist() == [1, 0]


def test_percentages_and_last_rows_are_the_users_to_settle(mine):
    mine.open_file(b"ef,n\n45%,1\n50,2\n55,3\n60,4\n", "echo.csv")
    page = Page("cohort", tab="Corrections")
    page.set("45% is the same as 45")
    page.set("Rows at the end", 1)
    assert mine.cohort.values("ef").tolist() == [45, 50, 55]


def test_a_refused_upload_waits_through_a_reload_and_replaces_nothing_until_it_is_read(mine):
    with pd.ExcelWriter(workbook := io.BytesIO(), engine="xlsxwriter") as writer:
        pd.DataFrame({0: range(40), 30: 1.5, 60: 2.5}).to_excel(writer, sheet_name="Curve", index=False)
        pd.DataFrame({"c": range(9), "d": 2.5}).to_excel(writer, sheet_name="People", index=False)
        writer.sheets["People"].set_row(2, options={"hidden": True})
    before = mine.cohort
    kept_upload.open_or_keep(workbook.getvalue(), "two.xlsx")
    Page("cohort").set("Read another sheet", "People")
    assert mine.cohort is before
    Page("cohort").set("Leave the hidden rows out")
    assert (mine.cohort.frame.shape, kept_upload.waiting()) == ((8, 2), None)
    page = Page("cohort", tab="Corrections")
    page.set("Sheet", "Curve")
    page.set("Row 1 holds the names")
    assert list(mine.cohort.frame) == ["0", "30", "60"]
