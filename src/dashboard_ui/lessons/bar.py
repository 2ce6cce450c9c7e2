"""The strip over every lesson: its title, the way to the others, and the teacher's things."""

from functools import cache

import streamlit as st

from dashboard_core import api
from dashboard_core.lessons import LESSONS
from dashboard_ui.frame import navigation
from dashboard_ui.lessons import classroom, contents, worksheet
from dashboard_ui.widgets.bound import bound
from dashboard_ui.widgets.downloads import download


def show(key: str, seat: classroom.Seat | None) -> None:
    with st.container(key="bar", horizontal=True, vertical_alignment="center", gap="xsmall"):
        with st.container(key="home", width="content"):
            navigation.link("start", "Start")
        st.title(contents.TITLES[key], anchor=False)
        # With no filter, a phone does not raise its keyboard over the list.
        how = {"format_func": contents.numbered, "filter_mode": None, "label_visibility": "collapsed", "width": 170}
        bound(st.selectbox, "Lesson", "lesson", key, contents.go_to, options=list(contents.TITLES), **how)
        classroom.offer(seat)
        with st.popover("Take away"), st.container(width=320):
            take_away()
            worksheet.offer(with_key=seat is None or seat.is_teacher)


def take_away() -> None:
    download("Lessons as one file", _lessons_page, "lessons.html")
    st.caption(f"The {len(LESSONS)} guided lessons as a web page for your course. It needs no server or network.")


@cache
def _lessons_page() -> bytes:
    return api.lessons_page()
