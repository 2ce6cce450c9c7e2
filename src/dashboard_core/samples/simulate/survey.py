"""A simulated survey with the columns that the CNN-BiLSTM paper lists.

The paper gives the size and says that a quarter were deficient. Every other figure here is invented, so a model's
accuracy on these people says nothing about the paper's.
"""

import numpy as np
import pandas as pd
from numpy.random import Generator

from dashboard_core.arrays import Floats
from dashboard_core.samples.simulate.draws import chance, identifiers, pick, with_gaps, yes_no

MISSING = {"bmi": 0.01, "body_fat_percent": 0.04, "calcium_mg_day": 0.03, "sun_hours_week": 0.02, "lifestyle": 0.02}


def graded_survey(n: int = 1700, seed: int = 1) -> pd.DataFrame:
    rng = np.random.default_rng(seed)
    people = _answers(rng, n)
    people.insert(0, "vitamin_d_ng_ml", _level(rng, people).round(1))
    people.insert(0, "participant_id", identifiers("SIM", n))
    return with_gaps(rng, people, MISSING)


def _answers(rng: Generator, n: int) -> pd.DataFrame:
    age = np.floor(18 + 62 * rng.beta(1.5, 2.2, n))
    sex = pick(rng, {"Female": 0.52, "Male": 0.48}, n)
    bmi = np.exp(rng.normal(3.17, 0.17, n) + 0.002 * age)
    location = pick(rng, {"Urban": 0.45, "Suburban": 0.25, "Rural": 0.3}, n)
    lifestyle = pick(rng, {"Sedentary": 0.4, "Moderately active": 0.38, "Active": 0.22}, n)
    milk = rng.poisson(rng.gamma(2, 2.2, n))
    unwell = chance(rng, 0.3, 0.04 * (age - 43) + 0.06 * (bmi - 26))
    conditions = pick(rng, {"Hypertension": 0.42, "Diabetes": 0.33, "Osteoporosis": 0.15, "Kidney disease": 0.1}, n)
    outdoors = 2.4 + 1.1 * (location == "Rural") + 0.9 * (lifestyle == "Active") + 0.5 * (sex == "Male")
    return pd.DataFrame(
        {
            "age": age,
            "sex": sex,
            "race": pick(rng, {"Asian": 0.55, "White": 0.2, "Black": 0.13, "Other": 0.12}, n),
            "marital_status": np.where(chance(rng, 0.68, 0.06 * (age - 43)), "Married", "Single"),
            "bmi": bmi.round(1),
            "body_fat_percent": np.maximum(
                1.1 * bmi + 0.15 * age - 10 * (sex == "Male") + rng.normal(-2, 3.5, n), 6
            ).round(1),
            "calcium_mg_day": np.round(rng.gamma(7, 75, n) + 42 * milk, -1),
            "dietary_vitamin_d_iu_day": np.round(rng.gamma(2.2, 95, n) + 14 * milk, -1),
            "milk_cups_week": milk,
            "sun_hours_week": rng.gamma(2.4, outdoors).round(1),
            "location": location,
            "season": pick(rng, dict.fromkeys(("Spring", "Summer", "Autumn", "Winter"), 0.25), n),
            "takes_medication": yes_no(chance(rng, 0.12, 2.8 * unwell)),
            "health_condition": np.where(unwell, conditions, "No condition"),
            "lifestyle": lifestyle,
        }
    )


def _level(rng: Generator, people: pd.DataFrame) -> Floats:
    """Sunshine counts for more in summer, so there is an interaction for a flexible model to find."""
    sunshine = people["season"].map({"Spring": 0.9, "Summer": 1.3, "Autumn": 0.8, "Winter": 0.35})
    level = (
        14.8
        + 4.4 * sunshine * np.sqrt(people["sun_hours_week"])
        + 0.021 * people["dietary_vitamin_d_iu_day"]
        - 0.3 * (people["body_fat_percent"] - 28)
        + people["race"].map({"Asian": -1, "White": 3, "Black": -5, "Other": 0})
        - 2 * people["location"].eq("Urban")
        - 2 * people["lifestyle"].eq("Sedentary")
        - 5 * people["health_condition"].isin(["Kidney disease", "Osteoporosis"])
    )
    return np.maximum(level.to_numpy() + rng.normal(0, 7, len(people)), 3)
