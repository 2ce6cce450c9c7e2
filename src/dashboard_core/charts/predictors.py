"""What the models lean on."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from dashboard_core.arrays import Floats
from dashboard_core.charts import theme
from dashboard_core.charts.discrimination import spread_box
from dashboard_core.charts.panels import Panel, grid
from dashboard_core.charts.theme import COLOURS, GREY, Palette, Style, text
from dashboard_core.errors import InputError
from dashboard_core.explain.importance import METHODS
from dashboard_core.wording.words import label_of, number_words, word

LOW, HIGH = COLOURS[0], COLOURS[4]
DECISIONS = {"confirmed": COLOURS[2], "tentative": COLOURS[1], "rejected": COLOURS[4], "shadow": GREY}
SWARM_BINS = 60


def importance(table: pd.DataFrame, palette: Palette, most: int = 15) -> go.Figure:
    """The table's first method, with a panel for each model. Each model has an equal say in the predictors' order."""
    method = table["method"].iloc[0]
    table = table[table["method"] == method]
    standing = table["importance"] / table.groupby("model")["importance"].transform(lambda each: each.abs().max() or 1)
    order = standing.groupby(table["predictor"], sort=False).mean().nlargest(most).index
    labels = [text(name, 34) for name in order]
    panels: list[Panel] = []
    for model, rows in theme.by_model(table):
        rows = rows.set_index("predictor").reindex(order)
        bars = {"type": "bar", "orientation": "h", "x": rows["importance"].to_numpy(), "y": np.arange(order.size)}
        bars |= {"marker": {"color": palette[model].colour}, "hovertemplate": "%{y}: %{x:.4f}<extra></extra>"}
        bars["error_x"] = theme.whiskers(rows["importance"], rows["lower"], rows["upper"], GREY)
        # SHAP values are on each model's own scale; the other methods share one.
        shared = {"matches": "x"} if panels and method != "shap" else {}
        xaxis = theme.axis(nticks=4, tickangle=0, **shared)
        panels.append(Panel(label_of(model), [bars], xaxis, theme.label_axis(labels)))
    drawn = grid(panels, 7, 30 + 22 * order.size, bargap=0.3)
    place = {"xref": "paper", "yref": "paper", "x": 0.5, "y": 0, "yanchor": "top", "yshift": -28}
    return drawn.add_annotation(text=METHODS[method].unit, showarrow=False, **place).update_layout(margin_b=60)


def shap_beeswarm(table: pd.DataFrame, palette: Palette, model: str | None = None, most: int = 15) -> go.Figure:
    rows = theme.one_model(table, model)
    order = _by_size(rows)[:most]
    rows = rows[rows["predictor"].isin(order)]
    width = (rows["shap"].max() - rows["shap"].min()) / SWARM_BINS or 1
    offsets = rows.groupby("predictor")["shap"].transform(lambda values: _swarm(values.to_numpy(), width))
    rows = rows.assign(height=order.get_indexer(rows["predictor"]) + offsets)
    bar = {"title": {"text": "Person's<br>value"}, "tickvals": [0, 1], "ticktext": ["Low", "High"], "thickness": 10}
    scale = {
        "colorscale": [[0, LOW], [0.5, "#a99aa6"], [1, HIGH]],
        "cmin": 0,
        "cmax": 1,
        "colorbar": {**bar, "len": 0.6},
    }
    known, missing = rows[rows["standing"].notna()], rows[rows["standing"].isna()]
    traces = [
        theme.guide([0, 0], [-1, order.size]),
        _people(missing, missing["shap"], missing["height"], {"color": GREY, "symbol": "circle-open"}),
        _people(known, known["shap"], known["height"], {"color": known["standing"].to_numpy(), **scale}),
    ]
    yaxis = theme.label_axis([text(name, 34) for name in order])
    return theme.figure(traces, max(90 + 30 * order.size, 280), xaxis=_shap_axis(rows), yaxis=yaxis, showlegend=False)


def shap_dependence(
    table: pd.DataFrame, palette: Palette, model: str | None = None, predictor: str | None = None
) -> go.Figure:
    rows = theme.one_model(table, model)
    predictor = predictor or _by_size(rows)[0]
    rows = rows[rows["predictor"] == predictor].sort_values("standing")
    if rows.empty:
        raise InputError(f'The model has no predictor "{predictor}".')
    x, xaxis = rows["number"], theme.axis(text(predictor))
    if x.isna().all():
        codes, levels = pd.factorize(rows["value"])
        x = pd.Series(codes + np.random.default_rng(0).uniform(-0.2, 0.2, codes.size))
        xaxis |= {"tickvals": list(range(levels.size)), "ticktext": [theme.wrapped(each, 14) for each in levels]}
    dots = _people(rows, x, rows["shap"], {"color": palette[rows["model"].iloc[0]].faint(0.7), "size": 7})
    yaxis = _shap_axis(rows) | {"zeroline": True, "zerolinecolor": GREY}
    return theme.figure([dots], xaxis=xaxis, yaxis=yaxis, showlegend=False)


def shap_person(
    table: pd.DataFrame, palette: Palette, model: str | None = None, row: int | None = None, most: int = 12
) -> go.Figure:
    """One person's largest contributions; by default, those of the person at highest risk."""
    rows = theme.one_model(table, model)
    row = row or rows["row"].iloc[rows["risk"].argmax()]
    rows = rows[rows["row"] == row].sort_values("shap", key=abs, ascending=False)
    if rows.empty:
        raise InputError(f"Row {row} is not among the people explained. The shap table lists those who are.")
    labels = [f"{text(name, 30)} = {text(value, 24)}" for name, value in rows[["predictor", "value"]].to_numpy()[:most]]
    values = rows["shap"].tolist()[:most]
    if len(rows) > most:
        labels, values = [*labels, f"{len(rows) - most} more"], [*values, rows["shap"].iloc[most:].sum()]
    bars = {"type": "bar", "orientation": "h", "x": values, "y": list(range(len(values)))}
    bars |= {"marker": {"color": [HIGH if value > 0 else LOW for value in values]}}
    bars["hovertemplate"] = "%{y}: %{x:+.3f}<extra></extra>"
    title = {"text": f"Row {row}: predicted risk {number_words('risk', rows['risk'].iloc[0])}", "font": {"size": 14}}
    drawn = theme.figure([bars], xaxis=_shap_axis(rows), yaxis=theme.label_axis(labels), title=title)
    return drawn.update_layout(margin_t=40)


def boruta(table: pd.DataFrame, palette: Palette, model: str | None = None, most: int = 40) -> go.Figure:
    rows = theme.one_model(table, model).sort_values("median", ascending=False)
    rows = rows[(np.arange(len(rows)) < most) | (rows["decision"] == "shadow")]
    traces = [
        spread_box(row, place, Style(DECISIONS[row["decision"]]), width=0.6)
        | {"name": word(row["decision"]).label, "legendgroup": row["decision"], "showlegend": not seen}
        for place, ((_, row), seen) in enumerate(zip(rows.iterrows(), rows["decision"].duplicated(), strict=True))
    ]
    yaxis = theme.label_axis([text(name, 34) for name in rows["predictor"]])
    return theme.figure(traces, 130 + 22 * len(rows), xaxis=theme.axis("Share of the forest's gain"), yaxis=yaxis)


def _by_size(rows: pd.DataFrame) -> pd.Index:
    return rows["shap"].abs().groupby(rows["predictor"], sort=False).mean().sort_values(ascending=False).index


def _shap_axis(rows: pd.DataFrame) -> theme.Spec:
    return theme.axis(f"SHAP value: change in {rows['scale'].iloc[0]}")


def _people(rows: pd.DataFrame, x: pd.Series, y: pd.Series, marker: theme.Spec) -> theme.Spec:
    hover = [f"Row {row}: {text(value)}" for row, value in zip(rows["row"], rows["value"], strict=True)]
    dots = {"x": x.to_numpy(), "y": y.to_numpy(), "marker": {"size": 5, **marker}}
    return {"type": "scatter", "mode": "markers", **dots, "text": hover, "hoverinfo": "text"}


def _swarm(values: Floats, width: float) -> Floats:
    """Offsets that pile people with nearly the same value alternately above and below their line."""
    turn = pd.Series(values).groupby(np.round(values / width)).cumcount().to_numpy()
    offsets = np.ceil(turn / 2) * np.where(turn % 2, 1, -1)
    return 0.38 * offsets / max(np.abs(offsets).max(), 6)
