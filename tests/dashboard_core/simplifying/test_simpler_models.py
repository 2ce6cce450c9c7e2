"""Fewer predictors and points scores."""

import io

import docx
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from scipy.special import logit
from sklearn.metrics import roc_auc_score
from statsmodels.api import GLM, Logit, add_constant, families

from dashboard_core import (
    InputError,
    add_points_score,
    finalise,
    keep_best,
    open_study,
    points_sheet,
    run_study,
    save_study,
    score,
    simple_spec,
    table,
    try_fewer,
    validate,
    without_model,
)
from dashboard_core.recipes.forward import forward_order
from dashboard_core.recipes.paper import round_cuts
from dashboard_core.stats.sampling import Sampling
from dashboard_ui.cli import main
from tests.cohorts import PREDICTORS, cohort_from, followed_frame, incidence, observed, simulated_frame
from tests.dashboard_core.report.reports import Written
from tests.dashboard_core.report.test_topics import assert_all_that_is_printed_is_described
from tests.dashboard_core.tables.given import line

FRAME = simulated_frame().assign(split=["train", "train", "test"] * 200)
SCORE, BEST = "Points score (4 predictors)", "Logistic regression (best 2)"


def simplified(frame, pool):
    spec = simple_spec("event", predictors=PREDICTORS, algorithms=["logistic"], split_column="split")
    study = try_fewer(run_study(cohort_from(frame), spec, pool=pool), pool=pool)
    return add_points_score(keep_best(study, 2, pool=pool), 4, pool=pool)


@pytest.fixture(scope="module")
def study(pool):
    return simplified(FRAME, pool)


def card(study, name):
    return table(study, "points", models=name), table(study, "points_risk", models=name)


def by_hand(points, risks, people):
    """Each person's risk, from the words of the two tables alone."""

    def applies(level, value):
        words = level.split()
        if pd.isna(value) or level == "Not known":
            return pd.isna(value) and level == "Not known"
        if isinstance(value, str):
            return level == value
        if words[0] == "Under":
            return value < float(words[1])
        return value >= float(words[0]) and (words[-1] == "more" or value < float(words[-1]))

    lines = list(points.itertuples())
    totals = [
        sum(each.points for each in lines if applies(each.level, person[each.variable]))
        for person in people.to_dict("records")
    ]
    return risks.set_index("total")["risk"][totals]


def test_the_order_is_that_of_statsmodels_score_tests():
    random = np.random.default_rng(0)
    x = random.normal(size=(3000, 7))
    x[:, 1] = 0.95 * x[:, 0] + 0.3 * x[:, 1]
    sources = np.array([0, 1, 2, 3, 3, 4, 5])
    event = (random.logistic(size=3000) < x @ [1, 0, 0.5, 0.25, 0.25, 0.2, 0]).astype(int)
    expected = []
    for _ in range(4):
        fitted = GLM(
            event, add_constant(x[:, np.isin(sources, expected)]) if expected else np.ones(3000), families.Binomial()
        ).fit()
        tests = {each: fitted.score_test(exog_extra=x[:, sources == each]) for each in set(sources) - set(expected)}
        expected.append(max(tests, key=lambda each: tests[each].statistic.item() - 2 * (sources == each).sum()))
    assert forward_order(x, sources, observed(event), 4) == expected == [0, 2, 3, 4]


def test_choosing_among_many_noise_columns_gains_nothing(pool):
    random = np.random.default_rng(1)
    frame = pd.DataFrame(random.integers(2, size=(160, 110))).add_prefix("x").assign(event=[0, 1] * 80)
    spec = simple_spec("event", algorithms=["ridge"], validation="cv", effort="quick")
    spec = spec.changed(validation=spec.validation.changed(folds=3, tuning_folds=2))
    study = keep_best(run_study(cohort_from(frame), spec, pool=pool), 6, pool=pool)
    assert roc_auc_score(frame["event"], study.fits[-1].model.predict(study.cohort.frame)[:, 1]) > 0.72
    assert table(study, "performance", metrics=["auc"])["estimate"].iloc[-1] < 0.6
    # The folds read different predictors from one another.
    assert len(table(study, "importance", models=study.fits[-1].name)) > 6


def test_the_curve_is_the_held_out_result_of_the_model_that_can_be_kept(study):
    curve, performance = table(study, "fewer_predictors"), table(study, "performance", metrics=["auc"])
    tested = FRAME[FRAME["split"] == "test"]
    assert line(curve, predictors=1, metric="auc")["added"] == "age"
    assert line(curve, predictors=1, metric="auc")["estimate"] == pytest.approx(
        roc_auc_score(tested["event"], tested["age"]), abs=0.005
    )
    for count, name in ((2, BEST), (5, "logistic")):
        assert line(curve, predictors=count, metric="auc")["estimate"] == line(performance, model=name)["estimate"]
    kept = study.fit(study.task(), BEST).model
    assert {each.name for each in kept.inputs} == set(study.fits[0].fewer.best(2))
    only_those = FRAME[[each.name for each in kept.inputs]].to_csv(index=False).encode()
    np.testing.assert_allclose(score(study, only_those, BEST)["risk"], kept.predict(study.cohort.frame)[:, 1])


def test_real_predictors_are_stable_and_noise_is_not(study):
    shares = table(study, "predictor_stability", keep=4).set_index("predictor")["share_chosen"]
    assert shares.sum() == pytest.approx(4) and shares["age"] == 1 and shares.get("noise", 0) < 0.3


def test_held_out_rows_choose_nothing(study, pool):
    is_tested = FRAME["split"] == "test"
    other = simplified(
        FRAME.assign(noise=FRAME["noise"] + 3 * FRAME["event"] * is_tested, age=FRAME["age"] + 9 * is_tested), pool
    )
    for name in ("points", "points_risk", "predictor_stability"):
        pd.testing.assert_frame_equal(table(study, name), table(other, name))


def test_adding_up_by_hand_gives_the_models_risk(study):
    risks = by_hand(*card(study, SCORE), FRAME)
    np.testing.assert_allclose(risks, study.fit(study.task(), SCORE).model.predict(study.cohort.frame)[:, 1])
    trains = (FRAME["split"] == "train").to_numpy()
    refitted = Logit(FRAME["event"][trains], add_constant(risks.index[trains].to_numpy())).fit(disp=False)
    np.testing.assert_allclose(logit(risks[trains]), refitted.fittedvalues, atol=1e-3)
    points = table(study, "points").groupby("variable")["points"]
    assert points.max().max() == 10 and not points.min().any()
    loss = line(table(study, "points_loss"), model=SCORE, metric="auc_difference")["estimate"]
    full = line(table(study, "performance"), model="logistic", metric="auc")["estimate"]
    assert loss == pytest.approx(roc_auc_score(FRAME["event"][~trains], risks.index[~trains]) - full, abs=1e-12)


def test_a_score_for_time_to_an_event_allows_for_censoring_and_competing_events(cox_study, pool):
    study, people = add_points_score(cox_study, bands={"age": [55, 65]}, name="mine", pool=pool), followed_frame(1500)
    assert list(table(study, "points")["level"][:3]) == ["Under 55", "55 to under 65", "65 or more"]
    risks, smokes = by_hand(*card(study, "mine"), people).to_numpy(), people["smoker"] == "Yes"
    assert risks.mean() == pytest.approx(incidence(people), abs=0.005)
    assert risks[smokes].mean() == pytest.approx(incidence(people[smokes]), abs=0.03)


@pytest.mark.parametrize(
    ("values", "cuts"),
    [
        (np.arange(20, 81).repeat(5), (25, 40, 50, 60, 75)),
        (np.array([1, 2, 3, 4]).repeat([50, 50, 50, 3]), (2, 3)),
        (np.append(np.zeros(960), np.linspace(0.01, 0.4, 40)), (0.04, 0.2)),
    ],
)
def test_bands_are_cut_at_round_numbers_and_have_enough_people(values, cuts):
    found = round_cuts(values.astype(float), Sampling.of(values.size))
    assert found == cuts and np.bincount(np.searchsorted(found, values, side="right")).min() >= 10


def test_what_cannot_be_done_is_refused_by_name(study, graded_study, pool):
    elsewhere = validate(study, simulated_frame(300, seed=5).to_csv(index=False).encode())
    assert line(table(elsewhere, "points_loss"), model=SCORE, metric="auc")["estimate"] > 0.7
    refused = {
        "risk of one event": lambda: add_points_score(graded_study, pool=pool),
        "original study": lambda: try_fewer(elsewhere, pool=pool),
        "already been cut down": lambda: keep_best(study, 1, BEST, pool=pool),
        "from 1 to 4": lambda: keep_best(study, 5, pool=pool),
        '"smoker" is not a number': lambda: add_points_score(study, bands={"smoker": [1]}, pool=pool),
        '"logistic" is taken': lambda: add_points_score(study, name="logistic", pool=pool),
        "not a points score": lambda: points_sheet(study, "logistic"),
    }
    for words, action in refused.items():
        with pytest.raises(InputError, match=words):
            action()


def test_another_score_never_takes_the_place_of_the_first(study, pool):
    assert len(add_points_score(study, 4, pool=pool).fits) == len(study.fits)
    more = add_points_score(study, 4, most_points=3, pool=pool)
    assert [fit.name for fit in more.fits[-2:]] == [SCORE, f"{SCORE} 2"]
    assert without_model(more, more.task(), f"{SCORE} 2").fits == study.fits
    assert without_model(more, more.task(), "logistic") is more
    assert more.fits_expected == len(more.fits)


def test_a_finalised_score_is_still_whole_points(study, pool):
    final = finalise(study, SCORE, samples=20, pool=pool)
    risks = final.final(final.task()).model.predict(study.cohort.frame)[:, 1]
    lines = {name: table(final, name, models=SCORE).query("model == 'final'") for name in ("points", "points_risk")}
    np.testing.assert_allclose(by_hand(*lines.values(), FRAME), risks)


def test_the_report_and_the_sheet_have_the_score(study):
    report = Written(study)
    assert_all_that_is_printed_is_described(report)
    for words in ("with fewer predictors", "Risk of each total", "lower the AIC"):
        assert words in report.texts["html"]
    points, *_ = docx.Document(io.BytesIO(points_sheet(study, SCORE))).tables
    assert [row.cells[2].text for row in points.rows[1:]] == list(map(str, table(study, "points")["points"]))


def test_the_commands_save_what_they_find(study, tmp_path):
    path, sheet = tmp_path / "a.study", tmp_path / "score.html"
    save_study(study, path)
    for typed in (f"points {path} --keep 2 --bands age 60 --name two --sheet {sheet}", f"fewer {path} --keep 3"):
        assert CliRunner().invoke(main, [*typed.split(), "--workers", "1", "--out", str(path)]).exit_code == 0
    opened = open_study(path)
    assert [fit.name for fit in opened.fits[-2:]] == ["two", "Logistic regression (best 3)"]
    assert "60 or more" in sheet.read_text("utf-8")
    pd.testing.assert_frame_equal(table(opened, "fewer_predictors"), table(study, "fewer_predictors"))
