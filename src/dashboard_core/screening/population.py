"""The people whom a plan is about: the team's own records, or else the held-out people standing in for them."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from dashboard_core.arrays import Floats, Ints
from dashboard_core.cache import remembered_for
from dashboard_core.checks.usable import from_the_outcome
from dashboard_core.data.groups import usual_bands
from dashboard_core.errors import InputError
from dashboard_core.evaluation.results import Results
from dashboard_core.evaluation.risks import NOT_A_RISK, EventRisks
from dashboard_core.phrases import quoted
from dashboard_core.screening.invitations import Ranked, subgroups_of
from dashboard_core.screening.quotas import Quota, ladder, priorities
from dashboard_core.stats.drift import USUAL, Drift, Line
from dashboard_core.stats.outlook import Pool
from dashboard_core.study.disclosure import identifying_columns


class Listed(NamedTuple):
    """In the order of the list. `rows` are places in the records, or among the held-out people."""

    rows: Ints
    priority: Floats
    risk: Floats
    weight: Floats

    def count(self, threshold: float) -> int:
        return self.priority.size - int(self.priority[::-1].searchsorted(threshold))


@dataclass(frozen=True, eq=False)
class Population:
    """It holds all that takes a pass over the records, and nothing that depends on the trial's numbers.

    With `planned_on`, the groups' thresholds are those worked out for other people.
    """

    held: EventRisks
    results: Results | None = None
    records: Ranked | None = None
    quota: Quota | None = None
    drift: Drift = USUAL
    voters: Sequence[str] = ()
    at_least: int | None = None
    planned_on: "Population | None" = None

    def __post_init__(self) -> None:
        if not self.held.is_risk:
            raise InputError(f'"{self.held.name}" cannot set a threshold of risk. {NOT_A_RISK}')
        if self.held.event.all() or not self.held.event.any():
            raise InputError("A plan needs held-out people both with and without the outcome. Choose another class.")
        if self.records and not self.by_risk.rows.size:
            raise InputError("No record in the file could be given a risk, so there is nothing to plan from.")

    @property
    def line(self) -> Line:
        return remembered_for(self.held, "line", lambda: Line.of(self.held.repeats, self.held.widening))

    @cached_property
    def by_risk(self) -> Listed:
        if self.records:
            rows = self.records.flagged(0)
            return Listed(rows, self.records.scores[rows], self.records.scores[rows], np.ones(rows.size))
        ranking = self.held.ranking
        rows, risk = ranking.order % self.held.event.size, ranking.held.risk.astype(np.float64)
        return Listed(rows, risk, risk, self.held.sampling.enrolled.weight[rows])

    @cached_property
    def ladder(self) -> pd.DataFrame:
        assert self.quota is not None
        if self.planned_on:
            return self.planned_on.ladder
        rows, _, risk, weight = self.by_risk
        return ladder(self.quota, self.groups(self.quota.by)[rows], risk, weight, weight * self.line.risk(risk))

    @cached_property
    def listed(self) -> Listed:
        if self.quota is None:
            return self.by_risk
        rows, _, risk, weight = self.by_risk
        priority = priorities(self.ladder, self.groups(self.quota.by)[rows], risk)
        order = np.argsort(-priority, kind="stable")
        return Listed(rows[order], priority[order], risk[order], weight[order])

    @cached_property
    def order(self) -> str:
        """A digest of the order of the records. Waves are counts, and mean the same people only while this holds."""
        if not self.records:
            return ""
        rows = self.records.scored.people.index.to_numpy(np.int64)[self.listed.rows]
        return hashlib.sha256(rows.tobytes()).hexdigest()[:16]

    @property
    def file_name(self) -> str:
        return self.records.scored.file_name if self.records else ""

    @cached_property
    def expected_cases(self) -> Floats:
        return self.listed.weight * self.line.risk(self.listed.risk)

    @cached_property
    def judged(self) -> EventRisks:
        """The held-out people as the list would rank them."""
        if self.quota is None or (groups := self.held_out_groups(self.quota.by)) is None:
            return self.held
        held = self.held
        repeats = tuple(replace(each, risk=priorities(self.ladder, groups, each.risk)) for each in held.repeats)
        return EventRisks(held.name, held.rows, repeats, True, held.widening, held.paired_widening)

    def pool(self, prevalence: float | None) -> Pool:
        _, priority, risk, weight = self.listed
        if self.records:
            return remembered_for(self, "pool", lambda: Pool.of(priority, risk, weight))
        return Pool.of(priority, risk, at_prevalence(weight, self.line.risk(risk), prevalence), self.effective_size)

    @property
    def effective_size(self) -> float:
        return self.held.sampling.enrolled.effective_size()

    @cached_property
    def groupings(self) -> list[str]:
        """The columns that people can be grouped by, predictors first."""
        if self.records:
            scored = self.records.scored
            kept = [
                name for name, values in scored.kept.items() if 2 * values.head(2000).nunique() < len(values[:2000])
            ]
            return [str(name) for name in dict.fromkeys([*scored.people, *kept]) if name not in self._not_to_group_by]
        return self._in_cohort

    def groups(self, by: str) -> pd.Categorical:
        if by not in self.groupings:
            choices = f"Choose from {quoted(self.groupings)}." if self.groupings else "There is no column to group by."
            raise InputError(f'People cannot be grouped by "{by}". {choices}')
        if not (records := self.records):
            return self.held_out_groups(by)

        def grouped() -> pd.Categorical:
            values = records.scored.people[by] if by in records.scored.people else records.scored.kept[by]
            if (bands := self._bands(by)) and not pd.api.types.is_numeric_dtype(values):
                values = pd.to_numeric(values.astype("str"), errors="coerce")
            return subgroups_of(values, bands)

        return remembered_for(records, ("groups", by), grouped)

    def held_out_groups(self, by: str) -> pd.Categorical | None:
        if by not in self._in_cohort:
            return None
        return remembered_for(self.held, ("groups", by), lambda: subgroups_of(self._held_out(by), self._bands(by)))

    def _held_out(self, by: str) -> pd.Series:
        assert self.results is not None
        return self.results.study.cohort.values(by).take(self.held.rows)

    def _bands(self, by: str) -> list[float] | None:
        """The records are cut where the held-out people are, so that their groups can be set side by side."""
        return usual_bands(self._held_out(by)) if by in self._in_cohort else None

    @cached_property
    def _not_to_group_by(self) -> set[str]:
        if self.results is None:
            return set()
        study, outcome = self.results.study, self.results.study.spec.outcome(self.results.task.key.outcome)
        hidden = remembered_for(study, "identifying", lambda: identifying_columns(study))
        return {*hidden, *study.spec.risk_columns, *study.spec.score_columns, *from_the_outcome(study.cohort, outcome)}

    @cached_property
    def _in_cohort(self) -> list[str]:
        if self.results is None:
            return []
        names = dict.fromkeys([*self.results.task.predictors, *self.results.study.cohort.frame])
        return [name for name in names if name not in self._not_to_group_by]


def at_prevalence(weight: Floats, risk: Floats, prevalence: float | None) -> Floats:
    """Weights that change the share of cases, and leave the risks of cases and of others as they are."""
    if prevalence is None:
        return weight
    now = np.average(risk, weights=weight)
    return weight * (risk * prevalence / now + (1 - risk) * (1 - prevalence) / (1 - now))
