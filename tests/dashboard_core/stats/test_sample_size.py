import json
from pathlib import Path

import pytest

from dashboard_core.errors import InputError
from dashboard_core.stats.sample_size import people_needed, r2_from_auc, r2_from_c_index, riley
from dashboard_core.tables.sample_size import sample_size

ANSWERS = json.loads((Path(__file__).parent / "reference" / "evidence.json").read_text())
FOR_TIMES = json.loads((Path(__file__).parent / "reference" / "times_needed.json").read_text())


@pytest.mark.parametrize("case", ANSWERS["from_r2"] + ANSWERS["from_auc"])
def test_each_criterion_is_pmsampsizes(case):
    assert list(riley(case["parameters"], case["prevalence"], case["r2"]).values()) == case["n"][:3]


@pytest.mark.parametrize("case", ANSWERS["from_auc"])
def test_an_auc_gives_pmsampsizes_answer_within_its_simulation_error(case):
    prevalence = case["prevalence"]
    assert r2_from_auc(case["auc"], prevalence) == pytest.approx(case["r2"], rel=0.015)
    needed = people_needed(case["parameters"], [1 - prevalence, prevalence], case["auc"])
    assert needed == pytest.approx(case["n"][3], rel=0.015)


@pytest.mark.parametrize("case", FOR_TIMES["sizes"])
def test_each_criterion_for_time_to_event_is_pmsampsizes(case):
    table = sample_size(**case["given"])
    assert table["n"].tolist() == case["n"]
    assert table[["risk", "risk_lower", "risk_upper"]].iloc[-1].round(3).tolist() == case["risk"]
    assert any(table["note"]) == (case["risk"][2] - case["risk"][0] > 0.05)


@pytest.mark.parametrize("case", FOR_TIMES["fitted"])
def test_a_c_index_gives_a_little_less_than_the_r2_of_a_fitted_model(case):
    assert 0.7 < r2_from_c_index(case["c_index"], case["events_each"]) / case["r2"] < 1


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"rate": 65}, "per 1,000"),
        ({"rate": None}, "a rate"),
        ({"prevalence": 0.1}, "either"),
        ({"r2": 0.7}, "between"),
    ],
)
def test_impossible_rates_are_explained(given, message):
    with pytest.raises(InputError, match=message):
        sample_size(**FOR_TIMES["sizes"][0]["given"] | given)


def test_the_two_rarest_classes_decide():
    assert people_needed(10, [0.8, 0.1, 0.1], 0.75) == 5 * people_needed(10, [0.5, 0.5], 0.75)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((5, 17, 0.1), "Write 17% as"),
        ((5, 0.02, 0.3), "Nagelkerke"),
        ((5, 0.2, 0), "between 0"),
        ((0, 0.2, 0.1), "one"),
    ],
)
def test_impossible_inputs_are_explained(arguments, message):
    with pytest.raises(InputError, match=message):
        riley(*arguments)
