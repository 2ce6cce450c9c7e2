"""Findings, with their answers as buttons."""

from collections.abc import Callable, Sequence

import streamlit as st

from dashboard_core.checks.finding import Choice, Finding
from dashboard_ui.widgets.bound import attempt
from dashboard_ui.widgets.text import literal

MARKS = {
    "question": ":orange[:material/help:]",
    "warning": ":orange[:material/warning:]",
    "note": ":gray[:material/info:]",
}


def show(findings: Sequence[Finding], answer: Callable[[Finding, Choice], None], key: str) -> None:
    for place, finding in enumerate(findings):
        with st.container(border=finding.severity == "question", gap="xsmall"):
            st.markdown(f"{MARKS[finding.severity]} {literal(finding.message)}")
            if not finding.choices:
                continue
            with st.container(horizontal=True):
                for choice in finding.choices:
                    # A second click on an answered question must not land on the next one.
                    name = f"{key}.{place}.{finding.check}.{finding.column}.{choice.key}"
                    st.button(literal(choice.label), key=name, on_click=attempt, args=(answer, finding, choice))
