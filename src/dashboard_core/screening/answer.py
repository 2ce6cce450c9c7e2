"""A screening plan in plain words."""

import math

import numpy as np
import pandas as pd

from dashboard_core.phrases import counted
from dashboard_core.screening.planner import Planner
from dashboard_core.screening.reach import reach_in_words
from dashboard_core.stats.outlook import spread, with_range
from dashboard_core.wording.words import number_words

LIMITS = np.array([0.025, 0.975])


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
    return f"enrol about {people}{' more' * bool(planner.outlook.seen)} true cases"


def plan_in_words(planner: Planner, threshold: float | None = None) -> str:
    """The recommended plan, or the plan at `threshold`. A target that is out of reach is said before anything else."""
    trial, plan = planner.trial, planner.plan(threshold).iloc[0]
    if not planner.outlook.wanted:
        return f"The target of {trial.target:,} is met: {amount(plan.cases_so_far)} true cases are enrolled."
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
    verdict = "out of reach" if everyone.yield_if_all_invited < planner.outlook.wanted else "not safely within reach"
    whom = f"{trial.eligible_records - planner.invited:,} eligible records{' that are left' * bool(planner.waves)}"
    return (
        f"The target of {trial.target:,} is {verdict}: inviting all {whom} "
        f"would {yield_words(planner, everyone)}, and the chance of {trial.target:,} is "
        f"{chance_words(everyone.chance_of_target)}."
    ) + (f" For a chance of {trial.chance:.0%} you would need {', or '.join(ways)}." if ways else "")


def expected(plan: pd.Series) -> pd.Series:
    """The plan's invitations, tests, cost and saving: working down the list, wherever that has been worked out."""
    if not plan.get("invitations_in_order", math.nan) <= plan.flagged_records:
        return plan
    ordered = {name.replace("_in_order", ""): value for name, value in plan.items() if "_in_order" in name}
    # Drift would move the cost at random too, so the saving has no range to match.
    saving = {"saving": plan.cost_at_random - ordered["cost"], "saving_lower": math.nan, "saving_upper": math.nan}
    return pd.Series(plan.to_dict() | ordered | saving)


def about_ranges(plan: pd.Series) -> str:
    """Of an `expected` plan, whose dearest case can cost more than inviting all the flagged."""
    is_beyond = plan.invitations <= plan.flagged_records < plan.invitations_upper
    return (
        "Ranges are 95% intervals" + ", and their upper ends need more people than are flagged" * bool(is_beyond) + "."
    )


def _plan_words(planner: Planner, plan: pd.Series) -> str:
    trial, at, plan = planner.trial, number_words("threshold", plan.threshold), expected(plan)
    chance, flagged = chance_words(plan.chance_of_target), amount(plan.flagged_records)
    if not math.isfinite(plan.invitations):
        what = "no held-out case" if planner.rests_on_counts else "no one who is still to be invited"
        return f"A threshold of {at} flags {what}, so no plan can be worked out. Choose a lower one."
    left = " left" * bool(planner.waves)
    if plan.invitations > plan.flagged_records:
        return (
            f"A threshold of {at} flags too few: inviting all {flagged} flagged records{left} would "
            f"{yield_words(planner, plan)}, and the chance of {trial.target:,} is {chance}."
        )
    whom, saving = f"the {flagged} eligible records{left}", ""
    if plan.threshold > 0:
        about = " or so" * (not planner.has_every_record)
        whom = f"the {flagged}{about} records{left and ' still'} flagged at a threshold of {at}"
        whom += ", adjusted for each group" * bool(planner.people.quota)
        saving = f" ({amount(abs(plan.saving))} {'less' if plan.saving >= 0 else 'more'} than inviting at random)"
    if follow_up := planner.follow_up:
        return (
            f"Invite from {whom}: {plan.ppv:.1%} of them will have the event by {follow_up.words()}. On average "
            f"{trial.target:,} events take {amount(plan.tests)} participants and a cost of {amount(plan.cost)}"
            f"{saving}. {_number_to_enrol(planner, plan)}"
        )
    order = "in the list's order" if planner.people.quota else "highest risk first"
    more = " more" * bool(planner.outlook.seen)
    return (
        f"Invite from {whom}, {order}, until {planner.outlook.wanted:,}{more} true cases are enrolled: "
        f"expect {amount(plan.invitations)} invitations, {amount(plan.tests)} tests and a cost of {amount(plan.cost)}"
        f"{saving}; the chance of reaching {trial.target:,} before those records run out is {chance}."
    )


def _number_to_enrol(planner: Planner, plan: pd.Series) -> str:
    if not plan.invitations_for_chance <= plan.flagged_records:
        return f"Even if all are invited, the chance of that many is only {chance_words(plan.chance_of_target)}."
    return (
        f"For a chance of {planner.trial.chance:.0%}, enrol {amount(plan.participants_for_chance)}, which takes about "
        f"{amount(plan.invitations_for_chance)} invitations and costs {amount(plan.cost_for_chance)}."
    )


def assumptions_in_words(planner: Planner, threshold: float | None = None) -> str:
    """What the chance allows for, and what would sink the plan."""
    trial, people, plan = planner.trial, planner.people, planner.plan(threshold).iloc[0]
    if not planner.outlook.wanted:
        return ""
    _, low, high = with_range(planner.outlook.uptake)
    uptake = f"an uptake of {low:.0%} to {high:.0%}" if high > low else ""
    whose = f"the risks of your {people.listed.rows.size:,} records" if people.records else "the study's people"
    if trial.drift:
        what = "calibration" if people.records else "prevalence and calibration"
        times = f"{trial.drift:g} times the " * (trial.drift != 1)
        allowed = f"allows for {times}drift in {what} {people.drift.source}" + f", and for {uptake}" * bool(uptake)
    else:
        allowed = (
            f"allows for no drift from the study{f', only for {uptake}' if uptake else ' and no doubt about uptake'}"
        )
    words = f"The chance rests on {whose}, and {allowed}."
    if plan.yield_if_all_invited > planner.outlook.wanted:
        spare = planner.outlook.wanted / plan.yield_if_all_invited
        words += (
            f" The plan would probably fail if uptake were below {100 * spare * planner.rest.uptake:.2g}%, or if the "
            f"flagged held under {spare:.0%} of the {'events' if planner.follow_up else 'cases'} expected."
        )
    return words


def who_in_words(planner: Planner, threshold: float | None = None, by: str | None = None) -> str:
    """Who is reached, and what any quota costs."""
    if not (by := by or planner.grouping()):
        return ""
    words = reach_in_words(planner.reach(threshold, by), by)
    return f"{words} {quota_in_words(planner, threshold)}".strip()


def quota_in_words(planner: Planner, threshold: float | None = None) -> str:
    if not (quota := planner.people.quota):
        return ""
    own, plain = (expected(each.plan(threshold).iloc[0]) for each in (planner, planner.without_quota))
    # Waves were cut from this order, so they say nothing of another.
    if planner.outlook.seen or not math.isfinite(extra := own.cost - plain.cost):
        return quota.words()
    return (
        f"{quota.words()} That costs {amount(abs(extra))} {'more' if extra >= 0 else 'less'} than one threshold for "
        f"everyone ({amount(plain.cost)}, with a chance of {chance_words(plain.chance_of_target)})."
    )


def progress_in_words(planner: Planner, threshold: float | None = None) -> str:
    """What the waves have shown, against what was expected of them."""
    if not planner.outlook.seen:
        return ""
    plan, (invited, tested, cases) = planner.plan(threshold).iloc[0], np.sum(planner.outlook.seen, axis=0)[2:]
    words = [f"So far {amount(invited)} were invited, {amount(tested)} tested and {amount(cases)} found."]
    guess, (_, least, most) = planner.trial.uptake, with_range(planner.outlook.uptake)
    verdict = "clearly below" if most < guess else "clearly above" if least > guess else "against"
    words.append(f"Uptake is {tested / invited:.1%}, {verdict} the {100 * guess:g}% guessed.")
    before = Planner(planner.people, planner.trial).outlook
    foreseen = sum(
        each.tested * np.diff(before.pool.at(before.cases, [each.start, each.end]))[:, 0] / (each.end - each.start)
        for each in planner.outlook.seen
    )
    if tested:
        central, fewest, plenty = with_range(np.asarray(foreseen))
        luck = 2 * np.sqrt(central)
        verdict = "far fewer than" if cases < fewest - luck else "far more than" if cases > plenty + luck else "against"
        words.append(f"The tests found {amount(cases)}, {verdict} the {amount(float(central))} expected of so many.")
    if planner.sample and planner.sample.tested:
        words.append(
            f"With the sample from below, the threshold's sensitivity is {plan.sensitivity:.0%} "
            f"({plan.sensitivity_lower:.0%} to {plan.sensitivity_upper:.0%})."
        )
    return " ".join(words)


def course_in_words(planner: Planner, threshold: float | None = None) -> list[str]:
    """The next wave, and the results at which to stop or change course."""
    plan, outlook = planner.plan(threshold).iloc[0], planner.outlook
    if planner.follow_up or not outlook.wanted or not plan.next_wave:
        return []
    size, records = int(plan.next_wave), planner.trial.eligible_records
    cases = outlook.cases_left(outlook.done + size / records)[:, 0] * outlook.uptake * records
    fewest, most = np.quantile(np.random.default_rng(0).poisson(spread(cases)), LIMITS).clip(max=size)
    lines = [
        f"Wave {len(planner.waves) + 1}: invite the next {counted(size, 'person', 'people')}. Expect "
        f"{amount(size * planner.rest.uptake)} to come and {amount(cases[0])} cases (probably "
        f"{amount(fewest)} to {amount(most)})."
    ]
    # The wave's yield at which a list would only just give the target.
    lower, stop = (
        math.ceil(cases[0] * outlook.wanted / max(each, 1e-9))
        for each in (plan.yield_if_all_invited, planner.plan(0).iloc[0].yield_if_all_invited)
    )
    if stop < lower < cases[0]:
        lines.append(f"If it finds fewer than {lower:,}, the flagged will probably run out. Lower the threshold.")
    if stop < cases[0]:
        lines.append(
            f"If it finds fewer than {stop:,}, even inviting everyone will probably fail. Stop, and find more records, "
            "raise the uptake or lower the target."
        )
    return [*lines, f"Stop inviting once {planner.trial.target:,} true cases are enrolled."]
