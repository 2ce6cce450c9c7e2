"""A raw export: questions before training, and the user's word after it."""

import numpy as np
from playwright.sync_api import expect

from tests.cohorts import simulated_frame


def test_questions_hold_training_and_a_result_that_is_too_good_holds_the_verdict(visitor, tmp_path):
    frame = simulated_frame().drop(columns=["marker", "grade"])
    frame = frame.assign(
        age=np.where(frame.index < 9, 999, frame["age"]), lab=2.7 * frame["event"] + frame.pop("noise")
    )
    frame.to_csv(path := tmp_path / "raw.csv", index=False)
    visitor.upload_cohort(path)
    expect(visitor.main).to_contain_text('"age" has 999 in 9 rows')
    visitor.go("Train")
    visitor.choose("Outcome column", "event")
    visitor.keep_algorithms("Logistic regression")
    expect(visitor.button("Train")).to_be_disabled()
    visitor.click("These are real values")
    visitor.main.get_by_text("Notes from the checks").click()
    visitor.click("Ask again about age")
    visitor.click("It means missing")
    visitor.page.reload()
    visitor.settle()
    visitor.click("Train")
    expect(visitor.main.get_by_text("Finished: 1 model")).to_be_visible()
    visitor.go("Overview")
    expect(visitor.main).to_contain_text("No verdict until")
    visitor.click("It is known in time")
    expect(visitor.main).to_contain_text("Logistic regression is the only model here")
    assert not visitor.faults()
