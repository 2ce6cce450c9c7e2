"""What a browser needs to turn a printed figure into an image."""

import json
from pathlib import Path
from typing import Any

import plotly.graph_objects as go

from dashboard_core.charts.lettering import font_css
from dashboard_core.wording.export import printable

DPI = 300
IMAGE_SCRIPT = Path(__file__).with_name("image.js").read_text(encoding="utf-8")


def order_for(drawn: go.Figure, caption: str) -> dict[str, Any]:
    """All that `IMAGE_SCRIPT` needs to draw a printed figure, ready for JSON."""
    return {"figure": json.loads(drawn.to_json()), "fonts": font_css(), "caption": printable(caption), "dpi": DPI}
