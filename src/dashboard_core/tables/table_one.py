"""Who is in the cohort, and how do its groups differ?"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from dashboard_core.arrays import Floats, Ints
from dashboard_core.data.cohort import Cohort, as_levels
from dashboard_core.data.groups import column_groups
from dashboard_core.errors import InputError, one_of
from dashboard_core.evaluation.results import Results
from dashboard_core.stats import groups as between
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
    if by is not None:
        groups = column_groups(cohort.values(by), bands)
    elif bands is None:
        groups = pd.Categorical.from_codes(target.labels, target.classes)
    elif target.marker is None:
        raise InputError(f'"{task.key.outcome}" has no marker to cut into bands. Name a number column to group by.')
    else:
        groups = column_groups(pd.Series(target.marker), bands)
    described = [name for name in columns or task.predictors or results.study.spec.risk_columns if name != by]
    return describe_groups(cohort, described, groups, task.rows, average, tests)


def describe_groups(
    cohort: Cohort,
    columns: Sequence[str],
    groups: pd.Categorical | None = None,
    rows: Ints | None = None,
    average: str = "mean",
    tests: bool = False,
) -> pd.DataFrame:
    """Everyone, then each group. Percentages are of those with a value, and a person with no group is only overall."""
    one_of("average", average, ("mean", "median"))
    rows = np.arange(len(cohort)) if rows is None else rows
    members = {EVERYONE: rows}
    if groups is not None:
        used = groups[rows].remove_unused_categories()
        if len(used.categories) > MAX_GROUPS:
            raise InputError(
                f"That makes {len(used.categories):,} groups, and the table takes at most {MAX_GROUPS}. "
                "Choose a column with fewer values, or cut a number into bands."
            )
        for code, name in enumerate(used.categories):
            members[f"{name} (group)" if name == EVERYONE else name] = rows[used.codes == code]
    lines: list[Row] = [
        {"variable": "People", "level": "", "group": group, "summary": f"{each.size:,}", "count": each.size}
        for group, each in members.items()
    ]
    for name in columns:
        values = cohort.values(name)
        if cohort.column(name).kind == "number" and not np.isin(values.dropna(), (0, 1)).all():
            described, smd, test = _number(values.to_numpy(), members, average, tests)
        else:
            described, smd, test = _category(as_levels(values), members, tests)
        lines += [{"variable": name, **line, "smd": smd, "test": test[0], "p_value": test[1]} for line in described]
    table = from_rows(lines, COLUMNS).fillna({"test": ""}).astype({"count": "Int64", "missing": "Int64"})
    return table if tests else table.drop(columns=["p_value", "test"])


def _number(
    values: Floats, members: dict[str, Ints], average: str, tests: bool
) -> tuple[list[Row], float, between.Test]:
    known = {group: values[rows][~np.isnan(values[rows])] for group, rows in members.items()}
    digits = decimals_for(float(known[EVERYONE].std())) if known[EVERYONE].size else 0
    lines = []
    for group, each in known.items():
        line: Row = {"level": "mean (SD)" if average == "mean" else "median (IQR)", "group": group, "summary": ""}
        if each.size:
            mean, sd = each.mean(), each.std(ddof=1) if each.size > 1 else np.nan
            q1, median, q3 = np.percentile(each, [25, 50, 75])
            summaries = {
                "mean": f"{mean:,.{digits}f}" + (f" ({sd:,.{digits}f})" if each.size > 1 else ""),
                "median": f"{median:,.{digits}f} ({q1:,.{digits}f} to {q3:,.{digits}f})",
            }
            line |= {"summary": summaries[average], "mean": mean, "sd": sd, "median": median, "q1": q1, "q3": q3}
        lines.append({**line, "count": each.size, "missing": members[group].size - each.size})
    parts = list(known.values())[1:]
    test = (between.mean_test if average == "mean" else between.rank_test)(parts) if tests else between.NO_TEST
    return lines, between.number_smd([(each.mean(), each.var(ddof=1)) for each in parts if each.size > 1]), test


def _category(levels: pd.Categorical, members: dict[str, Ints], tests: bool) -> tuple[list[Row], float, between.Test]:
    size = len(levels.categories) + 1
    tallies = np.array(
        [np.bincount(levels.codes[rows].astype(np.int64) + 1, minlength=size) for rows in members.values()]
    )
    missing, counts = tallies[:, 0], tallies[:, 1:]
    commonest = np.argsort(-counts[0], kind="stable")[: np.count_nonzero(counts[0])]
    kept = np.sort(commonest if commonest.size <= MAX_LEVELS else commonest[: MAX_LEVELS - 1])
    names, totals, shown = list(levels.categories[kept]), counts.sum(axis=1), counts[:, kept]
    if kept.size < commonest.size:
        names.append(f"{commonest.size - kept.size:,} other levels")
        shown = np.column_stack([shown, totals - shown.sum(axis=1)])
    lines = [
        {"level": name, "group": group, "count": count, "missing": absent, "summary": ""}
        | ({"percent": 100 * count / total, "summary": f"{count:,} ({count / total:.1%})"} if total else {})
        for name, column in zip(names, shown.T, strict=True)
        for group, count, total, absent in zip(members, column, totals, missing, strict=True)
    ]
    return lines, between.category_smd(shown[1:]), between.category_test(shown[1:]) if tests else between.NO_TEST
