"""How well the models tell people apart."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from dashboard_core.charts import theme
from dashboard_core.charts.lettering import text, wrapped
from dashboard_core.charts.panels import Panel, grid
from dashboard_core.charts.theme import COLOURS, GREY, Palette, Style, by_model, percent_axis
from dashboard_core.wording.words import label_of, number_words

MOST_IN_A_CORNER = 8


def roc(table: pd.DataFrame, palette: Palette, marks: pd.DataFrame | None = None, horizon: str = "") -> go.Figure:
    """`marks` is a classification table, whose thresholds are drawn as points."""
    traces = [theme.guide([0, 1], [0, 1])]
    for model, rows in by_model(table):
        name = f"{text(label_of(model))} (AUC {rows['auc'].iloc[0]:.3f})"
        traces.append(theme.curve(model, palette, 1 - rows["specificity"], rows["sensitivity"], name=name))
    for model, rows in by_model(marks) if marks is not None else ():
        sensitivity, specificity = (
            rows.loc[rows["metric"] == key, "estimate"] for key in ("sensitivity", "specificity")
        )
        marker = {**palette[model].marker, "size": 11, "line": {"color": "white", "width": 1}}
        traces.append(
            theme.curve(model, palette, 1 - specificity, sensitivity, mode="markers", showlegend=False, marker=marker)
        )
    xaxis = percent_axis("1 − specificity" + f" at {horizon}" * bool(horizon), 1)
    drawn = theme.figure(traces, xaxis=xaxis, yaxis=percent_axis("Sensitivity", 1))
    corner_is_free = table["model"].nunique() <= MOST_IN_A_CORNER and table["auc"].min() > 0.55
    if corner_is_free:
        corner = {"x": 0.99, "xanchor": "right", "y": 0.02, "yref": "paper"}
        drawn.update_layout(legend={"orientation": "v", **corner}, showlegend=True)
    return drawn


def precision_recall(table: pd.DataFrame, palette: Palette) -> go.Figure:
    prevalence = table["observed_share"].iloc[0]
    traces = [theme.guide([0, 1], [prevalence] * 2, name="Chance", showlegend=True)]
    traces += [theme.curve(model, palette, rows["sensitivity"], rows["ppv"]) for model, rows in by_model(table)]
    # The first few people flagged give a PPV of 0 or 1, which says nothing and would set the scale.
    top = theme.round_top(1.1 * table.loc[table["sensitivity"] >= 0.03, "ppv"].max())
    return theme.figure(
        traces, xaxis=percent_axis("Sensitivity (recall)", 1), yaxis=percent_axis("PPV (precision)", top)
    )


def risk_spread(table: pd.DataFrame, palette: Palette) -> go.Figure:
    models = list(table["model"].unique())
    traces = []
    for place, (model, rows) in enumerate(by_model(table)):
        for _, row in rows.iterrows():
            has_outcome = row["group"] != "Without"
            style = palette[model] if has_outcome else Style(GREY)
            box = spread_box(row, place + (-0.19 if has_outcome else 0.19), style, width=0.3)
            traces.append({**box, "name": f"{text(label_of(model))}: {row['group'].lower()}"})
    return theme.figure(
        traces,
        max(theme.HEIGHT if len(models) > 2 else 260, 90 + 36 * len(models)),
        xaxis=percent_axis(
            "Predicted risk (colour: with the outcome; grey: without)", theme.round_top(table["p95"].max())
        ),
        yaxis=theme.label_axis([text(label_of(model)) for model in models], 36),
        showlegend=False,
    )


def spread_box(row: pd.Series, place: float, style: Style, width: float) -> theme.Spec:
    """A box from a row's quartiles, with whiskers at its 5th and 95th percentiles."""
    parts = {"lowerfence": "p5", "q1": "q1", "median": "median", "q3": "q3", "upperfence": "p95"}
    look = {"line": {"color": style.colour, "width": 1.5}, "fillcolor": style.faint(0.4), "width": width}
    values = {part: [row[column]] for part, column in parts.items()}
    # Plotly would call the whiskers the minimum and maximum.
    return {"type": "box", "orientation": "h", "y": [place], **values, **look, "hoverinfo": "name"}


def confusion(table: pd.DataFrame, palette: Palette) -> go.Figure:
    names = table["observed"].unique().tolist()
    classes = [text(name) for name in names]
    size, panels = len(classes), []
    shade = [[0, Style(COLOURS[0]).faint(0.04)], [1, Style(COLOURS[0]).faint(0.75)]]
    ticks = {
        "tickmode": "array",
        "tickvals": list(range(size)),
        "ticktext": [wrapped(name, 11) for name in names],
        "tickangle": 0,
        "showgrid": False,
        "ticks": "",
    }
    for model, rows in by_model(table):
        shares = rows["share"].fillna(0).to_numpy().reshape(size, size)
        counts = [number_words("count", count) for count in rows["count"]]
        places = {"x": np.tile(np.arange(size), size), "y": np.arange(size).repeat(size)}
        cells = {"type": "heatmap", "z": shares, "zmin": 0, "zmax": 1, "colorscale": shade, "showscale": False}
        cells |= {"xgap": 2, "ygap": 2, "hovertemplate": "%{z:.1%} of the observed class<extra></extra>"}
        numbers = {"type": "scatter", "mode": "text", **places, "text": counts, "hoverinfo": "skip"}
        xaxis = theme.axis("Predicted (likeliest) class", **ticks, range=[-0.5, size - 0.5])
        yaxis = theme.label_axis(classes, 30, title="Observed class", ticks="")
        panels.append(Panel(label_of(model), [cells, numbers], xaxis, yaxis))
    return grid(panels, 3 if size <= 4 else 2, 60 + 45 * size)
