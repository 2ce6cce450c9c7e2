"""Explanations of a model with interactions, against brute force through its own predictions."""

from itertools import permutations

import numpy as np
import pytest
from scipy.special import logit

from dashboard_core import InputError, run_study, simple_spec
from dashboard_core.explain.held_out_people import Mixer
from dashboard_core.explain.shap_values import closed_form
from dashboard_core.spec import Recipe

NAMES = ("age", "smoker", "region")
RECIPE = {"knots": {"age": 4}, "interactions": [["age", "smoker"], ["region", "smoker"]], "scale": "min_max"}


@pytest.fixture(scope="module")
def study(cohort, pool):
    spec = simple_spec("event", predictors=NAMES, validation="holdout")
    candidates = [{"algorithm": name, "recipe": RECIPE, "tuner": {"effort": "quick"}} for name in ("logistic", "knn")]
    return run_study(cohort, spec.changed(candidates=candidates), pool=pool)


def test_shap_values_are_the_shapley_values_against_the_training_rows(study):
    model, frame = study.fits[0].model, study.cohort.frame[list(NAMES)]
    background, person = frame.take(study.task().model_rows), frame.iloc[3]

    def worth(known):
        return logit(model.predict(background.assign(**{name: person[name] for name in known}))[:, 1]).mean()

    orders = list(permutations(NAMES))
    expected = [
        np.mean([worth(order[: order.index(name) + 1]) - worth(order[: order.index(name)]) for order in orders])
        for name in NAMES
    ]
    assert closed_form(model, frame.iloc[3:4], NAMES)[0, 0] == pytest.approx(expected)


def test_a_shuffled_predictor_changes_its_interactions_too(study):
    model, people = study.fits[0].model, study.cohort.frame.iloc[:40]
    own = np.arange(40)
    shuffled = people.assign(smoker=people["smoker"].array[::-1])
    assert Mixer(model, people).predict(own, {"smoker": own[::-1]}) == pytest.approx(model.predict(shuffled))


def test_only_regressions_get_the_products(study):
    assert [sum(bool(term.partner) for term in fit.model.terms) for fit in study.fits] == [5, 0]


@pytest.mark.parametrize(
    ("recipe", "message"),
    [
        ({"interactions": [["a", "a"]]}, "with itself"),
        ({"interactions": [["a", "b"], ["b", "a"]]}, "listed twice"),
        ({"interactions": [["a", "b"]], "encode": "target"}, "outcome rate"),
        ({"knots": {"a": 4}, "bands": {"a": [1]}}, "bands"),
        ({"knots": {"a": 6}}, "0, 3, 4 or 5"),
    ],
)
def test_terms_that_make_no_sense_are_refused(recipe, message):
    with pytest.raises(InputError, match=message):
        Recipe.checked(**recipe)
