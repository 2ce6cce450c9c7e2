"""Those flagged by a consensus of models, beside those flagged by single models."""

import pandas as pd
import plotly.graph_objects as go

from dashboard_core.charts import theme
from dashboard_core.charts.theme import Palette, by_model
from dashboard_core.errors import one_of

# The mean of fewer people than this is too noisy to draw, and its band would set the scale.
FEWEST_DRAWN = 10


def consensus(
    table: pd.DataFrame, palette: Palette, measure: str | None = None, against: str = "threshold"
) -> go.Figure:
    """The rule and the model after it, which is the reference, have bands; the other voters are thin lines."""
    measure = measure or ("mean_marker" if table["mean_marker"].notna().any() else "ppv")
    axes = {
        "threshold": theme.axis("Risk threshold", tickformat=".2~%", hoverformat=".1%"),
        "flagged": theme.axis("Number flagged", tickformat=",", hoverformat=",.0f", rangemode="tozero"),
        "ppv": theme.axis("PPV among the flagged", tickformat=".2~%", hoverformat=".1%"),
        "mean_marker": theme.axis(f"Mean {theme.text(table['marker'].iloc[0])} among the flagged", hoverformat=".4g"),
    }
    one_of("measure", measure, ("mean_marker", "ppv", "flagged"))
    one_of("x axis", against, ("threshold", "flagged"))
    if against == "flagged" and (table["flagged"] / table["share_flagged"]).round(3).nunique() > 1:
        # With weights, the same number of rows is not the same number of people in the population.
        against, axes["share_flagged"] = "share_flagged", theme.axis("Weighted share flagged", tickformat=".2~%")
    drawn = table[table["flagged"] >= (0 if measure == "flagged" else FEWEST_DRAWN)].dropna(subset=measure)
    if drawn.empty:
        return theme.nothing_to_draw(f"No threshold flags {FEWEST_DRAWN} people for whom this can be worked out.")
    bands, lines = [], []
    for place, (model, rows) in enumerate(by_model(drawn)):
        width = {"line": {**palette[model].line, "width": 1}} if place > 1 else {}
        lines.append(theme.curve(model, palette, rows[against], rows[measure], legendrank=place, **width))
        if place <= 1 and f"{measure}_lower" in rows:
            bands.append(theme.band(model, palette, rows[against], rows[f"{measure}_lower"], rows[f"{measure}_upper"]))
    return theme.figure([*bands, *reversed(lines)], xaxis=axes[against], yaxis=axes[measure], showlegend=True)
