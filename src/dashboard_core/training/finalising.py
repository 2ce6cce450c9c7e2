"""Finalising: fit a method on everyone and, for a regression, bootstrap it for its shrinkage and optimism."""

from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from dashboard_core.errors import InputError
from dashboard_core.learners import model_label
from dashboard_core.learners.candidates import is_ensemble
from dashboard_core.learners.estimates import has_covariance
from dashboard_core.learners.model import Model
from dashboard_core.outcomes.task import Split, Task
from dashboard_core.phrases import counted
from dashboard_core.recipes.chained import USUAL_SETS, needs_imputing, rows_with_gaps
from dashboard_core.spec import Candidate
from dashboard_core.study.final import FINAL, Final
from dashboard_core.study.study import Study
from dashboard_core.training import final_units
from dashboard_core.training.developing import DevelopingJob, Request
from dashboard_core.training.final_units import Everyone, Trial
from dashboard_core.training.resampling import Resampling, in_batches

USUAL_SAMPLES, FEWEST_SAMPLES, MOST_SAMPLES = 200, 20, 2_000
MOST_SETS = 200
# Riley's criterion for a large enough sample.
LEAST_SOUND_SHRINKAGE = 0.9


@dataclass(frozen=True, eq=False)
class Finalising:
    """What is asked for. With no number of `imputations`, the share of rows with a gap decides; 1 means none."""

    study: Study
    task: Task
    source: str
    samples: int = USUAL_SAMPLES
    imputations: int | None = None

    def __post_init__(self) -> None:
        if self.task.method == "external":
            raise InputError("These models are frozen. Finalise one in the original study, and validate that.")
        if self.study.final(self.task, self.source):
            raise InputError("That is a final model already. Name the method to finalise, such as logistic.")
        if FINAL in self.study.model_names:
            raise InputError(f'One of the study\'s models is called "{FINAL}". Rename it, and train again.')
        if not self.study.fit(self.task, self.source).developments:
            raise InputError(f'"{self.source}" is a column of existing risks, so there is no model to finalise.')
        if not FEWEST_SAMPLES <= self.samples <= MOST_SAMPLES:
            raise InputError(f"The number of bootstrap samples must be from {FEWEST_SAMPLES} to {MOST_SAMPLES:,}.")
        if self.imputations not in (None, 1, *range(USUAL_SETS, MOST_SETS + 1)):
            raise InputError(f"Give {USUAL_SETS} to {MOST_SETS} imputations, or 1 to fill each gap once.")
        if (self.imputations or 1) > 1 and not _can_impute(self.candidate, self.study.model(self.task, self.source)):
            raise InputError(
                f'Multiple imputation is for an unpenalised regression with no balancing, and "{self.source}" is not.'
            )

    @property
    def candidate(self) -> Candidate:
        candidate = self.study.fit(self.task, self.source).candidate
        assert candidate is not None
        return candidate

    @property
    def steps(self) -> int:
        return 1 + self.samples * _is_regression(self.study.model(self.task, self.source))

    def sets_for(self, model: Model) -> int:
        """Of imputations, or 0."""
        if self.imputations == 1 or not (model.recipe and _can_impute(self.candidate, model)):
            return 0
        if self.imputations:
            return self.imputations * bool(rows_with_gaps(model.recipe, self._people(model)).any())
        return USUAL_SETS * needs_imputing(model.recipe, self._people(model))

    def _people(self, model: Model) -> pd.DataFrame:
        return self.study.cohort.frame[[each.name for each in model.inputs]].take(self.task.rows)

    async def run(self, job: DevelopingJob, advance: Callable[[int], None] = lambda steps: None) -> Final:
        """Its `number` is for `with_final` to set."""
        task, candidate, model = self.task, self.candidate, await self._on_everyone(job)
        advance(1)
        notes = (*model.notes, *(model.recipe.notes if model.recipe else ()))
        final = Final(task.key, 0, self.source, candidate, model, "", notes=notes)
        if not _is_regression(model):
            return replace(final, method=" ".join(self._method(final)))
        plan = Resampling(task.rows, task.target.observed(task.rows), task.rows[:0], self.study.spec.seed)
        everyone, sets = Everyone(task.key.outcome, candidate, model, plan), self.sets_for(model)

        async def estimated() -> Model:
            return await job.unit(0, final_units.pool_imputations, everyone, sets) if sets else model

        async def batch(numbers: range) -> list[Trial]:
            trials = await job.unit(0, final_units.try_samples, everyone, numbers)
            advance(len(numbers))
            return trials

        parts: list[Awaitable[Any]] = [estimated(), *map(batch, in_batches(range(self.samples), model, task.rows.size))]
        for_inference, *batches = await job.all_of(parts)
        trials = [each for found in batches for each in found]
        to_use, shrinkage, corrected = await job.unit(0, final_units.conclude, everyone, trials)
        final = replace(final, model=to_use, for_inference=for_inference if shrinkage else None, shrinkage=shrinkage)
        final = replace(final, samples=self.samples, imputations=sets, corrected=corrected)
        return replace(final, method=" ".join(self._method(final)), notes=(*_overfitting(final), *notes))

    async def _on_everyone(self, job: DevelopingJob) -> Model:
        """Cross-validation has made it already."""
        task, fit = self.task, self.study.fit(self.task, self.source)
        if task.method == "cv":
            return fit.model
        members = self.study.members_of(fit) if is_ensemble(self.candidate) else ()
        request = Request(task, self.candidate, Split(task.rows, task.rows[:0]), FINAL)
        return (await job.develop_with(request, members)).development.model

    def _method(self, final: Final) -> Iterator[str]:
        sampling = self.task.target.observed(self.task.rows).sampling
        yield (
            f"For the final model, {model_label(self.source)} was fitted to all "
            f"{counted(sampling.people, 'person', 'people')}, with any tuning repeated."
        )
        if final.imputations:
            yield (
                "Its gaps were filled once and without the outcome, as they will be in use. Its ratios and tests were "
                f"pooled by Rubin's rules over {final.imputations} sets, imputed by chained equations with the outcome."
            )
        if not final.samples:
            yield "The performance to expect is the method's held-out performance."
            return
        held = "its knots, fills and settings held fixed"
        if not self.candidate.recipe.is_blind:
            held = "any choice and coding of predictors repeated, and its settings held fixed"
        yield f"It was fitted again to {final.samples:,} bootstrap samples of people, with {held}."
        if self.candidate.tuner.select_predictors:
            yield "The search for predictors was not repeated, so the optimism is understated."
        yield (
            "Each measure was corrected by Harrell's optimism, and its apparent interval was moved by as much. "
            "The method's held-out performance is given beside it."
        )
        if not final.shrinkage:
            yield "It was not shrunk further."
            return
        slope, *competing = final.shrinkage
        yield (
            f"Its coefficients were multiplied by {slope:.3f}"
            + "".join(f" ({each:.3f} for the competing event)" for each in competing)
            + ", the mean bootstrap calibration slope capped at 1"
            + f", and the {'baseline hazard' if final.model.has_hazards else 'intercept'} was estimated again."
        )


def with_final(study: Study, final: Final) -> Study:
    """Earlier ones are kept, each under its number."""
    number = 1 + max((each.number for each in study.finals if each.task == final.task), default=0)
    return with_finals(study, (*study.finals, replace(final, number=number)))


def with_finals(study: Study, finals: tuple[Final, ...]) -> Study:
    """A task that now has one no longer reports the failure to make it."""
    made = {(each.task, FINAL) for each in finals}
    failures = tuple(each for each in study.failures if (each.task, each.name) not in made)
    return replace(study, finals=finals, failures=failures)


def _is_regression(model: Model) -> bool:
    return model.learner.family == "regression"


def _can_impute(candidate: Candidate, model: Model) -> bool:
    return has_covariance(model) and candidate.recipe.balance == "none"


def _overfitting(final: Final) -> Iterator[str]:
    if final.shrinkage and final.shrinkage[0] < LEAST_SOUND_SHRINKAGE:
        yield (
            f"A shrinkage of {final.shrinkage[0]:.2f}, below {LEAST_SOUND_SHRINKAGE}, means that there are too many "
            "terms for these people, and the factor is itself unsure. Prefer fewer terms, or a penalised regression."
        )
