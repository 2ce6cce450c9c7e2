import numpy as np
import pandas as pd
import pytest

from dashboard_core import InputError, all_samples
from dashboard_core.data.people import find_identifier, suspected_identifiers, weights_of
from tests.cohorts import cohort_from, simulated_frame, visits_frame


def numbered(frame):
    return pd.factorize(frame["record_no"])[0]


@pytest.mark.parametrize(
    "relabel",
    [
        lambda frame: frame["record_no"].rename("k"),
        lambda frame: pd.Series(numbered(frame) + 1, name="k"),
        lambda frame: pd.Series(numbered(frame) * 37 % 1009 + 2000, name="Patient ID"),
        lambda frame: pd.Series([f"P-{number:03}" for number in numbered(frame)], name="k"),
        lambda frame: pd.Series(
            [f"{chr(65 + number % 26)}{'aeiou'[number // 26]}lsen" for number in numbered(frame)], name="k"
        ),
    ],
)
@pytest.mark.parametrize("visits", [2, 6, 120])
def test_people_are_found_however_they_are_labelled_and_ordered(relabel, visits):
    frame = visits_frame(visits=visits)
    labels = relabel(frame)
    shuffled = frame.drop(columns="record_no").join(labels).sample(frac=1, random_state=0)
    assert find_identifier(cohort_from(shuffled)) == labels.name


def test_measurements_sites_and_visit_numbers_are_not_people():
    frame, random = simulated_frame(600).drop(columns="person"), np.random.default_rng(0)
    score, hospital = random.permutation(600) % 40 + 1, random.integers(1, 41, 600)
    frame = frame.assign(
        score=score,
        band=score // 10,
        is_high=score > 30,
        reversed_score=41 - score,
        hospital_id=hospital,
        country=random.choice(list("ABCDE"), 41)[hospital],
        visit_no=np.arange(600) % 20 + 1,
    )
    assert find_identifier(cohort_from(frame)) is None


@pytest.mark.parametrize("sample", all_samples(), ids=lambda sample: sample.key)
def test_no_sample_has_a_suspect(sample):
    assert suspected_identifiers(sample.cohort()) == set()


def test_a_record_number_with_no_fixed_trait_is_only_suspected():
    cohort = cohort_from(visits_frame()[["record_no", "pulse"]])
    assert (find_identifier(cohort), suspected_identifiers(cohort)) == (None, {"record_no"})


@pytest.mark.parametrize(
    ("weights", "message"),
    [([1, -99, 2], "1 negative"), (["a", "b", "a"], "not read as numbers"), ([0, 0, None], "No row")],
)
def test_unusable_weights_are_refused_with_the_cause(weights, message):
    with pytest.raises(InputError, match=message):
        weights_of(cohort_from(pd.DataFrame({"w": weights, "x": [1.5, 2, 3]})), "w")
