"""The report as one HTML file, which holds all that it needs and may fetch nothing."""

import base64
import hashlib
from pathlib import Path

from dashboard_core.charts.lettering import font_css
from dashboard_core.charts.printed.image import IMAGE_SCRIPT, order_for
from dashboard_core.report.content import LEFT_TO_AUTHOR, Report, unbroken
from dashboard_core.templating import template

TEMPLATES = Path(__file__).with_name("templates")


def to_html(report: Report) -> bytes:
    from plotly.offline import get_plotlyjs

    drawing = IMAGE_SCRIPT + (TEMPLATES / "draw.js").read_text(encoding="utf-8")
    scripts = [get_plotlyjs(), drawing] if report.figures else []
    page = template(TEMPLATES / "report.html", kind=lambda block: type(block).__name__, unbroken=unbroken).render(
        report=report,
        left_to_author=LEFT_TO_AUTHOR,
        fonts=font_css() if report.figures else "",
        charts={
            figure.file_name: {**order_for(figure.drawn, figure.caption), "fonts": ""} for figure in report.figures
        },
        scripts=scripts,
        policy=content_policy(scripts),
    )
    return page.encode(errors="replace")


def content_policy(scripts: list[str]) -> str:
    """Only these very scripts may run. Plotly styles its charts inline, and saves an image through a blob."""
    digests = (base64.b64encode(hashlib.sha256(script.encode()).digest()).decode() for script in scripts)
    allowed = " ".join(f"'sha256-{digest}'" for digest in digests) or "'none'"
    return (
        f"default-src 'none'; script-src {allowed}; style-src 'unsafe-inline'; img-src data: blob:; font-src data:; "
        "base-uri 'none'; form-action 'none'"
    )
