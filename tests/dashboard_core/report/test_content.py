from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from dashboard_core import InputError, StudySpec, evaluate, run_study, table
from dashboard_core.report.choices import Choices
from dashboard_core.report.content import unbroken
from dashboard_core.report.outline import describe_study
from dashboard_core.report.source import ReportSource
from dashboard_core.samples.catalogue import all_samples
from dashboard_core.study.study import Failure
from tests.cohorts import cohort_from, simulated_frame
from tests.dashboard_core.report.reports import Written, methods_text, validated, written


def test_every_format_gives_the_held_out_auc_the_fingerprint_and_the_design(binary_study):
    report, tested = written(binary_study), binary_study.fits[0].held_out[0]
    area = roc_auc_score(tested.labels, tested.probabilities[:, 1])
    for text in report.texts.values():
        assert binary_study.cohort.fingerprint in text
        assert 'algorithm = "random_forest"' in text
        assert "no claim of compliance" in text
    assert f"{area:.3f} (" in report.texts["html"]
    assert f"{area:.3f} (" in report.texts["docx"]
    assert report.sheet("performance").query("metric == 'auc'")["estimate"].iloc[0] == pytest.approx(area, abs=1e-14)
    assert (
        StudySpec.from_toml([each for each in report.report.blocks if getattr(each, "style", "") == "code"][-1].text)
        == binary_study.spec
    )
    assert report.blocks("table_one")[0].label == "Table 1"


def test_the_checklist_points_only_at_what_the_run_did(binary_study):
    report = written(binary_study)
    items = report.checklist()
    assert len(items) == 52
    assert report.blocks("subgroups")[0].label in items.at["14", "In this report"]
    for item in ("17", "20c", "23b", "24"):
        assert not items.at[item, "In this report"]
    assert ((items["In this report"] != "") | (items["Left to the author"] != "")).all()


def test_methods_follow_the_validation_that_ran(binary_study, cv_study):
    held_out, crossed = methods_text(binary_study), methods_text(cv_study, thresholds=(0.2,))
    assert "A random 35% of people" in held_out
    assert "nested" not in held_out and "each cohort kept its part" not in held_out
    assert f"penalty {binary_study.fits[1].model.settings['penalty']:.4g}" in held_out
    assert "nested 3-fold cross-validation, stratified by outcome, repeated 2 times" in crossed
    assert "a threshold of 20%" in crossed
    assert "forest" not in crossed


def test_methods_say_what_tuning_chose_and_how_a_cohort_was_split(cohort, pool):
    spec = StudySpec.checked(
        outcomes=[{"name": "Low", "column": "marker", "below": 45}],
        predictor_sets=[{"columns": ["age", "bmi"]}],
        cohorts=[
            {"name": "Older", "filters": [{"column": "age", "operator": ">", "value": cohort.frame["age"].median()}]}
        ],
        candidates=[{"algorithm": "logistic"}, {"algorithm": "random_forest", "settings": {"trees": [200]}}],
        validation={"method": "holdout", "tuning_folds": 2},
    )
    study = run_study(cohort, spec, pool=pool)
    text, (regression, forest) = methods_text(study), study.fits
    assert "by comparing curves with straight lines" in text
    is_curved = any(term.curved for term in regression.model.terms)
    assert f"Final settings: {'curves' if is_curved else 'straight lines'}." in text
    assert f"over {len(forest.developments[-1].trials) - 1} trials that varied" in text
    assert "Fixed in advance: trees 200. Settings were compared with fewer trees" in text
    assert "each cohort kept its part" in text


@pytest.mark.parametrize(("rows", "where"), [(55, ""), (70, " in 2 of 2 training folds")])
def test_methods_and_tuning_say_where_there_were_too_few_people_for_curves(rows, where, pool):
    """Two numbers with a curve each are four terms, which take 60 people."""
    frame = simulated_frame().dropna(subset=["age", "bmi", "marker"]).head(rows)
    spec = StudySpec.checked(
        outcomes=[{"name": "Low", "column": "marker", "below": frame["marker"].median()}],
        predictor_sets=[{"columns": ["age", "bmi"]}],
        candidates=[{"algorithm": "logistic"}],
        validation={"method": "cv", "folds": 2, "tuning_folds": 2},
    )
    study = run_study(cohort_from(frame), spec, pool=pool)
    text, tuned = methods_text(study), table(study, "tuners").iloc[0]
    assert f"Curves were not tried{where}, as they would have left under 15 people a term." in text
    assert "fixed in advance" not in text
    assert (tuned["tuner"], "under 15" in tuned["note"]) == (("adaptive", False) if where else ("none", True))


def test_a_trial_that_beat_the_chosen_one_says_why_it_was_not_taken(binary_study):
    fit = binary_study.fits[1]
    chosen = next(each for each in fit.developments[-1].trials if each.settings == fit.model.settings)
    better = replace(chosen, settings={**chosen.settings, "penalty": 9.0}, loss=chosen.loss - 1e-6)
    fit = replace(fit, developments=(replace(fit.developments[-1], trials=(chosen, better)),))
    shown = table(replace(binary_study, fits=(fit,)), "trials")
    assert shown["chosen"].tolist() == [True, False]
    assert ["too little to tell from luck" in each for each in shown["note"]] == [False, True]


def test_methods_follow_recipes_tuners_and_conventions(cohort, pool):
    recipe = {"balance": "oversample", "correct_balance": False, "curvature": "squares", "curved": ["age"]}
    spec = StudySpec.checked(
        outcomes=[{"name": "Low", "column": "marker", "below": 45}],
        predictor_sets=[{"columns": ["age", "bmi"]}],
        candidates=[
            {"algorithm": "logistic", "recipe": recipe},
            {"algorithm": "knn", "tuner": {"method": "random", "trials": 3, "metric": "auc"}},
            {"algorithm": "soft_voting"},
        ],
        validation={"method": "holdout", "tuning_folds": 2},
        auc_interval="hanley_mcneil",
        slope_method="frozen_intercept",
    )
    text = methods_text(run_study(cohort, spec, pool=pool))
    for words in ("squared terms were used for age.", "were not corrected back", "Hanley", "intercept frozen"):
        assert words in text
    assert "Its members were Logistic regression and Nearest neighbours." in text
    assert "tuned on AUC in 2-fold cross-validation within the training rows, by" in text


def test_a_model_that_failed_is_named_and_not_described(binary_study):
    lost = binary_study.fits[-1]
    study = replace(binary_study, fits=binary_study.fits[:-1], failures=(Failure(lost.task, lost.name, "No room."),))
    assert "XGBoost" not in methods_text(study)
    assert "no result: Gradient boosting" in methods_text(study)
    with pytest.raises(InputError, match="nothing to report"):
        ReportSource(replace(study, fits=()), Choices())


def test_grades_get_curves_at_each_cut(graded_study):
    report = written(graded_study)
    assert [each.title for each in report.blocks("roc")] == ["ROC curves: Moderate or worse", "ROC curves: Severe"]
    assert "Ranked probability score" in report.texts["docx"]
    assert set(report.sheet("net_benefit")["class"]) == {"Mild", "Moderate", "Severe", "Moderate or worse"}


def test_a_score_alone_claims_no_training_and_no_calibration(cohort):
    report = Written(evaluate(cohort, "event", ["age"]))
    assert "No model was trained" in report.texts["html"]
    assert "Calibration was judged" not in report.texts["html"]
    assert [figure.name for figure in report.report.figures] == ["flow", "roc"]
    assert not report.checklist().at["22", "In this report"]


def test_an_external_study_has_case_mix_recalibration_and_both_fingerprints(binary_study):
    original, study = validated(binary_study)
    report = Written(study)
    for text in report.texts.values():
        assert original.cohort.fingerprint in text
        assert study.cohort.fingerprint in text
        assert "new log odds" in text
        assert "held out as a test set" not in text
    assert all(report.checklist().loc[["20c", "22", "24"], "In this report"])
    assert "as estimated in simulated.csv" in report.blocks("odds_ratios")[0].title


def test_many_tasks_are_all_reported_or_can_be_narrowed():
    frame = simulated_frame(200).assign(risk=lambda people: people["age"] / 100)
    outcomes = [{"name": f"Below {cut}", "column": "marker", "below": cut} for cut in (40, 43, 46, 49, 52)]
    study = run_study(cohort_from(frame), StudySpec.checked(outcomes=outcomes, candidates=[], risk_columns=["risk"]))
    whole, one = (describe_study(ReportSource(study, Choices(outcome))) for outcome in (None, "Below 43"))
    assert [each.title for each in whole.figures if each.name == "roc"] == [
        f"ROC curves: {each['name']}" for each in outcomes
    ]
    (dots, _) = whole.figures[-1].drawn.data
    assert np.allclose(dots.x, [roc_auc_score(frame["marker"] < each["below"], frame["risk"]) for each in outcomes])
    assert {each.title.split(": ")[1] for each in one.figures} == {"Below 43"}


def test_a_simulated_sample_is_labelled():
    cohort = min((each for each in all_samples() if each.simulated), key=lambda each: each.path.stat().st_size).cohort()
    first, second = [each.name for each in cohort.columns if each.kind == "number"][:2]
    study = evaluate(cohort, first, [second], at_least=float(cohort.frame[first].median()))
    assert describe_study(ReportSource(study, Choices())).blocks[2].lead == "Simulated data"


def test_a_sign_stays_with_its_number_and_names_are_left_alone():
    assert unbroken("-0.01 (-0.02 to 1.2e-05)") == "−0.01 (−0.02\u00a0to\u00a01.2e-05)"
    assert unbroken("2011-2012") == "2011-2012"
