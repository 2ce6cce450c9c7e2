"""The parts of the Start page: the samples with their ready studies."""

import streamlit as st

from dashboard_core.api import all_samples
from dashboard_core.samples.catalogue import Sample
from dashboard_core.spec import StudySpec
from dashboard_ui import workspace
from dashboard_ui.frame import navigation
from dashboard_ui.training.starting import DESIGN, VIEW, train_then_show_results
from dashboard_ui.widgets.text import literal


def first_study() -> None:
    sample = all_samples()[0]
    key = next(iter(sample.studies))
    st.write(f"**{literal(sample.title)}.** {literal(sample.descriptions[key])}")
    if st.button("Train the sample study", type="primary", icon=":material/play_arrow:", width="stretch"):
        _begin(sample, sample.studies[key], train=True)


def ready_studies() -> None:
    for sample in all_samples():
        with st.card(literal(sample.title), caption=literal(sample.provenance), height="content"):
            for key, spec in sample.studies.items():
                with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                    st.markdown(literal(sample.descriptions[key]), width="stretch")
                    if st.button("See the design", key=f"open_{key}", type="tertiary"):
                        _begin(sample, spec, train=False)
                    if st.button("Train", key=f"train_{key}", icon=":material/play_arrow:"):
                        _begin(sample, spec, train=True)


def _begin(sample: Sample, spec: StudySpec, train: bool) -> None:
    mine = workspace.current()
    mine.open_file(sample.path.read_bytes(), sample.path.name, spec.reading)
    mine.set_draft(spec)
    if train:
        train_then_show_results(spec)
    st.session_state[VIEW] = DESIGN
    navigation.go("train")
