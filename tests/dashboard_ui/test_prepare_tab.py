"""The Prepare tab, driven without a browser."""

import pytest

from dashboard_core.data.prepare import CONVERSIONS
from dashboard_core.spec import Step
from tests.cohorts import simulated_frame
from tests.dashboard_ui.driving import Page

OLD = {"column": "age", "operator": ">=", "value": 65}
SMOKES = {"column": "smoker", "value": "Yes"}
STEPS = (
    Step(name="area", column="region", levels={"East": "Other", "North": "Other"}, otherwise="South"),
    Step(name="group", column="age", ranges=[{"level": "Sixties", "codes": "60-69"}]),
    Step(name="band", column="bmi", cuts=[25, 30], labels=["<=25", "25-30", ">30"], cut_belongs="below"),
    CONVERSIONS[2].step("marker"),
    Step(name="noise", column="noise", factor=2, offset=1),
    Step(name="bmi", missing=["-99"]),
    Step(name="event", kind="category"),
    Step(name="score", points=[{"when": [OLD], "then": 2}, {"when": [OLD, SMOKES], "then": -0.5}]),
    Step(name="stay", start="came", end="left", unit="weeks"),
    Step(name="risk", rules=[{"when": [OLD], "then": "High"}], otherwise="Low"),
    Step(name="decades", formula="age / 10"),
    Step(keep="last", person="person", order_by="came"),
    Step(drop=[OLD, SMOKES]),
    Step(drop_rows=[3, 4], reason="Withdrew consent"),
)


@pytest.fixture
def mine(page_workspace):
    frame = simulated_frame(200).assign(came="2024-01-20", left="2024-02-17")
    page_workspace.open_file(frame.to_csv(index=False).encode(), "simulated.csv")
    return page_workspace


def press(page, key):
    page.app.button(key=key).click()
    page.run()


def test_every_form_gives_back_the_step_that_it_was_opened_with(mine):
    mine.prepare(STEPS)
    page = Page("cohort", tab="Prepare")
    for index, step in enumerate(STEPS):
        press(page, f"prepare.change.{index}")
        page.set("Save this step")
        saved = mine.cohort.steps[index]
        assert (saved.source, saved.changed(column="")) == (step.source, step.changed(column=""))


def test_a_bad_formula_stays_to_be_mended_and_a_needed_step_stays_too(mine):
    mine.prepare([Step(name="decades", formula="age / 10")])
    page = Page("cohort", {f"prepare.{mine.setup.upload}.0.action": "formula"}, tab="Prepare")
    page.set("Name of the result", "squared")
    page.app.text_area[0].set_value("decade ^ 2")
    page.run()
    assert "decades" in page.app.error[0].value and page.app.text_area[0].value == "decade ^ 2"
    page.app.text_area[0].set_value("decades ^ 2")
    page.run()
    page.set("Add this step")
    press(page, "prepare.remove.0")
    assert "Remove step 2 first" in page.text
    assert [step.name for step in mine.cohort.steps] == ["decades", "squared"]
