"""The CNN-BiLSTM, and its two ablations."""

from functools import partial

from dashboard_core.learners.base import VERY_WIDE, Hyperparameter, Ladder, Learner, Shape
from dashboard_core.learners.networks import sequence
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

NETWORK = Network(Architecture(sequence.start, sequence.room, sequence.forward))
FILTERS = {"filters": Hyperparameter("Convolution filters", 16, 1, 256, thorough=(4, 8, 16))}
UNITS = {"units": Hyperparameter("LSTM units in each direction", 8, 1, 256, thorough=(2, 4, 8))}
TRAINING = training_hyperparameters(
    rate_setting(0.01, thorough=(0.005, 0.01, 0.02)),
    dropout_setting(0.1, (0.0, 0.1, 0.3)),
    ridge_setting(4.0, (1.0, 5.0), (0.3, 2.0, 6.0)),
)


def _multiplications(shape: Shape, settings: Settings) -> float:
    """In effect: a sequence's small steps are far slower than their arithmetic."""
    filters, units = settings.get("filters", 0), settings.get("units", 0)
    return shape.columns * (100 * filters + units * (400 + 16 * units + 8 * filters))


def _too_wide(shape: Shape) -> str:
    reason = f"It reads the {shape.columns:,} terms as one sequence, and cannot follow more than {VERY_WIDE:,}."
    return reason if shape.columns > VERY_WIDE else ""


def _learner(name: str, label: str, order: int, layers: str, hyperparameters: dict[str, Hyperparameter]) -> Learner:
    return Learner(
        name=name,
        label=label,
        description=f"a network with an embedding of each predictor, dropout, {layers}, and a softmax, stopped early",
        order=order,
        family="network",
        fit=NETWORK.fit,
        predict=NETWORK.predict,
        cost=partial(training_cost, _multiplications),
        too_wide=_too_wide,
        hyperparameters=hyperparameters | TRAINING,
        ladders=lambda shape: {"ridge": Ladder((0.3, 1.0, 5.0, 30.0), 5.0)},
        path=NETWORK.path,
    )


LEARNERS = [
    _learner("cnn", "CNN", 120, "convolution and max pooling", FILTERS),
    _learner("bilstm", "BiLSTM", 130, "a bidirectional LSTM", UNITS),
    _learner("cnn_bilstm", "CNN-BiLSTM", 140, "convolution, max pooling, a bidirectional LSTM", FILTERS | UNITS),
]
