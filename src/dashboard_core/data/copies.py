"""Rows that were copied, as when a file was merged twice or its events were repeated to balance the classes."""

import numpy as np
import pandas as pd

from dashboard_core.arrays import Ints
from dashboard_core.cache import remembered_for
from dashboard_core.data.cohort import Cohort
from dashboard_core.data.people import MOST_VISITS, is_record_number

COLUMNS_TRIED = 5
TIMES_CHANCE = 10
LEAST_SHARE_COPIED = 0.03


def copies_in(cohort: Cohort) -> Ints | None:
    """A number for each row, which its copies share. Nothing where rows are alike no more than is natural."""
    return remembered_for(cohort.as_read, "copies", lambda: _copies(cohort.as_read))


def _copies(cohort: Cohort) -> Ints | None:
    names = [each.name for each in cohort.columns if each.kind in ("number", "category")]
    hashes = [
        pd.util.hash_array(pd.factorize(cohort.frame[name])[0] * len(names) + place)
        for place, name in enumerate(names)
        if not is_record_number(cohort, name)
    ]
    if len(hashes) < 3:
        return None
    whole = np.sum(hashes, axis=0)
    group = pd.factorize(whole)[0]
    sizes = np.bincount(group)[group]
    # A great heap of one row is a floor or a default, such as a blank image.
    ordinary = sizes < MOST_VISITS
    if np.mean(ordinary & (sizes > 1)) < LEAST_SHARE_COPIED:
        return None
    # Where rows are alike by nature, still more of them differ in just one column.
    exact, chance = _pairs(whole[ordinary]), 0.0
    distinct = np.unique(group, return_index=True)[1]
    agreements = [_pairs(each[distinct]) / max(distinct.size * (distinct.size - 1) / 2, 1) for each in hashes]
    for place in np.argsort(agreements)[:COLUMNS_TRIED]:
        near = _pairs((whole - hashes[place])[ordinary]) - exact
        chance = max(chance, near * min(agreements[place] / max(1 - agreements[place], 1e-9), 1))
    if exact < TIMES_CHANCE * (chance + 0.5):
        return None
    return np.where(ordinary, group, len(cohort) + np.arange(len(cohort)))


def _pairs(values: Ints) -> float:
    sizes = np.bincount(pd.factorize(values)[0])
    return float(np.sum(sizes * (sizes - 1) / 2))
