"""What a report must not hold: anything that names one person, or gives their values."""

import re
from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd

from dashboard_core.study.disclosure import FEWEST_PEOPLE_SHOWN
from dashboard_core.tables.table_one import EVERYONE

SMALL_GROUPS = f"Groups of fewer than {FEWEST_PEOPLE_SHOWN} people are not shown."


def aggregates_only(
    name: str, table: pd.DataFrame, hidden: frozenset[str], rare: Mapping[str, Collection[str]]
) -> pd.DataFrame:
    """The catalogue's table of that name, less whatever in it is about a single person.

    `hidden` columns get no line, and nor do the `rare` levels of others.
    """
    for column, levels in (("variable", "level"), ("predictor", "contrast")):
        if {column, levels} <= set(table):
            named = zip(table[column], table[levels], strict=True)
            table = table[
                np.array([not (each in hidden or _names(text, rare.get(each, ()))) for each, text in named], bool)
            ]
    if name in ("effects", "chi_squared"):
        table = table[~table["predictor"].isin(hidden)]
    return _RULES.get(name, lambda same: same)(table).reset_index(drop=True)


def _names(text: str, levels: Collection[str]) -> bool:
    """Whether it is one of these levels, or a contrast with one on either side."""
    text = text if text in levels else text.rsplit(", where ", 1)[0]
    sides = [(text[: found.start()], text[found.end() :]) for found in re.finditer(" vs ", text)]
    return any(each in levels for each in (text, *(side for pair in sides for side in pair)))


def _without_thresholds(curve: pd.DataFrame) -> pd.DataFrame:
    """Each corner's threshold is someone's risk."""
    return curve.drop(columns="threshold")


def _large_groups(table: pd.DataFrame) -> pd.DataFrame:
    return table[table["people"] >= FEWEST_PEOPLE_SHOWN]


def _large_sites(table: pd.DataFrame) -> pd.DataFrame:
    return table[(table["people"] >= FEWEST_PEOPLE_SHOWN) | (table["part"] != "site")]


def _large_classes(table: pd.DataFrame) -> pd.DataFrame:
    """One small class could be worked out from the others and the total, so then the total stands alone."""
    sizes = table["count"].iloc[: table["group"].nunique()]
    return table[table["group"] == EVERYONE].assign(smd=np.nan) if (sizes < FEWEST_PEOPLE_SHOWN).any() else table


def _markers_of_many(table: pd.DataFrame) -> pd.DataFrame:
    markers = [name for name in table if name.startswith("mean_marker")]
    return table.assign(**{name: table[name].where(table["people"] >= FEWEST_PEOPLE_SHOWN, np.nan) for name in markers})


_RULES = {
    "roc": _without_thresholds,
    "precision_recall": _without_thresholds,
    "risk_spread": _large_groups,
    "subgroups": _large_groups,
    "season": _large_groups,
    "sites": _large_sites,
    "table_one": _large_classes,
    "consensus": _markers_of_many,
}
