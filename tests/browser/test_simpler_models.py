from playwright.sync_api import expect

from dashboard_core import open_study
from tests.browser.test_robustness import open_tab


def test_a_model_is_cut_down_and_then_put_on_paper(with_study, binary_study):
    visitor = with_study(binary_study)
    visitor.go("Final model")
    open_tab(visitor, "Fewer predictors")
    visitor.button("Try fewer predictors").click()
    expect(visitor.main.get_by_text("How stable are the best 4?")).to_be_visible()
    visitor.click("Make them a predictor set")
    expect(visitor.main.get_by_text("These are now a predictor set")).to_be_visible()
    visitor.button("Go on with the best 4").click()
    expect(visitor.main.get_by_text("This model reads only")).to_be_visible()
    open_tab(visitor, "Points score")
    visitor.button("Make a points score").click()
    expect(visitor.main.get_by_text("What it loses on held-out people")).to_be_visible()
    names = [fit.name for fit in open_study(visitor.save_study()).fits]
    assert names[-2:] == ["Logistic regression (best 4)", "Points score (5 predictors)"]
    visitor.click("Remove this model")
    expect(visitor.main.get_by_text("A score to add up by hand")).to_be_visible()
    assert not visitor.faults()
