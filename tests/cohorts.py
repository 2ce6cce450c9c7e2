"""Small simulated cohorts for tests."""

import numpy as np
import pandas as pd

from dashboard_core.data.read import read_cohort

GRADES = ("Mild", "Moderate", "Severe")
PREDICTORS = ("age", "bmi", "smoker", "region", "noise")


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


def cohort_from(frame):
    return read_cohort(frame.to_csv(index=False).encode(), name="simulated.csv")
