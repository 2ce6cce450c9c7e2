"""What was chosen or uploaded is there after a change of page, a reload and a restart."""

from playwright.sync_api import expect

from benchmarks.dashboard import free_port, running_server
from dashboard_core import StudySpec, open_study, run_study, save_models, save_study
from tests.browser.test_use import open_tab
from tests.cohorts import PREDICTORS, cohort_from, simulated_frame


def expect_box(visitor, label, value):
    expect(visitor.main.get_by_role("combobox", name=label).first).to_have_value(value)


def expect_tab(visitor, name):
    expect(visitor.page.get_by_role("tab", name=name)).to_have_attribute("aria-selected", "true")


def test_choices_and_files_outlast_a_reload_and_a_restart(new_visitor, graded_study, tmp_path):
    save_study(graded_study, tmp_path / "graded.study")
    save_models(graded_study, tmp_path / "graded.models")
    simulated_frame(100, seed=5).to_csv(tmp_path / "practice.csv", index=False)
    port = free_port()
    with running_server(tmp_path, port=port) as server:
        team = new_visitor(server)
        team.open_study(tmp_path / "graded.study")
        team.choose("Class", "Mild")
        open_tab(team, "Participants")
        team.main.get_by_text("Add p-values").click()
        team.settle()
        team.go("Trial screening")
        expect(team.main.get_by_test_id("stAlert")).to_contain_text("An example")
        team.fill("True cases to enrol", "900")
        team.click("Use these numbers")
        open_tab(team, "Saved plans")
        team.fill("Name for this plan", "Pilot")
        team.page.reload()
        expect(team.main.get_by_label("True cases to enrol")).to_have_value("900")
        team.go("Report")
        team.choose("Subgroups by", "region")
        team.go("Score people")
        team.give_file("Records to score", tmp_path / "practice.csv")
        open_tab(team, "One person")
        team.fill("age", "72")
        team.main.get_by_text("What I left empty is not known").click()
        risk = team.main.get_by_test_id("stMetricValue").inner_text()

    with running_server(tmp_path, port=port) as server:
        team.open("score_people")
        expect(team.main.get_by_label("age", exact=True)).to_have_value("72")
        expect(team.main.get_by_test_id("stMetricValue")).to_have_text(risk)
        open_tab(team, "A file of records")
        expect(team.main.get_by_text("100 records scored")).to_be_visible()
        team.go("Report")
        expect(team.main.get_by_test_id("stMultiSelect").first).to_contain_text("region")
        team.go("Trial screening")
        expect(team.main.get_by_text("Pilot")).to_be_visible()
        team.go("Overview")
        expect_box(team, "Class", "Mild")
        expect(team.main.get_by_label("Add p-values")).to_be_checked()
        assert open_study(team.save_study()).choices["plan.True cases to enrol"] == 900
        team.open("score_people?tab=Model+file+and+equation")
        team.give_file("Model file", tmp_path / "graded.models")
        team.page.reload()
        expect(team.main.get_by_text("Using the model file")).to_be_visible()
        assert not team.faults()
        team.click("Delete my data")
        team.click("Delete everything")
        assert not [*server.workspaces.rglob("scoring.*"), *server.workspaces.rglob("choices.json")]


def test_the_address_carries_the_task_and_tab(with_study, pool):
    outcomes = [{"name": f"Below {cut}", "column": "marker", "below": cut} for cut in (45, 55)]
    spec = StudySpec(
        outcomes=outcomes, predictor_sets=[{"columns": PREDICTORS}], candidates=[{"algorithm": "logistic"}]
    )
    two_outcomes = run_study(cohort_from(simulated_frame()), spec, pool=pool)
    visitor = with_study(two_outcomes)
    first, second = (outcome.name for outcome in two_outcomes.spec.outcomes)
    visitor.go("Discrimination")
    visitor.choose("Outcome", second)
    open_tab(visitor, "At a threshold")
    link = visitor.page.url
    visitor.page.go_back()
    expect_tab(visitor, "Curves")
    visitor.settle()
    visitor.page.go_back()
    expect_box(visitor, "Outcome", first)
    visitor.settle()
    visitor.page.go_back()
    expect(visitor.page).to_have_title("Overview · cohortbench")
    visitor.settle()
    visitor.page.go_back()
    expect(visitor.page).to_have_title("Start · cohortbench")
    visitor.page.goto(link)
    expect_box(visitor, "Outcome", second)
    expect_tab(visitor, "At a threshold")
    assert not visitor.faults()
