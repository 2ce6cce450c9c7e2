"""The plan in hand. It is worked out from its inputs on every page, so that a list never follows an earlier plan."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from dashboard_core.api import Study, plan_in_words
from dashboard_core.errors import InputError
from dashboard_core.evaluation.results import Results
from dashboard_core.screening.invitations import Ranked
from dashboard_core.screening.planner import Planner
from dashboard_core.screening.planning import ANOTHER_ORDER, population_of, require_same_order
from dashboard_core.screening.population import Population
from dashboard_core.screening.quotas import Quota
from dashboard_core.screening.waves import checked_sample, checked_waves
from dashboard_core.spec import Entry
from dashboard_core.study.model_file import NamedModel
from dashboard_core.study.plans import PROGRESS
from dashboard_core.wording.words import label_of, number_words
from dashboard_ui import workspace
from dashboard_ui.scoring.records import Records
from dashboard_ui.screening.inputs import PLAN, examples, recruitment
from dashboard_ui.screening.rule import Rule
from dashboard_ui.widgets.remembered import recalled
from dashboard_ui.workspace import memory

OWN_THRESHOLD, TYPED_FOR_A_LIST = PLAN + "threshold.", "scoring.threshold."
# These describe one study's people, so the next study does not start with them.
OF_ITS_PEOPLE = memory.OF_THIS_STUDY + PLAN
FROM_RECORDS, QUOTA = OF_ITS_PEOPLE + "from records", OF_ITS_PEOPLE + "quota"
NEEDS_THE_RECORDS = (
    'This plan cannot go on without its records, which a saved study leaves out. Give the same file under "Plan from '
    'my records" on the Trial screening page.'
)


class Planned(NamedTuple):
    """For a list. `ranked` is in the plan's order, less those already invited."""

    threshold: float | None
    words: str
    ranked: Ranked
    warning: str = ""


class Progress(Entry):
    """`rule` and `order` tell the list that the invitations were cut from, and `source` names it."""

    waves: tuple[tuple[int, int, int], ...] = ()
    sample: tuple[float, int, int, int] | None = None
    rule: str = ""
    order: str = ""
    source: str = ""

    @property
    def has_begun(self) -> bool:
        return bool(self.waves or self.sample)

    def differs_from(self, now: "Progress") -> bool:
        return self.rule not in ("", now.rule) or self.order not in ("", now.order)

    @property
    def source_in_words(self) -> str:
        return f" The invitations came from {self.source}." if self.source else ""


def own_threshold(key: str) -> float | None:
    return recalled(OWN_THRESHOLD + key, None, 0, 1)


def progress() -> Progress:
    return memory.current().get(PROGRESS, Progress, Progress())


def chosen_quota() -> Quota | None:
    with suppress(InputError):
        return memory.current().get(QUOTA, Quota)
    return None


@dataclass(frozen=True, eq=False)
class InHand:
    """With `records`, the plan is made from their `ranked` risks."""

    results: Results
    rule: Rule
    records: Records | None = None
    ranked: Ranked | None = None

    @property
    def key(self) -> str:
        return self.rule.key(self.results.study, self.results.task.key, self.results.event_view.name)

    @property
    def own(self) -> float | None:
        """The visitor's own threshold, or None while they follow the recommendation."""
        return own_threshold(self.key)

    @property
    def in_file(self) -> int | None:
        return self.ranked.flagged(0).size if self.ranked else None

    @property
    def is_example(self) -> bool:
        return bool(examples(self.in_file))

    def people(self, quota: Quota | None = None) -> Population:
        mine, rule = workspace.current(), self.rule
        cards = tuple(each.id for each in mine.cards if mine.card and each.validates == mine.card.name)
        plain = mine.memo(
            ("population", self.key, cards),
            lambda: population_of(self.results, rule.model, rule.voters, rule.at_least, self._validations(cards)),
        )
        return self._kept(
            f"people {bool(quota)}", (plain, quota), lambda: replace(plain, records=self.ranked, quota=quota)
        )

    def planner(self, so_far: Progress | None = None, quota: Quota | None = None) -> Planner:
        """By default with the waves and the quota that are kept. Others can be tried before they are."""
        so_far, quota = so_far or progress(), quota or chosen_quota()
        people, trial = self.people(quota), recruitment(self.in_file)
        if so_far.has_begun:
            if so_far.order and not people.records:
                raise InputError(NEEDS_THE_RECORDS + so_far.source_in_words)
            if so_far.differs_from(self.list_of(people)):
                raise InputError(ANOTHER_ORDER + so_far.source_in_words)
        waves, sample = checked_waves(so_far.waves), checked_sample(so_far.sample)
        return self._kept("planner", (people, trial, waves, sample), lambda: Planner(people, trial, waves, sample))

    def list_of(self, people: Population) -> Progress:
        """The list that invitations would now be cut from."""
        source = f"{label_of(self.rule.model)} on {self.results.task.key.predictor_set}"
        source += f', for "{people.file_name}"' * bool(people.file_name)
        return Progress(rule=f"{self.key} {people.quota}", order=people.order, source=source)

    def _kept(self, what: str, key: Hashable, compute: Callable[[], Any]) -> Any:
        if self.records:
            return self.records.latest(what, (key, self.ranked), compute)
        return workspace.current().memo((what, key), compute)

    def _validations(self, cards: tuple[str, ...]) -> list[Study]:
        own, others = self.results.study.cohort.fingerprint, map(workspace.current().study_of, cards)
        return [each for each in others if each.provenance and each.provenance.fingerprint == own]


def planned(results: Results, rule: Rule, records: Records, ranked: Ranked) -> Planned | None:
    """The example gives none."""
    if (tested := results.study.tested_as(results.task, rule.model)) != rule.model:
        if examples():
            return None
        warning = (
            f"A trial plan rests on held-out risks, which the final model lacks. For a plan's list choose "
            f"{label_of(tested)} above, or the model that you planned with."
        )
        return Planned(None, "Or type a threshold.", ranked, warning)
    uses_them = recalled(FROM_RECORDS, False)
    hand = InHand(results, rule, records, ranked) if uses_them else InHand(results, rule)
    if hand.own is None and hand.is_example:
        return None
    planner, warning = hand.planner(), ""
    plan = planner.plan(hand.own).iloc[0]
    applied = planner if uses_them else records.latest("applied", (planner, ranked), lambda: _applied(planner, ranked))
    if progress().has_begun:
        require_same_order(applied.people, progress().order)
        if not applied.has_every_record:
            applied = records.latest("afresh", applied, lambda: Planner(applied.people, planner.trial))
            warning = "This file is not all the plan's records, so those already invited could not be left off. "
    if plan["chance_of_target"] < planner.trial.chance or planner.recommended is None or not planner.outlook.wanted:
        warning += "" if hand.is_example else plan_in_words(planner, hand.own)
    if hand.own is None and (planner.recommended is None or not planner.outlook.wanted):
        return Planned(None, "To make a list all the same, type a threshold.", applied.waiting, warning)
    whose = "The example" if hand.is_example else "Your plan"
    at = number_words("threshold", plan["threshold"])
    words = f"{whose} on the Trial screening page uses {at} for {label_of(rule.model)}."
    words += " Those already invited are left off." * bool(applied.waves or applied.sample)
    return Planned(float(plan["threshold"]), words, applied.waiting, warning)


def _applied(planner: Planner, ranked: Ranked) -> Planner:
    """A plan that was made without these records keeps its own thresholds."""
    return replace(planner, people=replace(planner.people, records=ranked, planned_on=planner.people))


def carried(named: NamedModel, rule: Rule, class_name: str, _: Records, ranked: Ranked) -> Planned | None:
    """The plan that came in a model file."""
    if rule.voters or not (plan := named.planned) or plan.class_name != class_name:
        return None
    if plan.has_begun:
        return Planned(None, "For other people's records, type that threshold.", ranked, plan.words())
    return Planned(plan.threshold, f"It came with the model file. {plan.words()}", ranked)
