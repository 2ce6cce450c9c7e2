"""Matching a second file to the study: its questions, their answers, and a way to say anything else."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from dashboard_core.api import SecondFile, matching_bytes, open_matching
from dashboard_core.checks.finding import Finding
from dashboard_core.data.reading.questions import OpenQuestion
from dashboard_core.errors import InputError
from dashboard_core.scoring.matching.answers import Answer, Question, UnmatchedError, questions_among, suggestions
from dashboard_core.scoring.matching.file import Needs
from dashboard_core.scoring.matching.questions import for_the_next_file, offer
from dashboard_core.scoring.matching.survey import Use
from dashboard_core.scoring.matching.words import matching_in_words
from dashboard_core.spec import Matching
from dashboard_ui.scoring.column_editor import edit_columns
from dashboard_ui.scoring.records import Records
from dashboard_ui.scoring.saved_matchings import save_matching, saved_matchings
from dashboard_ui.widgets import findings as findings_widget
from dashboard_ui.widgets.bound import attempt, bound
from dashboard_ui.widgets.downloads import download
from dashboard_ui.widgets.text import literal
from dashboard_ui.widgets.uploads import ask, take_file

Examine = Callable[[SecondFile], tuple[Any, Sequence[Finding]]]


@dataclass(frozen=True, eq=False)
class MatchingStep:
    """`state` names the records' widgets. `purpose` changes whenever `needs` or `use` does."""

    state: str
    records: Records
    needs: Needs
    use: Use
    purpose: Hashable
    with_study: bool

    @property
    def key(self) -> Hashable:
        return self.purpose, self.records.matching.model_dump_json()

    @property
    def file(self) -> SecondFile:
        records = self.records
        return records.latest(
            "file", self.key, lambda: SecondFile(records.content, self.needs, records.matching, records.name)
        )

    def settle(self, examine: Examine, options: Hashable = ()) -> Any:
        """What `examine` makes of the file, or None while a question is open. It may raise its questions."""
        self._heading()
        try:
            with st.spinner("Checking the file"):
                key = (self.key, options, self.records.is_offer_open)
                result, found = self.records.latest("examined", key, lambda: self._examine(examine))
        except OpenQuestion as question:
            ask(question, lambda fields: self._change(Matching.checked(reading=fields)), self.state)
            return None
        except InputError as error:
            result, found = None, []
            st.error(literal(error), icon=":material/error:")
        self.show(found)
        if not any(each.check == "saved" for each in found):
            self._so_far(any(each.check == "columns" and not each.choices for each in found))
        return None if questions_among(found) else result

    def show(self, found: Sequence[Finding], where: str = "") -> None:
        questions = questions_among(found)
        if len(questions) > 1:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.markdown(f"**{len(questions)} questions** about this file come first.", width="content")
                if len(suggested := suggestions(questions)) > 1:
                    changes = [each.change for each in suggested]
                    about = "The answers marked as suggested. Read them first."
                    label = f"Take all {len(suggested)} suggestions"
                    st.button(label, type="primary", on_click=attempt, args=(self._change, *changes), help=about)
        marked = [_with_suggestion_marked(each) for each in questions] or found
        findings_widget.show(marked, self._answer, f"{self.state}.{where}")

    def _examine(self, examine: Examine) -> tuple[Any, Sequence[Finding]]:
        if self.records.is_offer_open and (question := offer(self.file, self.use, saved_matchings())):
            return None, [question]
        try:
            return examine(self.file)
        except UnmatchedError as error:
            return None, error.questions

    def _heading(self) -> None:
        records = self.records
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"Using **{literal(records.name)}**.", width="content")
            st.button("Remove this file", on_click=attempt, args=(records.remove,), type="tertiary")
            if records.earlier:
                st.button(
                    "Undo the last answer",
                    icon=":material/undo:",
                    on_click=attempt,
                    args=(self._undo,),
                    type="tertiary",
                )
        if len(records.sheets) > 1:
            how = {
                "options": records.sheets,
                "index": None,
                "placeholder": "The one that looks like data",
                "width": 300,
            }
            bound(
                st.selectbox, "Sheet", f"{self.state}.sheet", records.matching.reading.sheet, self._choose_sheet, **how
            )

    def _so_far(self, needs_a_column: bool) -> None:
        try:
            lines = matching_in_words(self.file)
        except InputError:
            return
        if lines:
            st.caption(f"**Matched so far.** {literal(' '.join(lines))}")
        if needs_a_column:
            st.session_state[f"{self.state}.editor"] = True
        editor = st.expander("Match columns, levels or units yourself", key=f"{self.state}.editor", on_change="rerun")
        if not editor.open:
            return
        with editor:
            edit_columns(self.file, self.records, self._replace, self.state)
            with st.container(horizontal=True):
                if lines:
                    content = matching_bytes(self.file.to_save)
                    about = "It is saved for you already. This is for a colleague, or for --matching at the prompt."
                    download("Download the matching", lambda: content, "matching.toml", help=about)
                with st.popover("Open a matching"):
                    take_file("Saved matching", self._open, ["toml"], f"{self.state}.matching")

    def _answer(self, _: Finding, answer: Any) -> None:
        self._change(answer.change)

    def _change(self, *changes: Matching) -> None:
        matching = self.records.matching
        for change in changes:
            matching = matching.plus(change)
        is_about_reading = matching.changed(reading={}).is_empty and matching != self.records.matching
        self.records.is_offer_open &= is_about_reading
        self._replace(matching)
        self.records.save()

    def _choose_sheet(self, sheet: str | None) -> None:
        self._replace(self.records.matching.changed(reading={"sheet": sheet}))

    def _open(self, content: bytes, _: str) -> None:
        self._replace(for_the_next_file(open_matching(content)))

    def _replace(self, matching: Matching) -> None:
        if matching != self.records.matching:
            self.records.earlier.append(self.records.matching)
            self._keep(matching)

    def _undo(self) -> None:
        if self.records.earlier:
            self._keep(self.records.earlier.pop())

    def _keep(self, matching: Matching) -> None:
        before, self.records.matching = self.records.matching, matching
        is_answered = not (matching.is_empty and before.is_empty)
        self.records.is_offer_open &= not is_answered
        self.records.save()
        if is_answered:
            save_matching(self.file.to_save, self.with_study)


def _with_suggestion_marked(question: Question) -> Question:
    def marked(answer: Answer) -> Answer:
        return replace(answer, label=f"{answer.label} (suggested)") if answer.is_suggested else answer

    return replace(question, choices=tuple(map(marked, question.choices)))
