"""Developing one model on given rows: prepare the folds, search for settings, fit, and predict the test rows."""

import asyncio
import itertools
from collections.abc import Awaitable, Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, TypeVar

import numpy as np

from dashboard_core.arrays import Floats, Ints, derive_seed
from dashboard_core.data.cohort import Cohort
from dashboard_core.errors import InputError
from dashboard_core.learners import learner
from dashboard_core.learners.base import Shape
from dashboard_core.learners.tuning.adaptive import adaptive_search
from dashboard_core.learners.tuning.folds import Attempt, FoldResult
from dashboard_core.learners.tuning.genetic import genetic_search
from dashboard_core.learners.tuning.search import Search, grid_search, random_search
from dashboard_core.learners.tuning.trial import Trial
from dashboard_core.outcomes.splits import Splitter
from dashboard_core.outcomes.task import Split, Task
from dashboard_core.spec import Candidate, StudySpec
from dashboard_core.study.study import Development, Predictions
from dashboard_core.training import units
from dashboard_core.workers.job import Job
from dashboard_core.workers.pool import Pool

WHOLE = "whole"
TUNERS = {"adaptive": adaptive_search, "grid": grid_search, "random": random_search, "genetic": genetic_search}
Part = TypeVar("Part")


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
        self._folds: dict[Hashable, asyncio.Future[units.Fold]] = {}
        self._fold_keys = itertools.count()

    async def develop(self, request: Request) -> Developed:
        candidate, task = request.candidate, request.task
        splits = self._splitter(request).tuning(request.split.train, self.spec.validation, request.name)
        is_out_of_bag = _can_judge_out_of_bag(request)
        whole, *folds = await asyncio.gather(
            *(
                self._fold(request, split, name)
                for name, split in [(WHOLE, request.split), *enumerate(() if is_out_of_bag else splits)]
            )
        )
        trying: tuple[Any, ...] = (units.try_settings, candidate, folds)
        if is_out_of_bag:
            trying = (units.try_out_of_bag, candidate, whole, np.concatenate([split.test for split in splits]))
        switchable = task.predictors_for(candidate) if candidate.tuner.select_predictors else ()
        trial, best = await self._search(request, trying, whole.shape(task.target), switchable)
        chosen = Attempt(best.settings, trial.left_out)
        model, tested = await self._unit(
            request, units.fit_model, candidate, whole, chosen, best.adjustments, best.learned
        )
        return self._developed(request, model, splits, best, tested, len(folds))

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
            self._splitter(request).folds(
                rows, min(self.spec.validation.folds_dealt_for_tuning, 4), ("stack", request.name)
            ),
        )
        _, best = await self._search(
            request,
            (units.try_stack, request.candidate, stack),
            Shape(request.task.target.observed(rows).sampling.people, stack.probabilities.shape[1]),
        )
        from_members = np.hstack([member.tested for member in members.values()])
        model, tested = await self._unit(
            request, units.fit_stack, request.candidate, stack, best.settings, from_members
        )
        model = replace(model, members=tuple(member.development.model for member in members.values()))
        return self._developed(request, model, stack.splits, best, tested, len(stack.splits))

    async def develop_with(self, request: Request, members: Sequence[Candidate]) -> Developed:
        """Any model, with the `members` that an ensemble needs first."""
        parts = await self.all_of(self.develop(replace(request, candidate=each)) for each in members)
        by_name = {each.name: part for each, part in zip(members, parts, strict=True)}
        return await (self.combine(request, by_name) if members else self.develop(request))

    async def all_of(self, parts: Iterable[Awaitable[Part]]) -> list[Part]:
        pending = [asyncio.ensure_future(part) for part in parts]
        try:
            return await asyncio.gather(*pending)
        finally:
            for each in pending:
                each.cancel()

    def _splitter(self, request: Request) -> Splitter:
        return Splitter(request.task.target, self.spec.seed)

    async def _unit(self, request: Request, function: Callable[..., Any], *arguments: Any) -> Any:
        return (await self._timed_unit(request, function, *arguments))[0]

    async def _timed_unit(self, request: Request, function: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
        result, seconds = await self.unit(request.priority, units.timed, function, *arguments)
        request.seconds += seconds
        return result, seconds

    async def _fold(self, request: Request, split: Split, name: Hashable) -> units.Fold:
        """With the recipe fitted afresh on its own training rows, once for all the models that share it."""
        task, predictors, recipe = (
            request.task,
            request.task.predictors_for(request.candidate),
            request.candidate.recipe,
        )

        async def prepared() -> units.Fold:
            seed = derive_seed(self.spec.seed, request.name, name)
            fold = units.Fold(
                next(self._fold_keys), task.key.outcome, predictors, recipe, split, seed, tunes=name != WHOLE
            )
            return replace(fold, fitted=await self.unit(request.priority, units.prepare, fold))

        if (key := (task.key, request.name, name, predictors, recipe.model_dump_json())) not in self._folds:
            self._folds[key] = asyncio.ensure_future(prepared())
        return await asyncio.shield(self._folds[key])

    async def _search(
        self, request: Request, trying: tuple[Any, ...], shape: Shape, switchable: tuple[str, ...] = ()
    ) -> tuple[Trial, FoldResult]:
        candidate = request.candidate
        search = request.search = Search(
            candidate,
            partial(self._timed_unit, request, *trying),
            np.random.default_rng(derive_seed(self.spec.seed, request.name, "search")),
            switchable if candidate.tuner.method == "genetic" else (),
            shape,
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
        if (best := await search.finish()) is None:
            raise InputError("No settings gave finite predictions. Try a lower learning rate or other settings.")
        return best

    def _developed(
        self, request: Request, model: Any, splits: Sequence[Split], best: FoldResult, tested: Floats, folds: int
    ) -> Developed:
        if not np.isfinite(tested).all():
            raise InputError("Some of its predictions are not numbers. Look for extreme values in the predictors.")
        assert request.search is not None
        request.finished = True
        out_of_fold = pooled(request.task, [split.test for split in splits], best.probabilities)
        return Developed(Development(model, request.search.trials, out_of_fold, folds), tested)


def _can_judge_out_of_bag(request: Request) -> bool:
    """Only where nothing but the trees has seen a row's outcome, and they learn from every row."""
    candidate, recipe, target = request.candidate, request.candidate.recipe, request.task.target
    has_every_row = target.follow_up is None or units.models_hazards(candidate, target)
    leaves_some_out = max(candidate.settings.get("sample_share", (0,))) <= 0.85
    return learner(candidate.algorithm).has_out_of_bag and recipe.is_blind and has_every_row and leaves_some_out


def pooled(task: Task, row_sets: Sequence[Ints], probabilities: Floats) -> Predictions:
    """Several folds' predictions, one fold after another, put into row order."""
    rows = np.concatenate(row_sets)
    order = np.argsort(rows, kind="stable")
    return Predictions(rows[order], task.target.labels[rows[order]], probabilities[order])
