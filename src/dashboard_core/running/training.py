"""Training a whole study. Each fit joins the study as it finishes, and one that fails loses nothing else."""

import asyncio
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np

from dashboard_core.data.cohort import Cohort
from dashboard_core.data.given import given_risks
from dashboard_core.data.plan import plan_tasks
from dashboard_core.data.task import Split, Task
from dashboard_core.errors import InputError
from dashboard_core.learners import learner
from dashboard_core.learners.candidates import check_candidates, is_ensemble, members_of
from dashboard_core.learners.tuning.space import planned_trials
from dashboard_core.learners.tuning.trial import Trial
from dashboard_core.running.developing import Developed, DevelopingJob, Order, pooled
from dashboard_core.running.finished import FinishedFits, fit_key
from dashboard_core.running.job import explain
from dashboard_core.running.pool import Pool
from dashboard_core.spec import Candidate, Combination, StudySpec
from dashboard_core.study.study import Failure, Fit, Predictions, Study
from dashboard_core.study.versions import versions

FitName = tuple[Combination, str]
STOPPED_EARLY = "The search was cancelled, so this model has the best settings found until then."


def start_training(
    cohort: Cohort, spec: StudySpec, pool: Pool, earlier: Iterable[Fit] = (), resume_folder: Path | None = None
) -> "TrainingJob":
    """Fits in `earlier` or `resume_folder` are reused where nothing that decides them has changed."""
    check_candidates(spec.candidates)
    _check_recipes(cohort, spec)
    spec = spec.changed(reading=cohort.reading)
    study = Study(cohort, spec, plan_tasks(cohort, spec), versions=versions())
    return TrainingJob(study, pool, FinishedFits(earlier, resume_folder)).start()


def _check_recipes(cohort: Cohort, spec: StudySpec) -> None:
    for candidate in spec.candidates:
        recipe, wanted_by = candidate.recipe, f'The recipe of "{candidate.name}"'
        for name in (*recipe.ordinal, *recipe.curved, *recipe.bands):
            if cohort.column(name, wanted_by).kind != "number" and name not in recipe.ordinal:
                raise InputError(f'{wanted_by} curves or bands "{name}", which is not a number.')


def given_fit(cohort: Cohort, task: Task, name: str) -> Fit:
    """An existing risk column, judged on the rows that the task's models are tested on."""
    risks, is_risk = given_risks(cohort, name, task.target.classes)
    rows = task.rows if task.method == "cv" else task.splits[0].test
    held_out = Predictions(rows, task.target.labels[rows], risks[rows], is_risk)
    note = f'"{name}" has values outside 0 to 1, so it is judged only as a ranking. Divide percentages by 100 first.'
    return Fit(task.key, name, (held_out,) * (task.splits[-1].repeat + 1), notes=() if is_risk else (note,))


class TrainingJob(DevelopingJob):
    def __init__(self, planned: Study, pool: Pool, finished: FinishedFits) -> None:
        spec = planned.spec
        super().__init__(planned.cohort, spec, planned.tasks, pool)
        self.study = planned
        self._finished_fits = finished
        self._outcomes: dict[FitName, Fit | Failure] = {}
        self._running: dict[FitName, asyncio.Task[Fit]] = {}
        self._orders = {
            (task.key, candidate.name): _orders(task, candidate, number * len(spec.candidates) + place)
            for number, task in enumerate(planned.tasks)
            for place, candidate in enumerate(spec.candidates)
        }
        self._planned_trials = {candidate.name: planned_trials(candidate) for candidate in spec.candidates}

    @property
    def trials(self) -> dict[FitName, tuple[Trial, ...]]:
        """Each fit's trials so far, from its first training set."""
        return {name: orders[0].search.trials for name, orders in self._orders.items() if orders[0].search}

    @property
    def progress(self) -> float:
        done = total = 0.0
        for name, orders in self._orders.items():
            steps, cost = self._planned_trials[name[1]] + 1, learner(orders[0].candidate.algorithm).cost
            for order in orders:
                tried = len(order.search.trials) if order.search else 0
                done += cost * (steps if order.finished or name in self._outcomes else tried)
                total += cost * steps
        return 1.0 if self.done else done / (total or 1)

    async def work(self) -> Study:
        for task in self.study.tasks:
            for column in self.spec.risk_columns:
                self._record(given_fit(self.study.cohort, task, column))
        for name, orders in self._orders.items():
            self._running[name] = asyncio.create_task(self._fit(orders))
        await asyncio.gather(*(self._watch(name) for name in self._running))
        return self.study

    def _on_cancel(self) -> None:
        """A genetic search that has a result finishes with it; everything else stops."""
        for name, running in self._running.items():
            orders = self._orders[name]
            has_result = any(order.search and order.search.best for order in orders)
            if has_result and orders[0].candidate.tuner.method == "genetic" and not orders[0].stop_searching.is_set():
                for order in orders:
                    order.stop_searching.set()
            else:
                running.cancel()

    async def _watch(self, name: FitName) -> None:
        running = self._running[name]
        await asyncio.wait([running])
        if running.cancelled():
            self._record(Failure(*name, "It was cancelled before it finished."))
        elif error := running.exception():
            self._record(Failure(*name, explain(error)))
        else:
            self._record(running.result())

    def _record(self, outcome: Fit | Failure) -> None:
        self._outcomes[outcome.task, outcome.name] = outcome
        names = [(task.key, name) for task in self.study.tasks for name in self.spec.model_names]
        known = [self._outcomes[name] for name in names if name in self._outcomes]
        self.study = replace(
            self.study,
            fits=tuple(each for each in known if isinstance(each, Fit)),
            failures=tuple(each for each in known if isinstance(each, Failure)),
        )

    async def _fit(self, orders: list[Order]) -> Fit:
        task, candidate = orders[0].task, orders[0].candidate
        members = await self._members(task, candidate) if is_ensemble(candidate) else []
        key = fit_key(self.study, task, candidate, members)
        if fit := self._finished_fits.get(key):
            return fit
        pending = [
            asyncio.ensure_future(
                self.combine(order, {fit.name: _developed(task, fit, index) for fit in members})
                if members
                else self.develop(order)
            )
            for index, order in enumerate(orders)
        ]
        try:
            developed = await asyncio.gather(*pending)
        finally:
            for each in pending:
                each.cancel()
        fit = _assemble(orders, developed)
        if orders[0].stop_searching.is_set():
            return replace(fit, notes=(*fit.notes, STOPPED_EARLY))
        return await asyncio.to_thread(self._finished_fits.keep, replace(fit, key=key))

    async def _members(self, task: Task, ensemble: Candidate) -> list[Fit]:
        running = {each.name: self._running[task.key, each.name] for each in members_of(ensemble, self.spec.candidates)}
        await asyncio.wait(running.values())
        for name, each in running.items():
            if each.cancelled() or each.exception():
                raise InputError(f'Its member "{name}" did not train.')
        return [each.result() for each in running.values()]


def _orders(task: Task, candidate: Candidate, priority: int) -> list[Order]:
    splits = (*task.splits, Split(task.rows, task.rows[:0]))[: len(task.training_sets)]
    return [Order(task, candidate, split, index, priority) for index, split in enumerate(splits)]


def _developed(task: Task, fit: Fit, index: int) -> Developed:
    """A finished fit's part for one training set."""
    if index == len(task.splits):
        return Developed(fit.developments[index], fit.held_out[0].probabilities[:0])
    split = task.splits[index]
    held_out = fit.held_out[split.repeat]
    return Developed(fit.developments[index], held_out.probabilities[np.searchsorted(held_out.rows, split.test)])


def _assemble(orders: list[Order], developed: list[Developed]) -> Fit:
    task, candidate = orders[0].task, orders[0].candidate
    held_out = []
    for repeat in range(task.splits[-1].repeat + 1):
        own = [index for index, split in enumerate(task.splits) if split.repeat == repeat]
        probabilities = np.vstack([developed[index].tested for index in own])
        held_out.append(pooled(task, [task.splits[index].test for index in own], probabilities))
    developments = tuple(each.development for each in developed)
    recipes = [each.model.recipe for each in developments if each.model.recipe]
    notes = dict.fromkeys([*developments[-1].model.notes, *(note for recipe in recipes for note in recipe.notes)])
    seconds = sum(order.seconds for order in orders)
    return Fit(task.key, candidate.name, tuple(held_out), candidate, developments, tuple(notes), seconds)
