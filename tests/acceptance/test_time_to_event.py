"""Two published cases of time to an event, from the raw files and in the dashboard alone.

McLernon et al. 2023 (Rotterdam to GBSG) and van Geloven et al. 2022 (competing risks), with the figures that R's
survival and riskRegression give.
"""

import re

import pytest
from playwright.sync_api import expect

from benchmarks.dashboard import Visitor, running_server
from dashboard_core import open_study, table
from tests.browser.conftest import chromium
from tests.browser.test_prepare import add_step
from tests.browser.test_use import open_tab

FORMULAS = {
    "relapse": "recur = 1 or death = 1",
    "years": "if(death > recur, dtime, rtime) / 365.25",
    "ln_nodes": "ln(1 + nodes)",
}


@pytest.fixture(scope="module")
def dashboard(shared, tmp_path_factory):
    with (
        chromium() as browser,
        running_server(tmp_path_factory.mktemp("server"), {"COHORTBENCH_WORKERS": "1"}) as server,
    ):
        yield browser, server.url


@pytest.fixture
def visitor(dashboard):
    made = Visitor(*dashboard)
    yield made
    assert not made.faults()
    made.close()


def train_cox(visitor, predictors, validation):
    box = visitor.page.get_by_role("combobox", name="Predictors").first
    box.click()
    box.fill(predictors)
    visitor.settle()
    box.press("Enter")
    visitor.settle()
    box.press("Escape")
    expect(visitor.main).to_contain_text(f"Predictors ({predictors.count(',') + 1})")
    visitor.keep_algorithms("Cox regression")
    visitor.main.get_by_text("More options", exact=True).click()
    open_tab(visitor, "Validation")
    visitor.choose(*validation)
    open_tab(visitor, "Imputing and coding")
    visitor.choose("Curves, in regression models", "None: straight lines")
    visitor.click("Train")
    expect(visitor.main).to_contain_text("Finished: 1 model")


def measured(study, model="cox"):
    """Each measure, and the AUC's standard error."""
    rows = table(study, "performance", models=[model]).set_index("metric")
    return rows["estimate"], (rows["upper"]["auc"] - rows["lower"]["auc"]) / 2 / 1.959964


def test_rotterdam_to_gbsg(visitor, shared):
    visitor.upload_cohort(shared / "cohorts" / "rotterdam.csv")
    open_tab(visitor, "Prepare")
    for name, formula in FORMULAS.items():
        add_step(visitor, "Formula")
        visitor.fill("Name of the result", name)
        visitor.page.get_by_role("textbox", name="Formula").fill(formula)
        visitor.page.get_by_role("textbox", name="Formula").blur()
        visitor.settle()
        visitor.click("Add this step")
    visitor.go("Train")
    visitor.choose("Outcome column", "relapse")
    visitor.choose("Defined as", "Time to an event")
    visitor.choose("Time, or end date", "years")
    visitor.fill("Horizon", "5")
    expect(visitor.main).to_contain_text("1,275 of 2,982")
    train_cox(visitor, "size, ln_nodes, grade", ("Validation", "Nested cross-validation"))
    visitor.go("Score people")
    open_tab(visitor, "Model file and equation")
    equation = visitor.main.locator("code").inner_text()
    coefficients = [round(float(each), 6) for each in re.findall(r"\+ ([\d.]+) \* \(?\[", equation)]
    assert coefficients == [0.346759, 0.577501, 0.516377, 0.362356]
    open_tab(visitor, "One person")
    visitor.fill("nodes", "3")
    visitor.main.get_by_text("What I left empty is not known").click()
    expect(visitor.main).to_contain_text("Years of follow-up")
    visitor.go("Trial screening")
    expect(visitor.main).to_contain_text("will have the event by 5 years")
    open_tab(visitor, "Trial designs")
    expect(visitor.main).to_contain_text("Anyone eligible")
    visitor.go("Robustness")
    open_tab(visitor, "Another cohort")
    visitor.give_file("Second cohort file", shared / "cohorts" / "gbsg.csv")
    visitor.choose("relapse", "status")
    visitor.choose("years", "rfstime")
    for answer in (
        "Cut it at 20 and 50 (suggested)",
        '"1" is "2"',
        "Convert days to years",
        '"0" is censored and "1" is the event',
    ):
        visitor.click(answer)
    visitor.click("Validate")
    expect(visitor.main).to_contain_text("0.682 (0.627 to 0.737)")
    open_tab(visitor, "Recalibration")
    visitor.click("Save as a new model")
    study = open_study(visitor.save_study())
    found, error = measured(study)
    assert round(found["observed_share"], 6) == 0.508355 and round(found["observed_expected"], 3) == 1.014
    assert [*found[["auc", "brier", "c_index"]].round(4), round(error, 4)] == [0.6818, 0.2231, 0.6518, 0.0280]
    mended = measured(study, study.fits[-1].name)[0]
    assert mended["observed_expected"] == pytest.approx(1, abs=0.03)
    assert mended["brier"] == pytest.approx(found["brier"], abs=0.002)


def test_competing_risks(visitor, shared):
    visitor.upload_cohort(shared / "cohorts" / "breast_competing.csv")
    visitor.go("Train")
    visitor.choose("Outcome column", "status")
    visitor.choose("Defined as", "Time to an event")
    visitor.choose("Event level", "recurrence")
    visitor.choose("Competing events", "death")
    visitor.page.keyboard.press("Escape")
    visitor.choose("Time, or end date", "years")
    visitor.fill("Horizon", "5")
    train_cox(visitor, "age, size_cm, nodes, receptors", ("Split column", "split"))
    found, error = measured(open_study(visitor.save_study()))
    assert round(found["observed_share"], 6) == 0.103207 and round(found["observed_expected"], 3) == 0.806
    assert [*found[["auc", "brier"]].round(4), round(error, 4)] == [0.7149, 0.0873, 0.0271]
    # R joins the two hazards by the product limit, which puts three of 97,433 pairs the other way round.
    assert found["c_index"] == pytest.approx(0.7097, abs=1e-4)
