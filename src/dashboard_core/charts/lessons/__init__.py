"""How lessons are drawn, on the Lessons page and in the file for a course alike.

An exhibit becomes HTML here, and `player.js` shows the one for the slider's position. No chart library is involved:
the words are ordinary text, so they keep their size while the plots stretch to a phone or a projector.
"""

from functools import cache
from pathlib import Path
from typing import Any

from dashboard_core.charts.lessons.plots import plots_html
from dashboard_core.charts.lessons.scoreboard import scoreboard_html
from dashboard_core.lessons.exhibit import Exhibit
from dashboard_core.lessons.lesson import Lesson
from dashboard_core.lessons.views import legend

__all__ = ["asset", "plots_html", "question_of", "reveal_of", "scoreboard_html"]


@cache
def asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def question_of(lesson: Lesson) -> dict[str, Any]:
    """All that the player needs to ask, and nothing that gives the answer away."""
    return {"key": lesson.key, "title": lesson.title, "question": lesson.question, "guesses": lesson.guesses}


def reveal_of(lesson: Lesson, exhibits: dict[float, Exhibit]) -> dict[str, Any]:
    frames = [
        {"at": f"{position:g}", "plots": plots_html(exhibit), "numbers": scoreboard_html(exhibit)}
        for position, exhibit in exhibits.items()
    ]
    return {
        **question_of(lesson),
        "answer": lesson.answer,
        "slider": lesson.slider.label,
        "start": f"{lesson.slider.start:g}",
        "frames": frames,
        "keep": lesson.keep,
        "hint": " ".join([lesson.try_this, *legend(exhibits.values()), "The people are simulated."]),
    }
