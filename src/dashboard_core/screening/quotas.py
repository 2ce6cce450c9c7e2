"""A threshold for each group, so that groups get a least share of the list or an equal sensitivity."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from dashboard_core.arrays import Floats
from dashboard_core.errors import InputError
from dashboard_core.phrases import listed, quoted
from dashboard_core.stats.screening import THRESHOLDS


@dataclass(frozen=True)
class Quota:
    """Each group of `least` gets at least that share of the list. With none named, sensitivity is made equal."""

    by: str
    least: tuple[tuple[str, float], ...] = ()

    def __post_init__(self) -> None:
        if not all(0 < share < 1 for _, share in self.least):
            raise InputError("A least share must be between 0 and 1. Write 20% as 0.2.")
        if (total := sum(share for _, share in self.least)) > 0.99 + 1e-9:
            raise InputError(f"The least shares add up to {total:.0%}. Together they can be at most 99% of the list.")

    def words(self) -> str:
        shares = listed([f'"{group}" is at least {100 * share:g}%' for group, share in self.least] or [""])
        aim = f"{shares} of the list" if self.least else "every group has the same expected sensitivity"
        return f'By your choice the threshold differs by "{self.by}", so that {aim}.'


def ladder(quota: Quota, groups: pd.Categorical, risk: Floats, weight: Floats, cases: Floats) -> pd.DataFrame:
    """Each group's own threshold at each of the `THRESHOLDS`. `risk` falls, and `cases` are those expected of each row.

    The quota holds at every step, so a team that stops partway down the list has still met it.
    """
    names, least = list(groups.categories), dict(quota.least)
    if unknown := [name for name in least if name not in names]:
        raise InputError(f'"{quota.by}" has no group {quoted(unknown)} in these records. It has {quoted(names)}.')
    members = [np.flatnonzero(groups.codes == code) for code in range(len(names))]
    totals = [np.append(0, (weight if least else cases)[rows].cumsum()) for rows in members]
    places = [(-risk[rows]).searchsorted(-THRESHOLDS, "right") for rows in members]
    natural = np.column_stack([total[place] for total, place in zip(totals, places, strict=True)])
    whole = np.array([total[-1] for total in totals])
    if least:
        shares, wanted = np.array([least.get(name, 0) for name in names]), natural
        # Topping up one group lengthens the list, which raises what the others need.
        for _ in range(1000):
            wanted = np.maximum(natural, np.minimum(shares * wanted.sum(axis=1, keepdims=True), whole))
    else:
        wanted = natural.sum(axis=1, keepdims=True) / whole.sum() * whole
    table = {}
    for name, rows, total, amount in zip(names, members, totals, wanted.T, strict=True):
        own = np.append(np.inf, risk[rows])[np.minimum(total.searchsorted(amount * (1 - 1e-12)), rows.size)]
        table[name] = np.minimum(own, THRESHOLDS) if least else np.where(THRESHOLDS > 0, own, 0)
    return pd.DataFrame(table, index=THRESHOLDS)


def priorities(table: pd.DataFrame, groups: pd.Categorical, risk: Floats) -> Floats:
    """The highest step of the ladder that flags each person. A group that it lacks keeps its risks."""
    priority = np.array(risk, dtype=np.float64)
    for code, name in enumerate(groups.categories):
        if name in table:
            rows = groups.codes == code
            priority[rows] = THRESHOLDS[table[name].to_numpy().searchsorted(risk[rows], "right") - 1]
    return priority


def thresholds_at(table: pd.DataFrame, threshold: float) -> pd.Series:
    return table.reindex([threshold], method="bfill").iloc[0].replace(np.inf, np.nan)
