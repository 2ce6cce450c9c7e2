"""A sheet for students to fill in, and its key. Both are made from the lessons, so they say what the page says."""

from collections.abc import Collection
from pathlib import Path

from dashboard_core.lessons import LESSONS
from dashboard_core.lessons.exhibit import HEADINGS, shown
from dashboard_core.lessons.lesson import CLASS_SEED


def worksheet(keys: Collection[str] = LESSONS.keys(), answers: bool = False) -> str:
    """One HTML file to print, with the lessons in the page's order."""
    from jinja2 import Environment, StrictUndefined

    parts = [
        (lesson, {at: lesson.stage(at, CLASS_SEED) for at in (lesson.slider.start, lesson.exercise.position)})
        for lesson in LESSONS.values()
        if lesson.key in keys
    ]
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    template = environment.from_string(Path(__file__).with_suffix(".html").read_text(encoding="utf-8"))
    return template.render(parts=parts, answers=answers, headings=HEADINGS, shown=shown)
