"""Which lesson is open. The address says so, and nothing else does, so a link, a reload and Back all agree."""

import streamlit as st

from dashboard_core.lessons import LESSONS

PLAYGROUND, REAL_MODEL = "Playground", "Real model"
TITLES = {
    PLAYGROUND: "Why a high AUC is not enough",
    **{key: lesson.title for key, lesson in LESSONS.items()},
    REAL_MODEL: "Now with a real model",
}


def asked_for() -> str | None:
    """None if the address names no lesson that exists."""
    name = st.query_params.get("lesson", PLAYGROUND).strip().casefold()
    return next((key for key in TITLES if key.casefold() == name), None)


def go_to(key: str) -> None:
    st.query_params["lesson"] = key
    st.query_params.pop("at", None)


def go_on(key: str) -> None:
    order = list(TITLES)
    go_to(order[order.index(key) + 1])


def numbered(key: str) -> str:
    return f"{list(LESSONS).index(key) + 1}. {key}" if key in LESSONS else key
