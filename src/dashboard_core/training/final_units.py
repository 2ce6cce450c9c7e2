"""The units of work that finalise a regression. Each is a pure function of its arguments."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from dashboard_core.arrays import Floats, derive_seed
from dashboard_core.evaluation.views import class_views
from dashboard_core.learners.estimates import has_covariance, pooled_model, refitted, shrunk, slopes_of
from dashboard_core.learners.model import Model
from dashboard_core.learners.tuning.folds import Attempt
from dashboard_core.outcomes.task import Split
from dashboard_core.recipes.chained import completed_sets
from dashboard_core.spec import Candidate
from dashboard_core.stats.instability import optimism
from dashboard_core.stats.metrics import METRICS
from dashboard_core.study.final import Corrected
from dashboard_core.study.robustness import optimism_metrics
from dashboard_core.training import units
from dashboard_core.training.resampling import Resampling


@dataclass(frozen=True, eq=False)
class Everyone:
    """A method, its `model` on all the rows of a task, and the samples to draw from them."""

    outcome: str
    candidate: Candidate
    model: Model
    plan: Resampling

    def frame(self, data: units.WorkerData) -> pd.DataFrame:
        return data.frame[[each.name for each in self.model.inputs]].take(self.plan.rows)


class Trial(NamedTuple):
    """One bootstrap model's scores, and its linear predictors' slopes in the original rows."""

    in_sample: Floats
    in_original: Floats
    slopes: Floats


def pool_imputations(data: units.WorkerData, everyone: Everyone, sets: int) -> Model:
    """For ratios and tests. Scored people's gaps are filled once, so a model fitted that way predicts them better."""
    model, (frame, observed) = everyone.model, everyone.plan.observed.without_copies(everyone.frame(data))
    assert model.recipe is not None
    drawn = completed_sets(model.recipe, frame, observed, sets, derive_seed(everyone.plan.seed, "imputation"))
    return pooled_model([refitted(model, model.recipe.code(values)[:, model.columns], observed) for values in drawn])


def try_samples(data: units.WorkerData, everyone: Everyone, numbers: range) -> list[Trial]:
    model, plan, frame, target = everyone.model, everyone.plan, everyone.frame(data), data.targets[everyone.outcome]
    x = model.matrix(frame)
    trials = []
    for number in numbers:
        drawn = plan.draw(number)
        if everyone.candidate.recipe.is_blind:
            again = refitted(model, x[drawn], plan.observed.take(drawn))
        else:
            again = _prepared_again(data, everyone, Split(plan.rows[drawn], drawn[:0]), derive_seed(plan.seed, number))
            x = again.matrix(frame)
        slopes = slopes_of(again, x, plan.observed) if has_covariance(model) else np.empty(0)
        trials.append(Trial(*plan.judge(target, drawn, again.predict_from(x))[1:], slopes))
    return trials


def _prepared_again(data: units.WorkerData, everyone: Everyone, split: Split, seed: int) -> Model:
    model, candidate = everyone.model, everyone.candidate
    fold = units.Fold(0, everyone.outcome, units.kept_by(model), candidate.recipe, split, seed)
    return units.refit_model(data, candidate, fold, Attempt(model.settings))


def conclude(
    data: units.WorkerData, everyone: Everyone, trials: list[Trial]
) -> tuple[Model, tuple[float, ...], tuple[Corrected, ...]]:
    """The model to use, its shrinkage, and its measures less their optimism. A slope is never let above 1."""
    model, observed, target = everyone.model, everyone.plan.observed, data.targets[everyone.outcome]
    x = model.matrix(everyone.frame(data))
    apparent, corrected = observed.beside(model.predict_from(x)), []
    in_sample, in_original, slopes = zip(*trials, strict=True)
    for line, view in enumerate(class_views(target)):
        for place, key in enumerate(optimism_metrics(bool(target.follow_up))):
            found = METRICS[key].estimate(view.of(apparent))
            gap = optimism(np.array(in_sample)[:, line, place], np.array(in_original)[:, line, place]).value
            corrected.append(Corrected(view.name, key, found.value - gap, found.lower - gap, found.upper - gap))
    if not has_covariance(model):
        return model, (), tuple(corrected)
    # A sample may have no competing event.
    shrinkage = pd.DataFrame(list(slopes)).mean().to_numpy().clip(0, 1)
    return shrunk(model, shrinkage, x, observed), tuple(shrinkage.tolist()), tuple(corrected)
