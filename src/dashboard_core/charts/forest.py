"""Estimates with their intervals, one to a line."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from dashboard_core.charts import theme
from dashboard_core.charts.lettering import bold, text
from dashboard_core.charts.theme import COLOURS, Palette, Style
from dashboard_core.errors import one_of
from dashboard_core.stats.metrics import METRICS
from dashboard_core.tables.readable import ALL_CLASSES, TASK_COLUMNS, varying_task_columns
from dashboard_core.wording.words import interval_text, label_of, word

LINE_PIXELS = 23
IDEALS = {key: metric.ideal for key, metric in METRICS.items() if metric.ideal is not None}


def forest(
    table: pd.DataFrame,
    labels: pd.Series,
    key: str,
    palette: Palette | None = None,
    sections: pd.Series | None = None,
    null: float | None = None,
    log: bool = False,
) -> go.Figure:
    """A line for each row, in order, from `estimate`, `lower` and `upper`, with the numbers printed on the right.

    `key` names the metric, for its title and rounding. `sections` gives each row a heading. With a `palette`, rows are
    coloured by their `model`. A dashed line marks `null`.
    """
    names: list[str] = []
    numbers: list[str] = []
    places, heading = [], ""
    headings = [""] * len(table) if sections is None else sections
    for label, section, row in zip(
        labels, headings, table[["estimate", "lower", "upper"]].to_numpy(float), strict=True
    ):
        if section != heading:
            names, numbers, heading = [*names, bold(text(section))], [*numbers, " "], section
        places.append(len(names))
        names.append(text(label))
        numbers.append(interval_text(key, *row).replace("-", "−") or "not estimable")
    placed = table.assign(place=places, numbers=[numbers[place] for place in places])
    groups = theme.by_model(placed) if palette else [("", placed)]
    traces = [_dots(rows, palette[model] if palette else Style(COLOURS[0])) for model, rows in groups]
    # Plotly draws an axis only if a trace uses it.
    traces.append(theme.guide([math.nan if null is None else null] * 2, [-1, len(names)], yaxis="y2"))
    title = word(key).label + " (95% CI)" * bool(table["lower"].notna().any())
    scale = {"type": "log", "minorloglabels": "complete"} if log else {}
    return theme.figure(
        traces,
        max(90 + LINE_PIXELS * len(names), 150),
        xaxis=theme.axis(title, **scale, tickformat=".2~%" if "%" in word(key).style else ""),
        yaxis=theme.label_axis(names, 60),
        yaxis2=theme.label_axis(numbers, overlaying="y", side="right", matches="y"),
        showlegend=False,
    )


def study_forest(table: pd.DataFrame, palette: Palette, metric: str = "auc", classes: Sequence[str] = ()) -> go.Figure:
    """Every model on every task, from a performance table."""
    rows = of_classes(table[table["metric"] == one_of("metric", metric, list(table["metric"].unique()))], classes)
    return forest(rows, rows["model"].map(label_of), metric, palette, _task_names(rows), IDEALS.get(metric))


def of_classes(table: pd.DataFrame, classes: Sequence[str]) -> pd.DataFrame:
    """Each task's rows of these classes. A task with none of them keeps its first: all classes together, if it can."""
    tasks = [table[part] for part in TASK_COLUMNS[:-1]]
    is_wanted = table["class"].isin(classes)
    is_first = table["class"] == table["class"].groupby(tasks).transform("first")
    return table[is_wanted | (is_first & ~is_wanted.groupby(tasks).transform("any"))]


def differences(table: pd.DataFrame, palette: Palette, metric: str | None = None) -> go.Figure:
    """From a comparison of models, or of predictor sets."""
    metric = one_of("metric", metric or table["metric"].iloc[0], list(table["metric"].unique()))
    rows = table[table["metric"] == metric]
    if "reference" in rows:
        sections = "Against " + rows["reference"].map(label_of)
    else:
        sections = rows["predictor_set"] + " against " + rows["reference_set"]
    rows = rows.iloc[pd.factorize(sections)[0].argsort(kind="stable")]
    return forest(rows, rows["model"].map(label_of), metric, palette, sections[rows.index], null=0)


def ratios(table: pd.DataFrame, palette: Palette, model: str | None = None, most: int = 60) -> go.Figure:
    """Where there are too many, those with the smallest p-values or, if there are none, those furthest from 1."""
    key = "hazard_ratio" if "hazard_ratio" in table else "odds_ratio"
    every = theme.one_model(table, model).rename(columns={key: "estimate"})
    rows, heading = every, ""
    if len(every) > most:
        rows = every.assign(nearness=-np.log(every["estimate"].clip(lower=1e-300)).abs()).query("nearness < 0")
        rows = rows.sort_values(["p_value", "nearness"]).head(most)
        is_tested = rows["p_value"].notna().any()
        rows = rows.sort_index() if is_tested else rows.sort_values("estimate", ascending=False)
        heading = (
            f"The {len(rows)} of {len(every):,} {'with the smallest p-values' if is_tested else 'furthest from 1'}"
        )
    if rows.empty:
        return theme.nothing_to_draw(f"The penalty has shrunk every {word(key).label.lower()} to 1.")
    sections = pd.Series(heading, rows.index)
    if "cause" in every and every["cause"].nunique() > 1:
        rows = rows.sort_values("cause", ascending=False, kind="stable")
        sections = rows["cause"] + f". {heading}" * bool(heading)
    return forest(rows, rows["predictor"] + ": " + rows["contrast"], key, palette, sections, null=1, log=True)


def _task_names(table: pd.DataFrame) -> pd.Series | None:
    varying = varying_task_columns(table)
    if not varying:
        return None
    return (
        table[varying].replace({"class": {"": ALL_CLASSES}}).agg(lambda parts: " · ".join(filter(None, parts)), axis=1)
    )


def _dots(rows: pd.DataFrame, style: Style) -> theme.Spec:
    return {
        "type": "scatter",
        "mode": "markers",
        "x": rows["estimate"].to_numpy(),
        "y": rows["place"].to_numpy(),
        "error_x": theme.whiskers(rows["estimate"], rows["lower"], rows["upper"], style.colour),
        "marker": style.marker,
        "text": rows["numbers"].tolist(),
        "hoverinfo": "text",
    }
