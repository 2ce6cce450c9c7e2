import numpy as np
import pandas as pd
import pytest

from dashboard_core import plan_study, simple_spec
from dashboard_core.data.copies import copies_in
from tests.cohorts import cohort_from


@pytest.mark.parametrize("seed", range(4))
def test_copied_rows_stay_on_one_side_even_under_new_record_numbers(seed):
    random = np.random.default_rng(seed)
    once = pd.DataFrame(random.normal(size=(150, 4)).round(2)).add_prefix("x").assign(y=np.arange(150) < 20)
    original = random.permutation(once.index.repeat(np.where(once["y"], 6, 1)))
    cohort = cohort_from(once.loc[original].assign(record=np.arange(250) + 1))
    task = plan_study(cohort, simple_spec("y")).task()
    assert all(not set(original[split.train]) & set(original[split.test]) for split in task.splits)
    assert "100 rows are exact copies" in task.warnings[0]
    assert not plan_study(cohort, simple_spec("y", independent_rows=True)).task().warnings


@pytest.mark.parametrize("seed", range(25))
def test_rows_that_a_few_categories_make_alike_are_not_copies(seed):
    random = np.random.default_rng(seed)
    size, common = random.integers(60, 3000), random.normal(size=3000)
    columns = {
        f"x{place}": np.digitize(common[:size] + random.normal(size=size), np.linspace(-1, 1, random.integers(1, 9)))
        for place in range(random.integers(3, 9))
    }
    assert copies_in(cohort_from(pd.DataFrame(columns).assign(band=columns["x0"] // 2))) is None


def test_a_heap_of_blank_rows_is_not_copies():
    values = np.random.default_rng(0).normal(size=(600, 4)).round(2)
    values[:200] = 0
    assert copies_in(cohort_from(pd.DataFrame(values).add_prefix("x"))) is None
