"""What the models lean on."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from dashboard_core.arrays import Floats
from dashboard_core.charts import theme
from dashboard_core.charts.discrimination import spread_box
from dashboard_core.charts.lettering import text, wrapped
from dashboard_core.charts.panels import Panel, grid
from dashboard_core.charts.theme import COLOURS, GREY, Palette, Style
from dashboard_core.errors import InputError
from dashboard_core.explain.importance import METHODS
from dashboard_core.wording.words import label_of, number_words, word

LOW, HIGH = COLOURS[0], COLOURS[4]
DECISIONS = {"confirmed": COLOURS[2], "tentative": COLOURS[1], "rejected": COLOURS[4], "shadow": GREY}
LEVEL = COLOURS[6]
MISSING = {"color": COLOURS[2], "symbol": "circle-open", "size": 8, "line": {"width": 1.5}}
SWARM_BINS = 60
MOST_LEVELS_IN_A_SWARM, MOST_LEVELS_ALONE = 8, 15


def importance(table: pd.DataFrame, palette: Palette, most: int = 15) -> go.Figure:
    """The table's first method, with a panel for each model. Each model has an equal say in the predictors' order."""
    method = table["method"].iloc[0]
    table = table[table["method"] == method]
    standing = table["importance"] / table.groupby("model")["importance"].transform(lambda each: each.abs().max() or 1)
    order = standing.groupby(table["predictor"], sort=False).mean().nlargest(most).index
    labels = [text(name) for name in order]
    table = table.iloc[pd.factorize(table["scale"])[0].argsort(kind="stable")]
    first_on_scale: dict[str, str] = {}
    panels: list[Panel] = []
    for model, rows in theme.by_model(table):
        scale, rows = rows["scale"].iloc[0], rows.set_index("predictor").reindex(order)
        bars = {"type": "bar", "orientation": "h", "x": rows["importance"].to_numpy(), "y": np.arange(order.size)}
        bars |= {"marker": {"color": palette[model].colour}, "hovertemplate": "%{y}: %{x:.4f}<extra></extra>"}
        bars["error_x"] = theme.whiskers(rows["importance"], rows["lower"], rows["upper"], GREY)
        # Models share an axis only if they share a scale: SHAP values are in log odds for some, and risk for others.
        shared = {"matches": first_on_scale[scale]} if scale in first_on_scale else {}
        first_on_scale.setdefault(scale, f"x{len(panels) + 1}" if panels else "x")
        title = f"Mean |SHAP|,<br>in {scale}" if scale else METHODS[method].unit
        xaxis = theme.axis(title, nticks=4, tickangle=0, **shared)
        panels.append(Panel(label_of(model), [bars], xaxis, theme.label_axis(labels, 36)))
    return grid(panels, 7, 30 + 22 * order.size, bargap=0.3)


def shap_beeswarm(table: pd.DataFrame, palette: Palette, model: str | None = None, most: int = 15) -> go.Figure:
    """A number has a line, coloured from low to high. A category has a line for each level."""
    rows = theme.one_model(table, model)
    order = _by_size(rows)[:most]
    rows = pd.concat(_with_lines(rows[rows["predictor"] == name], MOST_LEVELS_IN_A_SWARM) for name in order)
    rows["line"] = (rows["predictor"] + ": " + rows["level"]).fillna(rows["predictor"])
    rows["height"] = _swarm_heights(rows, rows["line"])
    scale = {"colorscale": [[0, LOW], [0.5, "#a99aa6"], [1, HIGH]], "cmin": 0, "cmax": 1}
    levels, numbers = rows[rows["level"].notna()], rows[rows["level"].isna()]
    known, missing = numbers[numbers["standing"].notna()], numbers[numbers["standing"].isna()]
    keys = {"Low value": LOW, "High value": HIGH} if len(known) else {}
    traces = [
        theme.guide([0, 0], [-1, rows["line"].nunique()]),
        _people(known, known["shap"], known["height"], {"color": known["standing"].to_numpy(), **scale}),
        _people(levels, levels["shap"], levels["height"], {"color": LEVEL}),
        *(
            {
                "type": "scatter",
                "mode": "markers",
                "x": [None],
                "y": [None],
                "name": name,
                "marker": {"color": colour, "size": 8},
            }
            for name, colour in keys.items()
        ),
        _people(missing, missing["shap"], missing["height"], MISSING)
        | {"name": "Missing value", "showlegend": bool(len(missing))},
    ]
    labels = [text(line) for line in rows["line"].unique()]
    height = max(120 + 26 * len(labels), 280)
    return theme.figure(traces, height, xaxis=_shap_axis(rows), yaxis=theme.label_axis(labels), showlegend=True)


def shap_dependence(
    table: pd.DataFrame, palette: Palette, model: str | None = None, predictor: str | None = None
) -> go.Figure:
    rows = theme.one_model(table, model)
    predictor = predictor or _by_size(rows)[0]
    rows = rows[rows["predictor"] == predictor].sort_values("standing")
    if rows.empty:
        raise InputError(f'The model has no predictor "{predictor}".')
    marker = {"color": palette[rows["model"].iloc[0]].faint(0.7), "size": 7}
    shap_axis = _shap_axis(rows) | {"zeroline": True, "zerolinecolor": GREY}
    if rows["number"].isna().all():
        rows = _with_lines(rows, MOST_LEVELS_ALONE)
        dots = _people(rows, rows["shap"], _swarm_heights(rows, rows["level"]), marker)
        yaxis = theme.label_axis([text(level) for level in rows["level"].unique()], 30)
        title = {"text": wrapped(predictor, theme.TITLE_LINE), "font": {"size": 14}}
        return theme.figure([dots], xaxis=shap_axis, yaxis=yaxis, title=title).update_layout(margin_t=50)
    known, missing = rows[rows["number"].notna()], rows[rows["number"].isna()]
    traces = [_people(known, known["number"], known["shap"], marker)]
    if len(missing):
        edge = pd.Series(known["number"].min() - 0.06 * (np.ptp(known["number"]) or 1), missing.index)
        traces.append(
            _people(missing, edge, missing["shap"], MISSING)
            | {"name": "Missing, drawn at the left edge", "showlegend": True}
        )
    return theme.figure(traces, xaxis=theme.axis(text(predictor)), yaxis=shap_axis, showlegend=True)


def shap_person(
    table: pd.DataFrame, palette: Palette, model: str | None = None, row: int | None = None, most: int = 12
) -> go.Figure:
    """One person's largest contributions; by default, those of the person at highest risk."""
    rows = theme.one_model(table, model)
    row = row or rows["row"].iloc[rows["risk"].argmax()]
    rows = rows[rows["row"] == row].sort_values("shap", key=abs, ascending=False)
    if rows.empty:
        raise InputError(f"Row {row} is not among the people explained. The shap table lists those who are.")
    labels = [f"{text(name)} = {text(value)}" for name, value in rows[["predictor", "value"]].to_numpy()[:most]]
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
    yaxis = theme.label_axis([text(name) for name in rows["predictor"]])
    return theme.figure(
        traces, 130 + 22 * len(rows), xaxis=theme.axis("Rise in squared error when shuffled"), yaxis=yaxis
    )


def _by_size(rows: pd.DataFrame) -> pd.Index:
    return rows["shap"].abs().groupby(rows["predictor"], sort=False).mean().sort_values(ascending=False).index


def _shap_axis(rows: pd.DataFrame) -> theme.Spec:
    return theme.axis(f"SHAP value: change in {rows['scale'].iloc[0]}")


def _people(rows: pd.DataFrame, x: pd.Series, y: pd.Series, marker: theme.Spec) -> theme.Spec:
    hover = [f"Row {row}: {text(value)}" for row, value in zip(rows["row"], rows["value"], strict=True)]
    dots = {"x": x.to_numpy(), "y": y.to_numpy(), "marker": {"size": 5, **marker}}
    return {"type": "scatter", "mode": "markers", **dots, "text": hover, "hoverinfo": "text", "showlegend": False}


def _with_lines(rows: pd.DataFrame, most: int) -> pd.DataFrame:
    """One predictor's rows in order, with the `level` of a category. Its rarest levels share a line."""
    rows = rows.sort_values("standing")
    if rows["number"].notna().any():
        return rows.assign(level=pd.Series(index=rows.index, dtype="str"))
    counts = rows.loc[rows["standing"].notna(), "value"].value_counts()
    rare = counts.index[most - 1 :] if counts.size > most else counts.index[:0]
    is_rare = rows["value"].isin(rare)
    rows = rows.assign(level=rows["value"].mask(is_rare, f"{rare.size} other levels"))
    return pd.concat([rows[~is_rare], rows[is_rare]])


def _swarm_heights(rows: pd.DataFrame, lines: pd.Series) -> pd.Series:
    """Lines are numbered in the order in which they come."""
    width = np.ptp(rows["shap"]) / SWARM_BINS or 1
    return pd.factorize(lines)[0] + rows.groupby(lines)["shap"].transform(lambda each: _swarm(each.to_numpy(), width))


def _swarm(values: Floats, width: float) -> Floats:
    """Offsets that pile people with nearly the same value alternately above and below their line."""
    turn = pd.Series(values).groupby(np.round(values / width)).cumcount().to_numpy()
    offsets = np.ceil(turn / 2) * np.where(turn % 2, 1, -1)
    return 0.38 * offsets / max(np.abs(offsets).max(), 6)
