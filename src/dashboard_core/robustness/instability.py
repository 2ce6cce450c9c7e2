"""Rebuilding a model on bootstrap samples of the people who trained it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from dashboard_core.arrays import Floats, Ints, derive_seed
from dashboard_core.errors import InputError
from dashboard_core.evaluation.views import class_views
from dashboard_core.learners.base import Shape
from dashboard_core.learners.model import Model
from dashboard_core.learners.tuning.trial import Settings
from dashboard_core.outcomes.observed import Observed
from dashboard_core.outcomes.task import Split, Target, Task
from dashboard_core.robustness.refitting import RefittingJob, is_tuned, needs_folds, refit
from dashboard_core.spec import Candidate
from dashboard_core.stats.instability import bootstrap_people
from dashboard_core.stats.metrics import METRICS
from dashboard_core.study.robustness import Instability, optimism_metrics
from dashboard_core.study.study import Fit, Study
from dashboard_core.training import units
from dashboard_core.workers.pool import Pool

DEFAULT_REBUILDS = 200
FEWEST_REBUILDS, MOST_REBUILDS = 10, 2_000
MOST_ROWS_KEPT = 2_000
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
            _scores(target, self.observed.take(drawn), probabilities[drawn]),
            _scores(target, self.observed, probabilities),
        )


def _scores(target: Target, observed: Observed, probabilities: Floats) -> Floats:
    viewed = [view.of(observed.beside(probabilities)) for view in class_views(target)]
    keys = optimism_metrics(bool(target.follow_up))
    return np.array([[METRICS[key].influence(held).value for key in keys] for held in viewed])


def rebuild_batch(
    data: units.WorkerData, plan: Resampling, candidate: Candidate, fold: units.Fold, settings: Settings, numbers: range
) -> list[Rebuild]:
    rebuilds = []
    for number in numbers:
        drawn = plan.draw(number)
        sample = replace(fold, split=Split(plan.rows[drawn], plan.rows), seed=derive_seed(fold.seed, number))
        rebuilds.append(plan.judge(data.targets[fold.outcome], drawn, refit(data, candidate, sample, settings)))
    return rebuilds


class InstabilityJob(RefittingJob):
    """The recipe is fitted again in every rebuild. The settings are tuned again only with `retune`."""

    def __init__(
        self, study: Study, task: Task, models: Sequence[str], pool: Pool, rebuilds: int, retune: bool = False
    ) -> None:
        fits = [study.fit(task, name) for name in models]
        if task.method == "external":
            raise InputError("Rebuilding needs the rows that trained the models. Run it on the original study.")
        if given := [fit.name for fit in fits if fit.candidate is None]:
            raise InputError(f'"{given[0]}" is a column of existing risks, so there is no model to rebuild.')
        if not FEWEST_REBUILDS <= rebuilds <= MOST_REBUILDS:
            raise InputError(f"The number of rebuilds must be from {FEWEST_REBUILDS} to {MOST_REBUILDS:,}.")
        super().__init__(study, task, fits, pool, rebuilds)
        self._rebuilds, self._retune = rebuilds, retune
        rows, seed = task.training_sets[-1], study.spec.seed
        kept = np.sort(np.random.default_rng(derive_seed(seed, "kept")).permutation(rows.size)[:MOST_ROWS_KEPT])
        self._plan = Resampling(rows, task.target.observed(rows), kept, seed)

    async def check(self, fit: Fit) -> dict[str, Any]:
        candidate, plan = fit.candidate, self._plan
        assert candidate is not None
        in_full = needs_folds(candidate) or (self._retune and is_tuned(fit))
        original = await self.unit(0, _predict, fit.model, plan.rows)
        if in_full:
            rebuilds = await self.all_of(self._in_full(candidate, number) for number in range(self._rebuilds))
        else:
            rebuilds = await self._with_fixed_settings(fit, candidate)
        rebuilt, in_sample, in_original = (np.array(part) for part in zip(*rebuilds, strict=True))
        apparent, method = _scores(self.task.target, plan.observed, original), self._method(fit, in_full)
        found = Instability(
            plan.rows[plan.kept], original[plan.kept], rebuilt, apparent, in_sample, in_original, method
        )
        return {"instability": found}

    async def _in_full(self, candidate: Candidate, number: int) -> Rebuild:
        plan = self._plan
        async with self.room:
            drawn = plan.draw(number)
            tested = await self.develop_in_full(candidate, Split(plan.rows[drawn], plan.rows), ("rebuild", number))
        self.steps_done += 1
        return plan.judge(self.task.target, drawn, tested)

    async def _with_fixed_settings(self, fit: Fit, candidate: Candidate) -> list[Rebuild]:
        plan, model = self._plan, fit.model
        assert model.recipe is not None
        switched_off = {term.predictor for term in model.recipe.terms} - {term.predictor for term in model.terms}
        predictors = tuple(name for name in self.task.predictors_for(candidate) if name not in switched_off)
        fold = self.fold(candidate, Split(plan.rows[:0], plan.rows[:0]), "rebuild", predictors)
        seconds = model.learner.cost(Shape(plan.rows.size, len(model.terms)), model.settings)
        size = min(math.ceil(SECONDS_A_UNIT / seconds), MOST_IN_A_UNIT)

        async def batch(numbers: range) -> list[Rebuild]:
            found = await self.unit(0, rebuild_batch, plan, candidate, fold, model.settings, numbers)
            self.steps_done += len(numbers)
            return found

        numbers = range(self._rebuilds)
        batches = await self.all_of(batch(numbers[start : start + size]) for start in numbers[::size])
        return [each for found in batches for each in found]

    def _method(self, fit: Fit, in_full: bool) -> str:
        people = self._plan.observed.sampling.people
        whole = ", each drawn with all their rows" if people < self._plan.rows.size else ""
        followed = f" Risks are followed for a random {MOST_ROWS_KEPT:,} rows." * (
            self._plan.rows.size > MOST_ROWS_KEPT
        )
        if in_full:
            settings = "Every step was repeated, tuning included."
        elif is_tuned(fit):
            settings = (
                "Predictors were prepared afresh each time, but the tuned settings were held fixed, "
                "which understates instability and optimism somewhat."
            )
        else:
            settings = "Predictors were prepared afresh each time, and the model has no settings to tune."
        return (
            f"The model was rebuilt on {self._rebuilds:,} bootstrap samples of the {people:,} people who trained "
            f"it{whole}. {settings}{followed}"
        )


def _predict(data: units.WorkerData, model: Model, rows: Ints) -> Floats:
    return model.predict(data.frame.take(rows))
