import json
import math
import re
from dataclasses import replace

import numpy as np
import pytest

from dashboard_core import InputError, equation, read_cohort, run_study, simple_spec
from dashboard_core.learners.model import Adjustment
from dashboard_core.scoring.choosing import choose_model
from dashboard_core.sharing.equation import equation_of
from dashboard_core.spec import Candidate
from tests.cohorts import FOLLOW_UP, followed_frame

ODD = "a[0] <b>"
RECIPES = {
    "splines": {},
    "squares": {"curvature": "squares", "scale": "min_max", "encode": "one_hot"},
    "yeo_johnson": {"yeo_johnson": True, "encode": "target"},
    "bands": {"bands": {"age": [50, 60, 70]}, "ordinal": ["region"]},
    "oversampled": {"balance": "oversample"},
    "specified": {
        "knots": {"age": 5, "bmi": 4, ODD: 0},
        "interactions": [["age", "smoker"], ["region", ODD], ["bmi", "skewed"], ["smoker", "region"]],
    },
}


def people():
    frame = followed_frame(400)
    # Large and skewed, so that its transform is nearly constant and the equation needs many digits.
    skewed = 300 + 10 * np.exp(frame["age"] / 10 - 6)
    return frame.assign(
        **{
            ODD: frame["noise"],
            "skewed": skewed.round(2),
            "age": frame["age"].sample(frac=1, random_state=0).to_numpy(),
        }
    )


OUTCOMES = {
    "binary": {"outcome": "event"},
    "graded": {"outcome": "grade"},
    "competing": {"outcome": "status", **FOLLOW_UP},
    "followed": {"outcome": "status", **FOLLOW_UP, "competing": [], "censored": ["censored", "death"]},
}


@pytest.fixture(scope="module", params=OUTCOMES)
def study(request, pool):
    predictors, outcome = ["age", "bmi", "smoker", "region", ODD, "skewed"], OUTCOMES[request.param]
    spec = simple_spec(**outcome, predictors=predictors, validation="holdout")
    algorithm = "cox" if "time" in outcome else "logistic"
    candidates = [Candidate(name=name, algorithm=algorithm, recipe=recipe) for name, recipe in RECIPES.items()]
    lasso = Candidate(name="lasso", algorithm="lasso", tuner={"effort": "quick"})
    return run_study(read_cohort(people()), spec.changed(candidates=[*candidates, lasso]), pool=pool)


def worked_by_hand(text, person):
    """Reads the printed text as arithmetic, knowing nothing of the model."""
    fills = {name.replace("]]", "]"): json.loads(value) for name, value in re.findall(r"#   \[(.*)\] = (.*)", text)}
    values = {
        name: value if value == value and value is not None else fills.get(name) for name, value in person.items()
    }
    code = "\n".join(line.split("  # ")[0] for line in text.splitlines() if not line.startswith("#"))
    code = re.sub(r"(?m)^(\w+)\((.*?)\) =", r"\1 = lambda \2:", code.replace("\n    ", " "))
    code = re.sub(r"\[((?:[^\]]|\]\])+)\]", lambda name: f"values[{name[1].replace(']]', ']')!r}]", code)
    found = {"values": values, "exp": math.exp, "ln": math.log}
    exec(code.replace("^", "**").replace(" is ", " == "), found)
    return [1 - found["risk"], found["risk"]] if "risk" in found else [found[f"risk{k}"] for k in (1, 2, 3)]


def check(text, model):
    frame = people().iloc[:120]
    by_hand = [worked_by_hand(text, person) for person in frame.to_dict("records")]
    assert np.array(by_hand) == pytest.approx(model.predict(frame), abs=1e-5)


@pytest.mark.parametrize("name", [*RECIPES, "lasso"])
def test_the_printed_equation_gives_the_models_risks(study, name):
    check(equation(study, name), study.fit(study.task(), name).model)


def test_a_recalibration_is_worked_in(study):
    named = choose_model(study, "oversampled")
    count = len(named.model.classes)
    recalibration = Adjustment("Recalibration", 0.7 * np.eye(count), np.arange(count) / 3)
    model = replace(named.model, adjustments=(*named.model.adjustments, recalibration))
    check(equation_of(replace(named, model=model)), model)


def test_a_cox_equation_gives_the_risk_by_an_earlier_time(study):
    if not (model := study.fit(study.task(), "splines").model).has_hazards:
        pytest.skip("It needs time to an event.")
    text, person = equation(study, "splines"), people().iloc[:1]
    if earlier := re.search(r"#   (\S+) at 2\n", text):
        text = re.sub(r"baseline_survival = .*", f"baseline_survival = {earlier[1]}", text)
    text = re.sub(r"(?s)# by 2\n.*?\n\n", "\n\n", text)
    times, risks = model.risks_over_time(person)
    assert worked_by_hand(text, person.to_dict("records")[0])[1] == pytest.approx(risks[0, times == 2], abs=1e-6)


def test_trees_have_no_equation(binary_study):
    with pytest.raises(InputError, match="not a regression model"):
        equation(binary_study, "boosting")
