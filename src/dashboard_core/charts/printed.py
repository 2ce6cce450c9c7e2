"""A chart's printed form: on white, at a journal's column width."""

import plotly.graph_objects as go

from dashboard_core.errors import one_of

# 85 and 178 mm, at 96 pixels an inch.
WIDTHS = {"single": 321, "double": 672}


def printed(drawn: go.Figure, width: str = "double") -> go.Figure:
    """A copy with its own `layout.width` and `layout.height`."""
    look = {"font": {"color": "#1b2733", "size": 12}, "paper_bgcolor": "white", "plot_bgcolor": "white"}
    return go.Figure(drawn).update_layout(width=WIDTHS[one_of("width", width, WIDTHS)], **look)
