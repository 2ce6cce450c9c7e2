"""Building a study's finished models again on other rows."""

import asyncio
from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any

from dashboard_core.arrays import Floats, derive_seed
from dashboard_core.learners import learner
from dashboard_core.learners.candidates import is_ensemble
from dashboard_core.learners.tuning.folds import Attempt
from dashboard_core.learners.tuning.trial import Settings
from dashboard_core.outcomes.task import Split, Task
from dashboard_core.spec import Candidate
from dashboard_core.study.study import Fit, Study
from dashboard_core.training import units
from dashboard_core.training.developing import DevelopingJob, Request
from dashboard_core.workers.pool import Pool

SHARE_NOT_TUNING = 0.1


def is_tuned(fit: Fit) -> bool:
    """Whether training chose anything by trying it on folds."""
    if fit.candidate is None:
        return False
    path = learner(fit.candidate.algorithm).path
    walks = path is not None and path.setting not in fit.candidate.settings
    return walks or any(len(each.trials) > 1 for each in fit.developments)


def needs_folds(candidate: Candidate) -> bool:
    """Ensembles and Platt scaling learn from out-of-fold predictions, whatever their settings."""
    return is_ensemble(candidate) or learner(candidate.algorithm).platt


def seconds_to_refit(fit: Fit, task: Task, times: int, workers: int, hold_tuning: bool = False) -> float:
    """A rough estimate, from how long training took. Frozen models and existing risks are not refitted."""
    if fit.candidate is None or task.method == "external":
        return 0.0
    return fit.seconds / len(task.training_sets) / workers * times * (SHARE_NOT_TUNING if hold_tuning else 1)


def refit(data: units.WorkerData, candidate: Candidate, fold: units.Fold, settings: Settings) -> Floats:
    """Fit the recipe and the learner with these settings, and give the probabilities of the fold's test rows."""
    return units.refit_model(data, candidate, fold, Attempt(settings)).predict(data.frame.take(fold.split.test))


class RefittingJob(DevelopingJob):
    """Its result is the study with what was found. `added_to` does the same for a later state of that study."""

    def __init__(self, study: Study, task: Task, fits: Sequence[Fit], pool: Pool, steps_each: int) -> None:
        super().__init__(study.cohort, study.spec, [task], pool)
        self.study, self.task, self.fits = study, task, fits
        self.steps, self.steps_done = steps_each * len(fits), 0
        self._found: list[tuple[Fit, dict[str, Any]]] = []
        # Enough to keep every worker busy, while few sets of rows are held at once.
        self.room = asyncio.Semaphore(2 * pool.workers)

    async def check(self, fit: Fit) -> dict[str, Any]:
        """The fields to set on the fit."""
        raise NotImplementedError

    def with_found(self, fit: Fit, found: dict[str, Any]) -> Fit:
        return replace(fit, **found)

    @property
    def progress(self) -> float:
        return 1.0 if self.done else self.steps_done / self.steps

    def added_to(self, study: Study) -> Study:
        """The study itself if there is nothing to add. A model trained again since is left as it is."""
        fits = study.fits
        for checked, found in self._found:
            fits = tuple(self.with_found(fit, found) if fit.held_out is checked.held_out else fit for fit in fits)
        return study if fits == study.fits else replace(study, fits=fits)

    async def work(self) -> Study:
        for fit in self.fits:
            self._found.append((fit, await self.check(fit)))
        return self.added_to(self.study)

    def fold(self, candidate: Candidate, split: Split, name: Hashable, predictors: tuple[str, ...]) -> units.Fold:
        seed = derive_seed(self.spec.seed, name)
        return units.Fold(0, self.task.key.outcome, predictors, candidate.recipe, split, seed)

    async def develop_in_full(self, candidate: Candidate, split: Split, name: Hashable) -> Floats:
        """Tune and fit as training did. Folds are dealt by person, so a row drawn twice stays on one side of them."""
        members = self.study.members_of(self.study.fit(self.task, candidate.name)) if is_ensemble(candidate) else ()
        developed = await self.develop_with(Request(self.task, candidate, split, name), members)
        # Hundreds of training sets pass through one job, and none comes back.
        self._folds = {key: folds for key, folds in self._folds.items() if not folds.done()}
        return developed.tested
