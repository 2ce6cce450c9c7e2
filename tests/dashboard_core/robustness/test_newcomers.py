"""A validation counts only people whom the original study did not have."""

import numpy as np
import pandas as pd
import pytest

from dashboard_core import Matching, UnmatchedError, open_study, study_bytes, table, validate
from dashboard_core.robustness.overlap import original_rows
from tests.cohorts import PREDICTORS, cohort_from, simulated_frame

NEW = simulated_frame(150, seed=9).assign(person=lambda people: "9" + people["person"])
BOTH = pd.concat([simulated_frame(), NEW], ignore_index=True)


def areas(study):
    return table(study, "performance", metrics=["auc"])["estimate"].tolist()


@pytest.mark.parametrize(
    "alter",
    [
        lambda frame: frame.drop(columns="person").sample(frac=1, random_state=0),
        lambda frame: frame.assign(person=[f"X{row}" for row in frame.index], site="E").iloc[300:],
        lambda frame: frame.assign(bmi=frame["bmi"] + 0.1 * (frame.index < 600)).iloc[::-1],
    ],
    ids=["no identifier", "renumbered", "measured again"],
)
def test_the_originals_people_are_left_out_and_counted(binary_study, alter):
    frame = alter(BOTH)
    found = open_study(study_bytes(validate(binary_study, frame.to_csv(index=False).encode())))
    assert areas(found) == pytest.approx(areas(validate(binary_study, NEW)))
    flow = {step.reason: step.excluded for step in found.task().flow}
    assert flow["Trained the models"] == frame.index.isin(binary_study.task().model_rows).sum()
    assert sum(flow.values()) == len(frame) - 150


def test_the_same_file_gives_the_held_out_results_or_none(binary_study, cv_study):
    again = validate(binary_study, simulated_frame())
    assert areas(again) == pytest.approx(areas(binary_study))
    assert "no external validation" in again.task().warnings[0]
    with pytest.raises(UnmatchedError, match="--keep-overlap"):
        validate(cv_study, simulated_frame())
    assert "flatter" in validate(cv_study, simulated_frame(), matching=Matching(keep_overlap=True)).task().warnings[0]


def test_three_shared_people_are_found_among_strangers():
    original = simulated_frame().drop(columns="person")
    second = pd.concat([NEW.drop(columns="person"), original.iloc[[5, 50, 500]]])
    rows = original_rows(cohort_from(original), cohort_from(second), PREDICTORS, (), None)
    assert rows.tolist() == [-1] * 150 + [5, 50, 500]


def ticks(rows, columns, random):
    """Yes-or-no answers that go together, and an age."""
    frailty = random.normal(size=(rows, 1))
    frame = pd.DataFrame((frailty + 0.6 * random.normal(size=(rows, columns)) > 1).astype(int)).add_prefix("has_")
    return frame.assign(age=(60 + 5 * frailty).round())


@pytest.mark.parametrize("seed", range(20))
def test_rows_that_are_alike_by_nature_are_strangers(seed):
    random = np.random.default_rng(seed)
    columns = random.integers(1, 30)
    original, second = (cohort_from(ticks(random.integers(40, 2000), columns, random)) for _ in range(2))
    assert (original_rows(original, second, list(original.frame), (), None) == -1).all()


def test_a_whole_file_of_few_categories_is_found_by_its_order():
    random = np.random.default_rng(0)
    original, others = ticks(300, 2, random).drop(columns="age"), ticks(100, 2, random).drop(columns="age")
    rows = original_rows(cohort_from(original), cohort_from(pd.concat([others, original])), ["has_0"], (), None)
    assert rows.tolist() == [-1] * 100 + list(range(300))
