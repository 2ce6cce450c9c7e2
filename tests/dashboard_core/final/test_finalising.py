"""What a final model is, and where it may and may not appear."""

from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner

import dashboard_core as cb
from dashboard_core.report.content import Table
from dashboard_core.study.disclosure import rare_in_training
from dashboard_ui.cli import main
from tests.cohorts import cohort_from, incidence, simulated_frame
from tests.dashboard_core.report.reports import written
from tests.dashboard_core.report.test_topics import assert_all_that_is_printed_is_described

HELD_OUT = ("performance", "comparison", "predictions", "roc", "calibration_curve", "net_benefit", "verdict")


@pytest.fixture(scope="module")
def study(binary_study, pool):
    return cb.finalise(binary_study, samples=40, pool=pool)


def risks(study, name="final"):
    return study.model(study.task(), name).predict(study.cohort.frame)


def test_it_is_imputed_shrunk_and_right_on_average(study):
    (final,) = study.finals
    assert (final.source, final.imputations, final.samples) == ("logistic", 20, 40)
    assert 0.8 < final.shrinkage[0] < 1
    assert risks(study)[:, 1].mean() == pytest.approx((study.cohort.frame["marker"] < 45).mean())
    assert cb.choose_model(study, "final").trained_on == len(study.cohort)


def test_risks_come_from_gaps_filled_as_they_will_be_in_use(study, binary_study, pool):
    assert np.array_equal(risks(study), risks(cb.finalise(binary_study, samples=40, imputations=1, pool=pool)))


def test_its_tests_pool_as_its_ratios_do(study):
    ratios = cb.table(study, "final_ratios").set_index("predictor")
    model, person = study.finals[0].for_inference, study.cohort.frame.iloc[[0, 0]].assign(smoker=["Yes", "No"])
    odds = np.divide(*model.predict(person).T[::-1])
    assert odds[0] / odds[1] == pytest.approx(ratios.at["smoker", "odds_ratio"])
    tests = cb.table(study, "chi_squared").query("terms == 'All its terms'").set_index("predictor")
    assert tests.at["smoker", "p_value"] == pytest.approx(ratios.at["smoker", "p_value"], abs=1e-4)


def test_held_out_tables_are_as_they_were(study, binary_study):
    for name in HELD_OUT:
        assert cb.table(study, name).equals(cb.table(binary_study, name))
    with pytest.raises(cb.InputError, match="no held-out results"):
        cb.table(study, "performance", models=["final"])


def test_what_it_quotes_is_held_out_or_corrected(study):
    from sklearn.metrics import roc_auc_score

    held_out, corrected = cb.table(study, "final").query("metric == 'auc'")["estimate"]
    assert held_out == cb.table(study, "performance", models=["logistic"], metrics=["auc"])["estimate"].item()
    assert corrected < roc_auc_score(study.task().target.labels, risks(study)[:, 1]) - 0.002


def test_a_second_one_keeps_the_first_and_both_survive_saving(study, pool):
    again = cb.open_study(cb.study_bytes(cb.finalise(study, "boosting", pool=pool)))
    assert [(each.name, each.source) for each in again.finals] == [("final 1", "logistic"), ("final 2", "boosting")]
    assert np.array_equal(risks(again, "final 1"), risks(study))
    assert len(cb.table(again, "final")) == 3
    effects = cb.table(again, "effects", models=["boosting"], predictors=["smoker"])
    assert effects["model"].tolist() == ["final"] * 2 and effects["risk"].diff().iloc[1] > 0.05


def test_validation_judges_it_first_and_the_report_gives_its_equation(study):
    new = simulated_frame(300, seed=5).drop(columns="person")
    validation = cb.validate(study, new.to_csv(index=False).encode())
    expected = study.finals[0].model.predict(cohort_from(new).frame)
    assert validation.fits[0].name == "final" and validation.fits[0].held_out[0].probabilities == pytest.approx(
        expected
    )
    assert set(cb.table(validation, "comparison")["reference"]) == {"final"}
    report = written(study)
    assert_all_that_is_printed_is_described(report)
    text = report.texts["html"]
    assert "Equation: Final model" in text and "Equation: Logistic regression" not in text
    assert f"multiplied by {study.finals[0].shrinkage[0]:.3f}" in text
    assert {"final", "final_ratios"} <= {each.name for each in report.report.blocks if isinstance(each, Table)}


def test_the_command_adds_it_and_scoring_uses_it_unasked(binary_study, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cb.save_study(binary_study, "a.study")
    simulated_frame(30, seed=3).to_csv("new.csv", index=False)
    assert "no final model yet" in CliRunner().invoke(main, ["score", "a.study", "new.csv"]).stderr
    command = "finalise a.study --model lasso --samples 20 --workers 1 --out b.study"
    assert "Bootstrap, corrected" in CliRunner().invoke(main, command).stdout
    assert cb.open_study("b.study").finals[0].shrinkage == ()
    scored = [CliRunner().invoke(main, f"score b.study new.csv {each}").stdout for each in ("", "--model lasso")]
    assert scored[0].startswith("row,risk") and scored[0] != scored[1]


def test_with_a_competing_event_each_cause_is_shrunk(cox_study, pool):
    study = cb.finalise(cox_study, samples=20, pool=pool)
    of_event, of_death = study.finals[0].shrinkage
    assert of_death < of_event <= 1
    assert risks(study)[:, 1].mean() == pytest.approx(incidence(study.cohort.frame), abs=0.01)
    assert "proportional_hazards" in {each.name for each in written(study).report.blocks if isinstance(each, Table)}


def test_each_class_is_right_on_average(graded_study, pool):
    study = cb.finalise(graded_study, samples=20, imputations=1, pool=pool)
    assert risks(study).mean(axis=0) == pytest.approx(study.task().class_counts() / len(study.cohort))


def test_with_no_split_training_ends_with_a_final_model_that_names_no_rare_level(pool):
    frame = simulated_frame(400)
    frame["region"] = [f"Town {row % 25}" for row in range(399)] + ["Tiny hamlet"]
    spec = cb.simple_spec("event", predictors=["age", "region"], algorithms=["logistic"], validation="bootstrap")
    study = cb.run_study(cohort_from(frame), spec, pool=pool)
    assert study.task().method == "cv" and study.finals[0].samples == 200
    assert "too many terms" in study.finals[0].notes[0]
    # As if only someone held out had lived there.
    task = study.task()
    held_out = replace(task, method="holdout", splits=(replace(task.splits[0], train=task.rows[:-1]),))
    assert rare_in_training(study, held_out) == {"region": {"Tiny hamlet"}}


def test_with_no_split_a_failure_to_finalise_is_said_until_it_is_mended(pool, monkeypatch):
    async def fail(*_):
        raise cb.InputError("Too few samples could be fitted.")

    spec = cb.simple_spec("event", predictors=["age"], algorithms=["logistic"], validation="bootstrap")
    with monkeypatch.context() as patch:
        patch.setattr(cb.Finalising, "run", fail)
        study = cb.run_study(cohort_from(simulated_frame(200)), spec, pool=pool)
    (lost,) = study.lost
    assert lost.name == "final" and "Too few samples" in lost.reason and len(study.fits) == 1
    assert cb.table(study, "cautions")["caution"].str.contains("nothing is yet validated by bootstrap").any()
    assert not cb.finalise(study, samples=20, pool=pool).lost


def test_a_levels_interval_is_drawn_to_its_end(study):
    table = cb.table(study, "effects", models=["logistic"])
    last = table.index[table["value"].isna()][-1]
    table.loc[table.index != last, ["risk", "lower", "upper"]] *= 0.1
    table.loc[last, ["risk", "lower", "upper"]] = 0.1, 0.02, 0.4
    figure = cb.CHARTS["effect"].figure(table, study, predictor=table["predictor"][last])
    assert figure.layout.xaxis.range[1] >= 0.4


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"samples": 5}, "from 20"),
        ({"imputations": 3}, "20 to"),
        ({"model": "lasso", "imputations": 20}, "unpenalised"),
    ],
)
def test_what_cannot_be_done_is_refused(binary_study, options, message):
    with pytest.raises(cb.InputError, match=message):
        cb.finalise(binary_study, **options)
