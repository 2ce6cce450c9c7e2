"""Rebuilding a model on bootstrap samples of the people who trained it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from dashboard_core.arrays import Floats, Ints, derive_seed
from dashboard_core.errors import InputError
from dashboard_core.learners.model import Model
from dashboard_core.learners.tuning.trial import Settings
from dashboard_core.outcomes.task import Split, Task
from dashboard_core.robustness.refitting import RefittingJob, is_tuned, needs_folds, refit
from dashboard_core.spec import Candidate
from dashboard_core.study.robustness import Instability
from dashboard_core.study.study import Fit, Study
from dashboard_core.training import units
from dashboard_core.training.resampling import Rebuild, Resampling, in_batches, scores
from dashboard_core.workers.pool import Pool

DEFAULT_REBUILDS = 200
FEWEST_REBUILDS, MOST_REBUILDS = 10, 2_000
MOST_ROWS_KEPT = 2_000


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
        apparent, method = scores(self.task.target, plan.observed, original), self._method(fit, in_full)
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
        fold = self.fold(candidate, Split(plan.rows[:0], plan.rows[:0]), "rebuild", units.kept_by(model))

        async def batch(numbers: range) -> list[Rebuild]:
            found = await self.unit(0, rebuild_batch, plan, candidate, fold, model.settings, numbers)
            self.steps_done += len(numbers)
            return found

        batches = await self.all_of(map(batch, in_batches(range(self._rebuilds), model, plan.rows.size)))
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
