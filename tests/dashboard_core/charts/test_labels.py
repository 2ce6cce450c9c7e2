"""That a chart's labels and rows say what its numbers are."""

import numpy as np
import pandas as pd
import pytest

from dashboard_core import chart, printed, table
from dashboard_core.charts.forest import ratios, study_forest
from dashboard_core.charts.lettering import shortened
from dashboard_core.charts.theme import Palette
from tests.every_chart import AGE, BMI, example_of


@pytest.mark.parametrize("seed", range(20))
def test_long_names_that_differ_anywhere_stay_apart(seed):
    random = np.random.default_rng(seed)
    words = random.choice(["blood", "pressure", "at_visit", "seated"], 16).tolist()
    names = list(
        {" ".join([*words[:place], str(random.integers(3)), *words[place:]]) for place in random.integers(0, 17, 6)}
    )
    assert len(set(shortened(names, 36))) == len(names)


def test_names_are_short_and_distinct_on_screen_and_whole_in_print(crowded_studies):
    drawn = example_of("boruta", crowded_studies)
    short = drawn.layout.yaxis.labelalias
    assert "first" in short[AGE] and "second" in short[BMI] and len(short[AGE]) < 55
    assert {AGE, BMI} <= {each.text.replace("<br>", " ") for each in printed(drawn, "single").layout.annotations}


def test_odds_ratios_with_no_intervals_are_the_largest_and_promise_none():
    effects = np.random.default_rng(0).normal(size=200) * (np.arange(200) % 2)
    names = pd.Series([f"x{place}" for place in range(200)])
    rows = pd.DataFrame({"model": "lasso", "predictor": names, "contrast": "per 1", "odds_ratio": np.exp(effects)})
    layout = ratios(rows.assign(lower=np.nan, upper=np.nan, p_value=np.nan), Palette()).layout
    heading, *labels = layout.yaxis.ticktext
    assert {label.split(":")[0] for label in labels} == set(names[np.argsort(-abs(effects))[:60]])
    assert "60 of 200 furthest from 1" in heading and layout.xaxis.title.text == "Odds ratio"


def test_shap_values_on_two_scales_never_share_an_axis(binary_study):
    axes = list(chart(binary_study, "importance", methods=["shap"]).select_xaxes())
    titles = {axis.plotly_name.replace("axis", ""): axis.title.text for axis in axes}
    assert {title.split("in ")[-1] for title in titles.values()} == {"log odds", "risk"}
    assert all(titles[axis.matches] == axis.title.text for axis in axes if axis.matches)


def test_a_beeswarm_names_levels_and_shows_missing_values(binary_study):
    drawn, long = chart(binary_study, "shap_beeswarm"), table(binary_study, "shap", models="logistic")
    assert {"smoker: No", "smoker: Yes", "region: missing", "bmi"} <= set(drawn.layout.yaxis.ticktext)
    rings = next(trace for trace in drawn.data if trace.name == "Missing value")
    assert len(rings.x) == len(long.query("predictor == 'bmi' and value == 'missing'")) > 0
    assert sum(len(trace.text or ()) for trace in drawn.data) == len(long)


def test_the_whole_study_has_one_line_a_model_until_classes_are_chosen(graded_study):
    long = table(graded_study, "performance", metrics=["auc"])

    def drawn(**options):
        return [x for trace in study_forest(long, Palette(), **options).data[:-1] for x in trace.x]

    assert drawn() == long.loc[long["class"] == "", "estimate"].tolist()
    assert sorted(drawn(classes=["Mild", "Severe"])) == sorted(
        long.loc[long["class"].isin(["Mild", "Severe"]), "estimate"]
    )
