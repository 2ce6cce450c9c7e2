"""Trying one choice of settings on the tuning folds, with early stopping written once for every algorithm."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from dashboard_core.arrays import Floats
from dashboard_core.learners.base import Learned, Learner, Training
from dashboard_core.learners.model import Adjustment
from dashboard_core.learners.probabilities import log_probabilities
from dashboard_core.learners.tuning.trial import Settings
from dashboard_core.outcomes.observed import Observed
from dashboard_core.stats.metrics import Metric
from dashboard_core.stats.regression import fit_regression, with_intercept

# A longer path must gain this much to be worth following.
SMALLEST_GAIN = 2e-5
STEPS_OF_HOPE = 8


@dataclass(frozen=True)
class Attempt:
    """Settings to try, without the predictors `left_out`. Only a final attempt is sure to be the model that is kept."""

    settings: Settings
    left_out: tuple[str, ...] = ()
    to_beat: float = np.inf
    is_final: bool = False


@dataclass(frozen=True, eq=False)
class FoldResult:
    """`settings` include the best step of the path. `probabilities` are the folds' own, one fold after another.

    `learned` is the model itself, where it was judged out of bag and so has seen every training row. One that
    `was_given_up` lost a race, and would have gone on to a better score.
    """

    settings: Settings
    score: float
    probabilities: Floats
    adjustments: tuple[Adjustment, ...]
    learned: Learned | None = None
    was_given_up: bool = False


def try_on_folds(
    learner: Learner,
    attempt: Attempt,
    folds: Sequence[tuple[Training, Floats]],
    observed: Observed,
    metric: Metric,
    adjustments: tuple[Adjustment, ...] = (),
) -> FoldResult:
    """The folds advance together, so the step is chosen on their pooled predictions."""
    best: FoldResult | None = None
    settings, stalled, gains = attempt.settings, 0, []
    for steps in zip(*(_steps(learner, training, held_out, settings) for training, held_out in folds), strict=True):
        probabilities = np.vstack([fold_probabilities for _, fold_probabilities in steps])
        applied = (_platt_scaling(probabilities, observed),) if learner.platt else adjustments
        for adjustment in applied:
            probabilities = adjustment.apply(probabilities)
        score = metric.influence(observed.beside(probabilities)).value
        gain = metric.as_loss(best.score) - metric.as_loss(score) if best else np.inf
        if gain > SMALLEST_GAIN:
            best = FoldResult(steps[0][0], score, probabilities, applied)
            stalled = stalled + 1 if learner.path and gain < learner.path.least_gain * abs(score) else 0
            gains.append(gain)
            if _is_out_of_the_race(gains, metric.as_loss(score) - attempt.to_beat):
                return replace(best, was_given_up=True)
        elif gain != 0 and best is not None and not _is_still_starting(best, score):
            stalled += 1
        if learner.path and stalled >= learner.path.patience:
            break
    assert best is not None
    return best


def _is_out_of_the_race(gains: list[float], behind: float) -> bool:
    """Gains have shrunk twice running, and many more like the last would not close the gap."""
    return len(gains) > 3 and gains[-3] > gains[-2] > gains[-1] and behind > STEPS_OF_HOPE * gains[-1]


def _is_still_starting(best: FoldResult, score: float) -> bool:
    """Under a heavy penalty risks barely differ, so a path is level before it falls."""
    return bool(best.probabilities.std(axis=0).max() < 0.01 and abs(score - best.score) < 10 * SMALLEST_GAIN)


def _steps(
    learner: Learner, training: Training, held_out: Floats, settings: Settings
) -> Iterator[tuple[Settings, Floats]]:
    path = learner.path
    if path is None or path.setting in settings:
        yield settings, learner.predict(learner.fit(training, settings).parameters, held_out)
    else:
        for value, probabilities in path.walk(training, held_out, settings):
            yield {**settings, path.setting: value}, probabilities


def _platt_scaling(uncalibrated: Floats, observed: Observed) -> Adjustment:
    class_count = uncalibrated.shape[1]
    against_first = np.vstack([-np.ones(class_count - 1), np.eye(class_count - 1)])
    design, penalty = (
        with_intercept(log_probabilities(uncalibrated) @ against_first),
        0.01 * (np.arange(class_count) > 0),
    )
    table = fit_regression(
        design, observed.labels, observed.sampling, class_count, penalty=penalty, tolerance=1e-8
    ).coefficients
    return Adjustment("Platt scaling", against_first @ table[1:], table[0])
