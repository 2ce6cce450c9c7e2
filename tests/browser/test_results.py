"""The results pages, as a visitor uses them."""

import pandas as pd
from playwright.sync_api import expect

from dashboard_core import table
from dashboard_core.wording.words import interval_text


def open_tab(visitor, title):
    visitor.main.get_by_role("tab", name=title, exact=True).click()
    visitor.settle()


def downloaded(visitor, button):
    with visitor.page.expect_download() as download:
        button.click()
    return download.value.path()


def test_predictors_looks_inside_a_cox_model(with_study, cox_study):
    visitor = with_study(cox_study)
    visitor.go("Predictors")
    ratio = table(cox_study, "hazard_ratios").query("predictor == 'smoker'").iloc[0]
    shown = {
        "Hazard ratios": f"{ratio.hazard_ratio:.2f}",
        "Proportional hazards": "All together",
        "Risks over time": "95th percentile",
    }
    for tab, words in shown.items():
        open_tab(visitor, tab)
        expect(visitor.main).to_contain_text(words)
    assert not visitor.faults()


def test_overview_shows_the_tables_numbers_and_offers_those_behind_its_charts(with_study, binary_study):
    visitor = with_study(binary_study)
    lasso = table(binary_study, "performance", models="lasso", metrics=["auc"]).iloc[0]
    shown = interval_text("auc", *lasso[["estimate", "lower", "upper"]])
    expect(visitor.main.get_by_role("row").filter(has_text="Lasso")).to_contain_text(shown)
    expect(visitor.main).to_contain_text(table(binary_study, "verdict")["headline"].iloc[0])

    roc = visitor.page.locator(".st-key-chart-roc")
    numbers = pd.read_csv(downloaded(visitor, roc.get_by_role("link", name="Numbers (CSV)").first))
    assert set(numbers["model"]) == set(binary_study.spec.model_names)

    visitor.go("Discrimination")
    open_tab(visitor, "At a threshold")
    before = visitor.main.get_by_role("table").first.inner_text()
    visitor.main.get_by_role("slider").press("Home")
    expect(visitor.main.get_by_role("table").first).not_to_have_text(before, use_inner_text=True)
    expect(visitor.main.get_by_role("table").first).to_contain_text("100.0%")

    visitor.fill("Or type it, %", "7.5")
    saved = downloaded(visitor, visitor.main.get_by_role("link", name="Table (CSV)").first)
    visitor.page.reload()
    expect(visitor.main.get_by_test_id("stSlider")).to_contain_text("7.5%")
    again = downloaded(visitor, visitor.main.get_by_role("link", name="Table (CSV)").first)
    assert again.read_bytes() == saved.read_bytes()
    assert not visitor.faults()


def test_the_class_and_models_chosen_follow_the_visitor_from_page_to_page(with_study, graded_study):
    visitor = with_study(graded_study)
    visitor.choose("Class", "Moderate or worse")
    open_tab(visitor, "Whole study")
    overall = table(graded_study, "performance", metrics=["auc"]).iloc[0]
    for part in (visitor.main.get_by_test_id("stPlotlyChart"), visitor.main.get_by_role("table")):
        expect(part).to_contain_text(interval_text("auc", *overall[["estimate", "lower", "upper"]]))
    expect(visitor.main.get_by_role("row")).to_have_count(1 + len(graded_study.model_names))
    visitor.click("Random forest")
    visitor.go("Predictors")
    expect(visitor.main).to_contain_text("event: Severe")
    expect(visitor.page.locator(".st-key-chart-importance .main-svg").first).to_be_visible()
    visitor.go("Calibration")
    expect(visitor.main).to_contain_text("event: Moderate or worse")
    panels = visitor.main.get_by_test_id("stPlotlyChart")
    expect(panels).to_contain_text("Gradient boosting")
    expect(panels).not_to_contain_text("Random forest")
    assert not visitor.faults()


def test_a_page_with_no_results_says_what_to_do(visitor):
    visitor.open("consensus")
    expect(visitor.main).to_contain_text("There are no results yet.")
    expect(visitor.main.get_by_role("link", name="Upload your own cohort")).to_be_visible()
