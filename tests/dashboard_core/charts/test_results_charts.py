import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from dashboard_core import CHARTS, InputError, chart, printed, run_study, simple_spec, table
from dashboard_core.charts.forest import forest
from dashboard_core.charts.lettering import plain
from dashboard_core.charts.theme import Palette
from dashboard_core.learners import all_learners
from tests.cohorts import cohort_from, simulated_frame
from tests.dashboard_core.tables.given import study_of, true_odds
from tests.every_chart import example_of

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


@pytest.mark.parametrize("name", CHARTS)
def test_every_chart_draws_numbers_and_keeps_its_words_in_print(crowded_studies, name):
    drawn = example_of(name, crowded_studies)
    on_paper = " ".join(words_of(printed(drawn))).replace(" ", "").lower()
    assert [words for words in words_of(drawn) if words.replace(" ", "").lower() not in on_paper] == []
    numbers = [
        np.asarray(trace[part])
        for trace in drawn.data
        for part in ("x", "y", "z", "median")
        if part in trace and trace[part] is not None
    ]
    assert sum(np.isfinite(each).sum() for each in numbers if each.dtype.kind == "f") > 0


def words_of(figure):
    """Of its axes, notes and legend, less those that were shortened for the screen."""
    axes = [*figure.select_xaxes(), *figure.select_yaxes()]
    words = [each for axis in axes for each in (axis.title.text, *(axis.ticktext or ()))]
    words += [each.text for each in figure.layout.annotations] + [figure.layout.title.text]
    words += [trace.meta or trace.name for trace in figure.data]
    return [plain(each) for each in words if each and "…" not in each]
