"""The views that only a time to an event has."""

from playwright.sync_api import expect


def test_results_are_shown_over_time(with_study, cox_study):
    visitor = with_study(cox_study)
    expect(visitor.main).to_contain_text("censored earlier")
    visitor.go("Calibration")
    expect(visitor.main.locator(".st-key-chart-risk_groups_over_time")).to_contain_text("At risk")
    expect(visitor.main).to_contain_text("Scaled Brier score")
    visitor.go("Discrimination")
    visitor.page.get_by_role("tab", name="Over time").click()
    expect(visitor.main).to_contain_text("Harrell's C (95% CI)")
    assert not visitor.faults()
