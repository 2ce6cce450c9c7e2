"""A visitor's place in a class: starting, joining and leaving one, and keeping up with it."""

from dataclasses import dataclass
from functools import partial

import streamlit as st

from dashboard_core.errors import InputError
from dashboard_core.lessons import LESSONS
from dashboard_ui.lessons import contents, invitation
from dashboard_ui.lessons.classes import HOURS, Class, Classes
from dashboard_ui.server.guards import visitor_token
from dashboard_ui.server.visitor import visitor_key
from dashboard_ui.widgets.bound import attempt
from dashboard_ui.widgets.polling import poll
from dashboard_ui.widgets.text import literal

CLASSES = Classes()
JOINED, FOLLOWED, LED = "class.joined", "class.followed", "class.led"
TYPED, PROBLEM = "class.typed", "class.problem"
TEACHER_SECONDS, STUDENT_SECONDS = 1, 2


@dataclass(frozen=True)
class Seat:
    room: Class
    visitor: str

    @property
    def is_teacher(self) -> bool:
        return self.room.is_taught_by(self.visitor)


def take_seat() -> Seat | None:
    """The address holds a student's code across a reload, and the session across a visit to another page."""
    visitor, code = visitor_key(), st.query_params.get("class") or st.session_state.get(JOINED)
    taught = CLASSES.taught_by(visitor)
    if code and not (taught and CLASSES.find(code) is taught):
        try:
            return _join(code, visitor)
        except InputError as error:
            _leave()
            st.session_state[PROBLEM] = str(error)
    return Seat(taught, visitor) if taught else None


def _join(code: str, visitor: str) -> Seat:
    if (room := CLASSES.find(code)) is None:
        if code == st.session_state.get(JOINED):
            raise InputError("The class has ended. You can go on with the lessons by yourself.")
        raise InputError(f"No class has the code “{code[:12]}”. Check it with your teacher: the class may have ended.")
    if not visitor_token(st.context.cookies):
        raise InputError("To join a class, allow cookies and reload. They are how each guess is counted only once.")
    room.admit(visitor)
    if st.query_params.get("class") != room.code:
        st.query_params["class"] = room.code
    if st.session_state.get(JOINED) != room.code:
        st.session_state.update({JOINED: room.code, FOLLOWED: None})
    if room.lesson and room.lesson != st.session_state[FOLLOWED]:
        st.session_state[FOLLOWED] = room.lesson
        if contents.asked_for() != room.lesson:  # Otherwise a reload would lose the slider's place.
            contents.go_to(room.lesson)
    return Seat(room, visitor)


def _leave() -> None:
    st.query_params.pop("class", None)
    st.session_state.pop(JOINED, None)


def _try_code() -> None:
    if code := st.session_state[TYPED].strip():
        st.query_params["class"] = code


def explain_problem() -> None:
    if problem := st.session_state.pop(PROBLEM, None):
        st.warning(literal(problem), icon=":material/group_off:")


def offer_way_back(seat: Seat, key: str) -> None:
    """A student who has opened another lesson would otherwise wait there for a reveal that never comes."""
    if not seat.is_teacher and (led := seat.room.lesson) and led != key:
        st.button(
            f"Back to the class, at {contents.numbered(led)}", type="primary", on_click=contents.go_to, args=(led,)
        )


def offer(seat: Seat | None) -> None:
    """A student's attempt to join changes its key, which closes it. It stays open to show a teacher the new code."""
    label = f"Class {seat.room.code}" if seat else "Class"
    key = f"class.{st.session_state.get(JOINED)}.{st.session_state.get(PROBLEM)}"
    with st.popover(label, key=key), st.container(width=320):
        if seat is None or seat.is_teacher:
            invitation.warn_if_out_of_reach()
        if seat is None:
            with st.form("join", border=False):
                st.text_input("Class code", key=TYPED, max_chars=12, autocomplete="off")
                st.form_submit_button("Join", type="primary", on_click=_try_code)
            st.caption("Teaching? Start a class to see everyone's guesses, with no names, before each reveal.")
            st.button("Start a class", on_click=attempt, args=(CLASSES.start, visitor_key()))
        elif seat.is_teacher:
            invitation.show(seat.room.code, seat.room.size, "invitation_again")
            st.caption(f"Students follow the lesson that you open. The class ends {HOURS} hours after it began.")
            st.button("End the class", on_click=_end, args=(seat,))
        else:
            st.caption("Your teacher sees how many chose each answer, and no names.")
            st.button("Leave the class", on_click=_leave)


def _end(seat: Seat) -> None:
    CLASSES.end(seat.visitor)
    _leave()


def keep_up(seat: Seat, key: str) -> None:
    """Call this before drawing lesson `key`. The page is drawn again when the class changes what it should show."""
    # Only a move leads the class, or a teacher's second tab would pull it back each time that it was drawn.
    if seat.is_teacher and st.session_state.get(LED) != (seat.room.code, key):
        st.session_state[LED] = (seat.room.code, key)
        seat.room.turn_to(seat.visitor, key)
    news = partial(_news, seat, key)
    seen = news()
    with st.sidebar:
        poll(lambda: news() != seen, lambda: None, TEACHER_SECONDS if seat.is_teacher else STUDENT_SECONDS)


def _news(seat: Seat, key: str) -> tuple[object, ...]:
    room, lesson = seat.room, LESSONS.get(key)
    shared = (CLASSES.find(room.code) is room, lesson and room.is_revealed(lesson))
    if seat.is_teacher:
        return (*shared, room.size, lesson and room.tally(seat.visitor, lesson))
    return (
        *shared,
        room.lesson,
        room.lesson == st.session_state.get(FOLLOWED),
        lesson and room.guess_of(seat.visitor, lesson),
    )
