from html import unescape

from dashboard_core.lessons import LESSONS
from tests import guides
from tests.docs.manual import never_shown


def test_the_teaching_guide_can_be_followed(browser, server):
    teacher = guides.Reader(browser, server.url)
    with teacher.context:
        sheet, key = map(unescape, guides.teach_a_class(teacher, guesses=[]))
        assert never_shown("teaching", teacher.seen) == []
        assert not teacher.faults()
    chosen = ["Shift", "Benefit", "Harm", "Repair", "Luck", "Overfit"]
    assert [name for name in LESSONS if f"<h2>{name}:" in sheet] == chosen
    assert [name for name, lesson in LESSONS.items() if lesson.keep in key] == chosen
    assert not any(lesson.keep in sheet for lesson in LESSONS.values())
