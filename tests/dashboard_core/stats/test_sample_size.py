import json
from pathlib import Path

import pytest

from dashboard_core.errors import InputError
from dashboard_core.stats.sample_size import people_needed, r2_from_auc, riley

ANSWERS = json.loads((Path(__file__).parent / "reference" / "evidence.json").read_text())


@pytest.mark.parametrize("case", ANSWERS["from_r2"] + ANSWERS["from_auc"])
def test_each_criterion_is_pmsampsizes(case):
    assert list(riley(case["parameters"], case["prevalence"], case["r2"]).values()) == case["n"][:3]


@pytest.mark.parametrize("case", ANSWERS["from_auc"])
def test_an_auc_gives_pmsampsizes_answer_within_its_simulation_error(case):
    prevalence = case["prevalence"]
    assert r2_from_auc(case["auc"], prevalence) == pytest.approx(case["r2"], rel=0.015)
    needed = people_needed(case["parameters"], [1 - prevalence, prevalence], case["auc"])
    assert needed == pytest.approx(case["n"][3], rel=0.015)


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
