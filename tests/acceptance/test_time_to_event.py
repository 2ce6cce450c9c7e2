"""Two published cases of time to an event, from the raw files and in the dashboard alone.

McLernon et al. 2023 (Rotterdam to GBSG) and van Geloven et al. 2022 (competing risks), with the figures that R's
survival and riskRegression give.
"""

import re

import pytest
from playwright.sync_api import expect

from benchmarks.dashboard import running_server
from dashboard_core import open_study, table
from tests import guides
from tests.browser.conftest import chromium
from tests.browser.test_use import open_tab
from tests.docs.manual import never_shown, text_of


@pytest.fixture(scope="module")
def dashboard(shared, tmp_path_factory):
    with (
        chromium() as browser,
        running_server(tmp_path_factory.mktemp("server"), {"COHORTBENCH_WORKERS": "1"}) as server,
    ):
        yield browser, server.url


@pytest.fixture
def visitor(dashboard):
    made = guides.Reader(*dashboard)
    yield made
    assert not made.faults()
    made.close()


def measured(study, model="cox"):
    """Each measure, and the AUC's standard error."""
    rows = table(study, "performance", models=[model]).set_index("metric")
    return rows["estimate"], (rows["upper"]["auc"] - rows["lower"]["auc"]) / 2 / 1.959964


def test_rotterdam_to_gbsg(visitor, shared):
    guides.develop_in_rotterdam(visitor, shared / "cohorts")
    equation = visitor.main.locator("code").inner_text()
    coefficients = [round(float(each), 6) for each in re.findall(r"\+ ([\d.]+) \* \(?\[", equation)]
    assert coefficients == [0.346759, 0.577501, 0.516377, 0.362356]
    assert all(f"`{each:.3f}`" in text_of("analysts") for each in coefficients)
    open_tab(visitor, "One person")
    visitor.fill("nodes", "3")
    visitor.main.get_by_text("What I left empty is not known").click()
    expect(visitor.main).to_contain_text("Years of follow-up")
    visitor.go("Trial screening")
    expect(visitor.main).to_contain_text("will have the event by 5 years")
    open_tab(visitor, "Trial designs")
    expect(visitor.main).to_contain_text("Anyone eligible")
    guides.validate_in_gbsg(visitor, shared / "cohorts")
    assert never_shown("analysts", visitor.seen) == []
    visitor.go("Robustness")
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
    guides.specify_cox(visitor, "age, size_cm, nodes, receptors", ("Split column", "split"))
    guides.train_one(visitor)
    found, error = measured(open_study(visitor.save_study()))
    assert round(found["observed_share"], 6) == 0.103207 and round(found["observed_expected"], 3) == 0.806
    assert [*found[["auc", "brier"]].round(4), round(error, 4)] == [0.7149, 0.0873, 0.0271]
    # R joins the two hazards by the product limit, which puts three of 97,433 pairs the other way round.
    assert found["c_index"] == pytest.approx(0.7097, abs=1e-4)
