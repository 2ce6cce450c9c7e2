import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from dashboard_core import CHARTS, InputError, chart, leave_sites_out, rebuild, run_study, simple_spec, table, validate
from dashboard_core.charts.forest import forest
from dashboard_core.charts.theme import Palette
from dashboard_core.learners import all_learners
from dashboard_core.spec import StudySpec
from tests.cohorts import cohort_from, simulated_frame
from tests.dashboard_core.tables.given import study_of, true_odds

OF_RISKS = (
    "roc",
    "precision_recall",
    "risk_spread",
    "confusion",
    "forest",
    "comparison",
    "calibration",
    "calibration_panels",
    "decision_curves",
    "net_benefit_difference",
    "tests_avoided",
    "consensus",
)
OF_MODELS = ("importance", "shap_beeswarm", "shap_dependence", "shap_person", "odds_ratios", "trials")
EVENT, ODDS = true_odds(600)


@pytest.mark.parametrize("name", [*OF_RISKS, *OF_MODELS])
def test_charts_of_results_draw_binary_graded_and_cross_validated_studies(binary_study, graded_study, cv_study, name):
    for study, class_name in ((binary_study, None), (graded_study, "Severe"), (cv_study, None)):
        assert chart(study, name, class_name=class_name, models=["logistic", "lasso"]).data


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("risk", [np.full(600, 0.2), (ODDS > 0) * 1.0, 10 * ODDS, EVENT * 0.5 + 0.1, np.zeros(600)])
def test_awkward_risks_draw_or_say_why_not(risk):
    study = study_of(EVENT, odd=risk, other=risk)
    for name in OF_RISKS:
        drawn = chart(study, name)
        assert drawn.data or drawn.layout.annotations[0].text


def test_a_curve_is_its_tables_numbers(binary_study):
    drawn = {trace.name: trace for trace in chart(binary_study, "decision_curves", up_to=0.5).data}
    numbers = table(binary_study, "net_benefit", models="random_forest", up_to=0.5).query("model == 'random_forest'")
    np.testing.assert_equal(drawn["Random forest"].y, numbers["net_benefit"].to_numpy())


def test_low_risks_are_not_drawn_on_the_whole_scale():
    risk = expit(ODDS / 3 - 3.2)
    study = study_of(np.random.default_rng(0).random(600) < risk, rare=risk)
    assert all(
        chart(study, name).layout.xaxis.range[1] < 0.25 for name in ("calibration", "decision_curves", "risk_spread")
    )


def test_a_model_keeps_a_style_of_its_own(binary_study):
    names = [*all_learners(), "mine", "yours"]
    assert len({(Palette(names)[name].colour, Palette(names)[name].dash) for name in names}) == len(names)
    assert Palette(["mine", "boosting"])["boosting"] == Palette(names)["boosting"]
    alone = chart(binary_study, "calibration", models=["boosting"]).data[-1].marker.color
    assert alone == chart(binary_study, "roc").data[-1].line.color


def test_users_text_stays_text(pool):
    name = '<a href="x">$a$</a>'
    frame = simulated_frame(300).rename(columns={"smoker": name}).replace({"Yes": "<img src=x>"})
    spec = simple_spec("event", predictors=[name, "age"], validation="holdout")
    candidates = [{"name": f"<a>{number}", "algorithm": "logistic"} for number in range(2)]
    study = run_study(cohort_from(frame), spec.changed(candidates=candidates), pool=pool)
    for each in (*OF_RISKS, *OF_MODELS):
        drawn = str(chart(study, each).to_dict())
        assert not any(tag in drawn for tag in ("<a ", "<a>", "<img", "$a$")), each


def test_a_forest_keeps_a_line_for_what_is_not_estimable():
    rows = pd.DataFrame({"estimate": [0.7, np.nan], "lower": [0.6, np.nan], "upper": [0.8, np.nan]})
    layout = forest(rows, pd.Series(["10", "2"]), "auc").layout
    assert layout.yaxis.ticktext == ("10", "2")
    assert layout.yaxis2.ticktext == ("0.700 (0.600 to 0.800)", "not estimable")


def test_a_chart_of_one_class_asks_which(graded_study):
    with pytest.raises(InputError, match='"Moderate or worse"'):
        chart(graded_study, "roc")


@pytest.fixture(scope="module")
def with_everything(pool):
    """A weighted study of repeated rows on which every analysis has been run, and its external validation."""
    frame = simulated_frame(500).assign(
        person=np.arange(500) * 4 // 5, w=[1, 2, 3, 5] * 125, month=np.arange(500) % 12 + 1
    )
    spec = StudySpec(
        outcomes=[{"name": "Low", "column": "marker", "below": 45, "season_column": "month"}],
        predictor_sets=[{"name": "Few", "columns": ["age"]}, {"name": "More", "columns": ["age", "bmi", "smoker"]}],
        candidates=[
            {"algorithm": "logistic", "recipe": {"select": "boruta", "boruta_rounds": 10}},
            {"algorithm": "elastic_net", "tuner": {"method": "genetic", "population": 4, "generations": 1}},
        ],
        validation={"method": "holdout", "tuning_folds": 2, "id_column": "person", "weight_column": "w"},
    )
    study = run_study(cohort_from(frame), spec, pool=pool)
    study = rebuild(
        leave_sites_out(study, "site", pool=pool, predictor_set="More"), rebuilds=10, pool=pool, predictor_set="More"
    )
    return study, validate(study, frame.to_csv(index=False).encode())


OF_TIME_TO_EVENT = (
    "hazard_ratios",
    "risks_over_time",
    "cumulative_incidence",
    "risk_groups_over_time",
    "auc_over_time",
)


@pytest.mark.parametrize("name", [name for name in CHARTS if name not in OF_TIME_TO_EVENT])
def test_every_chart_draws_numbers(with_everything, name):
    options = (
        {"by": "smoker"}
        if name.startswith("subgroup")
        else {"model": "elastic_net"}
        if name == "trial_settings"
        else {}
    )
    drawn = chart(with_everything[name == "external"], name, predictor_set="More", **options)
    numbers = [
        np.asarray(trace[part])
        for trace in drawn.data
        for part in ("x", "y", "z", "median")
        if part in trace and trace[part] is not None
    ]
    assert sum(np.isfinite(each).sum() for each in numbers if each.dtype.kind == "f") > 0
