"""One report for a piece of work, whose methods say what ran."""

from dataclasses import replace

import pytest

from dashboard_core import InputError, StudySpec, evaluate, leave_sites_out, run_study, simple_spec, table
from dashboard_core.report.choices import Choices, subgroup_columns
from dashboard_core.report.content import Table
from dashboard_core.report.outline import describe_study
from dashboard_core.report.source import ReportSource
from dashboard_core.sharing.equation import equation
from tests.cohorts import cohort_from, simulated_frame
from tests.dashboard_core.report.reports import methods_text, validated, whole


@pytest.fixture
def report(binary_study, pool):
    return whole(binary_study, pool)


def test_it_has_both_cohorts_and_the_equations_before_and_after_recalibration(report, binary_study):
    original, validation = validated(binary_study)
    code = [each.text for each in report.report.blocks if getattr(each, "style", "") == "code"]
    assert equation(original, "logistic").strip() in code
    assert equation(validation, validation.fits[-1].name).strip() in code
    for text in report.texts.values():
        assert all(
            words in text for words in (original.cohort.fingerprint, validation.cohort.fingerprint, "new log odds")
        )
        assert "Validation was internal" not in text
    assert set(report.sheet("performance")["file"]) == {"simulated.csv", "second.csv"}
    assert all(report.checklist().loc[["12d", "20c", "22", "24"], "In this report"])


def test_no_two_tables_share_a_title(report):
    titles = [each.title for each in report.report.blocks if isinstance(each, Table) and "S" not in each.label]
    assert len(set(titles)) == len(titles)


def test_the_users_cuts_hold_in_every_cohort_and_a_missing_column_is_named(report):
    groups = report.sheet("subgroups").query("by == 'age'").groupby("file")["group"].unique().map(list)
    assert groups.tolist() == [["Under 55", "55 to under 70", "70 or more"]] * 2
    assert "age (cut at 55 and 70)" in report.texts["html"]
    assert "In second.csv, there are no groups of site." in report.texts["html"]


def test_a_validation_keeps_the_quartiles_and_thresholds_of_development(binary_study):
    original, validation = validated(binary_study)
    tables = [
        (
            each.table("subgroups", each.tasks[0], by="bmi")["group"],
            each.table("classification", each.tasks[0])["threshold"],
        )
        for each in ReportSource(original, Choices(subgroups=["bmi"]), [validation]).cohorts
    ]
    assert [set(each) for each in tables[0]] == [set(each) for each in tables[1]]
    assert set(tables[1][0]) != set(table(validation, "subgroups", by="bmi")["group"])


def test_the_chosen_slope_is_used_on_both_sides_or_not_at_all(report, binary_study):
    original, validation = validated(binary_study)
    frozen = table(original, "performance", metrics=["calibration_slope"], slope_method="frozen_intercept")
    kept = report.sheet("external").query("metric == 'calibration_slope' and tested_on != 'New cohort'")
    assert kept["estimate"].tolist() == pytest.approx(frozen["estimate"].tolist())
    assert "intercept frozen first" in report.texts["html"]
    alone = ReportSource(validation, Choices(slope_method="frozen_intercept"))
    slopes = alone.table("external", alone.tasks[0]).query("metric == 'calibration_slope'")
    assert set(slopes["tested_on"]) == {"New cohort"}


def test_pooling_and_optimism_are_described(report):
    for words in (
        "(REML)",
        "Hartung-Knapp",
        "the number pooled was 4",
        "logit scale",
        "Harrell",
        "calibration-in-the-large",
    ):
        assert words in report.texts["docx"]


def test_a_recalibration_has_no_test_of_its_auc_against_its_parent(report):
    cells = report.blocks("comparison")[-1].cells.set_index("Model")
    assert set(cells.loc["Logistic regression (recalibrated)"].filter(like="p, AUC")) == {""}
    assert "Holm" not in next(note for note in report.blocks("comparison")[-1].notes if "IDI" in note)


def test_a_validation_of_other_models_is_refused(binary_study, cv_study):
    original, validation = validated(binary_study)
    swapped = replace(original, fits=(replace(original.fits[0], held_out=original.fits[1].held_out), original.fits[1]))
    for study, other in ((cv_study, validation), (swapped, validation), (original, original)):
        with pytest.raises(InputError, match="not an external validation of these models"):
            ReportSource(study, Choices(), [other])


def test_the_outcome_is_no_subgroup_and_no_site(binary_study, pool):
    assert "marker" not in subgroup_columns(binary_study)
    for ask in (
        lambda: ReportSource(binary_study, Choices(subgroups=["marker"])),
        lambda: table(binary_study, "subgroups", by="marker"),
        lambda: leave_sites_out(binary_study, "marker", pool=pool),
    ):
        with pytest.raises(InputError, match="it defines the outcome"):
            ask()


def test_a_penalised_fit_and_the_answers_to_checks_are_described(pool):
    frame = simulated_frame(300)
    frame["coma"] = (frame["event"] & (frame.index % 5 == 0)).map({True: "Yes", False: "No"})
    spec = simple_spec("event", predictors=["age", "coma"], algorithms=["logistic"], validation="holdout")
    spec = StudySpec.checked(**{**dict(spec), "answers": [{"column": "coma", "choice": "in-time"}]})
    text = methods_text(run_study(cohort_from(frame), spec, pool=pool))
    assert "Unpenalised logistic" not in text
    assert 'ridge penalty (a standard normal prior for a scaled term) on the terms of "coma"' in text
    assert "screened the data for" in text
    assert "Confirmed as known at the moment of prediction: coma." in text


def test_table_one_has_no_difference_between_groups_that_it_withholds():
    frame = simulated_frame(100).assign(event=lambda people: (people.index < 3).astype(int))
    report = describe_study(ReportSource(evaluate(cohort_from(frame), "event", ["age"]), Choices()))
    (first,) = [each for each in report.blocks if getattr(each, "name", "") == "table_one"]
    assert "SMD" not in first.cells
    assert "not split by outcome" in first.notes[0]
