"""Does a model do as well for some people as for others?"""

from collections.abc import Iterator, Sequence
from functools import partial

import pandas as pd

from dashboard_core.arrays import Flags
from dashboard_core.checks.usable import require_apart_from_outcome
from dashboard_core.data.groups import group_everyone
from dashboard_core.errors import InputError, some_of
from dashboard_core.evaluation.results import Results
from dashboard_core.outcomes.times import too_few_reach
from dashboard_core.stats.loess import DEFAULT_SPAN
from dashboard_core.stats.metrics import Metric, metrics_in
from dashboard_core.stats.net_benefit import net_benefit_at
from dashboard_core.stats.sampling import Sampling
from dashboard_core.tables.calibration import calibration_blocks
from dashboard_core.tables.classification import usual_threshold
from dashboard_core.tables.performance import metric_rows
from dashboard_core.tables.rows import Row, Thresholds, cells, checked_thresholds, from_blocks, from_rows, sizes

COLUMNS = "model group metric estimate lower upper n events convention note people effective_n"
MAIN_METRICS = (*metrics_in("groups"), "net_benefit")
MOST_GROUPS = 500
MOST_CURVES = 8
FEWEST_EVENTS_FOR_A_CURVE = 10
FEWEST_FOLLOWED = 10
FEW_FOLLOWED = f"Unreliable: fewer than {FEWEST_FOLLOWED} of these people were followed to the horizon with no event."


def groups_of(results: Results, by: str | None, bands: Sequence[float] | None = None) -> pd.Categorical:
    """A group for each row tested."""
    if by is None:
        raise InputError("Subgroups need a column to group by. Name one, with --by on the command line.")
    require_apart_from_outcome(results.study.cohort, results.study.spec.outcome(results.task.key.outcome), by)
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
    wanted, groups = some_of("metric", metrics, (*metrics_in(), "net_benefit")), groups_of(results, by, bands)
    at = checked_thresholds(usual_threshold(results) if thresholds is None else thresholds, allow_one=False)
    if at.size > 1:
        raise InputError("Subgroups compare net benefit at one threshold. Give only one.")
    rows: list[Row] = []
    for held in results.each():
        for group, members in _members(groups):
            part = held.among(members)
            found = metric_rows(results, part, [metric for metric in wanted if metric != "net_benefit"])
            if "net_benefit" in wanted:
                benefit = cells(part.measure(Metric("net_benefit", "Net benefit", partial(net_benefit_at, at.item()))))
                counts = sizes(part.sampling, part.event)
                convention = f"at a threshold of {100 * at.item():g}%"
                found.append(
                    {"model": held.name, "metric": "net_benefit", **benefit, **counts, "convention": convention}
                )
            rows += [{**row, "group": group, "note": row["note"] or few_followed(part.sampling)} for row in found]
    return from_rows(rows, COLUMNS)


def subgroup_calibration(
    results: Results, by: str | None = None, bands: Sequence[float] | None = None, span: float = DEFAULT_SPAN
) -> pd.DataFrame:
    """Calibration curves for the largest groups that have enough people with the outcome and without it."""
    groups, blocks = groups_of(results, by, bands), []
    for held in (each for each in results.each() if each.is_risk):
        parts = {group: held.among(members) for group, members in _members(groups)}
        rows = {
            group: part.event.size
            for group, part in parts.items()
            if part.repeats[0].fewest >= FEWEST_EVENTS_FOR_A_CURVE and not few_followed(part.sampling)
        }
        largest = sorted(rows, key=lambda group: -rows[group])[:MOST_CURVES]
        for group in (each for each in parts if each in largest):
            found = calibration_blocks(parts[group], span, groups=5)
            blocks += [{**block, "group": group} for block in found if block["part"] != "histogram"]
    return from_blocks(blocks, "model group part risk observed lower upper n")


def few_followed(sampling: Sampling) -> str:
    """Each group's censoring is its own, so its few who reach the horizon stand for all of it who left earlier."""
    return FEW_FOLLOWED * bool(too_few_reach(sampling, FEWEST_FOLLOWED))


def _members(groups: pd.Categorical) -> Iterator[tuple[str, Flags]]:
    return ((name, groups.codes == code) for code, name in enumerate(groups.categories))
