"""Lessons on copying the people who have a rare outcome."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from dashboard_core.arrays import Flags, Floats, Ints
from dashboard_core.lessons.exhibit import Exhibit, Numbers, Panel, corners
from dashboard_core.lessons.lesson import Exercise, Lesson, Slider
from dashboard_core.lessons.people import draw_people, recalibrate, typical_people
from dashboard_core.lessons.views import Judged, along_slider, four_views
from dashboard_core.stats.auc import auc
from dashboard_core.stats.held_out import HeldOut
from dashboard_core.stats.thresholds import Ranking

PREVALENCE = 0.1
THRESHOLD = 0.2
PEOPLE = 4000
TRUE_AUC = 0.8
TEST_SHARE = 0.3
NOISE_COLUMNS = 5
# Nine copies of one person in ten make the classes equal.
COPIES = Slider("Copies of each person with the outcome", 1, 9, 1, start=9)
LEAK_PANELS = {
    "accuracy": Panel("Accuracy", "Copies", "On the test set", "d"),
    "sensitivity": Panel("Cases found", "Copies", "Sensitivity", "d"),
    "auc": Panel("AUC", "Copies", "On the test set", "d", ".1f"),
}


def _with_copies(rows: Ints, event: Flags, copies: int) -> Ints:
    return rows.repeat(np.where(event[rows], copies, 1))


@lru_cache(maxsize=len(COPIES.positions))
def _trained(copies: int, seed: int) -> Judged:
    train, test = draw_people(PEOPLE, PREVALENCE, seed, round(PEOPLE * PREVALENCE)), typical_people(PEOPLE, PREVALENCE)
    rows, truth = _with_copies(np.arange(PEOPLE), train.event, copies), test.true_risk(TRUE_AUC)
    # The true log odds are a straight line in the one predictor, so this is that predictor's logistic regression.
    risk = recalibrate(train.event[rows], train.true_risk(TRUE_AUC)[rows], truth)
    assert risk is not None
    return Judged(test.event, risk, truth)


def _inflated(copies: float, seed: int) -> Exhibit:
    models = {"Left alone": _trained(1, seed), "Oversampled": _trained(int(copies), seed)}
    exhibit = four_views(models, THRESHOLD, PREVALENCE)
    plain, copied = exhibit.numbers.values()
    return replace(
        exhibit,
        reading=f"The oversampled model predicts {copied['mean_risk']:.0%} on average, where {copied['observed']:.0%} "
        f"have the outcome. Its AUC is {copied['auc']:.3f}, against {plain['auc']:.3f} without the copies.",
    )


@lru_cache(maxsize=len(COPIES.positions))
def _both_orders(copies: int, seed: int) -> Numbers:
    rng = np.random.default_rng(seed)
    noise, event = rng.normal(size=(PEOPLE, NOISE_COLUMNS)), rng.random(PEOPLE) < PREVALENCE

    def split(rows: Ints) -> list[Ints]:
        return np.split(np.random.default_rng(seed).permutation(rows), [round(rows.size * (1 - TEST_SHARE))])

    train, test = split(np.arange(PEOPLE))
    return {
        "Split, then copy": _nearest_neighbour(noise, event, _with_copies(train, event, copies), test),
        "Copy, then split": _nearest_neighbour(noise, event, *split(_with_copies(np.arange(PEOPLE), event, copies))),
    }


def _nearest_neighbour(x: Floats, event: Flags, train: Ints, test: Ints) -> dict[str, float]:
    """Gives each test row the outcome of the training row most like it, as any flexible model can learn to."""
    from scipy.spatial import KDTree

    risk = event[train][KDTree(x[train]).query(x[test])[1]].astype(float)
    held = HeldOut.of(event[test], risk)
    return {
        **{
            metric: np.divide(*Ranking(held).counts(0.5).effective(metric)).item()
            for metric in ("accuracy", "sensitivity")
        },
        "auc": auc(held).value,
        "seen": float(np.isin(test[event[test]], train).mean()),
    }


def _leaked(copies: float, seed: int) -> Exhibit:
    every = {each: _both_orders(int(each), seed) for each in COPIES.positions}
    frame, numbers = corners((COPIES.low, COPIES.high), (0, 1)), every[copies]
    panels = {panel: [frame, *along_slider(every, copies, metric)] for metric, panel in LEAK_PANELS.items()}
    honest, leaky = numbers.values()
    reading = (
        f"Copying first, {leaky['seen']:.0%} of the test set's cases were also in training, and pure noise scores an "
        f"accuracy of {leaky['accuracy']:.0%} and an AUC of {leaky['auc']:.2f}. Splitting first, it scores "
        f"{honest['accuracy']:.0%} and {honest['auc']:.2f}."
    )
    return Exhibit(panels, numbers, reading)


INFLATION = Lesson(
    key="Oversample",
    title="Balance the classes",
    question="One patient in ten has the outcome. To balance the classes, you copy those patients in the training "
    "set until they make up half of it. What does that do to a logistic regression?",
    guesses=("Its risks become too high", "Its AUC improves", "Nothing"),
    answer="Its risks become too high",
    slider=COPIES,
    stage=_inflated,
    try_this="Drag left to one copy, which is the data as they came.",
    keep="Oversampling teaches a model the wrong prevalence; to find more cases, lower the threshold.",
    exercise=Exercise(3, ("auc", "mean_risk")),
)
LEAK = Lesson(
    key="Leak",
    title="Oversample, then split",
    question="Your predictors are pure noise. You copy the rare cases until the classes are equal, then split into "
    "training and test sets, and train a nearest-neighbour model. What accuracy does the test set report?",
    guesses=("About 50%", "About 70%", "Over 90%"),
    answer="Over 90%",
    slider=COPIES,
    stage=_leaked,
    try_this="Drag left to one copy. Even honest accuracy looks good here, because most people lack the outcome.",
    keep="Split first: a test set that holds copies of training rows measures memory, not prediction.",
    exercise=Exercise(1, ("accuracy", "auc")),
)
