"""Do cross-validated intervals hold their level? python -m benchmarks.coverage [COHORTS]

Each simulated cohort is run with the default tuning and five folds. The truth is how the model kept for scoring does on
10,000 new people. "Unwidened" is the textbook interval on the same risks.
"""

import sys
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from dashboard_core import Study, open_pool, read_cohort, run_study, simple_spec, table
from dashboard_core.evaluation.results import Results
from dashboard_core.stats.auc import auc
from dashboard_core.stats.held_out import HeldOut
from dashboard_core.stats.metrics import METRICS

ALGORITHMS = ("logistic", "lasso", "random_forest", "boosting")
# The SD of the true log odds, which gives a best possible AUC of about 0.5, 0.65 and 0.82.
SIGNALS = {"noise": 0.0, "weak": 0.55, "strong": 1.5}
PEOPLE_AND_PREDICTORS = ((180, 8), (300, 4), (400, 12))
JUDGED = ("auc", "brier", "calibration_intercept", "calibration_slope")
NEW_PEOPLE = 10_000


def simulated(people: int, predictors: int, signal: float, random: np.random.Generator) -> pd.DataFrame:
    """Three of the predictors matter, and about three people in ten have the outcome."""
    x, effects = random.normal(size=(people, predictors)), np.array([1, 0.7, 0.5])
    event = random.random(people) < expit(signal * x[:, :3] @ effects / np.linalg.norm(effects) - 1)
    return pd.DataFrame(x.round(3)).add_prefix("x").assign(event=event.astype(int))


def judge(study: Study, new: pd.DataFrame) -> Iterator[dict[str, Any]]:
    event = new["event"].to_numpy(dtype=bool)
    truths = {fit.name: HeldOut.of(event, fit.model.predict(new)[:, 1]) for fit in study.fits}
    results = Results.of(study, study.task())
    for row in table(study, "performance", metrics=JUDGED).dropna(subset="lower").itertuples():
        metric = METRICS[row.metric]
        if not np.isnan(truth := metric.influence(truths[row.model]).value):
            plain = metric.estimate(results.held_out(row.model).repeats[0])
            covered = {"covers": row.lower <= truth <= row.upper, "unwidened": plain.lower <= truth <= plain.upper}
            yield {"metric": row.metric, "model": row.model, **covered}
    for row in table(study, "comparison", metrics=["auc_difference"]).dropna(subset="lower").itertuples():
        truth = (auc(truths[row.model]) - auc(truths[row.reference])).value
        plain = (
            auc(results.held_out(row.model).repeats[0]) - auc(results.held_out(row.reference).repeats[0])
        ).estimate()
        covered = {"covers": row.lower <= truth <= row.upper, "unwidened": plain.lower <= truth <= plain.upper}
        yield {"metric": row.metric, "model": row.model, **covered}


def main(cohorts: str = "300") -> None:
    rows, leads, backwards = [], [], []
    with open_pool() as pool:
        for seed in range(int(cohorts)):
            for place, (name, signal) in enumerate(SIGNALS.items()):
                random, (people, predictors) = np.random.default_rng([seed, place]), PEOPLE_AND_PREDICTORS[seed % 3]
                cohort, new = (simulated(size, predictors, signal, random) for size in (people, NEW_PEOPLE))
                spec = simple_spec("event", algorithms=ALGORITHMS, validation="cv", seed=seed)
                study = run_study(read_cohort(cohort), spec, pool=pool)
                rows += [{"signal": name, **row} for row in judge(study, new)]
                if not signal:
                    leads.append("The lead is more than noise" in table(study, "verdict")["headline"].tolist())
                    backwards.append(table(study, "cautions")["caution"].str.contains("backwards").any())
    found = pd.DataFrame(rows).groupby(["metric", "model", "signal"], sort=False).mean().unstack("signal")
    print(f"Per cent of 95% intervals that hold the truth, in {cohorts} simulated cohorts of each signal")
    print((100 * found.sort_index(level="metric", sort_remaining=False)).round(1).to_string())
    print(f'On noise, "The lead is more than noise": {np.mean(leads):.1%} of cohorts')
    print(f'On noise, any of the four models "ranks people backwards": {np.mean(backwards):.1%} of cohorts')


if __name__ == "__main__":
    main(*sys.argv[1:])
