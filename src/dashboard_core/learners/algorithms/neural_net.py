"""A network of six dense layers."""

from dataclasses import replace
from functools import partial

from dashboard_core.learners.base import VERY_WIDE, Hyperparameter, Ladder, Learned, Learner, Shape, Training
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
from dashboard_core.learners.tuning.trial import Settings

HIDDEN_LAYERS, AVERAGED = 5, 5
NETWORK = Network(Architecture(partial(dense.start, HIDDEN_LAYERS), dense.room, dense.forward), merge=dense.merge)
DESCRIPTION = (
    "a neural network of six dense layers beside a direct linear path, with batch normalisation, dropout, "
    "a ridge penalty, Adam with a decaying rate, weight averaging and early stopping"
)


def fit(training: Training, settings: Settings) -> Learned:
    method = DESCRIPTION + ", its linear path starting from a ridge regression" * dense.starts_from_ridge(training)
    if (networks := settings.get("networks", 1)) > 1:
        method = f"the mean, on the log odds scale, of {networks:g} fits from different random starts of {method}"
    return replace(NETWORK.fit(training, settings), method=method)


def ladders(shape: Shape) -> dict[str, Ladder]:
    """On a small cohort one network's risks hang on its random start, and several are cheap."""
    networks = AVERAGED if dense.is_small(shape.rows, shape.columns) else 1
    return {
        "networks": Ladder((networks,), networks),
        "dropout": Ladder((0.0, 0.2), 0.2, later=True),
        "width": Ladder((16, 32) if shape.columns <= VERY_WIDE else (16,), 16, later=True),
        "ridge": Ladder((0.3, 2.0, 10.0, 40.0, 120.0, 360.0), 40.0),
    }


def _parameter_count(shape: Shape, settings: Settings) -> float:
    return (shape.columns + (HIDDEN_LAYERS - 1) * settings["width"]) * settings["width"]


LEARNERS = [
    Learner(
        name="neural_net",
        label="Neural network",
        description=DESCRIPTION,
        order=60,
        family="network",
        fit=fit,
        predict=NETWORK.predict,
        cost=partial(training_cost, _parameter_count),
        hyperparameters={
            "width": Hyperparameter("Units in a layer", 16, 2, 512, (8, 16), (8, 16, 32)),
            **training_hyperparameters(
                rate_setting(0.01, thorough=(0.003, 0.01)),
                dropout_setting(0.2, (0.1, 0.4)),
                ridge_setting(30.0, (10.0, 60.0)),
                batch_sizes=(64, 128),
            ),
            "networks": Hyperparameter("Networks averaged", 1, 1, 10),
        },
        ladders=ladders,
        draft=lambda settings: {"networks": 1},
        lucky_gain=1.5,
        path=NETWORK.path,
    )
]
