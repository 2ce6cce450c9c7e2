from playwright.sync_api import expect

from dashboard_core import open_study, table
from tests.cohorts import simulated_frame


def open_tab(visitor, name):
    visitor.page.get_by_role("tab", name=name).click()
    visitor.settle()


def switch_study(visitor):
    visitor.page.get_by_role("combobox", name="Study on show").click()
    visitor.page.get_by_role("option", selected=False).click()
    visitor.settle()


def test_refits_can_be_cancelled_and_join_the_study_from_any_page(with_study, binary_study):
    visitor = with_study(binary_study)
    visitor.go("Robustness")
    expect(visitor.main.get_by_text("Net benefit (95% CI)")).to_be_visible()
    open_tab(visitor, "Instability")
    visitor.choose("Rebuilds", "1000")
    visitor.button("Rebuild the model").click()
    visitor.button("Cancel").click()
    expect(visitor.main.get_by_text("The last run was cancelled.")).to_be_visible()
    open_tab(visitor, "Sites")
    visitor.choose("Site column", "site")
    visitor.button("Validate by site").click()
    visitor.go("Overview")
    visitor.go("Robustness")
    open_tab(visitor, "Sites")
    expect(visitor.main.get_by_text("Pooled over the sites")).to_be_visible()
    saved = open_study(visitor.save_study())
    assert table(saved, "sites")["site"].nunique() == 6 and table(saved, "instability").empty
    assert not visitor.faults()


def test_a_second_cohort_is_validated_recalibrated_and_left(with_study, graded_study, tmp_path):
    simulated_frame(300, seed=4).to_csv(tmp_path / "second.csv", index=False)
    visitor = with_study(graded_study)
    visitor.go("Robustness")
    open_tab(visitor, "Another cohort")
    visitor.give_file("Second cohort file", tmp_path / "second.csv")
    expect(visitor.main.get_by_text("300 people in the external cohort")).to_be_visible()
    open_tab(visitor, "Recalibration")
    visitor.click("Save as a new model")
    expect(visitor.main.get_by_text("Saved as")).to_be_visible()
    switch_study(visitor)
    expect(visitor.main.get_by_text("people held out from training")).to_be_visible()
    switch_study(visitor)
    open_tab(visitor, "Another cohort")
    expect(visitor.button("Logistic regression (recalibrated)")).to_be_visible()
    assert not visitor.faults()
