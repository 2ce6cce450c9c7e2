"""Every chart of the catalogue, exported as a page exports it, and measured in the browser."""

import io
import json

import docx
import numpy as np
import pandas as pd
import pytest
from PIL import Image
from plotly.offline import get_plotlyjs

from dashboard_core import CHARTS, printed, save_study
from dashboard_core.charts.printed import WIDTHS
from dashboard_core.charts.printed.image import IMAGE_SCRIPT, order_for
from tests.every_chart import example_of, outside_the_catalogue

# Each line of text in the SVG file, with its box.
LINES = """async (order) => {
  document.body.innerHTML = await (await printedImage(JSON.parse(order), "svg")).text();
  await document.fonts.ready;
  const lines = [...document.querySelectorAll("text")].flatMap((each) =>
    each.querySelector(".line") ? [...each.querySelectorAll(".line")] : [each]);
  const box = (each) => (({ left, top, right, bottom }) => [left, top, right, bottom])(each.getBoundingClientRect());
  return {
    page: box(document.querySelector("svg")),
    scrolls: [...document.querySelectorAll(".scrollbar")].some((bar) => +bar.getAttribute("height") > 0),
    legend: [...document.querySelectorAll(".legend .bg")].map(box),
    lines: lines.filter((each) => each.textContent.trim()).map((each) => ({
      words: each.textContent, box: box(each), key: !!each.closest(".legend"),
      points: parseFloat(getComputedStyle(each).fontSize) * 0.75,
    })),
  };
}"""
# In pixels. A line's box is a little taller than its letters.
SLACK = 1
SMALLEST_POINTS = 6


@pytest.fixture(scope="module")
def page(browser):
    with browser.new_context(color_scheme="dark") as context:
        page = context.new_page()
        page.evaluate(f"{get_plotlyjs()}\n;{IMAGE_SCRIPT};0")
        yield page


def faults_of(page, figure):
    found = page.evaluate(LINES, json.dumps(order_for(figure, "A caption")))
    lines = found["lines"]
    assert lines
    faults = ["The legend scrolls"] * found["scrolls"]
    for place, line in enumerate(lines):
        if not all(holds(frame, line["box"]) for frame in [found["page"], *found["legend"] * line["key"]]):
            faults.append(f"Clipped: {line['words']}")
        if "…" in line["words"] or line["points"] < SMALLEST_POINTS:
            faults.append(f"Shortened or too small: {line['words']}")
        faults += [
            f"{line['words']} overlaps {other['words']}" for other in lines[:place] if meet(line["box"], other["box"])
        ]
    return faults


def holds(outer, inner):
    return min(inner[0] - outer[0], inner[1] - outer[1], outer[2] - inner[2], outer[3] - inner[3]) > -SLACK / 2


def meet(one, other):
    return all(min(one[side + 2], other[side + 2]) - max(one[side], other[side]) > SLACK * side for side in (0, 1))


@pytest.mark.parametrize("name", CHARTS)
def test_no_text_is_clipped_or_overlaps(page, crowded_studies, name):
    drawn = example_of(name, crowded_studies)
    for width in WIDTHS:
        assert faults_of(page, printed(drawn, width)) == [], width


def test_nor_in_the_figures_outside_the_catalogue(page, crowded_studies):
    for drawn in outside_the_catalogue(crowded_studies):
        assert [fault for width in WIDTHS for fault in faults_of(page, printed(drawn, width))] == []


def test_the_measuring_finds_faults_in_a_chart_that_is_only_made_narrow(page, crowded_studies):
    drawn = example_of("roc", crowded_studies).update_layout(width=200, height=200)
    drawn.add_annotation(
        text="Across the axis title and off the edge of the page", y=-0.3, yref="paper", showarrow=False
    )
    faults = " ".join(faults_of(page, drawn))
    assert "Clipped" in faults and "overlaps" in faults


def test_a_dark_page_downloads_figures_for_print_and_tables_as_shown(new_visitor, server, binary_study, tmp_path):
    visitor = new_visitor(server, color_scheme="dark")
    save_study(binary_study, tmp_path / "opened.study")
    visitor.open_study(tmp_path / "opened.study")
    roc = visitor.page.locator(".st-key-chart-roc")

    def saved(button):
        with visitor.page.expect_download() as download:
            button.click()
        return download.value.suggested_filename, download.value.path()

    name, path = saved(roc.get_by_role("button", name="SVG", exact=True))
    assert name == "roc-curves_study-1_marker-below-45_chosen-predictors.svg"
    assert all(part in path.read_text("utf-8") for part in ("Random forest (AUC 0.", "@font-face", 'width="177.80mm"'))
    roc.get_by_label("Width in print").select_option("single")
    image = Image.open(saved(roc.get_by_role("button", name="PNG", exact=True))[1])
    assert image.info["dpi"] == pytest.approx((300, 300), abs=0.01)
    assert image.width / 300 * 25.4 == pytest.approx(85, abs=0.1)
    grey = np.asarray(image.convert("L"))
    assert grey[[0, -1]].min() == grey[:, [0, -1]].min() == np.median(grey) == 255 and grey.min() < 40

    rows = visitor.main.get_by_role("table").first.get_by_role("row").all()
    on_the_page = [[" ".join(cell.split()) for cell in row.locator("th, td").all_inner_texts()] for row in rows]
    name, path = saved(visitor.main.get_by_role("link", name="Word").first)
    assert name == "leaderboard_study-1_marker-below-45_chosen-predictors.docx"
    in_word = docx.Document(io.BytesIO(path.read_bytes())).tables[0].rows
    assert [[" ".join(cell.text.split()) for cell in row.cells] for row in in_word] == on_the_page
    in_csv = pd.read_csv(visitor.download("Table (CSV)"), dtype=str)
    assert in_csv.to_numpy().tolist() == on_the_page[1:]
    assert "estimate" in pd.read_csv(visitor.download("Long form (CSV)"))
    assert not visitor.faults()
