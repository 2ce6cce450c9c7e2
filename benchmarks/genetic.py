"""Genetic, random and full grid search over the same CNN-BiLSTM settings.

python -m benchmarks.genetic survey|nhanes [SEEDS]
"""

import sys
import time
from functools import partial

import pandas as pd

from benchmarks.process import SHARED
from dashboard_core import StudySpec, open_pool, read_cohort, run_study, simple_spec
from dashboard_core.data.cohort import Cohort
from dashboard_core.samples.catalogue import sample
from dashboard_core.workers.pool import Pool
from tests.acceptance.cohorts import AUGMENTED


def survey() -> tuple[Cohort, StudySpec]:
    """The paper's 80/10/10 split, which validates on 170 simulated people."""
    validation = {"method": "holdout", "test_share": 0.1, "tuning_share": 0.1}
    return sample("survey").cohort(), sample("survey").studies["survey_genetic"].changed(validation=validation)


def nhanes() -> tuple[Cohort, StudySpec]:
    """The file's own split, with about 1,000 of its training rows to validate on."""
    spec = simple_spec("vitamin_d_status", predictors=AUGMENTED)
    cohort = read_cohort(SHARED / "cohorts" / "nhanes_vitd_2011_2014.csv")
    return cohort, spec.changed(validation={"split_column": "split", "tuning_share": 0.2})


def search(pool: Pool, cohort: Cohort, spec: StudySpec, **tuner: object) -> dict[str, float]:
    spec = spec.changed(candidates=[{"algorithm": "cnn_bilstm", "tuner": tuner}], reference=None)
    began = time.perf_counter()
    trials = run_study(cohort, spec, pool=pool).fits[0].developments[0].trials
    return {"seconds": time.perf_counter() - began, "fits": len(trials), "log loss": min(each.score for each in trials)}


def main(cohort: Cohort, design: StudySpec, seeds: int) -> None:
    with open_pool(2) as pool:
        # So that both workers have compiled before any tuner is timed.
        search(pool, cohort, design, method="random", trials=6)
        for seed in range(1, seeds + 1):
            run = partial(search, pool, cohort, design.changed(seed=seed))
            runs = {"grid": run(method="grid", effort="thorough"), "genetic": run(method="genetic")}
            runs["random"] = run(method="random", trials=int(runs["genetic"]["fits"]))
            table = pd.DataFrame(runs).T
            table["above the grid"] = table["log loss"] - runs["grid"]["log loss"]
            table["share of its time"] = table["seconds"] / runs["grid"]["seconds"]
            print(f"Seed {seed}\n{table.round(4).to_string()}", flush=True)


if __name__ == "__main__":
    main(*{"survey": survey, "nhanes": nhanes}[sys.argv[1]](), int(sys.argv[2]) if sys.argv[2:] else 3)
