"""One guided lesson: the question, the guess, and then the reveal."""

from dataclasses import dataclass, field
from functools import cache
from typing import Any
from uuid import uuid4

import streamlit as st

from dashboard_core.charts.lessons import SELECTION, with_slider_at
from dashboard_core.lessons import LESSONS
from dashboard_core.lessons.exhibit import Exhibit
from dashboard_core.lessons.lesson import Lesson
from dashboard_ui.lessons import drawing

PLAYGROUND, REAL_MODEL = "Playground", "Real model"
CONTENTS = (PLAYGROUND, *LESSONS, REAL_MODEL)
NO_GUESS = ""


@dataclass
class _Opened:
    """The chart that is on the page. Its slider runs in the browser, and reports where it has got to."""

    lesson: str
    first: float
    now: float
    key: str = field(default_factory=lambda: f"lessons.chart.{uuid4()}")

    def follow_drag(self) -> None:
        chosen = st.session_state[self.key].selection.get(SELECTION)
        if chosen and chosen[0]["position"] != self.now:
            self.now = chosen[0]["position"]
            st.query_params["at"] = f"{self.now:g}"


def show(lesson: Lesson) -> None:
    """A link that names a position was copied from the reveal, so it opens there."""
    guesses = st.session_state.setdefault("lessons.guesses", {})
    if lesson.key not in guesses and "at" not in st.query_params:
        _ask(lesson, guesses)
        return
    guess = guesses.setdefault(lesson.key, NO_GUESS)
    mark = {lesson.answer: ":green[:material/check_circle: **Right.**]", NO_GUESS: ""}
    st.markdown(f"{lesson.question} **{lesson.answer}.** {mark.get(guess, f':orange[You guessed “{guess}”.]')}")
    _reveal(lesson)


def forget_position() -> None:
    st.query_params.pop("at", None)


def _ask(lesson: Lesson, guesses: dict[str, str]) -> None:
    st.container(key="question").markdown(lesson.question)
    with st.container(key="guesses", horizontal=True):
        for guess in lesson.guesses:
            st.button(guess, on_click=guesses.update, args=({lesson.key: guess},))
    st.button("Just show me", type="tertiary", on_click=guesses.update, args=({lesson.key: NO_GUESS},))


def _reveal(lesson: Lesson) -> None:
    exhibits, chart = _prepared(lesson.key)
    position = lesson.slider.read(st.query_params.get("at"))
    # The chart keeps the position at which it opened, or it would be redrawn under the drag. It opens anew when the
    # address changes by other means, such as the Back button.
    opened = st.session_state.get("lessons.opened")
    if opened is None or opened.key not in st.session_state or (opened.lesson, opened.now) != (lesson.key, position):
        opened = st.session_state["lessons.opened"] = _Opened(lesson.key, position, position)
    drawing.draw(with_slider_at(chart, opened.first), key=opened.key, on_select=opened.follow_drag)
    drawing.explain(exhibits[position])
    st.info(f"**{lesson.keep}**", icon=":material/bookmark:")
    footer = drawing.footer(f"{lesson.try_this} The people are simulated.", exhibits[position])
    footer.button("Next lesson", type="primary", on_click=_go_on, args=(lesson,))


def _go_on(lesson: Lesson) -> None:
    forget_position()
    st.session_state["lesson"] = CONTENTS[CONTENTS.index(lesson.key) + 1]


@cache
def _prepared(key: str) -> tuple[dict[float, Exhibit], dict[str, Any]]:
    """Shared by all visitors, who therefore see the same people."""
    exhibits = LESSONS[key].exhibits()
    return exhibits, drawing.packed_chart(exhibits, LESSONS[key].slider)
