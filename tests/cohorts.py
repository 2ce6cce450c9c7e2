"""Small simulated cohorts for tests."""

import numpy as np
import pandas as pd

from dashboard_core.data.read import read_cohort
from dashboard_core.outcomes.observed import Observed
from dashboard_core.stats.sampling import Sampling

GRADES = ("Mild", "Moderate", "Severe")
PREDICTORS = ("age", "bmi", "smoker", "region", "noise")
FOLLOW_UP = {"event": "relapse", "competing": ["death"], "time": "followed", "horizon": 5, "time_unit": "years"}


def simulated_frame(n=600, seed=0):
    """`event` is `marker` below 45, and `grade` is `marker` cut at 55 and 42. `noise` and `site` predict nothing."""
    random = np.random.default_rng(seed)
    age, bmi = random.normal(60, 10, n).round(), random.normal(27, 4, n).round(1)
    smoker, region = random.choice(["No", "Yes"], n, p=[0.7, 0.3]), random.choice(["East", "North", "South"], n)
    effect = -0.5 * (age - 60) - (bmi - 27) - 6 * (smoker == "Yes") + 4 * (region == "South")
    marker = (50 + effect + random.normal(0, 9, n)).round(1)
    return pd.DataFrame(
        {
            "person": [f"{number:05}" for number in range(n)],
            "age": age,
            "bmi": np.where(random.random(n) < 0.05, np.nan, bmi),
            "smoker": smoker,
            "region": np.where(random.random(n) < 0.03, None, region),
            "noise": random.normal(size=n).round(3),
            "site": random.choice(list("ABCD"), n),
            "marker": marker,
            "event": (marker < 45).astype(int),
            "grade": np.select([marker >= 55, marker >= 42], GRADES[:2], GRADES[2]),
        }
    )


def followed_frame(n=600, seed=0):
    """`followed` for some years, until a `status`. Relapse goes with age and smoking, and death with age."""
    frame, random = simulated_frame(n, seed), np.random.default_rng(seed + 1)
    decades = (frame["age"] - 60) / 10
    hazards = [np.full(n, 0.07), 0.08 * np.exp(decades + 1.2 * (frame["smoker"] == "Yes")), 0.03 * np.exp(decades / 2)]
    ends = random.exponential(1 / np.array(hazards))
    return frame.assign(
        followed=ends.min(axis=0).round(2), status=np.array(["censored", "relapse", "death"])[ends.argmin(axis=0)]
    )


def incidence(people, horizon=5):
    """The Aalen-Johansen risk of relapse in some of `followed_frame`, by statsmodels."""
    from statsmodels.duration.survfunc import CumIncidenceRight

    # Its variance is undefined at the last time.
    with np.errstate(all="ignore"):
        found = CumIncidenceRight(people["followed"], people["status"].map({"censored": 0, "relapse": 1, "death": 2}))
    return found.cinc[0][found.times <= horizon][-1]


def cohort_from(frame):
    return read_cohort(frame.to_csv(index=False).encode(), name="simulated.csv")


def observed(labels, class_count=2, **sampling):
    return Observed(labels, class_count, Sampling.of(len(labels), **sampling))


def visits_frame(people=60, visits=6, seed=0):
    """Several rows a person. `infected` is chance, and like `age` and `sex` it never changes for a person."""
    random = np.random.default_rng(seed)
    once = pd.DataFrame(
        {
            "record_no": [f"00{number}" for number in random.choice(9 * 10**7, people, replace=False) + 10**7],
            "age": random.integers(30, 90, people),
            "sex": random.choice(["Female", "Male"], people),
            "infected": random.permutation(people) % 2,
        }
    )
    rows = once.loc[once.index.repeat(visits)].reset_index(drop=True)
    return rows.assign(pulse=random.normal(75, 9, len(rows)).round(1))
