"""Training a whole study. Each fit joins the study as it finishes, and one that fails loses nothing else."""

import asyncio
import math
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np

from dashboard_core.data.cohort import Cohort
from dashboard_core.errors import InputError
from dashboard_core.learners.candidates import is_ensemble, members_of
from dashboard_core.learners.probabilities import log_probabilities
from dashboard_core.learners.tuning.space import planned_trials
from dashboard_core.learners.tuning.trial import Trial
from dashboard_core.outcomes.given import given_risks
from dashboard_core.outcomes.task import Split, Task
from dashboard_core.spec import Candidate
from dashboard_core.stats.cross_validation import PEOPLE_SCORED_BY_EVERY_FOLD, training_noise
from dashboard_core.study.final import FINAL, Final
from dashboard_core.study.study import Failure, Fit, Predictions, Study
from dashboard_core.training.developing import Developed, DevelopingJob, Request, pooled
from dashboard_core.training.duration import fit_cost, learn_pace, why_left_out
from dashboard_core.training.finalising import Finalising, with_final
from dashboard_core.training.reuse import FinishedFits, FitName, fit_keys
from dashboard_core.workers.job import explain
from dashboard_core.workers.pool import Pool

STOPPED_EARLY = "The search was cancelled, so this model has the best settings found until then."
NOT_FINALISED = "So nothing is yet validated by bootstrap or shrunk: finalise a model to try again."


def start_training(
    planned: Study, pool: Pool, earlier: Iterable[Fit] = (), resume_folder: Path | None = None
) -> "TrainingJob":
    """Fits in `earlier` or `resume_folder` are reused where nothing that decides them has changed."""
    return TrainingJob(planned, pool, FinishedFits(earlier, resume_folder)).start()


def given_fit(cohort: Cohort, task: Task, name: str) -> Fit:
    """An existing risk column, judged on the rows that the task's models are tested on."""
    risks, is_risk = given_risks(cohort, name, task.target.classes)
    rows = task.rows if task.method == "cv" else task.splits[0].test
    held_out = Predictions(rows, task.target.labels[rows], risks[rows], is_risk)
    return Fit(task.key, name, (held_out,) * (task.splits[-1].repeat + 1))


class TrainingJob(DevelopingJob):
    def __init__(self, planned: Study, pool: Pool, finished: FinishedFits) -> None:
        spec = planned.spec
        super().__init__(planned.cohort, spec, planned.tasks, pool)
        self.study = planned
        self._finished_fits = finished
        self._outcomes: dict[FitName, Fit | Failure] = {}
        self._running: dict[FitName, asyncio.Task[Fit]] = {}
        self._finalising: asyncio.Task[Final] | None = None
        self._requests = {
            (task.key, candidate.name): requests_for(task, candidate, number * len(spec.candidates) + place)
            for number, task in enumerate(planned.tasks)
            for place, candidate in enumerate(spec.candidates)
        }
        self._planned_trials = {candidate.name: planned_trials(candidate) for candidate in spec.candidates}
        self._costs = {
            name: fit_cost(planned.cohort, spec, requests[0].task, requests[0].candidate)
            for name, requests in self._requests.items()
        }

    @property
    def trials(self) -> dict[FitName, tuple[Trial, ...]]:
        """Each fit's trials so far, from its first training set."""
        return {name: requests[0].search.trials for name, requests in self._requests.items() if requests[0].search}

    @property
    def progress(self) -> float:
        done = total = 0.0
        for name, requests in self._requests.items():
            steps, cost = self._planned_trials[name[1]] + 1, self._costs[name] / len(requests)
            for request in requests:
                tried = len(request.search.trials) if request.search else 0
                done += cost * (1 if request.finished or name in self._outcomes else min(tried, steps - 1) / steps)
                total += cost
        return 1.0 if self.done else done / (total or 1)

    async def work(self) -> Study:
        for task in self.study.tasks:
            for column in self.spec.risk_columns:
                self._record(given_fit(self.study.cohort, task, column))
        for name, key in fit_keys(self.study).items():
            task, candidate = self._requests[name][0].task, self._requests[name][0].candidate
            if reason := why_left_out(self.study.cohort, task, candidate):
                self._record(Failure(*name, f"It was left out. {reason}", is_left_out=True))
            else:
                self._running[name] = asyncio.create_task(self._fit(self._requests[name], key))
        await asyncio.gather(*(self._watch(name) for name in self._running))
        trained = {name: each for name, each in self._requests.items() if all(request.finished for request in each)}
        taken = sum(request.seconds for requests in trained.values() for request in requests)
        learn_pace(sum(self._costs[name] for name in trained), taken)
        if self.spec.validation.method == "bootstrap":
            await self._finalise()
        return self.study

    async def _finalise(self) -> None:
        """A failure or Cancel here loses no fit, and leaves the Final model page to try again."""
        for task in self.study.tasks:
            usable = self.study.usable_models(task)
            if not usable or FINAL in self.study.model_names:
                continue
            source = self.spec.reference_model if self.spec.reference_model in usable else usable[0]
            running = self._finalising = asyncio.create_task(Finalising(self.study, task, source).run(self))
            if self.cancelled:
                running.cancel()
            await asyncio.wait([running])
            if reason := _why_failed(running):
                failure = Failure(task.key, FINAL, f"{reason} {NOT_FINALISED}")
                self.study = replace(self.study, failures=(*self.study.failures, failure))
            else:
                self.study = with_final(self.study, running.result())

    def _on_cancel(self) -> None:
        """A genetic search that has a result finishes with it; everything else stops."""
        if self._finalising:
            self._finalising.cancel()
        for name, running in self._running.items():
            requests = self._requests[name]
            has_result = any(request.search and request.search.best for request in requests)
            if has_result and requests[0].candidate.tuner.method == "genetic":
                for request in requests:
                    request.stop_searching.set()
            else:
                running.cancel()

    def _on_stop(self) -> None:
        for running in filter(None, (*self._running.values(), self._finalising)):
            running.cancel()

    async def _watch(self, name: FitName) -> None:
        running = self._running[name]
        await asyncio.wait([running])
        self._record(Failure(*name, reason) if (reason := _why_failed(running)) else running.result())

    def _record(self, outcome: Fit | Failure) -> None:
        self._outcomes[outcome.task, outcome.name] = outcome
        names = [(task.key, name) for task in self.study.tasks for name in self.spec.model_names]
        known = [self._outcomes[name] for name in names if name in self._outcomes]
        self.study = replace(
            self.study,
            fits=tuple(each for each in known if isinstance(each, Fit)),
            failures=tuple(each for each in known if isinstance(each, Failure)),
        )

    async def _fit(self, requests: list[Request], key: str) -> Fit:
        task, candidate = requests[0].task, requests[0].candidate
        members = await self._members(task, candidate) if is_ensemble(candidate) else []
        if fit := self._finished_fits.get(key, task, candidate):
            return fit
        developed = await self.all_of(
            self.combine(request, {fit.name: _developed(task, fit, index) for fit in members})
            if members
            else self.develop(request)
            for index, request in enumerate(requests)
        )
        fit = assembled(requests, developed, members)
        if requests[0].stop_searching.is_set():
            return replace(fit, notes=(*fit.notes, STOPPED_EARLY))
        return await asyncio.to_thread(self._finished_fits.keep, replace(fit, key=key))

    async def _members(self, task: Task, ensemble: Candidate) -> list[Fit]:
        names = [each.name for each in members_of(ensemble, self.spec.candidates)]
        running = {name: self._running[task.key, name] for name in names if (task.key, name) in self._running}
        if len(running) < 2:
            raise InputError("Fewer than two of its members suit so many predictors. Add other algorithms.")
        await asyncio.wait(running.values())
        for name, each in running.items():
            if each.cancelled() or each.exception():
                raise InputError(f'Its member "{name}" did not train.')
        return [each.result() for each in running.values()]


def _why_failed(ended: asyncio.Task[Fit] | asyncio.Task[Final]) -> str:
    if ended.cancelled():
        return "It was cancelled before it finished."
    return explain(error) if (error := ended.exception()) else ""


def requests_for(task: Task, candidate: Candidate, priority: int) -> list[Request]:
    splits = task.splits
    if task.method == "cv":
        # After its own test rows, each fold's model scores some people whom they all score, to show how they differ.
        people = task.rows[task.target.observed(task.rows).sampling.first_rows]
        common = people[:: math.ceil(people.size / PEOPLE_SCORED_BY_EVERY_FOLD)]
        splits = tuple(each if each.repeat else replace(each, test=np.append(each.test, common)) for each in splits)
        splits += (Split(task.rows, task.rows[:0]),)
    return [Request(task, candidate, split, index, priority) for index, split in enumerate(splits)]


def _developed(task: Task, fit: Fit, index: int) -> Developed:
    """A finished fit's part for one training set."""
    if index == len(task.splits):
        return Developed(fit.developments[index], fit.held_out[0].probabilities[:0])
    split = task.splits[index]
    held_out = fit.held_out[split.repeat]
    return Developed(fit.developments[index], held_out.probabilities[np.searchsorted(held_out.rows, split.test)])


def assembled(requests: list[Request], developed: list[Developed], members: list[Fit]) -> Fit:
    task, candidate = requests[0].task, requests[0].candidate
    held_out = []
    for repeat in range(task.splits[-1].repeat + 1):
        own = [index for index, split in enumerate(task.splits) if split.repeat == repeat]
        probabilities = np.vstack([developed[index].tested[: task.splits[index].test.size] for index in own])
        held_out.append(pooled(task, [task.splits[index].test for index in own], probabilities))
    developments = tuple(each.development for each in developed)
    recipes = [each.model.recipe for each in developments if each.model.recipe]
    notes = dict.fromkeys([*developments[-1].model.notes, *(note for recipe in recipes for note in recipe.notes)])
    seconds = sum(request.seconds for request in requests)
    fit = Fit(task.key, candidate.name, tuple(held_out), candidate, developments, tuple(notes), seconds)
    if members or task.method != "cv":
        return replace(fit, training_noise=max((member.training_noise for member in members), default=1.0))
    common = [
        each.tested[split.test.size :] for each, split in zip(developed, task.splits, strict=False) if not split.repeat
    ]
    return replace(fit, training_noise=training_noise(log_probabilities(np.array(common))))
