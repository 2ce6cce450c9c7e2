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
from dashboard_core.recipes.inputs import read_inputs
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


def impute(data: units.WorkerData, everyone: Everyone, sets: int) -> tuple[Model, list[Floats]]:
    """The pooled model, and what each set put in the gaps."""
    model, frame, observed = everyone.model, everyone.frame(data), everyone.plan.observed
    assert model.recipe is not None
    gaps, fits, fills = np.isnan(read_inputs(model.inputs, frame)), [], []
    for values in completed_sets(model.recipe, frame, observed, sets, derive_seed(everyone.plan.seed, "imputation")):
        fits.append(refitted(model, model.recipe.code(values)[:, model.columns], observed))
        fills.append(values[gaps])
    return pooled_model(fits), fills


def try_samples(data: units.WorkerData, everyone: Everyone, fills: Floats | None, numbers: range) -> list[Trial]:
    """Each is fitted to an imputed set if there is one, but scored with gaps filled as they will be in use."""
    model, plan, frame, target = everyone.model, everyone.plan, everyone.frame(data), data.targets[everyone.outcome]
    assert model.recipe is not None
    completed = as_used = model.matrix(frame)
    if fills is not None:
        values = read_inputs(model.inputs, frame)
        values[np.isnan(values)] = fills
        completed = model.recipe.code(values)[:, model.columns]
    trials = []
    for number in numbers:
        drawn = plan.draw(number)
        if everyone.candidate.recipe.is_blind:
            again = refitted(model, completed[drawn], plan.observed.take(drawn))
        else:
            again = _prepared_again(data, everyone, Split(plan.rows[drawn], drawn[:0]), derive_seed(plan.seed, number))
            completed = as_used = again.matrix(frame)
        slopes = slopes_of(again, completed, plan.observed) if has_covariance(model) else np.empty(0)
        trials.append(Trial(*plan.judge(target, drawn, again.predict_from(as_used))[1:], slopes))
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
