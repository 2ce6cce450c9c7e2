"""Does the first wave show a wrong guess at uptake, and does the new plan hold? Run with `python -m benchmarks.waves`.

Everything is simulated. The records drift from the study by as much as is usual, and uptake is half the guess.
"""

import numpy as np
import pandas as pd
from scipy.special import expit

from dashboard_core.evaluation.risks import EventRisks
from dashboard_core.screening.answer import progress_in_words
from dashboard_core.screening.planner import Planner
from dashboard_core.screening.population import Population
from dashboard_core.screening.waves import Wave
from dashboard_core.stats.drift import USUAL
from dashboard_core.stats.held_out import HeldOut
from dashboard_core.stats.screening import Recruitment

HELD_OUT, CENTRE = 2000, -2.2
TRIAL = Recruitment(100_000, 250, 0.25, 2, 40)


def one_trial(random: np.random.Generator) -> dict[str, float]:
    stated = expit(random.normal(-3, 1.1, HELD_OUT))
    held = HeldOut.of(random.random(HELD_OUT) < stated, stated)
    people = Population(EventRisks("true", np.arange(HELD_OUT), (held,)))
    mix, level, slope = random.normal(0, [USUAL.mix, USUAL.level, USUAL.slope])
    odds = -np.sort(-random.normal(-3 + mix, 1.1, TRIAL.records))
    comes = random.random(odds.size) < TRIAL.uptake / 2
    joins = comes & (random.random(odds.size) < expit(odds + level + slope * (odds - CENTRE)))
    first = Planner(people, TRIAL).plan().iloc[0]
    size = int(first["next_wave"])
    revised = Planner(people, TRIAL, (Wave(size, int(comes[:size].sum()), int(joins[:size].sum())),))
    plan = revised.plan().iloc[0]
    return {
        "noticed": "clearly below" in progress_in_words(revised),
        "first_stated": first["chance_of_target"],
        "first_reached": joins[expit(odds) >= first["threshold"]].sum() >= TRIAL.target,
        "revised_stated": plan["chance_of_target"],
        "revised_reached": joins[expit(odds) >= plan["threshold"]].sum() >= TRIAL.target,
    }


def simulate(trials: int) -> pd.Series:
    random = np.random.default_rng(0)
    return pd.DataFrame([one_trial(random) for _ in range(trials)]).mean()


if __name__ == "__main__":
    print(simulate(500).round(3).to_string())
