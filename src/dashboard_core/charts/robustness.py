"""Performance by subgroup, site and cohort, and how risks move from one bootstrap sample to the next."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from dashboard_core.charts import theme
from dashboard_core.charts.calibration import calibration
from dashboard_core.charts.forest import IDEALS, forest
from dashboard_core.charts.theme import Palette, percent_axis
from dashboard_core.errors import one_of
from dashboard_core.phrases import counted
from dashboard_core.robustness.site_tables import FEWEST_TO_POOL
from dashboard_core.wording.words import label_of

MOST_GROUPS_DRAWN = 40
MOST_PEOPLE_DRAWN = 600
MOST_SQUEEZE = 3


def subgroups(table: pd.DataFrame, palette: Palette, metric: str = "auc") -> go.Figure:
    """Several models stand together under each group's heading."""
    rows = _of_metric(table, metric)
    largest = rows.drop_duplicates("group").nlargest(MOST_GROUPS_DRAWN, "n")["group"]
    rows = rows[rows["group"].isin(largest)]
    rows = rows.iloc[pd.factorize(rows["group"])[0].argsort(kind="stable")]
    groups, several = _counted(rows, "group"), rows["model"].nunique() > 1
    labels, sections = (rows["model"].map(label_of), groups) if several else (groups, None)
    return _fitted(forest(rows, labels, metric, palette, sections, _ideal(metric)), rows, metric)


def sites(table: pd.DataFrame, palette: Palette, model: str | None = None, metric: str = "auc") -> go.Figure:
    """The largest sites first, with dots by size, then what was pooled from them. Sites left out of that come last."""
    rows = _of_metric(theme.one_model(table, model), metric)
    own, overall = rows[rows["part"] == "site"], rows[rows["part"] != "site"]
    drawn = own.nlargest(MOST_GROUPS_DRAWN, "n")

    shown, pooled, others = int(drawn["pooled"].sum()), int(own["pooled"].sum()), len(own) - len(drawn)
    headings = {
        True: f"The {shown} largest of " * (shown < pooled) + f"{counted(pooled, 'site')} pooled",
        False: "Not pooled" + " (the largest)" * (others > pooled - shown),
    }
    rows = pd.concat([drawn[drawn["pooled"]], overall, drawn[~drawn["pooled"]]])
    is_site = rows["part"] == "site"
    labels = _counted(rows, "site").where(is_site, rows["site"])
    sections = rows["pooled"].map(headings).where(is_site, "Random effects")
    figure = forest(rows, labels, metric, palette, sections, IDEALS.get(metric, overall["estimate"].iloc[0]))
    shapes = {"site": "circle-open", "pooled": "diamond", "prediction": "diamond-open"}
    symbols = rows["part"].map(shapes).mask(rows["pooled"], "circle").tolist()
    sizes = np.where(is_site, 5 + 8 * np.sqrt(rows["n"].astype(float) / drawn["n"].max()), 13).tolist()
    figure.data[0].update(marker={"symbol": symbols, "size": sizes, "opacity": 1, "line": {"width": 1}})
    return _fitted(figure, rows, metric)


def subgroup_calibration(
    table: pd.DataFrame, palette: Palette, model: str | None = None, horizon: str = ""
) -> go.Figure:
    """One model's curves, with a colour for each group."""
    rows = theme.one_model(table, model)
    sizes = rows.groupby("group", sort=False)["n"].transform("sum")
    names = rows["group"] + sizes.map(" (n = {:,.0f})".format)
    return calibration(rows.assign(model=names), Palette(names.unique().tolist()), horizon)


def external(table: pd.DataFrame, palette: Palette, metric: str = "auc") -> go.Figure:
    rows = _of_metric(table, metric)
    return forest(rows, rows["tested_on"], metric, palette, rows["model"].map(label_of), IDEALS.get(metric))


def risk_instability(table: pd.DataFrame, palette: Palette, model: str | None = None) -> go.Figure:
    rows, style, top = _people(table, palette, model)
    gap = np.full(len(rows), np.nan)
    spreads = {
        "type": "scatter",
        "mode": "lines",
        "x": np.column_stack([rows["risk"], rows["risk"], gap]).ravel(),
        "y": np.column_stack([rows["lower"], rows["upper"], gap]).ravel(),
        "line": {"color": style.faint(0.35), "width": 1.2},
        "hovertemplate": "Own risk %{x}, rebuilt %{y}<extra></extra>",
    }
    across, up = percent_axis("The model's own risk", top), percent_axis("Risk in the rebuilds", top)
    return theme.figure([spreads, theme.guide([0, 1], [0, 1])], showlegend=False, xaxis=across, yaxis=up)


def decision_instability(table: pd.DataFrame, palette: Palette, model: str | None = None) -> go.Figure:
    rows, style, top = _people(table, palette, model)
    dots = {
        "type": "scatter",
        "mode": "markers",
        "x": rows["risk"].to_numpy(),
        "y": rows["crossing"].to_numpy(),
        "marker": {"color": style.faint(0.55), "size": 5},
        "hovertemplate": "Own risk %{x}: %{y} of rebuilds cross<extra></extra>",
    }
    return theme.figure(
        [dots, theme.guide([rows["threshold"].iloc[0]] * 2, [0, 1])],
        showlegend=False,
        xaxis=percent_axis("The model's own risk", top),
        yaxis=percent_axis("Rebuilds across the threshold", theme.round_top(max(rows["crossing"].max(), 0.5))),
    )


def _people(table: pd.DataFrame, palette: Palette, model: str | None) -> tuple[pd.DataFrame, theme.Style, float]:
    """An even part of one model's people, who come in order of risk."""
    rows = theme.one_model(table, model)
    rows = rows.iloc[:: -(-len(rows) // MOST_PEOPLE_DRAWN)]
    return rows, palette[rows["model"].iloc[0]], theme.round_top(max(rows["upper"].quantile(0.995), rows["risk"].max()))


def _of_metric(table: pd.DataFrame, metric: str) -> pd.DataFrame:
    return table[table["metric"] == one_of("metric", metric, list(table["metric"].unique()))]


def _ideal(metric: str) -> float | None:
    return {**IDEALS, "net_benefit": 0}.get(metric)


def _counted(rows: pd.DataFrame, column: str) -> pd.Series:
    return rows[column] + rows["events"].map(" ({:,}".format) + rows["n"].map(" of {:,})".format)


def _is_small(rows: pd.DataFrame) -> pd.Series:
    return np.minimum(rows["events"], rows["n"] - rows["events"]) < FEWEST_TO_POOL


def _fitted(figure: go.Figure, rows: pd.DataFrame, metric: str) -> go.Figure:
    """A tiny group's interval may run off the axis, rather than squeeze everyone else's. Its numbers are printed."""
    limits = rows.loc[~_is_small(rows), ["lower", "estimate", "upper"]].to_numpy(float)
    known = np.append(limits[~np.isnan(limits)], [] if (ideal := _ideal(metric)) is None else [ideal])
    if np.unique(known).size > 2 and rows["upper"].max() - rows["lower"].min() > MOST_SQUEEZE * np.ptp(known):
        margin = np.ptp(known) * 0.08
        figure.update_xaxes(range=[known.min() - margin, known.max() + margin])
    return figure
