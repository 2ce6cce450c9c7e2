"""Censoring weights assume that those who left early were like those who stayed. The predictors can belie that."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from dashboard_core.arrays import Flags, Floats
from dashboard_core.checks.alone import MOST_ROWS_SCREENED
from dashboard_core.checks.finding import Finding
from dashboard_core.checks.subject import Subject
from dashboard_core.data.cohort import as_levels
from dashboard_core.phrases import listed
from dashboard_core.stats.over_time import expected_by, rate_ratio
from dashboard_core.stats.sampling import Sampling

SMALLEST_GROUP = 0.05
FALSE_ALARMS = 0.01
NOTABLE_RATIO = 1.5
# With fewer censored than this, no pattern among them moves the results far.
MATERIAL_SHARE = 0.1
MOST_NAMED = 3
HEAVIEST_WEIGHT = 10


def check(subject: Subject) -> Iterator[Finding]:
    task, time = subject.task, subject.outcome.time
    if not (time and task.target.follow_up):
        return
    everyone = task.target.follow_up.take(task.rows)
    if not (share := everyone.censored_early.mean()):
        return
    sampling = task.target.observed(task.rows).sampling
    if (heaviest := (sampling.weight / sampling.enrolled.weight).max()) > HEAVIEST_WEIGHT and everyone.is_long_enough:
        message = (
            f"So few were followed to {everyone.words()} that each of them stands for {heaviest:.0f} people, which "
            "makes every estimate unsteady. Choose an earlier horizon."
        )
        yield Finding("late_horizon", time, "warning", message)
    seen = (
        f"{everyone.censored_early.sum():,} of {task.rows.size:,} rows ({share:.1%}) were censored before "
        f"{everyone.words()}. The results assume that their outlook was that of the people who were followed further."
    )
    rows = task.rows[:: 1 + task.rows.size // MOST_ROWS_SCREENED]
    follow_up, sampling = task.target.follow_up.take(rows), task.target.everyone.sampling.enrolled.take(rows)
    left, event = (
        (each, expected_by(follow_up.time, each, sampling.weight))
        for each in (follow_up.censored_early, follow_up.event)
    )
    names = dict.fromkeys([*subject.predictors, *subject.spec.risk_columns])
    groups = [(name, *group) for name in names for group in _groups(subject.cohort.frame[name].take(rows))]
    linked, foretell_event = {}, False
    for name, which, members in groups:
        ratio = _notable_ratio(sampling, *left, members, FALSE_ALARMS / len(groups))
        if ratio is not None and name not in linked:
            how_much = f"{ratio:.2g} times the rate" if 0.1 <= ratio <= 10 else "far more" if ratio > 1 else "far less"
            linked[name] = f'"{name}" ({how_much} where it is {which})'
        foretell_event |= ratio is not None and rate_ratio(sampling, *event, members).p_value < 0.05
    if not linked:
        yield Finding("informative_censoring", time, "note", f"{seen} No predictor was found to go with censoring.")
        return
    found = f"{seen} But censoring goes with {listed(list(linked.values())[:MOST_NAMED])}"
    found += f", among {len(linked)} predictors" * (len(linked) > MOST_NAMED)
    if foretell_event and share >= MATERIAL_SHARE:
        advice = "Try an earlier horizon, or judge those groups apart under Subgroups."
        message = f"{found}, and so does the event. The observed risks may be biased. {advice}"
        yield Finding("informative_censoring", time, "warning", message)
    else:
        why = "so few were censored" if foretell_event else "the event was not found to"
        yield Finding("informative_censoring", time, "note", f"{found}. Any bias should be small, since {why}.")


def _groups(values: pd.Series) -> list[tuple[str, Flags]]:
    """Each is set against everyone else: the lowest and highest thirds of a number, or each level; and the missing."""
    if pd.api.types.is_float_dtype(values) and values.nunique() > 2:
        low, high = values.quantile([1 / 3, 2 / 3])
        groups = {"high": (values >= high).to_numpy(), "low": (values <= low).to_numpy()}
    else:
        levels = as_levels(values)
        common = np.flatnonzero(np.bincount(levels.codes + 1)[1:] >= SMALLEST_GROUP * len(values))
        groups = {f'"{levels.categories[code]}"': levels.codes == code for code in common[::-1]}
    groups["missing"] = values.isna().to_numpy()
    return [(which, rows) for which, rows in groups.items() if SMALLEST_GROUP <= rows.mean() <= 1 - SMALLEST_GROUP]


def _notable_ratio(sampling: Sampling, ended: Flags, expected: Floats, members: Flags, level: float) -> float | None:
    found = rate_ratio(sampling, ended, expected, members)
    return found.value if found.p_value < level and not 1 / NOTABLE_RATIO < found.value < NOTABLE_RATIO else None
