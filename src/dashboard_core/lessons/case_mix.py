"""A lesson in which one true model has different AUCs in two clinics."""

from functools import lru_cache

import numpy as np
from scipy.special import expit, logit

from dashboard_core.arrays import Floats
from dashboard_core.lessons.exhibit import Exhibit, Mark, Panel, corners
from dashboard_core.lessons.lesson import Exercise, Lesson, Slider
from dashboard_core.lessons.views import CALIBRATION, ROC, Judged, calibration_marks, only, roc_marks

PEOPLE = 4000
MIDDLE_AGE, RISK_THERE, LOG_ODDS_A_YEAR = 60, 0.25, 0.075
REACH = Slider(f"Second clinic: years either side of {MIDDLE_AGE}", 2, 30, 2, start=10)
BY_AGE = Panel("One model, two clinics", "Age", "Risk", "d")


def _true_risk(age: Floats) -> Floats:
    return expit(logit(RISK_THERE) + LOG_ODDS_A_YEAR * (age - MIDDLE_AGE))


def _ages(reach: float, count: int) -> Floats:
    return np.linspace(MIDDLE_AGE - reach, MIDDLE_AGE + reach, count)


@lru_cache(maxsize=len(REACH.positions))
def _clinic(reach: float) -> Judged:
    risk = _true_risk(_ages(reach, PEOPLE))
    # An event each time that the risks add up to another one: just as many as expected at every age.
    return Judged(np.diff(risk.cumsum().round(), prepend=0) > 0, risk)


def _mixed(reach: float, _seed: int) -> Exhibit:
    reaches = {"First clinic": REACH.high, "Second clinic": reach}
    clinics = [_clinic(each) for each in reaches.values()]
    by_age = [corners((MIDDLE_AGE - REACH.high, MIDDLE_AGE + REACH.high), (0, 1))]
    for place, each in enumerate(reaches.values()):
        ages = _ages(each, 21)
        by_age += [Mark("band", ages, 0, place, _true_risk(ages)), Mark("line", ages, _true_risk(ages), place)]
    numbers = {
        name: only(clinic.summary, "auc", "mean_risk", "observed", "slope")
        for name, clinic in zip(reaches, clinics, strict=True)
    }
    first, second = numbers.values()
    reading = (
        f"At ages {MIDDLE_AGE - reach:g} to {MIDDLE_AGE + reach:g} the AUC is {second['auc']:.3f}, against "
        f"{first['auc']:.3f} in the first clinic. The risks are right in both."
    )
    return Exhibit({BY_AGE: by_age, ROC: roc_marks(clinics), CALIBRATION: calibration_marks(clinics)}, numbers, reading)


CASE_MIX = Lesson(
    key="Case mix",
    title="One model, two clinics",
    question="A model gives the true risk at every age. In a clinic for ages 30 to 90, its AUC is 0.80. It is just as "
    "true in a second clinic, for ages 50 to 70. What is its AUC there?",
    guesses=("Lower", "The same", "Higher"),
    answer="Lower",
    slider=REACH,
    stage=_mixed,
    try_this="Drag left: the more alike the patients, the harder they are to tell apart.",
    keep="An AUC belongs to a model and its patients together: a lower one need not mean a worse model.",
    exercise=Exercise(2, ("auc", "slope")),
)
