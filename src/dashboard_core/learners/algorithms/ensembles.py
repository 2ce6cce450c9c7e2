"""Models of other models' probabilities, which arrive side by side: the first member's classes, then the next's."""

from functools import partial

import numpy as np

from dashboard_core.arrays import Floats
from dashboard_core.learners.base import Hyperparameter, Learned, Learner, Parameters, Training
from dashboard_core.learners.networks import dense
from dashboard_core.learners.networks.architecture import Architecture
from dashboard_core.learners.networks.learner import (
    Network,
    dropout_setting,
    rate_setting,
    ridge_setting,
    training_cost,
    training_hyperparameters,
)
from dashboard_core.learners.probabilities import log_probabilities
from dashboard_core.learners.tuning.trial import Settings


def _averaging(training: Training) -> Floats:
    members = len(training.predictors)
    return np.tile(np.eye(training.observed.class_count), (members, 1)) / members


def _start_from_average(training: Training, settings: Settings, random: np.random.Generator) -> Parameters:
    start = dense.start(1, training, settings, random)
    return start | {"direct": _averaging(training), "output_bias": np.zeros(training.observed.class_count)}


STACKER = Network(Architecture(_start_from_average, dense.room, dense.forward), view=log_probabilities)

LEARNERS = [
    Learner(
        name="soft_voting",
        label="Soft voting",
        description="the mean of its members' probabilities",
        order=100,
        family="ensemble",
        fit=lambda training, settings: Learned({"averaging": _averaging(training)}),
        predict=lambda parameters, x: x @ parameters["averaging"],
    ),
    Learner(
        name="stacking",
        label="Stacking",
        description="a neural network with one hidden layer, trained on its members' out-of-fold probabilities",
        order=110,
        family="ensemble",
        fit=STACKER.fit,
        predict=STACKER.predict,
        cost=partial(training_cost, lambda shape, settings: 100 * settings["width"]),
        hyperparameters={
            "width": Hyperparameter("Hidden units", 8, 2, 512, thorough=(4, 8, 16)),
            **training_hyperparameters(
                rate_setting(0.003), dropout_setting(0.2), ridge_setting(3.0, thorough=(1.0, 3.0, 10.0))
            ),
        },
        path=STACKER.path,
    ),
]
