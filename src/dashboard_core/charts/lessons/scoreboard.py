"""An exhibit's numbers as a table, and the sentence that reads them."""

from html import escape

from dashboard_core.charts.lessons.plots import name_html
from dashboard_core.lessons.exhibit import HEADINGS, Exhibit, shown


def scoreboard_html(exhibit: Exhibit) -> str:
    """The sentence says what the numbers show, unless something about them needs explaining first."""
    metrics = list(next(iter(exhibit.numbers.values())))
    headings = "".join(f'<th scope="col">{escape(HEADINGS[metric][0])}</th>' for metric in metrics)
    rows = "".join(
        f'<tr><th scope="row">{name_html(model, name)}</th>'
        + "".join(f"<td>{shown(metric, values[metric])}</td>" for metric in metrics)
        + "</tr>"
        for model, (name, values) in enumerate(exhibit.numbers.items())
    )
    kind, sentence = ("reading note", " ".join(exhibit.notes)) if exhibit.notes else ("reading", exhibit.reading)
    return (
        f'<table class="scoreboard" style="--metrics:{len(metrics)}"><tr><td></td>{headings}</tr>{rows}</table>'
        f'<p class="{kind}">{escape(sentence)}</p>'
    )
