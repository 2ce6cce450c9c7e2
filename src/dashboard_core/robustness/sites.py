"""Leaving out one site at a time: would the model work somewhere it has never been?"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from dashboard_core.arrays import Floats
from dashboard_core.checks.usable import require_apart_from_outcome
from dashboard_core.data.cohort import as_levels
from dashboard_core.errors import InputError
from dashboard_core.outcomes.task import Split, Task
from dashboard_core.outcomes.times import too_few_reach
from dashboard_core.robustness.refitting import RefittingJob, is_tuned, needs_folds, refit
from dashboard_core.study.robustness import SiteValidation
from dashboard_core.study.study import Fit, Study
from dashboard_core.workers.pool import Pool

MOST_SITES = 500


class SitesJob(RefittingJob):
    """Settings are always tuned again: those of the study were chosen with the left-out site's rows in view."""

    def __init__(self, study: Study, task: Task, models: Sequence[str], column: str, pool: Pool) -> None:
        fits = [study.fit(task, name) for name in models]
        require_apart_from_outcome(study.cohort, study.spec.outcome(task.key.outcome), column)
        sites = as_levels(study.cohort.values(column, "The choice of sites").take(task.rows)).remove_unused_categories()
        if not 2 <= len(sites.categories) <= MOST_SITES:
            raise InputError(
                f'Leaving out sites needs from 2 to {MOST_SITES} of them, and "{column}" has '
                f"{len(sites.categories):,}. Choose a column such as the hospital, region or country."
            )
        if scores := [fit.name for fit in fits if not fit.held_out[0].is_risk]:
            raise InputError(f'"{scores[0]}" only ranks people. Compare its sites as subgroups instead.')
        self.column, self._names, self._site = column, tuple(sites.categories), sites.codes
        self._was_predictor = column in task.predictors
        if task.predictors == (column,):
            raise InputError(f'"{column}" is the only predictor, so a model without it cannot be built.')
        task = replace(task, predictors=tuple(name for name in task.predictors if name != column))
        super().__init__(study, task, fits, pool, len(self._names))

    async def check(self, fit: Fit) -> dict[str, Any]:
        rows = self.task.rows
        probabilities = np.full((len(self.study.cohort), len(self.task.target.classes)), np.nan)
        if fit.candidate is None or self.task.method == "external":
            probabilities[fit.held_out[0].rows] = fit.held_out[0].probabilities
            rows, method = fit.held_out[0].rows, "The risks were judged in each site as they are, with no refitting."
            self.steps_done += len(self._names)
        else:
            found = await self.all_of(self._leave_out(fit, site) for site in range(len(self._names)))
            for site, tested in enumerate(found):
                probabilities[rows[self._site == site]] = tested
            method = self._method(fit)
        site_of = self._site[np.searchsorted(self.task.rows, rows)]
        if nowhere := np.count_nonzero(site_of < 0):
            method += f" {nowhere:,} rows with no site were not tested."
        rows, site_of = rows[site_of >= 0], site_of[site_of >= 0]
        return {"sites": (SiteValidation(self.column, self._names, rows, site_of, probabilities[rows], method),)}

    def with_found(self, fit: Fit, found: dict[str, Any]) -> Fit:
        return replace(fit, sites=(*(each for each in fit.sites if each.column != self.column), *found["sites"]))

    async def _leave_out(self, fit: Fit, site: int) -> Floats | float:
        async with self.room:
            tested = await self._test(fit, site)
        self.steps_done += 1
        return tested

    async def _test(self, fit: Fit, site: int) -> Floats | float:
        candidate, rows, name = fit.candidate, self.task.rows, ("site", self._names[site])
        people = self.task.target.everyone.sampling.person
        assert candidate is not None
        test = rows[self._site == site]
        # Someone who was seen at two sites must not train the model that tests them.
        split = Split(rows[~np.isin(people[rows], people[test])], test)
        others, needed = self.task.target.observed(split.train), max(self.spec.validation.folds_dealt_for_tuning, 4)
        if others.people_by_class.min() < needed or too_few_reach(others.sampling, needed):
            return np.nan
        if is_tuned(fit) or needs_folds(candidate):
            return await self.develop_in_full(candidate, split, name)
        return await self.unit(
            0,
            refit,
            candidate,
            self.fold(candidate, split, name, self.task.predictors_for(candidate)),
            fit.model.settings,
        )

    def _method(self, fit: Fit) -> str:
        assert fit.candidate is not None
        tuning = ", with its settings tuned again," if is_tuned(fit) else ""
        dropped = f' "{self.column}" was not a predictor in these models.' if self._was_predictor else ""
        return (
            f'Each of the {len(self._names):,} sites in "{self.column}" was left out in turn, from all '
            f"{self.task.rows.size:,} rows. "
            f"The model was built{tuning} on everyone else, and tested on that site.{dropped}"
        )
