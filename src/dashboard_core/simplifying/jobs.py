"""Training simpler models on a study's own splits. Whatever they choose, they choose from training rows alone."""

import math
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np

from dashboard_core.arrays import Floats, Ints, derive_seed
from dashboard_core.errors import InputError
from dashboard_core.outcomes.task import Split, Task
from dashboard_core.recipes.fitting import to_rank
from dashboard_core.recipes.forward import MOST_CANDIDATES, forward_order
from dashboard_core.robustness.instability import Resampling
from dashboard_core.robustness.refitting import RefittingJob, seconds_to_refit
from dashboard_core.simplifying.candidates import keeping, why_not_fewer
from dashboard_core.spec import RESERVED_NAMES, Candidate
from dashboard_core.study.final import FINAL
from dashboard_core.study.robustness import FewerPredictors
from dashboard_core.study.study import Fit, Study
from dashboard_core.training import units
from dashboard_core.training.developing import Developed, Request, pooled
from dashboard_core.training.training import assembled, requests_for
from dashboard_core.workers.pool import Pool

SIZES = (1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20)
SAMPLES, SAMPLES_IN_A_UNIT = 100, 5
SECONDS_A_CELL = 5e-8


def sizes_for(task: Task, candidate: Candidate) -> tuple[int, ...]:
    return tuple(size for size in SIZES if size < len(task.predictors_for(candidate)))


def seconds_to_try_fewer(task: Task, fit: Fit, workers: int) -> float:
    """A rough estimate, from how long training took."""
    assert fit.candidate is not None
    sizes, splits = sizes_for(task, fit.candidate), sum(not each.repeat for each in task.splits)
    cells = task.model_rows.size * min(len(task.predictors), MOST_CANDIDATES)
    ranking = (SAMPLES * sizes[-1] + 5 * splits * sum(sizes)) * (0.001 + SECONDS_A_CELL * cells) / workers
    return seconds_to_refit(fit, task, len(sizes) * splits, workers) + ranking


def _orders(data: units.WorkerData, fold: units.Fold, depth: int, numbers: range) -> Ints:
    """The order of entry in each of these bootstrap samples. Number 0 is the rows as they are."""
    frame, observed = fold.training_rows(data)
    x, sources = to_rank(fold.recipe, frame, observed)
    plan = Resampling(fold.split.train, observed, fold.split.test, fold.seed)
    drawn = (plan.draw(number) if number else np.arange(len(x)) for number in numbers)
    return np.array([forward_order(x[rows], sources, observed.take(rows), depth) for rows in drawn])


class FewerPredictorsJob(RefittingJob):
    """The model with its best 1, 2, 3... predictors, on the splits of the first repeat."""

    def __init__(self, study: Study, task: Task, model: str, pool: Pool) -> None:
        fit = study.fit(task, model)
        if reason := why_not_fewer(task, fit):
            raise InputError(reason)
        assert fit.candidate is not None
        self._sizes, self._splits = sizes_for(task, fit.candidate), [each for each in task.splits if not each.repeat]
        batches = math.ceil((SAMPLES + 1) / SAMPLES_IN_A_UNIT)
        super().__init__(study, task, [fit], pool, len(self._sizes) * len(self._splits) + batches)

    async def check(self, fit: Fit) -> dict[str, Any]:
        candidate, rows = fit.candidate, self.task.model_rows
        assert candidate is not None
        probabilities = await self.all_of(self._held_out(keeping(candidate, size)) for size in self._sizes)
        predictors, numbers = self.task.predictors_for(candidate), range(SAMPLES + 1)
        fold = self.fold(candidate, Split(rows, rows[:0]), derive_seed(self.spec.seed, "order"), predictors)

        async def batch(start: int) -> Ints:
            found = await self.unit(0, _orders, fold, self._sizes[-1], numbers[start : start + SAMPLES_IN_A_UNIT])
            self.steps_done += 1
            return found

        orders = np.vstack(await self.all_of(map(batch, numbers[::SAMPLES_IN_A_UNIT])))
        # A predictor that is the same for everyone never enters.
        reached = sum(size <= orders.shape[1] for size in self._sizes)
        found = FewerPredictors(
            predictors, self._sizes[:reached], np.array(probabilities[:reached]), orders[0], orders[1:]
        )
        return {"fewer": found}

    async def _held_out(self, candidate: Candidate) -> Floats:
        async def one(index: int) -> Floats:
            async with self.room:
                tested = await self.develop_in_full(candidate, self._splits[index], index)
            self.steps_done += 1
            return tested

        parts = await self.all_of(map(one, range(len(self._splits))))
        return pooled(self.task, [split.test for split in self._splits], np.vstack(parts)).probabilities


class AddingJob(RefittingJob):
    """Trains one more model, which joins the study's but not its design. It never takes another's place."""

    def __init__(self, study: Study, task: Task, candidate: Candidate, pool: Pool, name: str | None = None) -> None:
        for column in candidate.recipe.bands if candidate.recipe.paper_bands else ():
            if column not in task.predictors or study.cohort.column(column).kind != "number":
                raise InputError(f'"{column}" is not a number among the predictors, so it cannot be cut into bands.')
        self.candidate = _named(study, task, candidate, name)
        super().__init__(study, task, [], pool, 0)
        self._requests = requests_for(task, self.candidate, 0)
        self.steps, self._added = len(self._requests), list[Fit]()

    async def work(self) -> Study:
        self._added.append(assembled(self._requests, await self.all_of(map(self._develop, self._requests)), []))
        return self.added_to(self.study)

    async def _develop(self, request: Request) -> Developed:
        developed = await self.develop(request)
        self.steps_done += 1
        return developed

    def added_to(self, study: Study) -> Study:
        """It comes last. One that was there already keeps its later checks."""
        if not self._added:
            return study
        last = next((fit for fit in study.fits_of(self.task) if fit.name == self.candidate.name), self._added[0])
        return replace(study, fits=(*(fit for fit in study.fits if fit is not last), last))


def _named(study: Study, task: Task, candidate: Candidate, name: str | None) -> Candidate:
    """The same model made again keeps its name, and another of the kind gets a number."""
    taken = {fit.name: fit.candidate for fit in study.fits_of(task)}
    reserved = {*RESERVED_NAMES, FINAL, *study.spec.model_names, *(each.name for each in study.finals)}
    names = [name] if name else (candidate.name + f" {number}" * (number > 1) for number in count(1))
    for named in (candidate.changed(name=each) for each in names):
        if named.name not in reserved and taken.get(named.name, named) == named:
            return named
    raise InputError(f'The name "{name}" is taken. Choose another.')


def is_removable(study: Study, fit: Fit) -> bool:
    """A model of the design stays, and so does one that a final model was made from."""
    is_a_source = any((each.task, each.source) == (fit.task, fit.name) for each in study.finals)
    return not (fit.name in study.spec.model_names or is_a_source or study.provenance)


def without_model(study: Study, task: Task, name: str) -> Study:
    gone = [fit for fit in study.fits_of(task) if fit.name == name and is_removable(study, fit)]
    return replace(study, fits=tuple(fit for fit in study.fits if fit not in gone)) if gone else study
