"""Genetic, random and full grid search over the same CNN-BiLSTM settings: python -m benchmarks.genetic [SEEDS]"""

import sys
import time

import pandas as pd

from dashboard_core import StudySpec, open_pool, run_study
from dashboard_core.data.samples import sample
from dashboard_core.running.pool import Pool


def search(pool: Pool, spec: StudySpec, **tuner: object) -> dict[str, float]:
    cohort, candidate = sample("survey").cohort(), {"algorithm": "cnn_bilstm", "tuner": tuner}
    began = time.perf_counter()
    trials = (
        run_study(cohort, spec.changed(candidates=[candidate], reference=None), pool=pool)
        .fits[0]
        .developments[0]
        .trials
    )
    return {"seconds": time.perf_counter() - began, "fits": len(trials), "log loss": min(each.score for each in trials)}


def main(seeds: int) -> None:
    validation = {"method": "holdout", "test_share": 0.1, "tuning_share": 0.1}
    design = sample("survey").studies["survey_genetic"].changed(validation=validation)
    with open_pool(2) as pool:
        # So that both workers have compiled before any tuner is timed.
        search(pool, design, method="random", trials=6)
        for seed in range(1, seeds + 1):
            spec = design.changed(seed=seed)
            runs = {"grid": search(pool, spec, effort="thorough"), "genetic": search(pool, spec, method="genetic")}
            runs["random"] = search(pool, spec, method="random", trials=int(runs["genetic"]["fits"]))
            table = pd.DataFrame(runs).T
            table["above the grid"] = table["log loss"] - runs["grid"]["log loss"]
            table["share of its time"] = table["seconds"] / runs["grid"]["seconds"]
            print(f"Seed {seed}\n{table.round(4).to_string()}", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 3)
