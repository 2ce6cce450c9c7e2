"""Why is a high AUC not enough?"""

import streamlit as st

from dashboard_core.lessons import LESSONS
from dashboard_ui.lessons import bar, classroom, contents, drawing, guided, playground, real

drawing.apply_style()
seat = classroom.take_seat()
chosen = contents.asked_for() or contents.PLAYGROUND
if seat:
    classroom.keep_up(seat, chosen)
with st.container(key="lessons", gap="xsmall"):
    bar.show(chosen, seat)
    classroom.explain_problem()
    if seat:
        classroom.offer_way_back(seat, chosen)
    if not contents.asked_for():
        st.warning("The link names no lesson here, so this is the playground. The lessons are in the list above.")
    if chosen in LESSONS:
        guided.show(LESSONS[chosen], seat)
    elif chosen == contents.REAL_MODEL:
        real.show()
    else:
        playground.show()
