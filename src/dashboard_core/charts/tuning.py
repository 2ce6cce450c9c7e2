"""How the search for each model's settings went."""

import pandas as pd
import plotly.graph_objects as go

from dashboard_core.charts import theme
from dashboard_core.charts.theme import Palette, by_model, text
from dashboard_core.errors import one_of
from dashboard_core.tables.tuning import SETTING
from dashboard_core.wording.words import label_of, word

WIDE_RANGE = 30


def trials(table: pd.DataFrame, palette: Palette) -> go.Figure:
    """Each trial's score, and the best so far. Only models tuned on the first one's metric can share the axis."""
    table = _first_metric(table)
    traces = []
    for model, rows in by_model(table):
        steps = {**palette[model].line, "shape": "hv"}
        traces.append(theme.curve(model, palette, rows["trial"], rows["best_so_far"], line=steps, hoverinfo="skip"))
        traces.append(_dots(model, palette, rows, rows["trial"]))
    return theme.figure(traces, xaxis=_whole_axis("Trial", table["trial"]), yaxis=_score_axis(table), showlegend=True)


def trial_settings(
    table: pd.DataFrame, palette: Palette, model: str | None = None, setting: str | None = None, label: str = ""
) -> go.Figure:
    """One model's score against one of its settings; by default the one with most values tried."""
    rows = theme.one_model(table, model)
    tried = {name.removeprefix(SETTING): rows[name] for name in rows if name.startswith(SETTING) and rows[name].count()}
    if not tried:
        return theme.nothing_to_draw("This model has no settings to tune.")
    setting = one_of("setting", setting or max(tried, key=lambda name: tried[name].nunique()), tried)
    values = tried[setting]
    is_wide = values.min() > 0 and values.max() > WIDE_RANGE * values.min()
    xaxis = theme.axis(text(label or word(setting).label), type="log" if is_wide else "linear", exponentformat="power")
    dots = _dots(rows["model"].iloc[0], palette, rows, values)
    return theme.figure([dots], xaxis=xaxis, yaxis=_score_axis(rows))


def generations(table: pd.DataFrame, palette: Palette) -> go.Figure:
    """From `tables.tuning.fitness_by_generation`, which also takes the trials of a search still under way."""
    table, traces = _first_metric(table), []
    for model, rows in by_model(table):
        for column, dash, symbol in (("best", "solid", "circle"), ("mean", "dot", "circle-open")):
            look = {
                "line": {**palette[model].line, "dash": dash},
                "marker": {**palette[model].marker, "symbol": symbol},
            }
            name = f"{text(label_of(model))}: {column}"
            traces.append(
                theme.curve(model, palette, rows["generation"], rows[column], mode="lines+markers", name=name, **look)
            )
    return theme.figure(traces, 400, xaxis=_whole_axis("Generation", table["generation"]), yaxis=_score_axis(table))


def _first_metric(table: pd.DataFrame) -> pd.DataFrame:
    return table[table["tuned_on"] == table["tuned_on"].iloc[0]]


def _dots(model: str, palette: Palette, rows: pd.DataFrame, x: pd.Series) -> theme.Spec:
    marker = {
        "color": palette[model].faint(0.75),
        "symbol": ["star" if chosen else palette[model].symbol for chosen in rows["chosen"]],
        "size": [14 if chosen else 7 for chosen in rows["chosen"]],
    }
    hover = ["<br>".join(text(part) for part in settings.split("; ")) for settings in rows["settings"]]
    return theme.curve(model, palette, x, rows["score"], mode="markers", marker=marker, text=hover, showlegend=False)


def _whole_axis(title: str, values: pd.Series) -> theme.Spec:
    return theme.axis(title, **({"dtick": 1} if values.max() <= 12 else {}))


def _score_axis(table: pd.DataFrame) -> theme.Spec:
    metric = table["tuned_on"].iloc[0]
    better = "lower" if metric == "log_loss" else "higher"
    return theme.axis(f"{word(metric).label} in the tuning folds<br>({better} is better)", hoverformat=".4f")
