"""Which threshold fills a trial most cheaply, and what would each design of the trial take?"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from dashboard_core.arrays import Floats
from dashboard_core.errors import InputError
from dashboard_core.evaluation.results import Results
from dashboard_core.evaluation.risks import NOT_A_RISK, EventRisks
from dashboard_core.screening import enrichment
from dashboard_core.stats import screening, trial_size
from dashboard_core.stats.estimate import ratio, wilson
from dashboard_core.stats.follow_up import FollowUp
from dashboard_core.stats.screening import Recruitment, round_up
from dashboard_core.stats.thresholds import Ranking
from dashboard_core.stats.trial_size import Endpoint
from dashboard_core.study.study import Study
from dashboard_core.tables.consensus import consensus_rule
from dashboard_core.tables.rows import Row, Thresholds, checked_thresholds, with_limits

NO_ONE = "No held-out person is flagged at this threshold."
NO_CASE = "No held-out case is flagged at this threshold."
TOO_FEW_RECORDS = "It needs more invitations than there are flagged records."
TOO_FEW_FLAGGED = "Too few held-out people are flagged to estimate the PPV well."
OUT_OF_REACH = "The target is out of reach at the chance wanted, even if every eligible record is invited."
DESIGNS = {
    "Test first": trial_size.size_if_tested_first,
    "No test": trial_size.size_if_untested,
    "Stored blood": trial_size.size_if_blood_stored,
}


def plans(ranking: Ranking, thresholds: Floats, trial: Recruitment) -> pd.DataFrame:
    """A plan invites flagged records until the target is met.

    `invitations`, `tests` and `cost` are what that is expected to take. `flagged_records` and `cost_if_all_invited`
    are the most that it can take, and `chance_of_target` is the chance that those records are enough.
    """
    counts = ranking.counts(thresholds)
    cost = partial(trial.cost, enrols_all=ranking.held.sampling.follow_up is not None)
    ppv, low, high = screening.ppv_in_records(counts, trial)
    invitations = [trial.invitations(each) for each in (ppv, high, low)]
    flagged = round_up(trial.eligible_records * np.add(*screening.flagged_shares(counts, trial)))
    at_random = cost(trial.invitations(screening.prevalence_in_records(counts, trial)))
    problems = [counts.flagged == 0, counts.true_positives == 0, invitations[0] > flagged]
    columns = {
        "threshold": counts.thresholds,
        **with_limits("ppv", (ppv, low, high)),
        **with_limits("invitations", invitations),
        **with_limits("tests", [round_up(trial.uptake * each) for each in invitations]),
        **with_limits("cost", [cost(each) for each in invitations]),
        "chance_of_target": np.where(counts.flagged > 0, screening.chance_of_target(counts, trial), 0),
        "flagged_records": flagged,
        "cost_if_all_invited": cost(flagged),
        **with_limits("yield_if_all_invited", screening.yield_of_all_flagged(counts, trial)),
        "cost_at_random": at_random,
        **with_limits("saving", [at_random - cost(invitations[each]) for each in (0, 2, 1)]),
        **with_limits("sensitivity", wilson(*counts.effective("sensitivity"))),
        "held_out_flagged": ranking.rows(thresholds).flagged,
        "note": np.select(
            [*problems, ~screening.well_estimated(counts)], [NO_ONE, NO_CASE, TOO_FEW_RECORDS, TOO_FEW_FLAGGED], ""
        ),
    }
    return pd.DataFrame(columns)


@dataclass(frozen=True, eq=False)
class Planner:
    """One model, or the consensus rule, recruiting for one trial. Its risks are sorted once, by `held`."""

    held: EventRisks
    trial: Recruitment

    def __post_init__(self) -> None:
        if not self.held.is_risk:
            raise InputError(f'"{self.held.name}" cannot set a threshold of risk. {NOT_A_RISK}')
        if self.held.event.all() or not self.held.event.any():
            raise InputError("A plan needs held-out people both with and without the outcome. Choose another class.")

    @property
    def follow_up(self) -> FollowUp | None:
        """With it, the target counts events by the horizon, and the `tests` are the visits of all who are enrolled."""
        return self.held.sampling.follow_up

    def at(self, thresholds: Thresholds) -> pd.DataFrame:
        return plans(self.held.ranking, checked_thresholds(thresholds), self.trial)

    @cached_property
    def curve(self) -> pd.DataFrame:
        """The plan at every round threshold that flags a held-out case."""
        found = self.held.ranking.counts(screening.THRESHOLDS).true_positives > 0
        return self.at(screening.THRESHOLDS[found])

    @cached_property
    def recommended(self) -> float | None:
        place = screening.recommend(self.held.ranking.counts(screening.THRESHOLDS), self.trial)
        return None if place is None else float(screening.THRESHOLDS[place])

    @cached_property
    def remedies(self) -> screening.Remedies:
        return screening.remedies(self.held.ranking.counts(0), self.trial)

    def plan(self, threshold: float | None = None) -> pd.DataFrame:
        """One row, by default the recommended plan. Out of reach, it is the best there is: inviting everyone."""
        plan = self.at((self.recommended or 0) if threshold is None else threshold)
        if self.follow_up:
            # Recruitment cannot stop at the target, since the events come later.
            enrolled = screening.participants_for_chance(self.held.ranking, plan["threshold"].item(), self.trial)
            invited = round_up(enrolled / self.trial.uptake)
            plan = plan.assign(
                participants_for_chance=enrolled,
                invitations_for_chance=invited,
                cost_for_chance=self.trial.cost(invited, enrols_all=True),
            )
        return plan.assign(note=OUT_OF_REACH) if threshold is None and self.recommended is None else plan

    def fates(self, threshold: float, records: int = 1000) -> pd.DataFrame:
        """What becomes of so many records if all the flagged are invited: `expected`, and in whole `people`."""
        trial, counts = self.trial, self.held.ranking.counts(threshold)
        prevalence = screening.prevalence_in_records(counts, trial)
        cases, others = (share.item() * trial.eligible for share in screening.flagged_shares(counts, trial))
        shares = {
            "True case, enrolled": cases * trial.uptake,
            "Tested, not a case": others * trial.uptake,
            "Invited, did not come": (cases + others) * (1 - trial.uptake),
            "True case, not invited": trial.eligible * prevalence - cases,
            "Not a case, not invited": trial.eligible * (1 - prevalence) - others,
            "Not eligible": 1 - trial.eligible,
        }
        expected = records * np.maximum(list(shares.values()), 0)
        people = np.floor(expected).astype(int)
        people[np.argsort(people - expected, kind="stable")[: records - people.sum()]] += 1
        fates = enrichment.FATES if self.follow_up else tuple(shares)
        return pd.DataFrame({"fate": fates, "expected": expected, "people": people})

    def designs(self, threshold: float, endpoint: Endpoint) -> pd.DataFrame:
        """Each design sized for the endpoint, whatever the target. What depends on the PPV has its limits."""
        trial, plan, rows = self.trial, self.at(threshold).iloc[0], []
        if self.follow_up:
            return enrichment.designs(plan, self.at(0).iloc[0], trial, endpoint)
        if endpoint.hazard_ratio is not None:
            raise InputError("A hazard ratio sizes a trial only where the study's outcome is time to an event.")
        ppv = plan[["ppv", "ppv_upper", "ppv_lower"]].to_numpy(float)
        for design, size in DESIGNS.items():
            participants = size(endpoint, ppv)
            attending = ratio(participants, ppv) if size is trial_size.size_if_tested_first else participants
            invitations = round_up(attending / trial.uptake)
            tests = round_up(attending) * (size is not trial_size.size_if_untested)
            cost = invitations * trial.invite_cost + tests * trial.test_cost + participants * trial.participant_cost
            measures = {"participants": participants, "invitations": invitations, "tests": tests, "cost": cost}
            row: Row = {}
            for name, each in measures.items():
                row |= with_limits(name, each if np.ptp(each) != 0 else (each[0], np.nan, np.nan))
            rows.append({"design": design, **row, "enough_records": bool(invitations[0] <= plan["flagged_records"])})
        return pd.DataFrame(rows)


def screened_by(results: Results, model: str, voters: Sequence[str] = (), at_least: int | None = None) -> EventRisks:
    """A model's held-out risks, or the consensus of the `voters`, who by default are all the task's risk models."""
    if model != "consensus":
        if voters or at_least:
            raise InputError('Voters, and how many of them must agree, go only with the model "consensus".')
        return results.held_out(model)
    asked = [results.held_out(name) for name in dict.fromkeys(voters or results.models)]
    if not (risks := [held for held in asked if held.is_risk]):
        raise InputError("The consensus needs at least one model that gives risks.")
    return consensus_rule(risks, at_least)


def side_by_side(results: Results, trial: Recruitment) -> pd.DataFrame:
    """The recommended plan of every model, in every predictor set for the same outcome and cohort."""
    study, key, parts = results.study, results.task.key, []
    for task in study.find_tasks(outcome=key.outcome, cohort=key.cohort):
        for held in Results.of(study, task, class_name=results.event_view.name).each():
            if held.is_risk:
                names = pd.DataFrame({"predictor_set": [task.key.predictor_set], "model": [held.name]})
                parts.append(names.join(Planner(held, trial).plan()))
    return pd.concat(parts, ignore_index=True)


def planner_for(
    study: Study,
    model: str,
    *,
    outcome: str | None = None,
    predictor_set: str | None = None,
    cohort: str | None = None,
    class_name: str | None = None,
    voters: Sequence[str] = (),
    at_least: int | None = None,
    **recruitment: Any,
) -> Planner:
    """`recruitment` is as in `Recruitment`: records, target, uptake, invite_cost, test_cost and the rest."""
    results = Results.of(study, study.task(outcome, predictor_set, cohort), class_name=class_name)
    return Planner(screened_by(results, model, voters, at_least), Recruitment(**recruitment))


def screen(study: Study, model: str, *, threshold: float | None = None, **options: Any) -> pd.DataFrame:
    """The recommended plan, or the plan at `threshold`. The other options are those of `planner_for`."""
    return planner_for(study, model, **options).plan(threshold)
