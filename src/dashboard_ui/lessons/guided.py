"""One guided lesson: the question, the guess, and then the reveal, alone or with a class."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard_core.charts.lessons import question_of, reveal_of
from dashboard_core.lessons import LESSONS
from dashboard_core.lessons.exhibit import Exhibit
from dashboard_core.lessons.lesson import Lesson
from dashboard_core.phrases import counted
from dashboard_ui.lessons import contents, drawing, invitation
from dashboard_ui.lessons.classroom import Seat
from dashboard_ui.widgets.bound import attempt

PLAYER, GUESSES = "player", "lessons.guesses"
NO_GUESS = ""


def show(lesson: Lesson, seat: Seat | None) -> None:
    if seat is None:
        _alone(lesson)
        return
    if seat.room.is_revealed(lesson):  # It stays revealed when the class ends, for those still copying it down.
        st.session_state.setdefault(GUESSES, {})[lesson.key] = seat.room.guess_of(seat.visitor, lesson) or NO_GUESS
    if seat.is_teacher:
        _teach(lesson, seat)
    else:
        _attend(lesson, seat)


def _alone(lesson: Lesson) -> None:
    """A link that names a position was copied from the reveal, so it opens there."""
    guesses = st.session_state.setdefault(GUESSES, {})
    if lesson.key in guesses or "at" in st.query_params:
        with _reveal(lesson, guess=guesses.setdefault(lesson.key, NO_GUESS)):
            _offer_next(lesson)
    else:
        _play(lesson, question_of(lesson), partial(guesses.__setitem__, lesson.key))
        st.button("Just show me", type="tertiary", on_click=guesses.update, args=({lesson.key: NO_GUESS},))


def _attend(lesson: Lesson, seat: Seat) -> None:
    """The answer waits for the teacher, so that the pooled guesses are guesses. So does the next lesson."""
    guess = seat.room.guess_of(seat.visitor, lesson)
    if seat.room.is_revealed(lesson):
        _reveal(lesson, guess=guess)
        return
    st.query_params.pop("at", None)
    _play(lesson, question_of(lesson), partial(attempt, seat.room.guess, seat.visitor, lesson), guess=guess)
    said = "**Your guess is in.** You can change it until" if guess else "Choose one before"
    st.markdown(f"{said} your teacher reveals the answer. To go on by yourself, leave the class.")


def _teach(lesson: Lesson, seat: Seat) -> None:
    room, asked = seat.room, (seat.visitor, lesson)
    tally = room.tally(*asked)
    if room.is_revealed(lesson):
        with _reveal(lesson, tally=tally):
            st.button("Ask again", type="tertiary", help="Clears the guesses.", on_click=room.ask_again, args=asked)
            _offer_next(lesson)
        return
    st.query_params.pop("at", None)
    with st.container(key="asking"):
        with st.container():
            _play(lesson, question_of(lesson), tally=tally)
            with st.container(horizontal=True, vertical_alignment="center"):
                st.button("Reveal", type="primary", on_click=room.reveal, args=asked)
                st.markdown(f"{counted(sum(tally), 'guess', 'guesses')} so far")
        invitation.show(room.code, room.size, "invitation")
    invitation.warn_if_out_of_reach()


def _reveal(lesson: Lesson, **state: Any) -> DeltaGenerator:
    """Gives the row under it, for buttons."""
    exhibits, revealed = _prepared(lesson.key)
    _play(lesson, revealed, **state)
    return drawing.footer(exhibits[lesson.slider.read(st.query_params.get("at"))])


def _offer_next(lesson: Lesson) -> None:
    st.button("Next lesson", type="primary", on_click=contents.go_on, args=(lesson.key,))


def _play(lesson: Lesson, shown: dict[str, Any], save: Callable[[str], None] | None = None, **state: Any) -> None:
    """The slider runs in the browser. It reports where it was let go, for the address and the numbers to download."""
    key = f"{PLAYER}-{lesson.key}"

    def take_guess() -> None:
        if save and (guess := st.session_state[key].get("guess")) in lesson.guesses:
            save(guess)

    def note_position() -> None:
        st.query_params["at"] = f"{lesson.slider.read(st.session_state[key].get('move')):g}"

    drawing.mount(key, {"lesson": shown, **state}, on_guess_change=take_guess, on_move_change=note_position)


@st.cache_resource(show_spinner=False)
def _prepared(key: str) -> tuple[dict[float, Exhibit], dict[str, Any]]:
    """Shared, so everyone sees the same people. When a class asks at once, one works and the rest wait."""
    exhibits = LESSONS[key].exhibits()
    return exhibits, reveal_of(LESSONS[key], exhibits)
