"""Any architecture as a learner, with its epochs chosen by early stopping."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from operator import itemgetter

import numpy as np

from dashboard_core.arrays import Floats, derive_seed
from dashboard_core.errors import InputError
from dashboard_core.learners.base import Hyperparameter, Learned, Parameters, SettingPath, Shape, Training
from dashboard_core.learners.networks.architecture import Architecture
from dashboard_core.learners.tuning.trial import Settings
from dashboard_core.runtimes import require_jax

EPOCHS = Hyperparameter("Epochs", 20, 1, 1_000)
# Each check comes this much later than the last, so that small cohorts, whose epochs are short, get enough of them.
CHECK_SPACING, FEWEST_STEPS_APART = 1.25, 15
# Late checks are far apart, and the rate has decayed, so following small gains would take most of the time.
LEAST_GAIN = 0.005


def training_hyperparameters(
    rate: Hyperparameter, dropout: Hyperparameter, ridge: Hyperparameter, batch_sizes: tuple[int, ...] = ()
) -> dict[str, Hyperparameter]:
    return {
        "learning_rate": rate,
        "decay": Hyperparameter(
            "Decay of the rate per 100 steps", 0.5, 0.0, 10.0, thorough=(0.1, 0.5) if batch_sizes else ()
        ),
        "dropout": dropout,
        "ridge": ridge,
        "batch_size": Hyperparameter("Batch size", 128, 8, 1_024, thorough=batch_sizes),
    }


def rate_setting(default: float, standard: tuple[float, ...] = (), thorough: tuple[float, ...] = ()) -> Hyperparameter:
    return Hyperparameter("Learning rate", default, 1e-5, 0.3, standard, thorough)


def dropout_setting(default: float, thorough: tuple[float, ...] = ()) -> Hyperparameter:
    return Hyperparameter("Dropout", default, 0.0, 0.9, thorough=thorough)


def ridge_setting(default: float, standard: tuple[float, ...] = (), thorough: tuple[float, ...] = ()) -> Hyperparameter:
    return Hyperparameter("Ridge penalty", default, 0.0, 10_000.0, standard, thorough)


def training_cost(multiplications: Callable[[Shape, Settings], float], shape: Shape, settings: Settings) -> float:
    """`multiplications` are those that one person's prediction takes."""
    batch = settings["batch_size"]
    rows_seen = settings["epochs"] * shape.rows if "epochs" in settings else max(12 * shape.rows, 200 * batch)
    return settings.get("networks", 1) * rows_seen * (6e-5 / batch + 2e-10 * multiplications(shape, settings))


@dataclass(frozen=True)
class Network:
    """`view` turns the learner's columns into the network's inputs. `merge` makes one network of several."""

    architecture: Architecture
    view: Callable[[Floats], Floats] = np.asarray
    merge: Callable[[Sequence[Parameters]], Parameters] = itemgetter(0)

    @property
    def path(self) -> SettingPath:
        return SettingPath("epochs", EPOCHS, self.walk, patience=2, least_gain=LEAST_GAIN)

    def walk(self, training: Training, held_out: Floats, settings: Settings) -> Iterator[tuple[int, Floats]]:
        due, apart = 1, max(2, round(FEWEST_STEPS_APART * settings["batch_size"] / len(training.x)))
        for epochs, networks in self._train(training, settings):
            if epochs == due:
                yield epochs, self.predict(self.merge(networks), held_out)
                due = int(due * CHECK_SPACING) + apart
            if due > EPOCHS.high:
                return

    def fit(self, training: Training, settings: Settings) -> Learned:
        parameters = self.merge(
            next(networks for epochs, networks in self._train(training, settings) if epochs >= settings["epochs"])
        )
        if not all(np.isfinite(each).all() for each in parameters.values()):
            raise InputError("The network's training diverged. Try a lower learning rate.")
        return Learned(parameters)

    def predict(self, parameters: Parameters, x: Floats) -> Floats:
        return self.architecture.predict(parameters, self.view(x))

    def _train(self, training: Training, settings: Settings) -> Iterator[tuple[int, Sequence[Parameters]]]:
        """The number of epochs done, and each network's parameters. They differ only in their random choices."""
        require_jax()
        from dashboard_core.learners.networks.loop import train

        training, others = replace(training, x=self.view(training.x)), range(1, int(settings.get("networks", 1)))
        seeds = [training.seed, *(derive_seed(training.seed, each) for each in others)]
        runs = [train(self.architecture, replace(training, seed=seed), settings) for seed in seeds]
        return enumerate(zip(*runs, strict=True), start=1)
