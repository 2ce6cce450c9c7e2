"""A support vector machine with the RBF kernel and squared hinge loss, one class against the rest.

It is solved in the primal (Chapelle 2007) on Nystroem features, which are exact while every row is a landmark.
"""

from collections.abc import Iterator

import numpy as np

from dashboard_core.arrays import Floats
from dashboard_core.learners.base import Hyperparameter, Ladder, Learned, Learner, Parameters, SettingPath, Training
from dashboard_core.learners.probabilities import softmax
from dashboard_core.learners.tuning.trial import Settings

COST = Hyperparameter("Cost (C, for 1,000 rows)", 1.0, 1e-4, 1e4)
COSTS = (0.1, 0.4, 1.6, 6.4, 25.6, 102.4)
MOST_ROWS_FOR_EXACT_KERNEL = 600
LANDMARKS = 200
MOST_STEPS = 30


def _kernel(x: Floats, landmarks: Floats, gamma: float) -> Floats:
    values = x @ (2 * gamma * landmarks.T)
    values -= gamma * (x * x).sum(axis=1)[:, None]
    values -= gamma * (landmarks * landmarks).sum(axis=1)
    return np.exp(np.minimum(values, 0, out=values), out=values)


class _Machine:
    def __init__(self, training: Training, settings: Settings) -> None:
        x = training.x
        count = len(x) if len(x) <= MOST_ROWS_FOR_EXACT_KERNEL else LANDMARKS
        self.landmarks = x[np.random.default_rng(training.seed).permutation(len(x))[:count]]
        self.gamma = settings["kernel_width"] / (x.var(axis=0).sum() or 1)
        eigenvalues, eigenvectors = np.linalg.eigh(_kernel(self.landmarks, self.landmarks, self.gamma))
        kept = eigenvalues > 1e-8 * eigenvalues.max()
        self.whitening = eigenvectors[:, kept] / np.sqrt(eigenvalues[kept])
        # Weighted least squares is plain least squares on rows scaled by the root of their weight.
        self.root = np.sqrt(training.observed.weight)
        self.features = np.column_stack([_kernel(x, self.landmarks, self.gamma) @ self.whitening, np.ones(len(x))])
        self.features *= self.root[:, None]
        self.signs = 2 * training.observed.indicators.T - 1
        self.solutions = np.zeros((len(self.signs), self.features.shape[1]))
        self.inside = np.ones(self.signs.shape, dtype=bool)
        self.products = np.repeat((self.features.T @ self.features)[None], len(self.signs), axis=0)

    def solve(self, cost: float) -> Parameters:
        """Least squares on the rows inside the margin, until those rows stay the same."""
        # In step with the rows, so that the final model's values are on the scale that Platt scaling saw in the folds.
        ridge = 0.5 / cost * len(self.features) / 1_000
        penalty = np.diag(np.append(np.full(self.features.shape[1] - 1, ridge), 1e-8))
        for each, signs in enumerate(self.signs):
            for _ in range(MOST_STEPS):
                was_inside = self.inside[each].copy()
                self.solutions[each] = np.linalg.solve(
                    self.products[each] + penalty, (signs * self.root * was_inside) @ self.features
                )
                inside = self.inside[each] = signs * (self.features @ self.solutions[each]) < self.root
                joined, left = self.features[inside & ~was_inside], self.features[was_inside & ~inside]
                self.products[each] += joined.T @ joined - left.T @ left
                if len(joined) + len(left) <= len(signs) // 1_000:
                    break
        return {
            "landmarks": self.landmarks,
            "gamma": np.array([self.gamma]),
            "coefficients": self.whitening @ self.solutions[:, :-1].T,
            "intercept": self.solutions[:, -1].copy(),
        }


def _decide(parameters: Parameters, kernel: Floats) -> Floats:
    values = kernel @ parameters["coefficients"] + parameters["intercept"]
    return softmax(np.column_stack([np.zeros(len(values)), values]) if values.shape[1] == 1 else values)


def predict(parameters: Parameters, x: Floats) -> Floats:
    return _decide(parameters, _kernel(x, parameters["landmarks"], parameters["gamma"][0]))


def walk(training: Training, held_out: Floats, settings: Settings) -> Iterator[tuple[float, Floats]]:
    machine = _Machine(training, settings)
    kernel = _kernel(held_out, machine.landmarks, machine.gamma)
    for cost in COSTS:
        yield cost, _decide(machine.solve(cost), kernel)


def fit(training: Training, settings: Settings) -> Learned:
    note = f"Past {MOST_ROWS_FOR_EXACT_KERNEL} training rows, the kernel is approximated from {LANDMARKS} of them."
    is_exact = len(training.x) <= MOST_ROWS_FOR_EXACT_KERNEL
    return Learned(_Machine(training, settings).solve(settings["cost"]), () if is_exact else (note,))


LEARNERS = [
    Learner(
        name="svm",
        label="Support vector machine",
        description="a support vector machine (RBF kernel, squared hinge loss) with cross-fitted Platt scaling",
        order=80,
        family="kernel",
        fit=fit,
        predict=predict,
        cost=lambda shape, settings: 0.01 + shape.rows * (1e-5 + 2e-8 * shape.columns),
        hyperparameters={
            "kernel_width": Hyperparameter(
                "Kernel gamma, relative to total variance",
                0.25,
                1e-3,
                100.0,
                (0.1, 0.5),
                (0.03, 0.1, 0.25, 0.5, 1.0, 2.0),
            )
        },
        ladders=lambda shape: {"kernel_width": Ladder((0.01, 0.05, 0.25, 1.0, 3.0, 9.0), 0.25)},
        path=SettingPath("cost", COST, walk, patience=1),
        platt=True,
        holds_rows=True,
    )
]
