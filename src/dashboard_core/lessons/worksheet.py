"""A sheet for students to fill in, and its key. Both are made from the lessons, so they say what the page says."""

from collections.abc import Collection
from pathlib import Path

from dashboard_core.lessons import LESSONS
from dashboard_core.lessons.exhibit import HEADINGS, shown
from dashboard_core.lessons.lesson import CLASS_SEED
from dashboard_core.templating import template


def worksheet(keys: Collection[str] = LESSONS.keys(), answers: bool = False) -> str:
    """One HTML file to print, with the lessons in the page's order."""
    parts = [
        (lesson, {at: lesson.stage(at, CLASS_SEED) for at in (lesson.slider.start, lesson.exercise.position)})
        for lesson in LESSONS.values()
        if lesson.key in keys
    ]
    return template(Path(__file__).with_suffix(".html")).render(
        parts=parts, answers=answers, headings=HEADINGS, shown=shown
    )
