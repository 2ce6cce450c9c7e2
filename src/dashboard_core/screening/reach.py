"""Who is on the list, and whose cases it finds."""

import numpy as np
import pandas as pd

from dashboard_core.arrays import Floats
from dashboard_core.cache import remembered_for
from dashboard_core.errors import InputError
from dashboard_core.screening.population import Population
from dashboard_core.screening.quotas import thresholds_at
from dashboard_core.stats.estimate import ratio

# Ties and whole people can leave a share a little short.
LEEWAY = 0.005
NOTABLE_SHARE = 0.05


def _totals(people: Population, by: str, threshold: float) -> tuple[Floats, Floats, Floats, Floats]:
    """Each group's records and expected cases, then those of them that are flagged."""
    groups, listed = people.groups(by), people.listed
    codes = remembered_for(people, ("codes", by), lambda: groups.codes[listed.rows])

    def down_to(end: int) -> tuple[Floats, Floats]:
        records, cases = (
            np.bincount(codes[:end], each[:end], len(groups.categories))
            for each in (listed.weight, people.expected_cases)
        )
        return records.astype(float), cases.astype(float)

    return *remembered_for(people, ("totals", by), lambda: down_to(codes.size)), *down_to(listed.count(threshold))


def reach(people: Population, threshold: float, by: str) -> pd.DataFrame:
    """Cases are those that the risks imply. Beside them is a count of the held-out cases that are really flagged."""
    records, cases, flagged, found = _totals(people, by, threshold)
    names = people.groups(by).categories
    table = pd.DataFrame({"group": names, "share_of_records": records / records.sum()})
    table["share_of_list"], table["share_of_cases_found"] = ratio(flagged, flagged.sum()), ratio(found, found.sum())
    table["expected_sensitivity"] = ratio(found, cases)
    if (groups := people.held_out_groups(by)) is not None:
        held = people.judged
        hits = np.mean([risk >= threshold for risk in held.risks], axis=0) * held.event
        for name, counts in {"held_out_cases": 1.0 * held.event, "held_out_cases_flagged": hits}.items():
            totals = pd.Series(np.bincount(groups.codes, counts, len(groups.categories)), groups.categories)
            table[name] = totals.reindex(names).to_numpy()
    if people.quota and people.quota.by == by:
        table.insert(1, "threshold", thresholds_at(people.ladder, threshold).to_numpy())
    return table[records > 0].reset_index(drop=True)


def most_uneven(people: Population, threshold: float) -> str | None:
    """The predictor whose groups' shares of the list are furthest from their shares of the records."""

    def distance(by: str) -> float:
        records, _, flagged, _ = _totals(people, by, threshold)
        return float(np.nansum(abs(ratio(flagged, flagged.sum()) - records / records.sum())))

    predictors = people.results.task.predictors if people.results else ()
    names = [name for name in people.groupings if name in predictors] or people.groupings
    return remembered_for(people, ("most uneven", threshold), lambda: max(names, key=distance, default=None))


def reach_in_words(table: pd.DataFrame, by: str) -> str:
    gain = table["share_of_list"] - table["share_of_records"]
    if not gain.max() >= NOTABLE_SHARE:
        return f'By "{by}", the list is much like the records.'
    most = table.loc[gain.idxmax()]
    others = table.drop(index=gain.idxmax())
    least = others.loc[(others["expected_sensitivity"] + (others["share_of_records"] < NOTABLE_SHARE)).idxmin()]
    return (
        f'By "{by}", "{most["group"]}" is {most["share_of_list"]:.0%} of the list and {most["share_of_records"]:.0%} '
        f"of the records. The list reaches {most['expected_sensitivity']:.0%} of that group's cases, and "
        f'{least["expected_sensitivity"]:.0%} of those in "{least["group"]}".'
    )


def require_quota_met(people: Population, threshold: float) -> None:
    if not (quota := people.quota) or not quota.least:
        return
    records, _, flagged, _ = _totals(people, quota.by, threshold)
    for group, share in quota.least:
        place = people.groups(quota.by).categories.get_loc(group)
        if flagged[place] < (share - LEEWAY) * flagged.sum() and flagged[place] >= records[place] * (1 - 1e-9):
            raise InputError(
                f'"{group}" cannot be {100 * share:g}% of this list. The list takes '
                f"{flagged.sum() / records.sum():.0%} of the records, and the whole group is only "
                f"{records[place] / records.sum():.1%} of them, which makes "
                f"{flagged[place] / flagged.sum():.0%}. Lower its share or the target, or raise the threshold."
            )
