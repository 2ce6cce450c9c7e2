"""From a plan to an invitation list, and on to another site that has only the model file."""

import pandas as pd
from playwright.sync_api import expect

from dashboard_core import score, screen
from tests.cohorts import simulated_frame

TRIAL = {"records": 200_000, "target": 9000, "uptake": 0.25, "invite_cost": 2, "test_cost": 40}


def open_tab(visitor, name):
    visitor.page.get_by_role("tab", name=name).click()
    visitor.settle()


def download(visitor, label, folder):
    with visitor.page.expect_download() as started:
        visitor.button(label).click()
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


def test_plan_invite_and_hand_over(with_study, binary_study, new_visitor, server, tmp_path):
    records = simulated_frame(200, seed=5)
    records.rename(columns={"age": "years"}).to_csv(tmp_path / "practice.csv", index=False)
    plan, risks = screen(binary_study, "logistic", **TRIAL).iloc[0], score(binary_study, records, "logistic")["risk"]

    team = with_study(binary_study)
    team.go("Trial screening")
    team.choose("Model", "Logistic regression")
    team.fill("True cases to enrol", "9000")
    team.click("Use these numbers")
    expect(team.main.get_by_test_id("stAlert")).to_contain_text(
        f"expect {plan['invitations_in_order']:,.0f} invitations"
    )
    team.go("Score people")
    team.give_file("Records to score", tmp_path / "practice.csv")
    expect(team.main.get_by_text('No column was found for "age"')).to_be_visible()
    team.choose("age", "years")
    listed = pd.read_csv(download(team, "Invitation list (CSV)", tmp_path), dtype=str)
    expected = risks[risks >= plan["threshold"]].sort_values(ascending=False)
    assert listed["person"].tolist() == records["person"][expected.index].tolist() != []
    open_tab(team, "Model file and equation")
    model_file = download(team, "Download the model file", tmp_path)

    site = new_visitor(server)
    site.open("score_people")
    site.give_file("Model file", model_file)
    site.give_file("Records to score", tmp_path / "practice.csv")
    site.choose("age", "years")
    assert pd.read_csv(download(site, "Invitation list (CSV)", tmp_path), dtype=str).equals(listed)
    open_tab(site, "One person")
    site.fill("age", "72")
    expect(site.main.get_by_text("4 still to answer")).to_be_visible()
    site.main.get_by_text("What I left empty is not known").click()
    alone = pd.DataFrame({"age": [72], **dict.fromkeys(["bmi", "smoker", "region", "noise"], None)})
    risk = score(model_file, alone, "logistic")["risk"].item()
    expect(site.main.get_by_test_id("stMetricValue")).to_have_text(f"{risk:.1%}")
    assert team.faults() == site.faults() == []
