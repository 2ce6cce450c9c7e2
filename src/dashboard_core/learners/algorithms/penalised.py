"""Lasso, elastic net and ridge along a warm-started penalty path (Friedman, Hastie and Tibshirani 2010)."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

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
from dashboard_core.learners.descent import Descent
from dashboard_core.learners.hazard_forms.penalised import CoxDescent
from dashboard_core.learners.hazards import linear_hazard_contributions, linear_log_hazards, with_hazard_form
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
# A step's gain in mean log loss. Newton's method leaves an error of about the square of its last step.
TUNING_TOLERANCE, FINAL_TOLERANCE = 1e-3, 1e-10
Kind = Callable[[Training, float], Descent]


class _LogisticDescent(Descent):
    def __init__(self, training: Training, mix: float) -> None:
        count, shares = training.observed.class_count, training.class_shares
        self.weight, self.truth = training.observed.weight, np.eye(count)[training.observed.labels].T.copy()
        super().__init__(training, mix, np.log(shares / shares[0]), [1] if count == 2 else range(count))

    @property
    def parameters(self) -> Parameters:
        return {"intercept": self.intercept.copy(), "coefficients": self.table}

    def predict(self, x: Floats) -> Floats:
        return predict_linear(self.parameters, x)

    def derivatives(self, each: int) -> tuple[Floats, Floats]:
        risk = softmax(self.scores.T)[:, each]
        return self.weight * (self.truth[each] - risk), self.weight * np.maximum(risk * (1 - risk), 1e-5)


def walk(
    kind: Kind, mix: float, training: Training, held_out: Floats, settings: Settings
) -> Iterator[tuple[float, Floats]]:
    descent = kind(training, settings.get("mix", mix))
    for penalty in PENALTIES[max(descent.mix, 1e-3) * PENALTIES < 0.7].tolist():
        descent.solve(penalty, TUNING_TOLERANCE)
        yield penalty, descent.predict(held_out)


def fit(kind: Kind, mix: float, training: Training, settings: Settings) -> Learned:
    descent = kind(training, settings.get("mix", mix))
    for penalty in PENALTIES[settings["penalty"] < PENALTIES][::-3][3:0:-1]:
        descent.solve(penalty, TUNING_TOLERANCE)
    descent.solve(settings["penalty"], FINAL_TOLERANCE)
    notes = () if descent.coefficients.any() else ("The penalty removed every predictor, so all get the same risk.",)
    return Learned({**descent.parameters, "means": training.x.mean(axis=0)}, notes)


def _ladders(hyperparameters: dict[str, Hyperparameter], shape: Shape) -> dict[str, Ladder]:
    return curve_ladders(shape) | {name: Ladder((0.02, *MIX.standard), 0.5) for name in hyperparameters}


def _penalised(name: str, label: str, order: int, mix: float, hyperparameters: dict[str, Hyperparameter]) -> Learner:
    def solved_by(kind: Kind, regression: str) -> dict[str, Any]:
        return {
            "description": f"{regression} regression with the {label.lower()} penalty, tuned along a path",
            "fit": partial(fit, kind, mix),
            "path": SettingPath("penalty", PENALTY, partial(walk, kind, mix), patience=3),
        }

    logistic = Learner(
        name=name,
        label=label,
        order=order,
        family="regression",
        predict=predict_linear,
        cost=lambda shape, settings: 0.005 + shape.cells * (6e-8 + 1e-10 * min(shape.rows, shape.columns)),
        hyperparameters={**hyperparameters, "curves": CURVES},
        ladders=partial(_ladders, hyperparameters),
        column_importance=coefficient_sizes,
        contributions=linear_contributions,
        **solved_by(_LogisticDescent, "logistic"),
    )
    cox = {"column_importance": None, "contributions": linear_hazard_contributions, **solved_by(CoxDescent, "Cox")}
    return with_hazard_form(logistic, linear_log_hazards, **cox)


MIX = Hyperparameter("Share of lasso in the penalty", 0.5, 0.01, 1.0, (0.1, 0.5, 0.9), (0.05, 0.1, 0.3, 0.5, 0.7, 0.9))
LEARNERS = [
    _penalised("lasso", "Lasso", 20, 1.0, {}),
    _penalised("elastic_net", "Elastic net", 30, 0.5, {"mix": MIX}),
    _penalised("ridge", "Ridge", 70, 0.0, {}),
]
