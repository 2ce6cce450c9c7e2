import math

import pytest
from bs4 import BeautifulSoup

from dashboard_core.charts.lessons import plots_html, question_of, scoreboard_html
from dashboard_core.lessons import LESSONS
from dashboard_core.lessons.exhibit import Exhibit, Mark, Panel, corners

PANEL = Panel("Title", "Across", "Up", "%", ",d")
AXES = corners((0, 0.2), (-1000, 3000))


def drawn(*marks):
    return BeautifulSoup(plots_html(Exhibit({PANEL: list(marks)}, {"A": {"auc": 0.5}})), "html.parser")


def test_marks_and_ticks_share_one_scale():
    page = drawn(AXES, Mark("point", 0.05, 2000, 0), Mark("interval", 0.1, 0, 0, 1000))
    assert page.select_one(".area .dot")["d"] == "M250 250h.01"
    assert page.select_one(".interval")["d"] == "M500 750V500"
    ticks = {tick.text: tick["style"] for tick in page.select(".tick-across, .tick-up")}
    assert ticks["10%"] == "left:50.0%;top:100.0%"
    assert ticks["2,000"] == "left:0.0%;top:25.0%"
    assert ticks["−1,000"] == "left:0.0%;top:100.0%"


def test_a_gap_breaks_a_curve_and_its_band():
    x, y = [0, 0.05, 0.1, 0.15, 0.2], [0, 1000, math.nan, 1000, 0]
    page = drawn(AXES, Mark("line", x, y, 1), Mark("band", x, y, 1, 3000))
    assert page.select_one(".line.model-1")["d"] == "M0 750 250 500M750 500 1000 750"
    assert page.select_one(".band")["d"] == "M0 750 250 500 250 0 0 0ZM750 500 1000 750 1000 0 750 0Z"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("marks", [[], [Mark("point", 0, 0)], [Mark("label", math.nan, math.nan, text="Lost")]])
def test_a_panel_with_no_extent_still_has_axes(marks):
    page = drawn(*marks)
    assert len(page.select(".tick-up")) > 1 and "nan" not in str(page)


def test_words_stay_words():
    words = "<img src=x> & p < 0.05"
    panels = {Panel(words, words, words): [Mark("label", 0, 0, text=words)]}
    exhibit = Exhibit(panels, {words: {"auc": math.nan}}, words)
    page = BeautifulSoup(plots_html(exhibit) + scoreboard_html(exhibit), "html.parser")
    assert not page.select("img") and page.text.count(words) == 7


def test_a_question_does_not_carry_its_answer():
    assert set(question_of(LESSONS["Harm"])) == {"key", "title", "question", "guesses"}
