"""Trial screening and Score people, driven without a browser."""

import pytest

from dashboard_core import invite, model_file_bytes, planner_for, score_person, screen, shareable, with_saved_plan
from dashboard_core.errors import InputError
from dashboard_ui.scoring import lists, person
from dashboard_ui.scoring.records import RECORDS
from dashboard_ui.scoring.source import OPENED
from dashboard_ui.screening.saved import with_thresholds
from dashboard_ui.workspace import memory
from tests.cohorts import simulated_frame
from tests.dashboard_ui.driving import Page


def scoring(frame):
    memory.current().keep_file(RECORDS, frame.to_csv(index=False).encode(), "people.csv")
    return Page("score_people")


@pytest.mark.parametrize("tab", ["The plan", "Who is reached", "Waves", "Models side by side", "Trial designs"])
def test_a_target_out_of_reach_is_said_on_every_tab(page_workspace, cv_study, tab):
    page_workspace.open_study(cv_study)
    page = Page("trial_screening", tab=tab)
    page.set("Model", "consensus")
    assert page.app.info[0].value.startswith("**An example") and not page.app.success
    page.set("Use these numbers")
    assert "Recommended" in page.app.success[0].value
    page.set("Records to search", 500)
    assert page.app.error[0].value.startswith("The target of 400 is out of reach")


def test_an_own_threshold_can_be_taken_back(page_workspace, graded_study):
    page_workspace.open_study(graded_study)
    page = Page("trial_screening")
    recommended = page.app.select_slider[0].value
    page.app.select_slider[0].set_value(0.2)
    page.run()
    assert r"threshold of 20\%" in page.app.info[0].value
    page.set("Use the cheapest")
    assert page.app.select_slider[0].value == recommended


def test_moving_the_threshold_scores_and_sorts_nothing_again(page_workspace, binary_study, monkeypatch):
    page_workspace.open_study(binary_study)
    page = scoring(simulated_frame(100))
    monkeypatch.setattr(lists.Ranked, "of", None)
    monkeypatch.setattr("dashboard_ui.scoring.lists.score_rows", None)
    page.set("Invite at a risk", 0.0)
    assert "**100 people**" in page.text
    page.set("Invite at a risk", 100.0)
    assert "**0 people**" in page.text


def test_a_column_in_other_units_is_asked_about_and_the_answer_can_be_undone(page_workspace, graded_study):
    page_workspace.open_study(graded_study)
    page = scoring(simulated_frame(100).assign(age=lambda people: 12 * people["age"]))
    page.set("Model", "consensus")
    assert "Is it in other units" in page.text and "of the file" not in page.text
    page.set("Convert months to years")
    assert "of the file" in page.text
    page_workspace.refresh()
    assert page_workspace.study.spec.matchings[0].prepare[0].factor == pytest.approx(1 / 12, 1e-5)
    page = Page("score_people")
    page.set("Undo the last answer")
    page_workspace.refresh()
    assert "Is it in other units" in page.text and not page_workspace.study.spec.matchings


def test_the_list_starts_at_the_threshold_of_the_plan_as_it_is_now_and_never_the_examples(page_workspace, binary_study):
    page_workspace.open_study(binary_study)
    plan = Page("trial_screening")
    assert not any("Your plan" in each.value for each in scoring(simulated_frame(100)).app.caption)
    plan.set("Model", "lasso")
    plan.set("True cases to enrol", 9000)
    assert "the uptake" in plan.app.info[0].value and not plan.app.success
    plan.set("Use these numbers")
    page = Page("score_people")
    page.set("Model", "logistic")
    trial = {"records": 200_000, "target": 9000, "uptake": 0.25, "invite_cost": 2, "test_cost": 40}
    expected = screen(binary_study, "logistic", **trial)["threshold"].item()
    assert page.find("Invite at a risk").value == pytest.approx(100 * expected)


def test_plans_are_saved_by_name_reopened_and_removed(page_workspace, binary_study):
    page_workspace.open_study(binary_study)
    page = Page("trial_screening", tab="Saved plans")

    def save(name):
        page.find("Name for this plan").set_value(name)
        page.set("Save this plan")

    page.set("Model", "logistic")
    page.set("True cases to enrol", 150)
    page.set("Use these numbers")
    page.app.select_slider[0].set_value(0.2)
    save("Pilot")
    page.set("Model", "lasso")
    page.set("Uptake", 60.0)
    save("Pilot")
    assert "Another plan is called" in page.text
    save("Main")
    page.set("Reopen")
    assert [page.find(label).value for label in ("Model", "True cases", "Uptake")] == ["logistic", 150, 25]
    assert page.app.select_slider[0].value == 0.2
    page.set("Remove")
    assert "Main" in page.text and "**Pilot" not in page.text


def test_a_list_says_again_that_the_target_is_out_of_reach_and_lists_no_one(page_workspace, binary_study):
    page_workspace.open_study(binary_study)
    plan = Page("trial_screening")
    plan.set("Records to search", 500)
    plan.set("Use these numbers")
    page = scoring(simulated_frame(100))
    assert "out of reach" in page.app.warning[0].value and "of the file" not in page.text


def test_waves_are_checked_kept_and_left_off_later_lists(page_workspace, binary_study):
    page_workspace.open_study(binary_study)
    scoring(simulated_frame(3000, seed=4))
    page = Page("trial_screening", tab="Waves")
    page.set("Model", "logistic")
    page.set("Plan from my records")
    page.set("True cases to enrol", 100)
    page.set("Use these numbers")

    def enter(tested, cases):
        page.find("Tested").set_value(tested)
        page.find("Cases found").set_value(cases)
        page.set("Add this wave")

    page.set("Invited in wave 1", 200)
    page = Page("trial_screening", tab="Saved plans")
    page.find("Name for this plan").set_value("Before any wave")
    page.set("Save this plan")
    page = Page("trial_screening", tab="Waves")
    enter(201, 5)
    assert "only 200 were invited" in page.text
    enter(45, 38)
    assert "62 more true cases" in page.app.success[0].value
    left = page.app.success[0].value.split("Invite from the ")[1].split()[0]
    assert f"**{left} people**" in Page("score_people").text
    captions = Page("score_people", tab="Model file and equation").app.caption
    assert any("would invite people twice" in each.value for each in captions)
    with pytest.raises(InputError, match="invite people twice"):
        invite(memory.current().to_save(binary_study)(), simulated_frame(100), "logistic")
    memory.current().remove_file(RECORDS)
    page.run()
    assert "without its records" in page.app.error[0].value and "people" in page.app.error[0].value
    assert not page.app.info and "Use these numbers" not in [each.label for each in page.app.button]
    scoring(simulated_frame(3000, seed=4))
    page.set("Model", "lasso")
    assert "invited twice" in page.app.error[0].value and "Logistic regression" in page.app.error[0].value
    page.set("Remove the last wave")
    assert "Recommended" in page.app.success[0].value


def test_a_plan_from_the_prompt_reopens_and_its_threshold_goes_with_the_model_file(page_workspace, binary_study):
    trial = {
        "records": 30_000,
        "target": 1200,
        "uptake": 0.3,
        "invite_cost": 1,
        "test_cost": 9,
        "waves": [(900, 250, 200)],
    }
    planner = planner_for(binary_study, "lasso", **trial)
    page_workspace.open_study(with_saved_plan(binary_study, "Main", planner))
    page = Page("trial_screening", tab="Saved plans")
    page.set("Reopen")
    assert page.app.select_slider[0].value == planner.recommended and "000 more" in page.app.success[0].value
    page.app.select_slider[0].set_value(0.3)
    page.run()
    memory.Memory().keep_file(OPENED, model_file_bytes(with_thresholds(shareable(binary_study))), "sent.models")
    memory.Memory().keep_file(RECORDS, simulated_frame(100).to_csv(index=False).encode(), "people.csv")
    page = Page("score_people")
    assert page.find("Invite at a risk").value is None and r"30\%" in page.text and "people twice" in page.text


def test_a_first_wave_that_was_downloaded_is_not_counted_down_another_list(page_workspace, binary_study, monkeypatch):
    offered = []
    monkeypatch.setattr("dashboard_ui.screening.waves.downloads", lambda make, *_: offered.append(make))
    page_workspace.open_study(binary_study)
    memory.current().keep_file(RECORDS, simulated_frame(3000, seed=4).to_csv(index=False).encode(), "people.csv")
    page = Page("trial_screening", tab="Waves")
    page.set("Model", "logistic")
    page.set("Plan from my records")
    page.set("Use these numbers")
    offered[-1]()
    page.set("True cases to enrol", 100)
    assert page.find("Add this wave")
    page.set("Model", "lasso")
    assert "invited twice" in page.text and "Add this wave" not in [each.label for each in page.app.button]
    page.set("I did not send that list")
    assert page.find("Add this wave") and "invited twice" not in page.text


def test_a_long_form_is_asked_in_parts_and_every_answer_counts(page_workspace, binary_study, monkeypatch):
    monkeypatch.setattr(person, "MOST_ASKED", 3)
    page_workspace.open_study(binary_study)
    page = Page("score_people", tab="One person")
    page.set("Model", "logistic")
    page.set("age", 80.0)
    page.set("What I left empty")
    page.set("Questions", "4 to 5")
    assert "age" not in [each.label for each in page.app.number_input]
    assert page.app.metric[0].value == f"{score_person(binary_study, 'logistic', {'age': 80})['risk'][0]:.1%}"


@pytest.mark.parametrize(
    ("risk", "words"), [(0.0094, "Fewer than 1"), (0.0097, "About 1"), (0.9903, "About 99"), (0.9906, "More than 99")]
)
def test_the_count_in_a_hundred_agrees_with_the_percentage_shown(risk, words):
    assert person.count_words(risk) == words
