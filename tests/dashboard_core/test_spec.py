import re
from functools import reduce
from operator import getitem

import pytest

from dashboard_core import InputError, StudySpec
from dashboard_core.spec import MAX_SPEC_BYTES

OUTCOME = '[[outcomes]]\nname = "y"\ncolumn = "y"\n'


def test_a_design_round_trips_through_toml():
    spec = StudySpec(
        outcomes=[{"name": '25(OH)D <50 "x"', "any_of": [{"column": "a.b", "operator": "in", "value": [1, "two"]}]}],
        candidates=[{"algorithm": "boosting", "settings": {"depth": 2, "shrinkage": [0.1, 0.2]}}],
        reading={"columns": {"a[0]": {"missing": [-99]}}},
    )
    assert StudySpec.from_toml(spec.to_toml()) == spec
    assert StudySpec.from_toml(b"\xef\xbb\xbf" + spec.to_toml().replace("\n", "\r\n").encode()) == spec


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("outcomes = [", "not valid TOML"),
        (OUTCOME + "belov = 3", 'in outcome "y", there is no setting called "belov"'),
        (
            "validation = { test_share = 0.9 }\n" + OUTCOME,
            r"share held out must be at most 0.6 \(60%\), not 0.9.*test_share",
        ),
        ('validation = { method = "boot" }\n' + OUTCOME, 'must be "auto", "holdout", "cv" or "bootstrap", not "boot"'),
        ("seed = 1.5\n" + OUTCOME, "the random seed must be a whole number, not 1.5"),
        ("[[outcomes]]\ncolumn = 'y'", "in outcome 1, the name must be given"),
        (OUTCOME + "cuts = 3", "the cuts must be a list"),
        (
            OUTCOME + "[[candidates]]\nalgorithm = 'svm'\nsettings = { cost = ['a'] }",
            'in model "svm", .*cost.* must be a',
        ),
        (OUTCOME + "below = 3\nat_least = 4", "only one of"),
        (OUTCOME * 2, 'more than one outcome is named "y"'),
        ('reference = "mine"\n' + OUTCOME, 'no model named "mine"'),
        (OUTCOME + '[[combinations]]\noutcome = "z"', 'no outcome named "z"'),
        (OUTCOME + "".join(f'[[cohorts]]\nname = "{number}"\n' for number in range(200)), "limit is 1,000"),
        ("#" * (MAX_SPEC_BYTES + 1), "larger than the limit"),
    ],
    ids=range(14),
)
def test_a_bad_design_names_its_fault(text, message):
    with pytest.raises(InputError, match=message):
        StudySpec.from_toml(text)


def every_setting(entry, path=()):
    for key, value in entry.items() if isinstance(entry, dict) else enumerate(entry):
        yield (*path, key)
        if isinstance(value, dict | list):
            yield from every_setting(value, (*path, key))


@pytest.mark.parametrize("wrong", [-7, 1e300, float("nan"), "", "x" * 600, [], [[None]], {"a": {}}, None], ids=range(9))
def test_no_refusal_is_in_a_programmers_words(wrong):
    condition = {"column": "age", "operator": ">", "value": 3}
    whole = StudySpec(
        outcomes=[{"name": "y", "column": "y", "cuts": [1, 2]}],
        cohorts=[{"filters": [condition]}],
        candidates=[{"algorithm": "svm", "settings": {"cost": 1}, "recipe": {"bands": {"age": [1]}}}],
        prepare=[{"name": "score", "points": [{"when": [condition], "then": 1}]}],
        reading={"columns": {"age": {}}},
    )
    refusals = []
    for *path, last in every_setting(whole.model_dump(mode="json")):
        fields = whole.model_dump(mode="json")
        reduce(getitem, path, fields)[last] = wrong
        try:
            StudySpec.checked(**fields)
        except InputError as error:
            refusals.append(re.sub(r'"[^"]*"', "", str(error)))
    assert len(refusals) > 10
    assert not [each for each in refusals if re.search(r"Input|valid |tuple|float|_| > |another way", each)]


def test_a_set_or_cohort_with_no_name_is_named_for_its_content():
    sets = '[[predictor_sets]]\n[[predictor_sets]]\ncolumns = ["a", "b"]\n'
    cohort = '[[cohorts]]\nfilters = [{ column = "age", operator = ">=", value = 60 }]\n'
    spec = StudySpec.from_toml(OUTCOME + sets + cohort)
    assert [each.name for each in spec.predictor_sets] == ["All predictors", "2 chosen predictors"]
    assert spec.cohorts[0].name == "age >= 60"
