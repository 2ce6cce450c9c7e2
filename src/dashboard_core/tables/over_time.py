"""When did the events come, and do the risks hold at times before the horizon?"""

from dataclasses import replace

import numpy as np
import pandas as pd

from dashboard_core.arrays import Floats
from dashboard_core.errors import InputError
from dashboard_core.evaluation.results import Results
from dashboard_core.evaluation.risks import EventRisks
from dashboard_core.stats.calibration import observed_share
from dashboard_core.stats.follow_up import COMPETING, EVENT, FollowUp
from dashboard_core.stats.held_out import HeldOut
from dashboard_core.stats.metrics import METRICS
from dashboard_core.stats.over_time import at_risk, incidence, judged_at, landmarks
from dashboard_core.stats.sampling import Sampling
from dashboard_core.tables.rows import Row, cells, from_blocks, from_rows

CURVE = "time observed lower upper at_risk"
STEPS = 100
AUC_TIMES = 10
FEWEST_EVENTS_FOR_AN_AUC = 10
MOST_GROUPS = 6


def cumulative_incidence(results: Results) -> pd.DataFrame:
    """Of everyone in the task, over the whole of follow-up."""
    return incidence_table(results.task.target.observed(results.task.rows).sampling)


def incidence_table(sampling: Sampling) -> pd.DataFrame:
    """A curve for the event, and one for any competing events. It ends where 1 in 100 is still followed."""
    blocks = []
    if (follow_up := sampling.follow_up) is not None:
        end = max(float(np.quantile(follow_up.time, 0.99)), min(follow_up.horizon, follow_up.time.max()))
        times, marked = _times(end or follow_up.horizon, follow_up)
        causes = {"The event": EVENT} | ({"A competing event": COMPETING} if COMPETING in follow_up.cause else {})
        blocks = [{"group": name, **_curve(sampling, times, marked, cause)} for name, cause in causes.items()]
    return from_blocks(blocks, f"group {CURVE} horizon unit")


def risk_groups_over_time(results: Results, groups: int = 4) -> pd.DataFrame:
    """What happened in groups of about equal size, from the lowest predicted risk up.

    Under repeated cross-validation, people are grouped by their first repeat.
    """
    if not 2 <= groups <= MOST_GROUPS:
        raise InputError(f"The curves over time take from 2 to {MOST_GROUPS} groups of risk.")
    blocks = []
    if (follow_up := results.observed.follow_up) is not None:
        times, marked = _times(follow_up.horizon, follow_up)
        for model in results.each():
            held = model.repeats[0]
            edges = held.sampling.enrolled.quantiles(held.risk, np.arange(1, groups) / groups)
            group = np.unique(edges.searchsorted(held.risk), return_inverse=True)[1]
            for place, name in enumerate(_group_names(group.max() + 1)):
                part = held.take(group == place)
                predicted = part.sampling.enrolled.average(part.risk) if model.is_risk else np.nan
                at_horizon = {
                    "mean_risk": predicted,
                    "censored": part.sampling.enrolled.count(~part.sampling.known),
                }
                ends = {key: np.where(times == follow_up.horizon, value, np.nan) for key, value in at_horizon.items()}
                blocks.append({"model": model.name, "group": name, **_curve(part.sampling, times, marked), **ends})
    return from_blocks(blocks, f"model group {CURVE} mean_risk censored horizon unit")


def auc_over_time(results: Results) -> pd.DataFrame:
    """How the risks by the horizon rank people for the event by each earlier time."""
    rows = []
    if (follow_up := results.observed.follow_up) is not None:
        for held in results.each():
            for time in np.linspace(0, follow_up.horizon, AUC_TIMES + 1)[1:].tolist():
                repeats = tuple(judged_at(each, time) for each in held.repeats)
                then = EventRisks(held.name, held.rows, repeats, widening=held.widening)
                if (events := then.sampling.count(then.event)) >= FEWEST_EVENTS_FOR_AN_AUC:
                    found, when = then.measure(METRICS["auc"]), {"time": time, "unit": follow_up.unit}
                    rows.append({"model": held.name, **when, "auc": found.value, **cells(found), "events": events})
    return from_rows(rows, "model time auc lower upper events unit note")


def _times(end: float, follow_up: FollowUp) -> tuple[Floats, Floats]:
    """Even steps, which give away no one's own time, and the few among them that get an interval and a count."""
    marked = landmarks(end, follow_up.unit)
    if 2 <= (spans := end / follow_up.horizon) <= 8 and follow_up.horizon not in marked:
        # Steps that meet the horizon stay even.
        marked = follow_up.horizon * np.arange(0, spans, 1 if spans > 3 else 0.5)
    elif follow_up.horizon <= end:
        marked = np.union1d(marked[abs(marked - follow_up.horizon) > 0.1 * end], [0, follow_up.horizon])
    steps = np.linspace(0, end, STEPS + 1)
    return np.union1d(steps[~np.isclose(steps[:, None], marked).any(axis=1)], marked), marked


def _curve(sampling: Sampling, times: Floats, marked: Floats, cause: int = EVENT) -> Row:
    follow_up = sampling.follow_up
    assert follow_up is not None
    limits = np.full((2, times.size), np.nan)
    for time in marked[1:].tolist():
        then = judged_at(HeldOut(follow_up.event, follow_up.time, sampling), time)
        share = observed_share(replace(then, event=(follow_up.cause == cause) & (follow_up.time <= time))).estimate()
        limits[:, times.searchsorted(time)] = share.lower, share.upper
    return {
        "time": times,
        "observed": incidence(sampling, times, cause),
        "lower": limits[0],
        "upper": limits[1],
        "at_risk": np.where(np.isin(times, marked), at_risk(sampling, times), np.nan),
        "horizon": follow_up.horizon,
        "unit": follow_up.unit,
    }


def _group_names(count: int) -> list[str]:
    middle = [f"Group {place}" for place in range(2, count)]
    return ["Lowest risk", *middle, "Highest risk"] if count > 1 else ["Everyone"]
