"""Who is in the cohort, and how do its groups differ?"""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd

from dashboard_core.arrays import Floats, Ints
from dashboard_core.data.cohort import Cohort, as_levels
from dashboard_core.data.groups import column_groups
from dashboard_core.errors import InputError, one_of
from dashboard_core.evaluation.results import Results
from dashboard_core.stats import groups as between
from dashboard_core.stats.estimate import ratio
from dashboard_core.stats.sampling import Sampling
from dashboard_core.tables.rows import Row, from_rows
from dashboard_core.wording.words import decimals_for

COLUMNS = "variable level group summary count percent mean sd median q1 q3 missing smd p_value test"
MAX_GROUPS = 12
MAX_LEVELS = 15
EVERYONE = "Overall"


def table_one(
    results: Results,
    by: str | None = None,
    bands: Sequence[float] | None = None,
    columns: Sequence[str] | None = None,
    average: str = "mean",
    tests: bool = False,
) -> pd.DataFrame:
    """The task's predictors by outcome; or by `bands` of its marker; or `by` a column, cut at `bands` if given."""
    cohort, task, target = results.study.cohort, results.task, results.task.target
    unknown = None
    if by is not None:
        groups = column_groups(cohort.values(by), bands)
    elif bands is None and target.follow_up:
        fates = target.follow_up.fates
        groups = pd.Categorical.from_codes(np.argmax(list(fates.values()), axis=0), list(fates))
        unknown = groups.categories[-1]
    elif bands is None:
        groups = pd.Categorical.from_codes(target.labels, target.classes)
    elif target.marker is None:
        raise InputError(f'"{task.key.outcome}" has no marker to cut into bands. Name a number column to group by.')
    else:
        groups = column_groups(pd.Series(target.marker), bands)
    described = [name for name in columns or task.predictors or results.study.spec.risk_columns if name != by]
    sampling = target.everyone.sampling.enrolled
    describe = partial(
        describe_groups, cohort, described, rows=task.rows, average=average, tests=tests, sampling=sampling
    )
    table = describe(groups)
    if unknown in set(table["group"]):
        # Censoring is no outcome, and a handful of censored people would count for as much as all the events.
        compared = describe(groups.remove_categories(unknown))
        for column in table.columns.intersection(["smd", "p_value", "test"]):
            table[column] = table["variable"].map(compared.drop_duplicates("variable").set_index("variable")[column])
    outcome = results.study.spec.outcome(task.key.outcome)
    if by is None and bands is None and target.follow_up:
        return _headed(table, {})
    if by is None and bands is None and len(target.classes) == 2 and not outcome.is_cut:
        without, event = target.classes
        which = f" ({outcome.column} = {event})" if outcome.column else ""
        return _headed(table, {without: "Without the outcome", event: f"With the outcome{which}"})
    return headed_by(table, by or (outcome.column if bands is None else target.marker_name) or outcome.name)


def headed_by(table: pd.DataFrame, column: str) -> pd.DataFrame:
    """A level alone, such as "1", does not say what it is a level of."""
    return _headed(table, {group: f"{column}: {group}" for group in table["group"].unique() if group != EVERYONE})


def _headed(table: pd.DataFrame, headings: dict[str, str]) -> pd.DataFrame:
    return table.assign(heading=table["group"].replace(headings))


def describe_groups(
    cohort: Cohort,
    columns: Sequence[str],
    groups: pd.Categorical | None = None,
    rows: Ints | None = None,
    average: str = "mean",
    tests: bool = False,
    sampling: Sampling | None = None,
) -> pd.DataFrame:
    """Everyone, then each group. Percentages are of those with a value, and a person with no group is only overall.

    `sampling` is of the whole cohort. Its weights count in everything but the counts.
    """
    one_of("average", average, ("mean", "median"))
    rows = np.arange(len(cohort)) if rows is None else rows
    sampling, members = sampling or Sampling.of(len(cohort)), {EVERYONE: rows}
    if groups is not None:
        used = groups[rows].remove_unused_categories()
        if len(used.categories) > MAX_GROUPS:
            raise InputError(
                f"That makes {len(used.categories):,} groups, and the table takes at most {MAX_GROUPS}. "
                "Choose a column with fewer values, or cut a number into bands."
            )
        for code, name in enumerate(used.categories):
            members[f"{name} (group)" if name == EVERYONE else name] = rows[used.codes == code]
    parts = {group: sampling.take(each) for group, each in members.items()}
    totals = {"People": [each.people for each in parts.values()]}
    if parts[EVERYONE].has_repeats:
        totals["Rows"] = [each.size for each in members.values()]
    if parts[EVERYONE].is_weighted:
        totals["Effective size"] = [round(each.effective_size()) for each in parts.values()]
    lines: list[Row] = [
        {"variable": name, "level": "", "group": group, "summary": f"{count:,}", "count": count}
        for name, counts in totals.items()
        for group, count in zip(members, counts, strict=True)
    ]
    for name in columns:
        values = cohort.values(name)
        if cohort.column(name).kind == "number" and not np.isin(values.dropna(), (0, 1)).all():
            described, smd, test = _number(values.to_numpy(), members, sampling, average, tests)
        else:
            described, smd, test = _category(as_levels(values), members, sampling, tests)
        lines += [{"variable": name, **line, "smd": smd, "test": test[0], "p_value": test[1]} for line in described]
    table = from_rows(lines, COLUMNS).fillna({"test": ""}).astype({"count": "Int64", "missing": "Int64"})
    return table if tests else table.drop(columns=["p_value", "test"])


def _number(
    values: Floats, members: dict[str, Ints], sampling: Sampling, average: str, tests: bool
) -> tuple[list[Row], float, between.Test]:
    known = {group: rows[~np.isnan(values[rows])] for group, rows in members.items()}
    digits = decimals_for(float(values[known[EVERYONE]].std())) if known[EVERYONE].size else 0
    lines = []
    for group, rows in known.items():
        line: Row = {"level": "mean (SD)" if average == "mean" else "median (IQR)", "group": group, "summary": ""}
        if rows.size:
            each, part = values[rows], sampling.take(rows)
            mean, sd = part.average(each), np.sqrt(part.variance(each) * ratio(rows.size, rows.size - 1))
            q1, median, q3 = part.quantiles(each, [0.25, 0.5, 0.75])
            summaries = {
                "mean": f"{mean:,.{digits}f}" + (f" ({sd:,.{digits}f})" if each.size > 1 else ""),
                "median": f"{median:,.{digits}f} ({q1:,.{digits}f} to {q3:,.{digits}f})",
            }
            line |= {"summary": summaries[average], "mean": mean, "sd": sd, "median": median, "q1": q1, "q3": q3}
        lines.append({**line, "count": rows.size, "missing": members[group].size - rows.size})
    smd = between.number_smd([(line["mean"], line["sd"] ** 2) for line in lines[1:] if line["count"] > 1])
    if not tests:
        return lines, smd, between.NO_TEST
    rows, group_of = _end_to_end(known)
    if not (part := sampling.take(rows)).is_plain:
        return lines, smd, between.sampled_mean_test(values[rows], group_of, part, of_ranks=average == "median")
    test = between.mean_test if average == "mean" else between.rank_test
    return lines, smd, test([values[each] for each in known.values()][1:])


def _category(
    levels: pd.Categorical, members: dict[str, Ints], sampling: Sampling, tests: bool
) -> tuple[list[Row], float, between.Test]:
    codes = levels.codes.astype(np.int64)
    known = {group: rows[codes[rows] >= 0] for group, rows in members.items()}
    overall = np.bincount(codes[known[EVERYONE]], minlength=len(levels.categories))
    commonest = np.argsort(-overall, kind="stable")[: np.count_nonzero(overall)]
    kept = np.sort(commonest if commonest.size <= MAX_LEVELS else commonest[: MAX_LEVELS - 1])
    names = [*levels.categories[kept], *[f"{commonest.size - kept.size:,} other levels"] * (kept.size < commonest.size)]
    line_of = np.where(np.isin(codes, kept), kept.searchsorted(codes), kept.size)
    counts = np.array([np.bincount(line_of[rows], minlength=len(names)) for rows in known.values()])
    weights = np.array([np.bincount(line_of[rows], sampling.weight[rows], len(names)) for rows in known.values()])
    shares = ratio(weights, weights.sum(axis=1, keepdims=True))
    lines = [
        {
            "level": name,
            "group": group,
            "count": count,
            "missing": members[group].size - known[group].size,
            "summary": "",
        }
        | ({"percent": 100 * share, "summary": f"{count:,} ({share:.1%})"} if known[group].size else {})
        for place, name in enumerate(names)
        for group, count, share in zip(members, counts[:, place], shares[:, place], strict=True)
    ]
    smd = between.category_smd(weights[1:])
    if not tests:
        return lines, smd, between.NO_TEST
    rows, group_of = _end_to_end(known)
    if not (part := sampling.take(rows)).is_plain:
        return lines, smd, between.sampled_category_test(line_of[rows], group_of, part)
    return lines, smd, between.category_test(counts[1:])


def _end_to_end(members: dict[str, Ints]) -> tuple[Ints, Ints]:
    """The rows that are in a group, and which."""
    parts = list(members.values())[1:]
    return np.concatenate([np.empty(0, int), *parts]), np.repeat(np.arange(len(parts)), [each.size for each in parts])
