"""Final model, driven without a browser."""

import time

from dashboard_ui import workspace
from tests.dashboard_ui.driving import Page


def wait_for(is_done):
    deadline = time.monotonic() + 60
    while not is_done() and time.monotonic() < deadline:
        time.sleep(0.05)
    workspace.current().refresh()


def test_a_regression_is_specified_finalised_and_drawn(page_workspace, binary_study):
    mine = page_workspace
    mine.open_study(binary_study)
    page = Page("final_model")
    page.set("age", 4)
    page.set("Interaction of", "age")
    page.set("With", "age")
    page.set("Add interaction")
    assert "cannot interact with itself" in page.text
    page.set("With", "smoker")
    page.set("Add interaction")
    Page("final_model").set("Fit this model")
    wait_for(lambda: mine.cards[-1].is_complete)
    specified = mine.study.spec.candidates[-1]
    assert (specified.recipe.knots["age"], specified.recipe.interactions) == (4, (("age", "smoker"),))
    assert len(mine.cards) == 2 and mine.draft.candidates[-1] == specified

    page = Page("final_model", tab="Finalise")
    page.set("Bootstrap samples", 50)
    page.set("Finalise this model")
    wait_for(lambda: mine.jobs["robustness.finalise"].done)
    assert "Logistic regression, specified" in Page("final_model").app.success[0].value.replace("\\", "")
    assert "Effect of smoker" in [each.value for each in Page("final_model", tab="Effects").app.subheader]
    assert Page("score_people").find("Model").value == "final"
