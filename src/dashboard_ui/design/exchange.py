"""Whole designs: a paper's protocol, and the design as a file."""

import streamlit as st

from dashboard_core.api import PROTOCOLS, check
from dashboard_core.spec import StudySpec
from dashboard_ui import workspace
from dashboard_ui.design import draft
from dashboard_ui.widgets.downloads import download
from dashboard_ui.widgets.text import literal
from dashboard_ui.widgets.uploads import take_file


def presets() -> None:
    by_title = {preset.title: preset for preset in PROTOCOLS.values()}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        preset = by_title[st.selectbox("Protocol", by_title, key="design.preset")]
        in_use = preset.apply(draft.spec()) == draft.spec()
        label, icon = ("In use", ":material/check:") if in_use else ("Use this protocol", None)
        draft.edit_button(label, "preset.use", preset.apply, disabled=in_use, icon=icon)
    st.caption("A protocol replaces the models and the validation. Your outcomes, predictors and cohorts stay.")
    lists = {"How it differs from our defaults": preset.changes, "Where we do not follow the paper": preset.departures}
    for column, (title, lines) in zip(st.columns(2, gap="medium"), lists.items(), strict=True):
        column.markdown("\n".join([f"**{title}**\n", *(f"- {literal(line)}" for line in lines)]))


def design_file() -> None:
    if spec := workspace.current().draft:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            draft.Part.at().widget(st.text_input, "title", "Study's title")
            download("Download the design", spec.to_toml, "design.toml")
        st.caption(
            "It holds your choices, with the names of columns and levels, and no rows. To repeat the study exactly: "
            "`cohortbench run FILE --spec design.toml --out NAME.study`"
        )
    if draft.cohort().steps:
        st.caption("A design brings its own preparation steps. Undo restores yours.")
    if take_file("Design file (TOML)", lambda content, _: _adopt(StudySpec.from_toml(content)), ["toml"]):
        st.toast("The design is loaded.", icon=":material/check:")


def _adopt(spec: StudySpec) -> None:
    """A design that does not fit the cohort is refused before it replaces anything."""
    mine = workspace.current()
    mine.reread(spec.reading, check=lambda cohort: check(cohort, spec), steps=spec.prepare)
    mine.set_up(mine.setup.with_parts(draft=spec, emptied=()))
