"""Does a model do as well for some people as for others?"""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import pandas as pd

from dashboard_core.arrays import Flags, Floats
from dashboard_core.data.groups import group_everyone
from dashboard_core.errors import InputError, some_of
from dashboard_core.evaluation.results import Results
from dashboard_core.stats.estimate import Estimate, mean_of
from dashboard_core.stats.loess import DEFAULT_SPAN
from dashboard_core.tables.calibration import calibration_blocks
from dashboard_core.tables.classification import usual_threshold
from dashboard_core.tables.performance import EVENT_METRICS, metric_rows
from dashboard_core.tables.rows import Row, Thresholds, cells, checked_thresholds, from_blocks, from_rows

COLUMNS = "model group metric estimate lower upper n events convention note"
METRICS = (*EVENT_METRICS, "net_benefit")
MAIN_METRICS = ("auc", "observed_expected", "calibration_slope", "net_benefit")
MOST_GROUPS = 500
MOST_CURVES = 8
FEWEST_EVENTS_FOR_A_CURVE = 10
# True positives carry most of net benefit's variance, so with fewer its interval would be far too narrow.
FEWEST_TRUE_POSITIVES = 5


def groups_of(results: Results, by: str | None, bands: Sequence[float] | None = None) -> pd.Categorical:
    """A group for each row tested."""
    if by is None:
        raise InputError("Subgroups need a column to group by. Name one, with --by on the command line.")
    groups = group_everyone(results.study.cohort.values(by).take(results.rows), bands)
    if len(groups.categories) > MOST_GROUPS:
        raise InputError(f'"{by}" makes {len(groups.categories):,} groups, and the limit is {MOST_GROUPS}.')
    return groups


def subgroups(
    results: Results,
    by: str | None = None,
    bands: Sequence[float] | None = None,
    metrics: Sequence[str] | None = None,
    thresholds: Thresholds | None = None,
) -> pd.DataFrame:
    """Net benefit is at the prevalence of everyone tested, unless a threshold is given."""
    wanted, groups = some_of("metric", metrics, METRICS), groups_of(results, by, bands)
    at = checked_thresholds(usual_threshold(results) if thresholds is None else thresholds, allow_one=False)
    if at.size > 1:
        raise InputError("Subgroups compare net benefit at one threshold. Give only one.")
    rows: list[Row] = []
    for held in results.each():
        for group, members in _members(groups):
            part = held.among(members)
            found = metric_rows(results, part, [metric for metric in wanted if metric != "net_benefit"])
            if "net_benefit" in wanted:
                benefit = cells(part.measure(partial(_net_benefit, threshold=at.item())))
                counts = {"n": part.event.size, "events": int(part.event.sum())}
                convention = f"at a threshold of {100 * at.item():g}%"
                found.append(
                    {"model": held.name, "metric": "net_benefit", **benefit, **counts, "convention": convention}
                )
            rows += [{**row, "group": group} for row in found]
    return from_rows(rows, COLUMNS)


def subgroup_calibration(
    results: Results, by: str | None = None, bands: Sequence[float] | None = None, span: float = DEFAULT_SPAN
) -> pd.DataFrame:
    """Calibration curves for the largest groups that have enough people with the outcome and without it."""
    groups, blocks = groups_of(results, by, bands), []
    for held in (each for each in results.each() if each.is_risk):
        parts = {group: held.among(members) for group, members in _members(groups)}
        sizes = {
            group: part.event.size
            for group, part in parts.items()
            if min(part.event.sum(), (~part.event).sum()) >= FEWEST_EVENTS_FOR_A_CURVE
        }
        largest = sorted(sizes, key=lambda group: -sizes[group])[:MOST_CURVES]
        for group in (each for each in parts if each in largest):
            found = calibration_blocks(parts[group], span, groups=5)
            blocks += [{**block, "group": group} for block in found if block["part"] != "histogram"]
    return from_blocks(blocks, "model group part risk observed lower upper n")


def _members(groups: pd.Categorical) -> Iterator[tuple[str, Flags]]:
    return ((name, groups.codes == code) for code, name in enumerate(groups.categories))


def _net_benefit(event: Flags, risk: Floats, threshold: float) -> Estimate:
    """Net benefit is the mean of one value for each person, which gives its interval."""
    flagged = risk >= threshold
    benefit = mean_of(np.where(flagged, np.where(event, 1, -threshold / (1 - threshold)), 0.0))
    if np.count_nonzero(flagged & event) < FEWEST_TRUE_POSITIVES:
        why = f"No interval for net benefit: fewer than {FEWEST_TRUE_POSITIVES} of those flagged have the outcome."
        return Estimate(benefit.value, note=why)
    return benefit
