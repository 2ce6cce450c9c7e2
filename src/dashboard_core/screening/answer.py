"""A screening plan in plain words."""

import math

import pandas as pd

from dashboard_core.screening.planner import Planner
from dashboard_core.wording.words import number_words


def chance_words(chance: float) -> str:
    """A model of recruitment never earns a claim of certainty."""
    return "over 99%" if chance > 0.99 else "under 1%" if chance < 0.01 else f"{chance:.0%}"


def amount(value: float) -> str:
    """People or money; nothing if it has no finite value."""
    return f"{value:z,.0f}" if math.isfinite(value) else ""


def yield_words(planner: Planner, plan: pd.Series) -> str:
    """What inviting all the flagged would do."""
    people = amount(plan.yield_if_all_invited)
    if follow_up := planner.follow_up:
        return f"give about {people} events by {follow_up.words()}"
    return f"enrol about {people} true cases"


def plan_in_words(planner: Planner, threshold: float | None = None) -> str:
    """The recommended plan, or the plan at `threshold`. A target that is out of reach is said before anything else."""
    trial, plan = planner.trial, planner.plan(threshold).iloc[0]
    if planner.recommended is None:
        return f"{out_of_reach(planner)} {'' if threshold is None else _plan_words(planner, plan)}".strip()
    if threshold is None and planner.recommended == 0:
        lead = f"No threshold improves on inviting at random and keeps a chance of {trial.chance:.0%}. "
        return lead + _plan_words(planner, plan)
    return _plan_words(planner, plan)


def out_of_reach(planner: Planner) -> str:
    trial, everyone, remedies = planner.trial, planner.at(0).iloc[0], planner.remedies
    ways = [f"{remedies.records:,} records"] if remedies.records else []
    ways += [f"an uptake of {remedies.uptake:.0%}"] if remedies.uptake else []
    ways += [f"a target of {remedies.target:,}"] if remedies.target else []
    verdict = "out of reach" if everyone.yield_if_all_invited < trial.target else "not safely within reach"
    return (
        f"The target of {trial.target:,} is {verdict}: inviting all {trial.eligible_records:,} eligible records "
        f"would {yield_words(planner, everyone)}, and the chance of {trial.target:,} is "
        f"{chance_words(everyone.chance_of_target)}."
    ) + (f" For a chance of {trial.chance:.0%} you would need {', or '.join(ways)}." if ways else "")


def _plan_words(planner: Planner, plan: pd.Series) -> str:
    trial, at = planner.trial, number_words("threshold", plan.threshold)
    chance, flagged = chance_words(plan.chance_of_target), amount(plan.flagged_records)
    if not math.isfinite(plan.invitations):
        return f"A threshold of {at} flags no held-out case, so no plan can be worked out. Choose a lower one."
    if plan.invitations > plan.flagged_records:
        return (
            f"A threshold of {at} flags too few: inviting all {flagged} flagged records would "
            f"{yield_words(planner, plan)}, and the chance of {trial.target:,} is {chance}."
        )
    whom = f"the {flagged} eligible records"
    saving = ""
    if plan.threshold > 0:
        whom = f"the {flagged} or so records flagged at a threshold of {at}"
        saving = f" ({amount(abs(plan.saving))} {'less' if plan.saving >= 0 else 'more'} than inviting at random)"
    if follow_up := planner.follow_up:
        return (
            f"Invite from {whom}: {plan.ppv:.1%} of them will have the event by {follow_up.words()}. On average "
            f"{trial.target:,} events take {amount(plan.tests)} participants and a cost of {amount(plan.cost)}"
            f"{saving}. {_number_to_enrol(planner, plan)}"
        )
    return (
        f"Invite from {whom} until {trial.target:,} true cases are enrolled: expect {amount(plan.invitations)} "
        f"invitations, {amount(plan.tests)} tests and a cost of {amount(plan.cost)}{saving}; the chance of reaching "
        f"{trial.target:,} before those records run out is {chance}."
    )


def _number_to_enrol(planner: Planner, plan: pd.Series) -> str:
    if not plan.invitations_for_chance <= plan.flagged_records:
        return f"Even if all are invited, the chance of that many is only {chance_words(plan.chance_of_target)}."
    return (
        f"For a chance of {planner.trial.chance:.0%}, enrol {amount(plan.participants_for_chance)}, which takes about "
        f"{amount(plan.invitations_for_chance)} invitations and costs {amount(plan.cost_for_chance)}."
    )
