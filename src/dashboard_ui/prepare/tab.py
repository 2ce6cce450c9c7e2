"""The steps taken so far, and the form for the next."""

import streamlit as st

from dashboard_core.data.cohort import Cohort
from dashboard_core.data.prepare import in_words, prepared, without_step
from dashboard_core.errors import InputError
from dashboard_core.spec import Step
from dashboard_ui import workspace
from dashboard_ui.design import draft
from dashboard_ui.prepare import forms
from dashboard_ui.studies import changes
from dashboard_ui.widgets.bound import attempt
from dashboard_ui.widgets.text import literal

# The step being changed, and a count that gives each new form empty fields.
EDITING, FORMS_USED = "prepare.editing", "prepare.forms_used"
MOST_CHARACTERS_LISTED = 260


def show(cohort: Cohort) -> None:
    steps, editing = st.session_state.get(EDITING, (None, None))
    editing = editing if steps == cohort.steps else None
    key = f"prepare.{workspace.current().setup.upload}.{st.session_state.get(FORMS_USED, 0)}"
    for index in range(len(cohort.steps)):
        _step(cohort, index)
        if index == editing:
            _change(cohort, index, key)
    _undo()
    if editing is None:
        _add(cohort, key)


def _step(cohort: Cohort, index: int) -> None:
    steps, words = cohort.steps, in_words(cohort.steps[index])
    words = words if len(words) <= MOST_CHARACTERS_LISTED else words[:MOST_CHARACTERS_LISTED] + "…"
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.markdown(f"**{index + 1}.** {literal(words)} :gray[{literal(cohort.effects[index])}]", width="stretch")
        st.button("Change", key=f"prepare.change.{index}", type="tertiary", on_click=_edit, args=(steps, index))
        remove = (lambda: _replace(steps, without_step(steps, index)),)
        st.button("Remove", key=f"prepare.remove.{index}", type="tertiary", on_click=attempt, args=remove)


def _undo() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        changes.undo_button("prepare")
        st.caption("Your file is never changed. Steps are saved with the design and described in the report.")


def _add(cohort: Cohort, key: str) -> None:
    titles = {action: form.title for action, form in forms.FORMS.items()}
    action = st.pills(
        "Add a step",
        list(titles),
        format_func=titles.__getitem__,
        key=f"{key}.action",
        wrap=True,
        persist_state="session",
    )
    if action:
        with st.container(border=True):
            forms.show(action, cohort, f"{key}.{action}", lambda step: _save(cohort, len(cohort.steps), step))


def _change(cohort: Cohort, index: int, key: str) -> None:
    given, before = cohort.steps[index], prepared(cohort, cohort.steps[:index])
    with st.container(border=True):
        forms.show(forms.form_of(given), before, key, lambda step: _save(cohort, index, step), given=given)
        st.button("Leave it as it was", type="tertiary", on_click=_edit)


def _edit(steps: tuple[Step, ...] | None = None, index: int | None = None) -> None:
    st.session_state[EDITING] = steps, index
    st.session_state[FORMS_USED] = st.session_state.get(FORMS_USED, 0) + 1


def _save(cohort: Cohort, index: int, step: Step) -> None:
    _replace(cohort.steps, (*cohort.steps[:index], step, *cohort.steps[index + 1 :]))
    _edit()


def _replace(seen: tuple[Step, ...], steps: tuple[Step, ...]) -> None:
    if draft.cohort().steps != seen:
        raise InputError("The steps were changed in another tab. Look over them again.")
    workspace.current().prepare(steps)
