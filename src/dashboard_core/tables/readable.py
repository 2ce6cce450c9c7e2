"""A long table in its reader's form: words for keys, rounded numbers, and intervals beside their estimates."""

import pandas as pd

from dashboard_core.tables.tuning import SETTING
from dashboard_core.wording.words import interval_text, label_of, number_words, word

TASK_COLUMNS = ("outcome", "predictor_set", "cohort", "class")
MODEL_COLUMNS = ("model", "reference")
KEY_COLUMNS = ("metric", "method", "tuner", "tuned_on", "decision", "topic", "part")
PER_METRIC = ("metric", "estimate", "lower", "upper", "p_value", "p_holm", "convention", "note")
MOST_METRICS_SIDE_BY_SIDE = 8


def readable(table: pd.DataFrame, notes: bool = True) -> pd.DataFrame:
    """Every cell as text. A few metrics go side by side, and task columns that never vary are left out.

    Without `notes`, conventions and notes are left out too: show `footnotes(table)` under it.
    """
    dull = [name for name in TASK_COLUMNS if name in table and name not in varying_task_columns(table)]
    table = table.drop(columns=[*dull, *(name for name in table if name.startswith(SETTING))]).reset_index(drop=True)
    table = _with_telling_sizes(table.drop(columns="weighting", errors="ignore"))
    if not notes:
        table = table.drop(columns=["convention", "note"], errors="ignore")
    if {"variable", "group", "summary"} <= set(table):
        return _groups_side_by_side(table)
    if {"metric", "estimate"} <= set(table) and 0 < table["metric"].nunique() <= MOST_METRICS_SIDE_BY_SIDE:
        return _metrics_side_by_side(table)
    return _as_text(table)


def varying_task_columns(table: pd.DataFrame) -> list[str]:
    """Those that a reader needs. Where each outcome has one class, the class adds nothing."""
    varying = [name for name in TASK_COLUMNS if name in table and table[name].nunique(dropna=False) > 1]
    if {"outcome", "class"} <= set(varying) and table.groupby("outcome")["class"].nunique().max() == 1:
        varying.remove("class")
    return varying


def footnotes(table: pd.DataFrame) -> list[str]:
    """The table's conventions, then each distinct note with the models that it is about."""
    lines = [
        f"Estimates are {words}; counts are not." for words in table.get("weighting", pd.Series()).dropna().unique()
    ]
    if {"metric", "convention"} <= set(table):
        used = table.loc[table["convention"].fillna("") != "", ["metric", "convention"]].drop_duplicates()
        lines += [f"{word(metric).label}: {convention}." for metric, convention in used.itertuples(index=False)]
    if "note" in table:
        for note, rows in table[table["note"].fillna("") != ""].groupby("note", sort=False):
            some = "model" in table and rows["model"].nunique() < table["model"].nunique()
            lines.append(f"{', '.join(map(label_of, rows['model'].unique()))}. {note}" if some else str(note))
    return lines


def _with_telling_sizes(table: pd.DataFrame) -> pd.DataFrame:
    """`people` and `effective_n` are shown only where they differ from the count of rows."""
    if "people" not in table or not (counts := [name for name in ("n", "flagged", "remaining") if name in table]):
        return table
    if "effective_n" in table and table["effective_n"].equals(table["people"]):
        table = table.drop(columns="effective_n")
    has_repeats = (table["people"].astype(float) < table[counts[0]].astype(float)).any()
    return table.rename(columns={"n": "rows"}) if has_repeats else table.drop(columns="people")


def _as_text(table: pd.DataFrame) -> pd.DataFrame:
    names, shown = list(table), {}
    # `lower` and `upper` belong to the column before them, as `ppv_lower` and `ppv_upper` do.
    limits = {names[at - 1]: names[at : at + 2] for at, name in enumerate(names) if name.split("_")[-1] == "lower"}
    for name in names:
        if name in limits:
            keys = table["metric"] if name == "estimate" and "metric" in table else [name] * len(table)
            parts = (table[part] for part in (name, *limits[name]))
            interval = " (95% CI)" if table[limits[name][0]].notna().any() else ""
            shown[word(name).label + interval] = list(map(interval_text, keys, *parts))
        elif not any(name in pair for pair in limits.values()):
            shown[word(name).label] = _column_text(name, table[name])
    text = pd.DataFrame(shown, index=table.index, dtype="str")
    return text.loc[:, (text != "").any()] if len(text) else text


def _column_text(name: str, values: pd.Series) -> pd.Series:
    if pd.api.types.is_bool_dtype(values):
        return values.map({True: "Yes", False: ""})
    if pd.api.types.is_integer_dtype(values):
        return values.astype(object).map(lambda number: "" if pd.isna(number) else f"{number:,}")
    if pd.api.types.is_float_dtype(values):
        return values.map(lambda number: number_words(name, number))
    texts = values.astype("str").fillna("")
    if name in MODEL_COLUMNS:
        return texts.map(label_of)
    return texts.map(lambda key: word(key).label) if name in KEY_COLUMNS else texts


def _metrics_side_by_side(table: pd.DataFrame) -> pd.DataFrame:
    keys = [name for name in table if name not in PER_METRIC]
    line = table.groupby(keys, sort=False, dropna=False).ngroup() if keys else pd.Series(0, index=table.index)
    firsts = table[~line.duplicated()].set_axis(line.unique())
    before = keys[: list(table).index("metric")]
    parts = [_as_text(firsts[before])]
    for metric, rows in table.set_axis(line).groupby("metric", sort=False):
        measures = [name for name in ("estimate", "lower", "upper", "p_value", "p_holm") if name in rows]
        text, label = _as_text(rows[["metric", *measures]]).drop(columns="Metric"), word(str(metric)).label
        several = table["metric"].nunique() > 1
        titles = {title: f"{title}, {label}" if several else title for title in text}
        titles |= {"Estimate": label, "Estimate (95% CI)": f"{label} (95% CI)"}
        parts.append(text.rename(columns=titles) if len(text.columns) else pd.DataFrame({label: ""}, index=text.index))
    parts.append(_as_text(firsts[keys[len(before) :]]))
    if "note" in table or "convention" in table:
        remarks = {number: " ".join(footnotes(rows)) for number, rows in table.groupby(line)}
        parts.append(_as_text(pd.DataFrame({"note": remarks})))
    return pd.concat(parts, axis=1).fillna("").reset_index(drop=True)


def _groups_side_by_side(table: pd.DataFrame) -> pd.DataFrame:
    """A table of baseline characteristics. What describes a whole variable stands on its first line only."""
    tasks = [name for name in TASK_COLUMNS if name in table]
    keys = [*tasks, "variable", "level"]
    line = table.groupby(keys, sort=False, dropna=False).ngroup()
    firsts = table[~line.duplicated()].set_axis(line.unique())
    groups = table.assign(line=line).pivot(index="line", columns="group", values="summary")[table["group"].unique()]
    lead = _as_text(firsts[keys])
    tail = _as_text(firsts[[name for name in ("missing", "smd", "p_value", "test") if name in table]])
    later = firsts.duplicated([*tasks, "variable"])
    lead.loc[later, "Variable"], tail.loc[later] = "", ""
    groups = groups.rename(columns=lambda name: f"{name} (group)" if name in [*lead, *tail] else name)
    return pd.concat([lead, groups, tail], axis=1).fillna("").reset_index(drop=True)
