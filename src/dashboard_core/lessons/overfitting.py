"""A lesson on fitting many predictors to few people."""

from functools import lru_cache

import numpy as np
from scipy.special import expit

from dashboard_core.arrays import Floats, derive_seed
from dashboard_core.lessons.exhibit import Exhibit, Mark, Numbers, Panel, corners
from dashboard_core.lessons.lesson import Exercise, Lesson, Slider
from dashboard_core.lessons.people import separation, typical_people
from dashboard_core.lessons.views import along_slider
from dashboard_core.stats.auc import auc
from dashboard_core.stats.calibration import calibration_slope
from dashboard_core.stats.held_out import HeldOut
from dashboard_core.stats.regression import fit_regression, with_intercept
from dashboard_core.stats.sample_size import people_needed
from dashboard_core.stats.sampling import Sampling

PREDICTORS = 20
PREVALENCE = 0.2
TRUE_AUC = 0.75
STUDIES = 20
NEW_PEOPLE = 1000
SIZES = Slider("People in each study", 200, 2000, 200, start=200)
# Each predictor is standard normal, and higher by this much in those with the outcome.
EFFECT = separation(TRUE_AUC) / PREDICTORS**0.5
TESTED_ON = ("Its own people", "New people")
PANELS = {
    "auc": (Panel("AUC", "People in the study", "Mean AUC", ",d", ".2f"), (0.65, 0.85), TRUE_AUC),
    "slope": (Panel("Calibration slope", "People in the study", "Mean slope", ",d", ".1f"), (0.3, 1.1), 1),
}


def _study(size: int, seed: int) -> Floats:
    """The AUC and calibration slope of one fitted model, in its own people and in new ones."""
    event = np.arange(size) < size * PREVALENCE
    design = with_intercept(np.random.default_rng(seed).normal(size=(size, PREDICTORS)) + EFFECT * event[:, None])
    fitted = fit_regression(design, event, Sampling.of(size), tolerance=1e-6).coefficients[:, 1]
    new, intercept, slopes = typical_people(NEW_PEOPLE, PREVALENCE), fitted[0], fitted[1:]
    # A weighted sum of normal predictors is normal, so new people need only that sum.
    log_odds = intercept + EFFECT * slopes.sum() * new.event + np.linalg.norm(slopes) * new.noise
    tests = HeldOut.of(event, expit(design @ fitted)), HeldOut.of(new.event, expit(log_odds))
    return np.array([[auc(held).value, calibration_slope(held).value] for held in tests])


@lru_cache(maxsize=len(SIZES.positions))
def on_average(size: float, seed: int) -> Numbers:
    means = np.mean([_study(int(size), derive_seed(seed, "study", study)) for study in range(STUDIES)], axis=0)
    return {name: dict(zip(PANELS, row, strict=True)) for name, row in zip(TESTED_ON, means, strict=True)}


def _fitted(size: float, seed: int) -> Exhibit:
    every = {each: on_average(each, seed) for each in SIZES.positions}
    needed = people_needed(PREDICTORS, (1 - PREVALENCE, PREVALENCE), TRUE_AUC)
    panels = {}
    for metric, (panel, limits, ideal) in PANELS.items():
        panels[panel] = [
            corners((0, SIZES.high), limits),
            Mark("truth", [0, SIZES.high], ideal),
            Mark("guide", [needed, needed], limits),
            Mark("label", needed, np.interp(0.18, (0, 1), limits), text="Riley"),
            *along_slider(every, size, metric),
        ]
    own, new = every[size].values()
    reading = (
        f"Over {STUDIES} studies of {size:,.0f} people, a model averages an AUC of {own['auc']:.3f} in its own people "
        f"and {new['auc']:.3f} in new ones. There its calibration slope is {new['slope']:.2f}: its risks are too "
        "extreme."
    )
    return Exhibit(panels, every[size], reading)


OVERFIT = Lesson(
    key="Overfit",
    title="Many predictors, few people",
    question=f"You fit a logistic regression with {PREDICTORS} predictors to {SIZES.start:g} people, of whom "
    f"{SIZES.start * PREVALENCE:g} have the outcome. In those same people its AUC is over 0.80, though the true risks "
    f"have an AUC of {TRUE_AUC}. What will it score in new people?",
    guesses=("Over 0.80", "About 0.75", "About 0.70"),
    answer="About 0.70",
    slider=SIZES,
    stage=_fitted,
    try_this="Drag right, and the gap closes. At the size that Riley's criteria ask for, the slope is about 0.9.",
    keep="A small study makes a worse model that looks better: work out the sample size, and test on new people.",
    exercise=Exercise(1400, ("auc", "slope")),
)
