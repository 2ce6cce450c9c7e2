"""Developing one model on given rows: prepare the folds, search for settings, fit, and predict the test rows."""

import asyncio
import itertools
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from dashboard_core.arrays import Floats, Ints, derive_seed
from dashboard_core.data.cohort import Cohort
from dashboard_core.errors import InputError
from dashboard_core.learners.tuning.folds import FoldResult
from dashboard_core.learners.tuning.genetic import genetic_search
from dashboard_core.learners.tuning.search import Search, grid_search, random_search
from dashboard_core.learners.tuning.trial import Trial
from dashboard_core.outcomes.splits import Splitter
from dashboard_core.outcomes.task import Split, Task
from dashboard_core.spec import Candidate, Recipe, StudySpec
from dashboard_core.study.study import Development, Predictions
from dashboard_core.training import units
from dashboard_core.workers.job import Job
from dashboard_core.workers.pool import Pool

TUNERS = {"grid": grid_search, "random": random_search, "genetic": genetic_search}


@dataclass(eq=False)
class Request:
    """One model to develop. `name` tells its training set from the task's others, and seeds its random choices."""

    task: Task
    candidate: Candidate
    split: Split
    name: Hashable
    priority: float = 0
    search: Search | None = None
    seconds: float = 0.0
    finished: bool = False
    stop_searching: asyncio.Event = field(default_factory=asyncio.Event)


@dataclass(frozen=True, eq=False)
class Developed:
    development: Development
    tested: Floats


class DevelopingJob(Job):
    """A job that develops models. Those with the same recipe and rows share their fitted recipes."""

    def __init__(self, cohort: Cohort, spec: StudySpec, tasks: Sequence[Task], pool: Pool) -> None:
        predictors = list(dict.fromkeys([*(name for task in tasks for name in task.predictors), *spec.score_columns]))
        super().__init__(
            pool, units.WorkerData(cohort.frame[predictors], {task.key.outcome: task.target for task in tasks})
        )
        self.spec = spec
        self._folds: dict[Hashable, asyncio.Future[list[units.Fold]]] = {}
        self._fold_keys = itertools.count()

    async def develop(self, request: Request) -> Developed:
        predictors = request.task.predictors_for(request.candidate)
        key = (request.task.key, request.name, predictors, request.candidate.recipe.model_dump_json())
        if key not in self._folds:
            self._folds[key] = asyncio.ensure_future(self._prepare(request, request.candidate.recipe))
        *folds, final = await asyncio.shield(self._folds[key])
        switchable = predictors if request.candidate.tuner.select_predictors else ()
        trial, best = await self._search(request, units.try_settings, folds, switchable)
        model, tested = await self._unit(
            request, units.fit_model, request.candidate, final, best.settings, trial.left_out, best.adjustments
        )
        return self._developed(request, model, [fold.split for fold in folds], best, tested)

    async def combine(self, request: Request, members: dict[str, Developed]) -> Developed:
        """Develop an ensemble from its members' developments on the same rows, training none of them again."""
        out_of_fold = [member.development.out_of_fold for member in members.values()]
        rows = out_of_fold[0].rows
        stack = units.Stack(
            request.task.key.outcome,
            tuple(members),
            rows,
            np.hstack([each.probabilities for each in out_of_fold]),
            derive_seed(self.spec.seed, request.name),
            self._splitter(request).folds(rows, min(self.spec.validation.tuning_folds, 4), ("stack", request.name)),
        )
        _, best = await self._search(request, units.try_stack, stack, ())
        from_members = np.hstack([member.tested for member in members.values()])
        model, tested = await self._unit(
            request, units.fit_stack, request.candidate, stack, best.settings, from_members
        )
        model = replace(model, members=tuple(member.development.model for member in members.values()))
        return self._developed(request, model, stack.splits, best, tested)

    def _splitter(self, request: Request) -> Splitter:
        return Splitter(request.task.target, self.spec.seed)

    async def _unit(self, request: Request, function: Callable[..., Any], *arguments: Any) -> Any:
        return (await self._timed_unit(request, function, *arguments))[0]

    async def _timed_unit(self, request: Request, function: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
        result, seconds = await self.unit(request.priority, units.timed, function, *arguments)
        request.seconds += seconds
        return result, seconds

    async def _prepare(self, request: Request, recipe: Recipe) -> list[units.Fold]:
        """The tuning folds, then the whole training set. Each fits the recipe afresh on its own training rows."""
        task, predictors = request.task, request.task.predictors_for(request.candidate)
        splits = [
            *self._splitter(request).tuning(request.split.train, self.spec.validation, request.name),
            request.split,
        ]
        folds = [
            units.Fold(next(self._fold_keys), task.key.outcome, predictors, recipe, split, seed)
            for index, split in enumerate(splits)
            for seed in [derive_seed(self.spec.seed, request.name, index)]
        ]
        fitted = await asyncio.gather(*(self.unit(request.priority, units.prepare, fold) for fold in folds))
        return [replace(fold, fitted=each) for fold, each in zip(folds, fitted, strict=True)]

    async def _search(
        self, request: Request, function: Callable[..., FoldResult], material: Any, switchable: tuple[str, ...]
    ) -> tuple[Trial, FoldResult]:
        candidate = request.candidate
        search = request.search = Search(
            candidate,
            partial(self._timed_unit, request, function, candidate, material),
            np.random.default_rng(derive_seed(self.spec.seed, request.name, "search")),
            switchable if candidate.tuner.method == "genetic" else (),
        )
        searching = asyncio.ensure_future(TUNERS[candidate.tuner.method](search))
        stopping = asyncio.ensure_future(request.stop_searching.wait())
        try:
            await asyncio.wait([searching, stopping], return_when=asyncio.FIRST_COMPLETED)
            if searching.done():
                searching.result()
        finally:
            searching.cancel()
            stopping.cancel()
        if search.best is None and request.stop_searching.is_set():
            await search.try_all(list(search.results)[:1])
        if search.best is None:
            raise InputError("No settings gave finite predictions. Try a lower learning rate or other settings.")
        return search.best

    def _developed(
        self, request: Request, model: Any, splits: Sequence[Split], best: FoldResult, tested: Floats
    ) -> Developed:
        if not np.isfinite(tested).all():
            raise InputError("Some of its predictions are not numbers. Look for extreme values in the predictors.")
        assert request.search is not None
        request.finished = True
        out_of_fold = pooled(request.task, [split.test for split in splits], best.probabilities)
        return Developed(Development(model, request.search.trials, out_of_fold), tested)


def pooled(task: Task, row_sets: Sequence[Ints], probabilities: Floats) -> Predictions:
    """Several folds' predictions, one fold after another, put into row order."""
    rows = np.concatenate(row_sets)
    order = np.argsort(rows, kind="stable")
    return Predictions(rows[order], task.target.labels[rows[order]], probabilities[order])
