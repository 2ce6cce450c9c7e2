"""Simulated records from a site that writes things its own way: matched once, for a list and for a validation."""

import pandas as pd
from playwright.sync_api import expect

from dashboard_core import invite, open_study, save_models, validate
from tests.browser.test_use import open_tab
from tests.cohorts import simulated_frame

RECORDS = simulated_frame(200, seed=5).assign(person=lambda people: "B" + people["person"])


def written_otherwise(frame, path):
    changed = {"smoker": frame["smoker"].str[0], "age": 12 * frame["age"], "bmi": frame["bmi"].fillna(999)}
    pd.concat([each := frame.assign(**changed), each.tail(20)]).to_csv(path, index=False)
    return path


def answer_everything(visitor):
    expect(visitor.main.get_by_text("4 questions")).to_be_visible()
    expect(visitor.button("Invitation list (CSV)")).to_have_count(0)
    for label in ("Take all 2 suggestions", "Treat as missing", "Keep the first of each"):
        visitor.click(label)


def listed(visitor):
    visitor.fill("Invite at a risk of at least, %", "40")
    return pd.read_csv(visitor.download("Invitation list (CSV)"))["person"].tolist()


def test_a_matching_is_made_once_and_serves_a_validation_too(with_study, binary_study, tmp_path):
    visitor = with_study(binary_study)
    visitor.go("Score people")
    visitor.give_file("Records to score", written_otherwise(RECORDS, tmp_path / "march.csv"))
    answer_everything(visitor)
    assert listed(visitor) == invite(binary_study, RECORDS, "logistic", 0.4)["person"].tolist()
    assert [each.name for each in open_study(visitor.save_study()).spec.matchings] == ["march.csv"]

    visitor.open("robustness")
    open_tab(visitor, "Another cohort")
    both = pd.concat([simulated_frame(), RECORDS])
    visitor.give_file("Second cohort file", written_otherwise(both, tmp_path / "everyone.csv"))
    visitor.click("Use the saved matching")
    visitor.click("Validate")
    expect(visitor.main.get_by_text("200 people in the external cohort")).to_be_visible()
    found, expected = open_study(visitor.save_study()), validate(binary_study, RECORDS)
    assert abs(found.fits[0].held_out[0].probabilities - expected.fits[0].held_out[0].probabilities).max() < 1e-4
    assert not visitor.faults()


def test_a_matching_outlasts_a_reload_with_only_a_model_file(visitor, binary_study, tmp_path):
    save_models(binary_study, tmp_path / "site.models")
    visitor.open("score_people")
    visitor.give_file("Model file", tmp_path / "site.models")
    visitor.give_file("Records to score", written_otherwise(RECORDS, tmp_path / "march.csv"))
    answer_everything(visitor)
    visitor.open("score_people")
    expect(visitor.main.get_by_text("220 records scored")).to_be_visible()
    visitor.click("Remove this file")
    visitor.give_file("Records to score", tmp_path / "march.csv")
    visitor.click("Use the saved matching")
    assert listed(visitor) == invite(binary_study, RECORDS, "logistic", 0.4)["person"].tolist()
    assert not visitor.faults()
