from html import unescape

import pytest
from lxml.html import fromstring

from dashboard_core.lessons import LESSONS
from dashboard_core.lessons.worksheet import worksheet
from tests.dashboard_core.lessons.claims import figures
from tests.dashboard_core.lessons.shown import rows


@pytest.fixture(scope="module")
def key():
    return fromstring(worksheet(answers=True)).findall(".//section")


def test_the_key_has_each_answer_and_the_numbers_on_the_page(key):
    for lesson, section in zip(LESSONS.values(), key, strict=True):
        positions = lesson.slider.start, lesson.exercise.position
        expected = [
            row[metric]
            for pair in zip(*(rows(lesson.key, at) for at in positions), strict=True)
            for row in pair
            for metric in lesson.exercise.metrics
        ]
        written = " ".join(section.xpath(".//td/text()"))
        assert [value for value in expected if value == value] == figures(written)
        assert list(positions) == figures(" ".join(section.xpath(".//th/b/text()")))
        assert section.xpath(".//li[@class='right']/text()") == [lesson.answer]
        assert lesson.keep in section.text_content()


def test_the_students_sheet_asks_everything_and_gives_nothing_away(key):
    text = worksheet()
    for lesson, section, answered in zip(LESSONS.values(), fromstring(text).findall(".//section"), key, strict=True):
        assert lesson.question in section.text_content()
        assert section.xpath(".//li[not(@class)]/text()") == list(lesson.guesses)
        assert [cell.text for cell in section.iter("td")] == [None] * len(answered.findall(".//td"))
        assert lesson.keep not in unescape(text)


def test_a_sheet_holds_only_the_lessons_chosen_in_the_pages_order():
    headings = fromstring(worksheet(["Cut", "Shift"])).xpath("//h2/text()")
    assert [heading.split(":")[0] for heading in headings] == ["Shift", "Cut"]
