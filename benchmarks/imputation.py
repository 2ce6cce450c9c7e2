"""Do pooled intervals cover the true odds ratio? python -m benchmarks.imputation [COHORTS]

Simulated values go missing at random: more often with the outcome, and with a predictor that is always known.
"""

import sys
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from dashboard_core import Pool, open_pool, read_cohort, run_study, simple_spec, table
from dashboard_core.spec import Candidate, Recipe

TRUE_LOG_ODDS_RATIOS = {"known": 0.5, "number": 0.8, "flag": 0.9}
# Training people, the intercept of the outcome, and that of each gap.
SETTINGS = {"small": (300, -1.0, -2.0), "many gaps": (1_000, -1.0, -1.0), "rare outcome": (2_000, -4.0, -1.5)}


def simulated(people: int, outcome: float, gap: float, random: np.random.Generator) -> pd.DataFrame:
    known = random.normal(size=people)
    number, flag = 0.6 * known + 0.8 * random.normal(size=people), random.random(people) < expit(0.7 * known - 0.7)
    frame = pd.DataFrame({"known": known, "number": number, "flag": flag.astype(float)}).round(3)
    event = random.random(people) < expit(outcome + frame @ pd.Series(TRUE_LOG_ODDS_RATIOS))
    for name, slope in (("number", 0.8), ("flag", -0.8)):
        frame[name] = frame[name].mask(random.random(people) < expit(gap + slope * known + event))
    return frame.assign(event=event.astype(int))


def intervals(people: int, outcome: float, gap: float, seed: int, pool: Pool) -> Iterator[dict[str, Any]]:
    """Whether each way of treating the gaps covered each true odds ratio, in one cohort."""
    frame = simulated(2 * people, outcome, gap, np.random.default_rng(seed)).assign(split=["train", "test"] * people)
    spec = simple_spec("event", predictors=list(TRUE_LOG_ODDS_RATIOS), split_column="split", seed=seed)
    spec = spec.changed(candidates=[Candidate(name="logistic", algorithm="logistic", recipe=Recipe(curvature="none"))])
    study = run_study(read_cohort(frame.to_csv(index=False).encode(), name="simulated.csv"), spec, pool=pool)
    pooled = table(study, "odds_ratios")
    ways = {
        "multiple imputation": pooled[["lower", "upper"]],
        "complete cases": pooled[["complete_cases_lower", "complete_cases_upper"]],
        "filled once": table(study, "odds_ratios", imputations=1)[["lower", "upper"]],
    }
    for way, limits in ways.items():
        for name, (lower, upper) in zip(pooled["predictor"], np.log(limits.to_numpy(float)), strict=True):
            yield {"way": way, "predictor": name, "covered": lower <= TRUE_LOG_ODDS_RATIOS[name] <= upper}


def main(cohorts: int = 1_000) -> None:
    with open_pool(1) as pool:
        for setting, sizes in SETTINGS.items():
            found = pd.DataFrame(line for seed in range(cohorts) for line in intervals(*sizes, seed, pool))
            print(setting, found.pivot_table("covered", "way", "predictor").round(3), sep="\n", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
