"""Bootstrap samples of people, and how a model fitted to one scores in it and in the original rows."""

import math
from dataclasses import dataclass

import numpy as np

from dashboard_core.arrays import Floats, Ints, derive_seed
from dashboard_core.evaluation.views import class_views
from dashboard_core.learners.base import Shape
from dashboard_core.learners.model import Model
from dashboard_core.outcomes.observed import Observed
from dashboard_core.outcomes.task import Target
from dashboard_core.stats.instability import bootstrap_people
from dashboard_core.stats.metrics import METRICS
from dashboard_core.study.robustness import optimism_metrics

# A unit should outlast the cost of sending it, yet end soon enough for progress and Cancel.
SECONDS_A_UNIT, MOST_IN_A_UNIT = 0.2, 10

Rebuild = tuple[Floats, Floats, Floats]


@dataclass(frozen=True, eq=False)
class Resampling:
    """`observed` is of the training `rows`. `kept` are the positions whose risks are kept."""

    rows: Ints
    observed: Observed
    kept: Ints
    seed: int

    def draw(self, number: int) -> Ints:
        """Positions. A sample with fewer than two people of some class could train nothing, and is drawn again."""
        random = np.random.default_rng(derive_seed(self.seed, "rebuild", number))
        while True:
            drawn = bootstrap_people(self.observed.sampling.person, random)
            if self.observed.take(np.unique(drawn)).people_by_class.min() > 1:
                return drawn

    def judge(self, target: Target, drawn: Ints, probabilities: Floats) -> Rebuild:
        """The kept people's probabilities, then the scores in the sample and in the original rows."""
        return (
            probabilities[self.kept].astype(np.float32),
            scores(target, self.observed.take(drawn), probabilities[drawn]),
            scores(target, self.observed, probabilities),
        )


def scores(target: Target, observed: Observed, probabilities: Floats) -> Floats:
    viewed = [view.of(observed.beside(probabilities)) for view in class_views(target)]
    keys = optimism_metrics(bool(target.follow_up))
    return np.array([[METRICS[key].influence(held).value for key in keys] for held in viewed])


def in_batches(numbers: range, model: Model, rows: int) -> list[range]:
    """The samples for each unit of work."""
    seconds = model.learner.cost(Shape(rows, len(model.terms)), model.settings)
    size = min(math.ceil(SECONDS_A_UNIT / seconds), MOST_IN_A_UNIT)
    return [numbers[start : start + size] for start in range(0, len(numbers), size)]
