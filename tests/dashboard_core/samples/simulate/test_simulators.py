"""Expected figures are those printed in the papers. AUCs come from scikit-learn, not from our own engine."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score

from dashboard_core.samples.catalogue import sample
from dashboard_core.samples.simulate import SIMULATORS, vitamin_d


def logistic_auc(frame, columns, event):
    x = pd.get_dummies(frame[list(columns)], drop_first=True, dtype=float)
    x = ((x - x.mean()) / x.std()).fillna(0)
    return cross_val_score(LogisticRegression(solver="newton-cholesky"), x, event, scoring="roc_auc").mean()


def predictors(key, name):
    return next(each for each in sample(key).studies[f"{key}_paper"].predictor_sets if each.name == name).columns


@pytest.mark.parametrize("key", SIMULATORS)
def test_committed_file_is_the_simulators_output(key):
    pd.testing.assert_frame_equal(pd.read_csv(sample(key).path), SIMULATORS[key](), check_dtype=False)


@pytest.mark.parametrize("key", SIMULATORS)
def test_another_seed_gives_other_people(key):
    assert not SIMULATORS[key](seed=2).equals(SIMULATORS[key]())


@pytest.fixture(scope="module")
def adults():
    frame = SIMULATORS["vitamin_d"]()
    angle = 2 * np.pi * pd.to_datetime(frame["blood_draw_date"]).dt.day_of_year / 365.25
    waves = np.column_stack([np.sin(angle), np.cos(angle)])
    _, *wave = np.linalg.lstsq(np.column_stack([np.ones(len(frame)), waves]), frame["vitamin_d_nmol_l"])[0]
    return frame.assign(level=frame["vitamin_d_nmol_l"] - waves @ wave, amplitude=np.hypot(*wave))


def test_older_adults_have_the_papers_margins(adults):
    assert len(adults) == 5106
    assert adults["age"].between(50, 84).all()
    assert adults["age"].mean() == pytest.approx(66.3, abs=0.3)
    assert adults["sex"].eq("Female").mean() == pytest.approx(0.42, abs=0.015)
    assert (adults["level"] < 50).mean() == pytest.approx(0.25, abs=0.012)
    assert (adults["level"] < 25).sum() == pytest.approx(91, abs=15)
    assert adults["amplitude"][0] == pytest.approx(vitamin_d.AMPLITUDE_NMOL_L, abs=1)


@pytest.mark.parametrize(
    ("cut", "name", "lowest", "highest"),
    [
        (50, "Simple", 0.67, 0.69),
        (50, "Augmented", 0.72, 0.73),
        (25, "Simple", 0.71, 0.85),
        (25, "Augmented", 0.81, 0.93),
    ],
)
def test_older_adults_auc_lies_among_the_papers_six_models(adults, cut, name, lowest, highest):
    assert lowest <= logistic_auc(adults, predictors("vitamin_d", name), adults["level"] < cut) <= highest


@pytest.fixture(scope="module")
def infants():
    frame = SIMULATORS["preterm"]()
    return frame.assign(event=frame["bpd"].eq("Yes") | frame["died"].eq("Yes"), alive_after_day_1="Yes")


@pytest.mark.parametrize(
    ("weeks", "day", "n", "events", "auc"),
    [
        (33, 1, 9006, 3188, 0.861),
        (33, 7, 8715, 2897, 0.884),
        (33, 14, 8601, 2783, 0.877),
        (29, 1, 4246, 2510, 0.779),
        (29, 7, 4000, 2264, 0.776),
        (29, 14, 3899, 2163, 0.776),
    ],
)
def test_infants_have_the_papers_cohorts_and_aucs(infants, weeks, day, n, events, auc):
    cohort = infants[infants["gestational_age_weeks"].lt(weeks) & infants[f"alive_after_day_{day}"].eq("Yes")]
    assert (len(cohort), cohort["event"].sum()) == pytest.approx((n, events), rel=0.006)
    found = logistic_auc(cohort, predictors("preterm", f"Day {day}"), cohort["event"])
    assert found == pytest.approx(auc, abs=0.05 if (weeks, day) == (29, 14) else 0.03)


@pytest.mark.parametrize(
    ("column", "without", "with_outcome", "tolerance"),
    [
        ("inborn", 0.89, 0.86, 0.015),
        ("small_for_gestational_age", 0.084, 0.14, 0.015),
        ("intubated_at_birth", 0.15, 0.49, 0.02),
        ("surfactant_by_day_1", 0.26, 0.62, 0.02),
        ("surfactant_by_day_14", 0.33, 0.75, 0.02),
        ("nitric_oxide_on_day_1", 0.0074, 0.06, 0.005),
        ("inotropes_on_day_1", 0.019, 0.10, 0.005),
        ("ventilation_on_day_1", 0.25, 0.65, 0.01),
        ("cpap_on_day_1", 0.60, 0.31, 0.02),
        ("sepsis_by_day_14", 0.044, 0.15, 0.02),
        ("gestational_age_weeks", 29.5, 26.5, 0.1),
        ("snappe_ii", 6.1, 16.6, 0.7),
        ("inotropes_days_by_day_14", 0.22, 0.9, 0.2),
        ("ventilation_days_by_day_7", 2.0, 4.4, 0.3),
        ("ventilation_days_by_day_14", 2.9, 8.0, 0.3),
        ("cpap_days_by_day_14", 9.3, 5.8, 0.8),
    ],
)
def test_infants_have_the_papers_margins(infants, column, without, with_outcome, tolerance):
    values = infants[column].dropna()
    numbers = np.floor(values) if pd.api.types.is_numeric_dtype(values) else values.eq("Yes")
    assert list(numbers.groupby(infants["event"]).mean()) == pytest.approx([without, with_outcome], abs=tolerance)


def test_an_infants_days_add_up(infants):
    assert infants["site"].nunique() == 31
    assert (infants["ventilation_days_by_day_7"] + infants["cpap_days_by_day_7"]).max() == 7
    for treatment in ("nitric_oxide", "inotropes", "ventilation", "cpap"):
        second_week = infants[f"{treatment}_days_by_day_14"] - infants[f"{treatment}_days_by_day_7"]
        assert second_week.between(0, 7).all()
        assert second_week[infants["alive_after_day_7"] == "No"].eq(0).all()
        assert infants[f"{treatment}_days_by_day_7"][infants[f"{treatment}_on_day_1"] == "Yes"].min() == 1


def test_a_quarter_of_the_survey_is_deficient():
    level = SIMULATORS["survey"]()["vitamin_d_ng_ml"]
    assert len(level) == 1700
    assert (level < 20).mean() == pytest.approx(0.25, abs=0.015)
