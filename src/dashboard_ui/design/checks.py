"""What the checks find in the draft, and what has been answered."""

from collections import defaultdict
from collections.abc import Sequence

import streamlit as st

from dashboard_core import api
from dashboard_core.checks.finding import TIME_TO_EVENT, Choice, Finding
from dashboard_core.errors import InputError
from dashboard_core.phrases import counted, quoted
from dashboard_core.spec import StudySpec
from dashboard_ui import workspace
from dashboard_ui.design import draft
from dashboard_ui.widgets import findings
from dashboard_ui.widgets.bound import attempt
from dashboard_ui.widgets.text import literal

MOST_SHOWN = 8


def found_in(spec: StudySpec) -> list[Finding]:
    """A design that cannot be examined has its own message beside the button."""

    def examine() -> list[Finding]:
        try:
            return api.findings_of(draft.cohort(), spec)
        except InputError:
            return []

    return workspace.current().memo(("findings", spec.to_toml()), examine)


def hindrance(spec: StudySpec) -> str:
    questions = sum(each.severity == "question" for each in found_in(spec))
    return f"Answer the {counted(questions, 'question').removeprefix('1 ')} above first." if questions else ""


def show(spec: StudySpec) -> None:
    """`spec` is the draft, or the part of it that is about to be run."""
    found = [each for each in found_in(spec) if each.check != "left_out"]
    questions = [each for each in found if each.severity == "question"]
    if questions:
        st.markdown(f"**{counted(len(questions), 'question')} that only you can answer**")
        _all_alike(spec, questions)
    open_to_view = [each for each in found if each.severity != "note" or each.choices]
    findings.show(open_to_view[:MOST_SHOWN], lambda finding, choice: _answer(spec, [finding], choice), "design.finding")
    if len(questions) > MOST_SHOWN:
        st.caption(f"{len(questions) - MOST_SHOWN:,} more will follow.")
    notes = [each for each in found if each not in (*open_to_view[:MOST_SHOWN], *questions)]
    if notes or spec.answers:
        with st.expander("Notes from the checks, and your answers", type="compact", key="design.findings"):
            for each in notes:
                st.markdown(f"{findings.MARKS[each.severity]} {literal(each.message)}")
            _answers(spec)


def _answer(spec: StudySpec, asked: Sequence[Finding], choice: Choice) -> None:
    """Only what the answers change is copied to the draft."""
    # A time changes the usual regression too, which the part that is about to be run may lack.
    new = spec = draft.spec() if choice == TIME_TO_EVENT else spec
    for finding in asked:
        new = api.answer(draft.cohort(), new, finding.column, choice.key)
    changes = {field: value for field, value in new if value != getattr(spec, field)}
    if "candidates" in changes and choice != TIME_TO_EVENT:
        changes["candidates"] = (*draft.spec().candidates, *new.candidates[len(spec.candidates) :])
    draft.edit(lambda current: current.changed(**changes))


def _all_alike(spec: StudySpec, questions: Sequence[Finding]) -> None:
    by_check = defaultdict(list)
    for each in questions:
        by_check[each.check].append(each)
    for check, alike in by_check.items():
        if len(alike) > 2:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.caption(f"For all of {literal(quoted([each.column for each in alike], 3))}:", width="content")
                for choice in alike[0].choices:
                    key = f"design.findings.{check}.{choice.key}"
                    st.button(choice.label, key=key, on_click=attempt, args=(_answer, spec, alike, choice))


def _answers(spec: StudySpec) -> None:
    columns = [*(each.column for each in spec.answers), *(step.name or "" for step in spec.prepare if step.answers)]
    with st.container(horizontal=True):
        for column in dict.fromkeys(columns):
            label = f"Ask again about {literal(column) or 'the rows left out'}"
            draft.edit_button(label, f"findings.undo.{column}", _without_answers, column, icon=":material/undo:")


def _without_answers(spec: StudySpec, column: str) -> StudySpec:
    return spec.changed(
        answers=[each for each in spec.answers if each.column != column],
        prepare=[step for step in spec.prepare if not (step.answers and (step.name or "") == column)],
    )
