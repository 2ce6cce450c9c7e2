"""Women followed after surgery for breast cancer, until a recurrence, death without one, or the end of the study.

Every figure is invented. Older women die first more often, so treating death as censoring overstates their risk.
"""

import numpy as np
import pandas as pd
from numpy.random import Generator

from dashboard_core.arrays import Floats
from dashboard_core.samples.simulate.draws import chance, identifiers, pick, with_gaps, yes_no

MISSING = {"bmi": 0.04, "ki67_percent": 0.08, "grade": 0.02}
STATUSES = np.array(["Censored", "Recurrence", "Died without recurrence"])


def after_surgery(n: int = 3000, seed: int = 1) -> pd.DataFrame:
    rng = np.random.default_rng(seed)
    women = _at_surgery(rng, n)
    # They join over nine years, the study closes three years after the last, and a few move away.
    last_seen = np.minimum(rng.uniform(3, 12, n), rng.exponential(40, n))
    ends = np.array([last_seen, _years_to_recurrence(rng, women), _years_to_death(rng, women)])
    women.insert(0, "years_followed", np.maximum(ends.min(axis=0).round(2), 0.01))
    women.insert(0, "status", STATUSES[ends.argmin(axis=0)])
    women.insert(0, "patient_id", identifiers("SIM", n))
    return with_gaps(rng, women, MISSING)


def _at_surgery(rng: Generator, n: int) -> pd.DataFrame:
    age, aggression = np.floor(32 + 60 * rng.beta(3.2, 2.6, n)), rng.normal(size=n)
    size = np.exp(rng.normal(2.95, 0.45, n) + 0.18 * aggression)
    has_nodes = chance(rng, 0.38, 0.5 * aggression + 0.9 * np.log(size / 20))
    return pd.DataFrame(
        {
            "age": age,
            "bmi": np.exp(rng.normal(3.27, 0.16, n)).round(1),
            "smoking": pick(rng, {"Never": 0.56, "Former": 0.29, "Current": 0.15}, n),
            "diabetes": yes_no(chance(rng, 0.1, 0.04 * (age - 65))),
            "heart_disease": yes_no(chance(rng, 0.12, 0.07 * (age - 65))),
            "found_by_screening": yes_no(chance(rng, 0.42, -1.2 * np.log(size / 20))),
            "tumour_size_mm": size.round(),
            "positive_nodes": has_nodes * rng.geometric(0.3, n),
            "grade": np.array(["I", "II", "III"])[np.digitize(aggression + rng.normal(0, 0.8, n), [-1.1, 0.6])],
            "histology": pick(rng, {"Ductal": 0.76, "Lobular": 0.15, "Other": 0.09}, n),
            "oestrogen_receptor": np.where(chance(rng, 0.82, -0.8 * aggression), "Positive", "Negative"),
            "her2": np.where(chance(rng, 0.14, 0.5 * aggression), "Positive", "Negative"),
            "ki67_percent": np.minimum(np.exp(rng.normal(2.9, 0.5, n) + 0.4 * aggression), 95).round(),
            "vascular_invasion": yes_no(chance(rng, 0.15, 0.4 * aggression + 0.9 * has_nodes)),
        }
    )


def _years_to_recurrence(rng: Generator, women: pd.DataFrame) -> Floats:
    """Tumours with no oestrogen receptor recur early, so their hazards are not proportional."""
    log_hazard = (
        0.5 * np.log1p(women["positive_nodes"])
        + 0.55 * np.log(women["tumour_size_mm"] / 20)
        + women["grade"].map({"I": -0.45, "II": 0, "III": 0.3})
        + 0.25 * np.log(women["ki67_percent"] / 18)
        + 0.04 * np.maximum(50 - women["age"], 0)
        + 0.3 * women["vascular_invasion"].eq("Yes")
        + 0.2 * women["her2"].eq("Positive")
    )
    is_negative = women["oestrogen_receptor"].eq("Negative").to_numpy()
    by_five_years = np.where(is_negative, 0.2, 0.13) * np.exp(log_hazard.to_numpy())
    return 5 * (rng.exponential(size=len(women)) / by_five_years) ** (1 / np.where(is_negative, 0.85, 1.25))


def _years_to_death(rng: Generator, women: pd.DataFrame) -> Floats:
    log_hazard = (
        0.095 * (women["age"] - 65)
        + 0.6 * women["heart_disease"].eq("Yes")
        + 0.45 * women["diabetes"].eq("Yes")
        + 0.6 * women["smoking"].eq("Current")
    )
    return np.log1p(0.095 * rng.exponential(size=len(women)) / (0.011 * np.exp(log_hazard.to_numpy()))) / 0.095
