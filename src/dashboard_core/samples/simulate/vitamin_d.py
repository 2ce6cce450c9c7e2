"""Simulated older adults, shaped like the cohort of the vitamin D paper.

The paper gives the size, mean age, share of women, shares below 50 and 25 nmol/L, the AUCs and which predictors
mattered most. Every other figure here is invented.
"""

import numpy as np
import pandas as pd
from numpy.random import Generator

from dashboard_core.arrays import Floats
from dashboard_core.samples.simulate.draws import chance, identifiers, pick, with_gaps, yes_no

AMPLITUDE_NMOL_L = 11.0
PEAK_DAY = 55  # Late February: the end of a southern summer.

ETHNICITY = {"European or other": 0.83, "Maori": 0.055, "Pacific": 0.065, "South Asian": 0.05}
MARITAL_STATUS = {"Married or partnered": 0.74, "Separated": 0.11, "Widowed": 0.09, "Never partnered": 0.06}
MISSING = {
    "deprivation_decile": 0.004,
    "bmi": 0.005,
    "systolic_bp": 0.003,
    "smoking": 0.004,
    "sun_hours_day": 0.02,
    "vigorous_activity_hours_week": 0.05,
    "alcohol": 0.01,
    "albumin_g_l": 0.015,
    "creatinine_umol_l": 0.015,
}


def older_adults(n: int = 5106, seed: int = 1) -> pd.DataFrame:
    rng = np.random.default_rng(seed)
    people = _from_interview(rng, _from_records(rng, n))
    drawn = pd.Timestamp("2011-04-05") + pd.to_timedelta(rng.integers(0, 580, n), unit="D")
    season = AMPLITUDE_NMOL_L * np.cos(2 * np.pi * (drawn.day_of_year.to_numpy() - PEAK_DAY) / 365.25)
    measured = np.maximum(_year_round_level(rng, people) + season, 4)
    people.insert(0, "participant_id", identifiers("SIM", n))
    people.insert(1, "vitamin_d_nmol_l", measured.round(1))
    people.insert(2, "blood_draw_date", drawn.strftime("%Y-%m-%d"))
    return with_gaps(rng, people, MISSING)


def _from_records(rng: Generator, n: int) -> pd.DataFrame:
    """The simple predictors: those that a general practice already holds."""
    age = np.floor(50 + 35 * rng.beta(1.6, 1.73, n))
    decades = (age - 66) / 10
    ethnicity = pick(rng, ETHNICITY, n)
    minority = ethnicity != "European or other"
    bmi = np.exp(rng.normal(3.31, 0.15, n) + 0.14 * np.isin(ethnicity, ["Maori", "Pacific"]))
    weight = (bmi - 28) / 5
    systolic = np.round(rng.normal(139, 18, n) + 4 * decades + 2 * weight)
    treated = chance(rng, 0.36, 0.6 * decades + 0.4 * weight)
    return pd.DataFrame(
        {
            "age": age,
            "sex": pick(rng, {"Female": 0.42, "Male": 0.58}, n),
            "ethnicity": ethnicity,
            "deprivation_decile": np.ceil(10 * rng.beta(0.9 + 0.9 * minority, 1.3)),
            "bmi": bmi.round(1),
            "systolic_bp": systolic,
            "hypertension": yes_no(treated | (systolic >= 140)),
            "bp_medication": yes_no(treated),
            "diabetes": yes_no(chance(rng, 0.07, 0.5 * weight + 1.1 * minority)),
            "cardiovascular_disease": yes_no(chance(rng, 0.11, 0.6 * decades + 0.5 * treated)),
            "urgent_asthma_treatment": yes_no(rng.random(n) < 0.03),
            "bronchitis_or_emphysema": yes_no(chance(rng, 0.04, 0.3 * decades)),
            "smoking": pick(rng, {"Never": 0.51, "Former": 0.43, "Current": 0.06}, n),
        }
    )


def _from_interview(rng: Generator, people: pd.DataFrame) -> pd.DataFrame:
    """Adds the predictors that need an interview or a blood test."""
    n = len(people)
    male, minority = people["sex"].eq("Male"), people["ethnicity"].ne("European or other")
    decades = (people["age"] - 66) / 10
    frailty = rng.normal(size=n) + 0.5 * people["diabetes"].eq("Yes") + 0.5 * people["cardiovascular_disease"].eq("Yes")
    thirst = rng.normal(size=n) + 0.3 * male - 0.9 * minority
    active = chance(rng, 0.6, (-0.3 * decades - 0.4 * frailty).to_numpy())
    return people.assign(
        marital_status=pick(rng, MARITAL_STATUS, n),
        general_health=np.select([frailty < 0.6, frailty < 1.7], ["Excellent or very good", "Good"], "Fair or poor"),
        vitamin_d_supplement=yes_no(chance(rng, 0.11, -0.7 * male.to_numpy())),
        sun_hours_day=np.minimum(rng.gamma(2.2, 0.65 + 0.2 * male), 9).round(1),
        vigorous_activity_hours_week=np.minimum(np.ceil(rng.exponential(2.8, n)), 20) * active,
        alcohol=np.select([thirst < -1.1, thirst < -0.1], ["Not in the past year", "Monthly"], "Weekly or more"),
        albumin_g_l=np.round(rng.normal(43, 2.4, n) - 0.6 * decades - 0.3 * frailty),
        creatinine_umol_l=np.round(np.exp(rng.normal(4.28, 0.17, n) + 0.2 * male + 0.04 * decades)),
    )


def _year_round_level(rng: Generator, people: pd.DataFrame) -> Floats:
    """Effects add up on the square-root scale, which gives the marker its usual skew."""
    root = (
        7.2
        + people["ethnicity"].map({"European or other": 0, "Maori": -0.35, "Pacific": -0.6, "South Asian": -1.6})
        - 0.045 * (people["bmi"] - 28)
        - 0.02 * (people["deprivation_decile"] - 5)
        + 0.18 * people["sex"].eq("Male")
        - 0.15 * people["diabetes"].eq("Yes")
        - 0.3 * people["smoking"].eq("Current")
        + 1.1 * (1 - np.exp(-people["sun_hours_day"] / 1.2))
        + 0.15 * np.sqrt(people["vigorous_activity_hours_week"])
        + 0.55 * people["vitamin_d_supplement"].eq("Yes")
        - 0.45 * people["alcohol"].eq("Not in the past year")
        - 0.2 * people["general_health"].eq("Fair or poor")
        + 0.03 * (people["albumin_g_l"] - 43)
        + 0.6 * np.log(people["creatinine_umol_l"] / 80)
    )
    return np.square(root.to_numpy() + rng.normal(0, 1.2, len(people)))
