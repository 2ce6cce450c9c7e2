"""The guided lessons as one HTML file for a course page. It holds all that it needs and may fetch nothing."""

from collections.abc import Iterable

from dashboard_core.charts.lessons import asset, question_of, reveal_of
from dashboard_core.lessons import LESSONS
from dashboard_core.lessons.lesson import Lesson
from dashboard_core.report.web import TEMPLATES, content_policy
from dashboard_core.templating import template


def lessons_page(lessons: Iterable[Lesson] = LESSONS.values()) -> bytes:
    script = asset("player.js") + (TEMPLATES / "course.js").read_text(encoding="utf-8")
    page = template(TEMPLATES / "course.html").render(
        lessons=[{"asked": question_of(each), "revealed": reveal_of(each, each.exhibits())} for each in lessons],
        style=asset("lesson.css"),
        script=script,
        policy=content_policy([script]),
    )
    return page.encode()
