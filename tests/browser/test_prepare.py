"""A simulated export with several admissions a person, from upload to a report that says how it was prepared."""

import numpy as np
from playwright.sync_api import expect

from tests.cohorts import visits_frame


def add_step(visitor, title):
    visitor.main.get_by_text(title, exact=True).click()
    visitor.settle()


def test_first_admissions_and_grouped_codes_reach_the_report(visitor, tmp_path):
    codes = np.random.default_rng(0).choice(["428", "410.1", "250.83", "486", "V57", "E909"], 360)
    visits_frame(120, 3).assign(diagnosis=codes).to_csv(path := tmp_path / "admissions.csv", index=False)
    visitor.upload_cohort(path)
    visitor.main.get_by_role("tab", name="Prepare").click()
    add_step(visitor, "Keep one row a person")
    expect(visitor.main).to_contain_text("240 rows dropped, and 120 kept")
    visitor.click("Add this step")
    add_step(visitor, "Group codes by range")
    visitor.choose("Column", "diagnosis")
    visitor.choose("Start from", "ICD-9 chapters")
    for tab in ("Columns", "Prepare"):
        visitor.main.get_by_role("tab", name=tab).click()
        visitor.settle()
    expect(visitor.main).to_contain_text("5 levels; 0 missing. It replaces diagnosis.")
    visitor.click("Add this step")
    visitor.open("cohort")
    expect(visitor.main).to_contain_text("After 2 steps, it has 120 rows")

    visitor.go("Train")
    visitor.choose("Outcome column", "infected")
    visitor.keep_algorithms("Logistic regression")
    visitor.click("Train")
    expect(visitor.main).to_contain_text("Finished: 1 model")
    visitor.go("Report")
    visitor.page.locator(".st-key-build-html button").click()
    report = visitor.download("report.html").read_text("utf-8")
    assert "Only the first row of each record_no was kept" in report and "390-459" in report
    assert "Not the first row of its record_no" in report and "Excluded: 240" in report
    assert not visitor.faults()
