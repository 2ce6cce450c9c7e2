"""The Train button, with what the user should know before pressing it."""

from functools import partial
from typing import NamedTuple, NoReturn

import streamlit as st

from dashboard_core import api
from dashboard_core.errors import InputError
from dashboard_core.phrases import counted, listed
from dashboard_core.spec import StudySpec
from dashboard_core.wording.words import label_of
from dashboard_ui import workspace
from dashboard_ui.design import checks
from dashboard_ui.design.draft import cohort
from dashboard_ui.frame import navigation
from dashboard_ui.server import limits
from dashboard_ui.studies import changes
from dashboard_ui.widgets.bound import attempt, bound
from dashboard_ui.widgets.long_runs import start_button
from dashboard_ui.widgets.text import duration, literal

VIEW = "train.view"
DESIGN, PROGRESS = "Design", "Progress"
ON_TO_RESULTS = "train.on_to_results"
JUST_STARTED = "train.just_started"


def train(spec: StudySpec, on_to_results: bool = False) -> None:
    workspace.current().train(spec)
    st.session_state.update({VIEW: PROGRESS, ON_TO_RESULTS: on_to_results, JUST_STARTED: True})


def train_then_show_results(spec: StudySpec) -> NoReturn:
    train(spec, on_to_results=True)
    navigation.go("train")


def choose_view() -> str:
    """Someone who comes back while models train sees them arrive."""
    mine = workspace.current()
    if not mine.card or mine.card.validates is not None or (mine.is_training and not mine.card.is_training):
        return DESIGN
    view = st.session_state.setdefault(VIEW, PROGRESS if mine.training else DESIGN)
    how = {"options": [DESIGN, PROGRESS], "required": True, "label_visibility": "collapsed"}
    bound(st.segmented_control, "View", f"{VIEW}.control", view, show_view, **how)
    return view


def show_view(view: str) -> None:
    st.session_state.update({VIEW: view, ON_TO_RESULTS: False})


class Outlook(NamedTuple):
    """Why the design cannot train; or else whether the cohort is large enough, and what training will take."""

    hindrance: str = ""
    advice: str = ""
    forecast: str = ""
    seconds: float = 0
    can_be_planned: bool = False


def train_bar(spec: StudySpec, hindrance: str = "") -> None:
    mine = workspace.current()
    if mine.is_training:
        hindrance = "A study is training. You can train this design when it has finished, or once you cancel it."
    outlook = Outlook(hindrance or checks.hindrance(spec))
    if not outlook.hindrance:
        outlook = mine.memo(("train.outlook", spec.to_toml(), len(mine.cards)), partial(_outlook, spec))
    with st.bottom, st.container(gap="xsmall"):
        if (since := changes.since_results()) and mine.card:
            st.caption(f"Since **{literal(mine.card.name)}**, which is kept: {literal(since)}.")
        if outlook.advice:
            st.caption(literal(outlook.advice))
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            start_button(
                "Train",
                outlook.seconds,
                type="primary",
                icon=":material/play_arrow:",
                disabled=bool(outlook.hindrance),
                on_click=attempt,
                args=(lambda: train(workspace.current().draft or spec),),
                width=140,
            )
            refusal = f":orange[:material/error:] {literal(outlook.hindrance)}"
            st.markdown(refusal if outlook.hindrance else outlook.forecast, width="stretch")
            if outlook.can_be_planned:
                _offer_to_plan()


def _offer_to_plan() -> None:
    mine = workspace.current()
    bound(
        st.checkbox,
        "Planned analysis",
        "train.planned",
        mine.setup.is_planned,
        lambda is_planned: mine.set_up(mine.setup.changed(is_planned=is_planned)),
        help="Mark one design, before you see its results. The report says so, and how many others were tried.",
    )


def _outlook(spec: StudySpec) -> Outlook:
    mine = workspace.current()
    try:
        planned = mine.plan(cohort(), spec)
        untrained = mine.untrained(planned)
        limits.check_run(seconds := mine.seconds_for(planned, untrained))
    except InputError as error:
        return Outlook(str(error))
    tasks = planned.tasks
    scarcest = min(tasks, key=lambda task: task.class_counts().min() / max(len(task.predictors), 1))
    advice = api.sample_size_line(cohort(), spec, scarcest) if scarcest.predictors else ""
    if advice and len(tasks) > 1:
        advice = f"For {' · '.join(name for _, name in scarcest.key)}, where data are scarcest: {advice}"
    left_out = [each.name for task in tasks for each in spec.candidates if api.why_left_out(cohort(), task, each)]
    models = counted(len(tasks) * len(spec.model_names) - len(left_out), "model")
    methods = {"holdout": "on held-out people", "cv": "by cross-validation", "given": "on everyone"}
    tested = " or ".join(dict.fromkeys(methods[task.method] for task in tasks))
    if spec.candidates and spec.validation.is_split_given:
        tested = f"on {tasks[0].splits[0].test.size:,} rows after training on {tasks[0].splits[0].train.size:,}"
    kept = len(tasks) * (len(spec.candidates) - len(untrained))
    already = f" {kept:,} already trained will be kept." if kept else ""
    if left_out:
        already += f" Left out, with so many predictors: {literal(listed(map(label_of, dict.fromkeys(left_out))))}."
    forecast = f"**{models}**, tested {tested}.{already} Expect **{duration(seconds)}**."
    return Outlook("", advice, forecast, seconds, mine.can_be_planned(planned))
