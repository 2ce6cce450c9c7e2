"""Which threshold fills a trial most cheaply, and what would each design of the trial take?"""

import json
from dataclasses import asdict, dataclass, replace
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from dashboard_core.arrays import Floats, Ints
from dashboard_core.cache import remembered_for
from dashboard_core.errors import InputError
from dashboard_core.evaluation.risks import EventRisks
from dashboard_core.screening import enrichment
from dashboard_core.screening.invitations import Ranked
from dashboard_core.screening.population import Population
from dashboard_core.screening.reach import most_uneven, reach, require_quota_met
from dashboard_core.screening.waves import LARGEST_SAMPLE, Sample, Wave
from dashboard_core.stats import screening, trial_size
from dashboard_core.stats.estimate import ratio, wilson
from dashboard_core.stats.follow_up import FollowUp
from dashboard_core.stats.outlook import Outlook, Seen, with_range
from dashboard_core.stats.screening import THRESHOLDS, Recruitment, round_up
from dashboard_core.stats.thresholds import Counts
from dashboard_core.stats.trial_size import Endpoint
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
# A wave is as large as it can be with only this chance of passing the target, until this share of the target is left.
OVERSHOOT = LAST_STRETCH = 0.1
# And at most this share of the invitations that are still expected.
FIRST_WAVE, LATER_WAVE = 1 / 3, 2 / 3
COSTS = ("invite", "test", "participant")
Limits = tuple[Floats, Floats, Floats]


class Flagged(NamedTuple):
    """At each threshold. `share` is of the eligible records, and `cases` are those enrolled if all are invited."""

    share: Floats
    ppv: Limits
    cases: Limits
    sensitivity: Limits
    prevalence: float


@dataclass(frozen=True, eq=False)
class Planner:
    """One model, or the consensus rule, recruiting for one trial. After `waves`, its figures are of the rest."""

    people: Population
    trial: Recruitment
    waves: tuple[Wave, ...] = ()
    sample: Sample | None = None

    def __post_init__(self) -> None:
        if self.follow_up and (self.waves or self.sample):
            raise InputError(
                "Waves count the cases that a test finds, so they do not suit a trial that waits for events."
            )
        records, sent = self.trial.eligible_records, self.invited + (self.sample.invited if self.sample else 0)
        if sent > records:
            raise InputError(
                f"{sent:,} people are counted as invited, but there are only {records:,} eligible records."
            )
        if self.sample and self.sample.invited > (most := self.largest_sample(self.sample.threshold)):
            raise InputError(f"The sample can be at most {most:,} people, a tenth of the records below its threshold.")

    @property
    def held(self) -> EventRisks:
        return self.people.judged

    @property
    def follow_up(self) -> FollowUp | None:
        """With it, the target counts events by the horizon, and the `tests` are the visits of all who are enrolled."""
        return self.people.held.sampling.follow_up

    @property
    def invited(self) -> int:
        return sum(wave.invited for wave in self.waves)

    @cached_property
    def outlook(self) -> Outlook:
        people, pool = self.people, self.people.pool(self.trial.prevalence)
        ends = np.cumsum([0, *(wave.invited for wave in self.waves)]) / max(self.trial.eligible_records, 1)
        seen = [Seen(ends[place], ends[place + 1], *wave) for place, wave in enumerate(self.waves)]
        if (sample := self.sample) and sample.tested:
            seen.append(Seen(float(pool.depth(sample.threshold)), 1.0, *sample[1:]))
        knows_mix = people.records is not None
        return Outlook(pool, people.line, people.drift, self.trial, tuple(seen), ends[-1], knows_mix=knows_mix)

    @property
    def rests_on_counts(self) -> bool:
        """With no records and no waves, the held-out two-by-two table is all that is known."""
        return not (self.people.records or self.outlook.seen)

    @property
    def is_as_cohort(self) -> bool:
        """Whether the records are taken to be just like the held-out people, and uptake to be known."""
        return self.rests_on_counts and not (self.trial.drift or self.trial.uptake_doubt)

    @cached_property
    def rest(self) -> Recruitment:
        """The trial that is left, at the uptake seen."""
        return replace(self.trial, target=max(self.outlook.wanted, 1), uptake=float(self.outlook.uptake[0]))

    def cost(self, invitations: Any) -> Any:
        return self.rest.cost(invitations, enrols_all=self.follow_up is not None) * bool(self.outlook.wanted)

    def at(self, thresholds: Thresholds) -> pd.DataFrame:
        """A plan invites flagged records until the target is met.

        `invitations`, `tests` and `cost` are what that is expected to take in any order. `flagged_records` and
        `cost_if_all_invited` are the most that it can take, and `chance_of_target` is the chance that those are enough.
        """
        ranking, trial, cost = self.held.ranking, self.rest, self.cost
        counts = ranking.counts(checked_thresholds(thresholds))
        flagged = self._flagged(counts)
        invitations = [trial.invitations(flagged.ppv[each]) * bool(self.outlook.wanted) for each in (0, 2, 1)]
        records = round_up(trial.eligible_records * flagged.share)
        at_random = cost(trial.invitations(flagged.prevalence))
        problems = {
            NO_ONE: (counts.flagged == 0) & self.rests_on_counts,
            NO_CASE: (counts.true_positives == 0) & self.rests_on_counts,
            TOO_FEW_RECORDS: (invitations[0] > records) | ((records == 0) & bool(self.outlook.wanted)),
            TOO_FEW_FLAGGED: ~screening.well_estimated(counts),
        }
        as_cohort = np.where(counts.flagged > 0, screening.chance_of_target(counts, self.trial), 0)
        chance = as_cohort if self.is_as_cohort else self.outlook.chance(counts.thresholds)
        columns = {
            "threshold": counts.thresholds,
            **with_limits("ppv", flagged.ppv),
            **with_limits("invitations", invitations),
            **with_limits("tests", [round_up(trial.uptake * each) for each in invitations]),
            **with_limits("cost", [cost(each) for each in invitations]),
            # Doubt about the records never makes a plan look safer than the held-out counts do.
            "chance_of_target": np.minimum(chance, as_cohort) if self.rests_on_counts else chance,
            "flagged_records": records,
            "cost_if_all_invited": cost(records),
            **with_limits("yield_if_all_invited", flagged.cases),
            "cost_at_random": at_random,
            **with_limits("saving", [at_random - cost(invitations[each]) for each in (0, 2, 1)]),
            **with_limits("sensitivity", flagged.sensitivity),
            "held_out_flagged": ranking.rows(counts.thresholds).flagged,
            "note": np.select(list(problems.values()), list(problems), ""),
            "chance_if_like_cohort": as_cohort,
        }
        return pd.DataFrame(columns)

    def _flagged(self, counts: Counts) -> Flagged:
        trial, outlook = self.trial, self.outlook
        depth = outlook.depth(counts.thresholds)
        share, cases = np.where(depth > outlook.done + 1e-12, depth - outlook.done, 0), outlook.cases_left(depth)
        enrolled = with_range(cases * outlook.uptake[:, None] * trial.eligible_records)
        if self.rests_on_counts:
            counted, low, high = screening.yield_of_all_flagged(counts, trial)
            if not self.is_as_cohort:
                low, high = np.minimum(low, enrolled[1]), np.maximum(high, enrolled[2])
            return Flagged(
                np.add(*screening.flagged_shares(counts, trial)),
                screening.ppv_in_records(counts, trial),
                (counted, low, high),
                wilson(*counts.effective("sensitivity")),
                screening.prevalence_in_records(counts, trial),
            )
        return Flagged(
            share[0],
            with_range(ratio(cases, share)),
            enrolled,
            with_range(ratio(outlook.pool.at(outlook.cases, depth), outlook.cases[:, -1:])),
            float(ratio(outlook.cases_left(1)[0, 0], 1 - outlook.done)),
        )

    @cached_property
    def curve(self) -> pd.DataFrame:
        """The plan at every round threshold that flags a held-out case."""
        return self.at(THRESHOLDS[self.held.ranking.counts(THRESHOLDS).true_positives > 0])

    @cached_property
    def recommended(self) -> float | None:
        counts = self.held.ranking.counts(THRESHOLDS)
        allowed = self.is_as_cohort or self.outlook.chance(THRESHOLDS) >= self.trial.chance
        if self.rests_on_counts:
            place = screening.recommend(counts, self.trial, allowed=allowed)
            return None if place is None else float(THRESHOLDS[place])
        if not (fit := THRESHOLDS[screening.well_estimated(counts) & allowed]).size:
            return None
        return float(fit[-1]) if self.outlook.pool.depth(fit[-1]) < 1 - 1e-9 else 0.0

    def threshold(self, own: float | None = None) -> float:
        """That of the plan. Out of reach, it is the best there is: inviting everyone."""
        return (self.recommended or 0.0) if own is None else float(checked_thresholds(own)[0])

    @cached_property
    def remedies(self) -> screening.Remedies:
        everyone = self.held.ranking.counts(0)

        def chance(trial: Recruitment) -> float:
            chances = [screening.chance_of_target(everyone, trial)[0]] if self.rests_on_counts else []
            if not self.is_as_cohort:
                chances.append(self.outlook.chance_of_all(trial.eligible_records, trial.uptake, int(trial.target)))
            return min(chances)

        found = screening.remedies(chance, self.rest)
        return replace(found, target=found.target and found.target + int(self.trial.target) - self.outlook.wanted)

    def plan(self, threshold: float | None = None) -> pd.DataFrame:
        """One row, by default the recommended plan. It ends with all that went into it."""
        return remembered_for(self, ("plan", threshold), partial(self._plan, threshold)).copy()

    def _plan(self, own: float | None) -> pd.DataFrame:
        require_quota_met(self.people, threshold := self.threshold(own))
        plan = self.at(threshold).iloc[0].to_dict()
        if own is None and self.recommended is None:
            plan["note"] = OUT_OF_REACH
        plan |= self._to_enrol(threshold) if self.follow_up else self._in_order(plan["flagged_records"])
        if self.outlook.seen:
            _, _, invited, tested, cases = np.sum(self.outlook.seen, axis=0)
            spent = np.dot([invited, tested, cases], [getattr(self.trial, f"{each}_cost") for each in COSTS])
            plan |= {"cases_so_far": cases, "spent": spent} | with_limits(
                "uptake_seen", with_range(self.outlook.uptake)
            )
        inputs = {name: _as_text(value) for name, value in self.options.items()}
        return pd.DataFrame([plan | {"from_own_records": self.people.records is not None} | inputs])

    def _to_enrol(self, threshold: float) -> Row:
        """Recruitment cannot stop at the target, since the events come later."""
        sizes = [screening.participants_for_chance(self.held.ranking, threshold, self.trial)] * self.rests_on_counts
        enrolled = np.max(sizes + [self.outlook.enrolled_for_chance(threshold)] * (not self.is_as_cohort))
        invited = float(round_up(enrolled / self.trial.uptake))
        return {
            "participants_for_chance": enrolled,
            "invitations_for_chance": invited,
            "cost_for_chance": self.cost(invited),
        }

    def _in_order(self, flagged: float) -> Row:
        """Working down the list, highest risk first. It is empty where the records would run out first."""
        outlook = self.outlook
        central = (outlook.needed[0] - outlook.done) * self.trial.eligible_records
        cautious, *others = outlook.invitations_needed([OVERSHOOT, 0.025, 0.975, self.trial.chance])
        *needed, for_chance = np.round(np.nan_to_num([central, *others], posinf=np.nan))
        wave = min(cautious, (LATER_WAVE if self.waves else FIRST_WAVE) * min(central, flagged))
        wave = central if outlook.wanted <= LAST_STRETCH * self.trial.target else wave
        return {
            **with_limits("invitations_in_order", needed),
            **with_limits("tests_in_order", round_up(self.rest.uptake * np.array(needed))),
            **with_limits("cost_in_order", self.cost(np.array(needed))),
            "cost_for_chance": self.cost(for_chance),
            "next_wave": min(float(round_up(wave)), flagged),
        }

    @property
    def options(self) -> dict[str, Any]:
        """With the same records, `planner_for` makes this planner again from them."""
        people, quota = self.people, self.people.quota
        task = {**dict(results.task.key), "class_name": results.event_view.name} if (results := people.results) else {}
        rule = {"model": people.held.name, "voters": list(people.voters), "at_least": people.at_least}
        groups = {
            "by": quota and quota.by,
            "least_shares": dict(quota.least if quota else ()),
            "equal_sensitivity": bool(quota and not quota.least),
        }
        progress = {"waves": [list(wave) for wave in self.waves], "sample": self.sample and list(self.sample)}
        return task | rule | asdict(self.trial) | groups | progress

    def grouping(self) -> str | None:
        """That of any quota, or else the one that the recommended list treats most unevenly."""
        if quota := self.people.quota:
            return quota.by
        return most_uneven(self.people, self.recommended or float(np.median(self.held.risks[0])))

    def reach(self, threshold: float | None = None, by: str | None = None) -> pd.DataFrame:
        """Each group's share of the records, the list and the cases found, and its sensitivity."""
        return reach(self.people, self.threshold(threshold), by or self.grouping() or "")

    @cached_property
    def without_quota(self) -> "Planner":
        plain = remembered_for(self.people, "without quota", lambda: replace(self.people, quota=None))
        return replace(self, people=plain)

    @property
    def has_every_record(self) -> bool:
        return bool(self.people.records) and self.people.listed.rows.size == self.trial.eligible_records

    @cached_property
    def waiting(self) -> Ranked:
        """The records in the plan's order, less everyone who has been invited."""
        records, listed = self._records(bool(self.waves or self.sample)), self.people.listed
        places = np.delete(np.arange(listed.rows.size), self._sampled)[self.invited :]
        if quota := self.people.quota:
            records = replace(
                records, groups=self.people.groups(quota.by), ladder=self.people.ladder, note=quota.words()
            )
        return replace(records, order=listed.rows[places], negated_in_order=-listed.priority[places])

    def next_wave(self, threshold: float | None = None, size: int | None = None) -> pd.DataFrame:
        """Whom to invite now. A trial that waits for events has no waves, and gets the whole list."""
        plan = self.plan(threshold).iloc[0]
        self._records(not self.follow_up)
        size = int(plan.get("next_wave", plan["flagged_records"])) if size is None else size
        listed = self.waiting.invitations(plan["threshold"], size)
        return listed.assign(rank=listed["rank"] + self.invited, wave=len(self.waves) + 1)

    def largest_sample(self, threshold: float) -> int:
        below = 1 - self.people.pool(self.trial.prevalence).depth(threshold)
        return int(LARGEST_SAMPLE * below * self.trial.eligible_records + 1e-6)

    def sampled(self) -> pd.DataFrame:
        """The random sample from below the threshold."""
        if self.sample is None:
            raise InputError("There is no sample to list. Give its threshold and size (--sample).")
        records, listed, places = self._records(True), self.people.listed, self._sampled
        drawn = replace(records, order=listed.rows[places], negated_in_order=-listed.priority[places])
        return drawn.invitations(0).drop(columns="rank")

    @cached_property
    def _sampled(self) -> Ints:
        if self.sample is None:
            return np.empty(0, int)
        listed = self.people.listed
        start = listed.count(self.sample.threshold)
        return start + np.sort(np.random.default_rng(0).permutation(listed.rows.size - start)[: self.sample.invited])

    def _records(self, every_one: bool) -> Ranked:
        if self.people.records is None:
            raise InputError("A list needs your records. Upload them, or give --file.")
        if every_one and not self.has_every_record:
            raise InputError(
                f"Waves are cut from a file of all the eligible records. This file has "
                f"{self.people.listed.rows.size:,}, and the plan is for {self.trial.eligible_records:,}."
            )
        return self.people.records

    def fates(self, threshold: float, records: int = 1000) -> pd.DataFrame:
        """What becomes of so many records if all the flagged are invited: `expected`, and in whole `people`."""
        trial, outlook, counts = self.rest, self.outlook, self.held.ranking.counts(threshold)
        if self.rests_on_counts:
            prevalence = screening.prevalence_in_records(counts, trial)
            cases, others = (share.item() * trial.eligible for share in screening.flagged_shares(counts, trial))
        else:
            depth, prevalence = outlook.depth(counts.thresholds)[0, 0], outlook.cases[0, -1]
            cases = outlook.pool.at(outlook.cases[:1], depth).item() * trial.eligible
            others = depth * trial.eligible - cases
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
        trial, plan, rows = self.rest, self.at(threshold).iloc[0], []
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


def _as_text(value: Any) -> Any:
    """For one cell of a table."""
    return (json.dumps(value, ensure_ascii=False) if value else "") if isinstance(value, list | dict) else value
