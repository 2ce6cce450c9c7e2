"""Why is a high AUC not enough?"""

import streamlit as st

from dashboard_core.lessons import LESSONS
from dashboard_ui.lessons import drawing, guided, playground, real

st.html(drawing.style())
with st.container(key="lessons", gap="xsmall"):
    chosen = st.segmented_control(
        "Lesson",
        guided.CONTENTS,
        default=guided.PLAYGROUND,
        required=True,
        key="lesson",
        on_change=guided.forget_position,
        label_visibility="collapsed",
        width="stretch",
        bind="query-params",
    )
    if chosen in LESSONS:
        st.title(LESSONS[chosen].title, anchor=False)
        guided.show(LESSONS[chosen])
    elif chosen == guided.REAL_MODEL:
        st.title("Now with a real model", anchor=False)
        real.show()
    else:
        st.title("Why a high AUC is not enough", anchor=False)
        playground.show()
