"""Lasso, elastic net and ridge along a warm-started penalty path (Friedman, Hastie and Tibshirani 2010)."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from dashboard_core.arrays import Floats
from dashboard_core.learners.base import (
    Hyperparameter,
    Ladder,
    Learned,
    Learner,
    Parameters,
    SettingPath,
    Shape,
    Training,
)
from dashboard_core.learners.descent import newton_step, row_space
from dashboard_core.learners.linear import (
    CURVES,
    coefficient_sizes,
    curve_ladders,
    linear_contributions,
    predict_linear,
)
from dashboard_core.learners.probabilities import softmax
from dashboard_core.learners.tuning.trial import Settings

PENALTY = Hyperparameter("Penalty", 0.01, 1e-6, 1e4)
PENALTIES = 100 * 0.7 ** np.arange(46)
MOST_STEPS = 100
# A step's gain in mean log loss. Newton's method leaves an error of about the square of its last step.
TUNING_TOLERANCE, FINAL_TOLERANCE = 1e-3, 1e-10
LARGEST_TYPICAL_MOVE = 1.0


class _Descent:
    def __init__(self, training: Training, mix: float) -> None:
        self.x, self.weight = training.x, training.observed.weight
        self.mix: float = mix
        self.directions = row_space(self.x) if not mix and self.x.shape[1] > len(self.x) else None
        if self.directions is not None:
            self.x = self.x @ self.directions
        self.truth = np.eye(training.observed.class_count)[training.observed.labels].T.copy()
        shares = training.class_shares
        self.intercept = np.log(shares / shares[0])
        self.coefficients = np.zeros((training.observed.class_count, self.x.shape[1]))
        self.scores = np.repeat(self.intercept[:, None], len(self.x), axis=1)
        self.free_classes = [1] if training.observed.class_count == 2 else range(training.observed.class_count)
        self.penalty_that_zeroes_all = (
            np.abs((self.truth - shares[:, None]) * self.weight @ self.x).max() / len(self.x) / max(mix, 1e-9)
        )

    @property
    def parameters(self) -> Parameters:
        coefficients = self.coefficients.T.copy() if self.directions is None else self.directions @ self.coefficients.T
        return {"intercept": self.intercept.copy(), "coefficients": coefficients}

    def solve(self, penalty: float, tolerance: float) -> None:
        for _ in range(MOST_STEPS if penalty < self.penalty_that_zeroes_all else 0):
            if sum(self._step(each, penalty, tolerance) for each in self.free_classes) < tolerance:
                break

    def _step(self, each: int, penalty: float, tolerance: float) -> float:
        """One Newton step for one class, with the intercept profiled out."""
        risk = softmax(self.scores.T)[:, each]
        weight = self.weight * np.maximum(risk * (1 - risk), 1e-5)
        residual = self.weight * (self.truth[each] - risk)
        change, shift = newton_step(self.x, weight, residual, self.coefficients[each], penalty, self.mix, tolerance)
        moved = self.x @ change + shift
        damping = min(1.0, LARGEST_TYPICAL_MOVE / (np.sqrt(moved @ moved / len(moved)) + 1e-12))
        self.coefficients[each] += damping * change
        self.intercept[each] += damping * shift
        self.scores[each] += damping * moved
        return float(weight @ moved**2) / len(moved)


def walk(mix: float, training: Training, held_out: Floats, settings: Settings) -> Iterator[tuple[float, Floats]]:
    descent = _Descent(training, settings.get("mix", mix))
    for penalty in PENALTIES[max(descent.mix, 1e-3) * PENALTIES < 0.7].tolist():
        descent.solve(penalty, TUNING_TOLERANCE)
        yield penalty, predict_linear(descent.parameters, held_out)


def fit(mix: float, training: Training, settings: Settings) -> Learned:
    descent = _Descent(training, settings.get("mix", mix))
    for penalty in PENALTIES[settings["penalty"] < PENALTIES][::-3][3:0:-1]:
        descent.solve(penalty, TUNING_TOLERANCE)
    descent.solve(settings["penalty"], FINAL_TOLERANCE)
    notes = () if descent.coefficients.any() else ("The penalty removed every predictor, so all get the same risk.",)
    return Learned({**descent.parameters, "means": training.x.mean(axis=0)}, notes)


def _ladders(hyperparameters: dict[str, Hyperparameter], shape: Shape) -> dict[str, Ladder]:
    return curve_ladders(shape) | {name: Ladder((0.02, *MIX.standard), 0.5) for name in hyperparameters}


def _penalised(name: str, label: str, order: int, mix: float, hyperparameters: dict[str, Hyperparameter]) -> Learner:
    return Learner(
        name=name,
        label=label,
        description=f"logistic regression with the {label.lower()} penalty, tuned along a path",
        order=order,
        family="regression",
        fit=partial(fit, mix),
        predict=predict_linear,
        cost=0.009,
        hyperparameters={**hyperparameters, "curves": CURVES},
        ladders=partial(_ladders, hyperparameters),
        path=SettingPath("penalty", PENALTY, partial(walk, mix), patience=3),
        column_importance=coefficient_sizes,
        contributions=linear_contributions,
    )


MIX = Hyperparameter("Share of lasso in the penalty", 0.5, 0.01, 1.0, (0.1, 0.5, 0.9), (0.05, 0.1, 0.3, 0.5, 0.7, 0.9))
LEARNERS = [
    _penalised("lasso", "Lasso", 20, 1.0, {}),
    _penalised("elastic_net", "Elastic net", 30, 0.5, {"mix": MIX}),
    _penalised("ridge", "Ridge", 70, 0.0, {}),
]
