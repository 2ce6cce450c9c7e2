from pathlib import Path

import pytest

from dashboard_core import open_pool, run_study, simple_spec
from tests import every_chart
from tests.cohorts import FOLLOW_UP, GRADES, PREDICTORS, cohort_from, followed_frame, simulated_frame

QUICK = {"predictors": PREDICTORS, "algorithms": ("logistic", "lasso", "random_forest", "boosting"), "effort": "quick"}


@pytest.fixture(scope="session", autouse=True)
def keep_out_of_the_users_workspaces(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("COHORTBENCH_FOLDER", str(tmp_path_factory.mktemp("workspaces")))
        yield


@pytest.fixture(scope="session")
def shared():
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "cohorts").is_dir():
        pytest.skip("the public cohorts are not beside this checkout")
    return folder


@pytest.fixture(scope="session")
def pool():
    with open_pool(2) as workers:
        yield workers


@pytest.fixture(scope="session")
def cohort():
    return cohort_from(simulated_frame())


@pytest.fixture(scope="session")
def binary_study(cohort, pool):
    return run_study(cohort, simple_spec("marker", below=45, validation="holdout", **QUICK), pool=pool)


@pytest.fixture(scope="session")
def graded_study(cohort, pool):
    return run_study(cohort, simple_spec("grade", grades=GRADES, validation="holdout", **QUICK), pool=pool)


@pytest.fixture(scope="session")
def cv_study(cohort, pool):
    """Three folds, repeated twice."""
    spec = simple_spec("event", **{**QUICK, "algorithms": ("logistic", "lasso")})
    return run_study(cohort, spec.changed(validation={"method": "cv", "folds": 3, "repeats": 2}), pool=pool)


@pytest.fixture(scope="session")
def crowded_studies(pool):
    return every_chart.crowded_studies(pool)


@pytest.fixture(scope="session")
def cox_study(pool):
    """Relapse by 5 years, with death competing."""
    spec = simple_spec("status", **FOLLOW_UP, predictors=("age", "smoker"), algorithms=["cox"], validation="cv")
    return run_study(cohort_from(followed_frame(1500)), spec, pool=pool)
