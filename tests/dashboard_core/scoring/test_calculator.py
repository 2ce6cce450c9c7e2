from itertools import permutations

import numpy as np
import pandas as pd
import pytest

from dashboard_core.scoring.calculator import Form, Person
from dashboard_core.scoring.choosing import choose_model, view_of

ANSWERS = {"age": 75.0, "bmi": None, "smoker": "Yes", "region": "South", "noise": 1.0}


def test_drivers_are_shapley_values_against_the_typical_person(graded_study):
    named = choose_model(graded_study, "boosting")
    model, view = named.model, view_of(named, "Moderate or worse")
    typical = {each.name: each.typical for each in model.inputs}
    orders = list(permutations(ANSWERS))
    steps = [{**typical, **{name: ANSWERS[name] for name in order[:count]}} for order in orders for count in range(6)]
    risks = model.predict(pd.DataFrame(steps))[:, 1:].sum(axis=1).reshape(-1, 6)
    exact = pd.Series(np.diff(risks).ravel()).groupby(np.ravel(orders)).mean()
    person = Person(Form.of(named), ANSWERS)
    drivers = person.drivers(view).set_index("predictor")["change"]
    assert drivers.reindex(exact.index, fill_value=0).to_numpy() == pytest.approx(exact.to_numpy(), abs=0.01)
    assert drivers.sum() == pytest.approx(risks[0, -1] - risks[0, 0])
    assert person.probabilities()[1:].sum() == pytest.approx(risks[0, -1])


def test_a_typical_person_has_no_drivers_and_an_odd_one_a_caution(binary_study):
    named = choose_model(binary_study, "logistic")
    typical = {each.name: each.typical for each in named.model.inputs}
    assert Person(Form.of(named), typical).drivers(view_of(named, None)).empty
    assert Person(Form.of(named), {}).probabilities() == pytest.approx(Person(Form.of(named), typical).probabilities())
    assert Person(Form.of(named), {"age": 300}).cautions() == ['"age" is outside the range in training.']
