"""Which algorithms to compare, and each model's own settings."""

from functools import partial

import streamlit as st

from dashboard_core import runtimes
from dashboard_core.data.cohort import number_text
from dashboard_core.errors import InputError
from dashboard_core.learners import algorithms_for, learner, model_label
from dashboard_core.learners.base import Hyperparameter
from dashboard_core.learners.candidates import is_ensemble
from dashboard_core.learners.tuning.space import USUAL_SHAPE, search_space
from dashboard_core.spec import Candidate
from dashboard_ui.design import draft, edits
from dashboard_ui.widgets.bound import bound, including
from dashboard_ui.widgets.text import literal


def algorithms() -> None:
    candidates = draft.spec().candidates
    chosen = {candidate.algorithm for candidate in candidates if not candidate.predictors}
    options = including(algorithms_for(draft.spec().has_follow_up), *chosen)
    bound(
        st.pills,
        "Algorithms",
        "design.algorithms",
        [name for name in options if name in chosen],
        lambda names: draft.edit(edits.with_algorithms, names),
        options=options,
        format_func=lambda name: literal(model_label(name)),
        selection_mode="multi",
        label_visibility="collapsed",
    )
    if any(candidate.name != candidate.algorithm for candidate in candidates):
        st.caption("Models: " + " · ".join(literal(model_label(candidate.name)) for candidate in candidates))
    if any(learner(candidate.algorithm).family == "trees" for candidate in candidates) and runtimes.lacks_openmp():
        st.warning(literal(f"{runtimes.NO_OPENMP} The other algorithms work without it."), icon=":material/warning:")


def whose(step: str) -> draft.Part:
    """The recipe or the tuner of every model, or of the one that the user picks."""
    candidates = draft.spec().candidates
    # A bedside score is left as it is, unless there is nothing else.
    names = [each.name for each in candidates if not each.predictors] or [each.name for each in candidates]
    options = [None, *names] if len(names) > 1 else [None]
    words = lambda name: "All models" if name is None else model_label(name)  # noqa: E731
    name = st.selectbox(
        "For", options, format_func=words, key=f"design.whose.{step}", placeholder="All models", width=300
    )
    places = [at for at, each in enumerate(candidates) if each.name in ([name] if name else names)]
    return draft.Part(tuple(("candidates", at, step) for at in places))


def one_model() -> None:
    index = draft.choose_entry("candidates", "model", model_label)
    candidates = draft.spec().candidates
    candidate, part = candidates[index], draft.Part.at("candidates", index)
    algorithm = learner(candidate.algorithm)
    st.caption(f"{algorithm.label}: {literal(algorithm.description)}.")
    with st.grid(3):
        draft.name_entry("candidates", index, "Model's name", model_label)
        for name, setting in algorithm.all_hyperparameters.items():
            _setting(part, candidate, name, setting)
    if is_ensemble(candidate):
        others = [each.name for each in candidates if not is_ensemble(each)]
        part.several("members", "Members", others, "All the other models", format_func=model_label)
    if algorithm.all_hyperparameters:
        st.caption("List the values to try, with commas between them. One value fixes a setting. Grey is the default.")
    copy = {**candidate.model_dump(), "name": f"{model_label(candidate.name)}, variant"}
    draft.add_or_remove("candidates", index, "model", copy, add="Add a variant of this model")


def _setting(part: draft.Part, candidate: Candidate, name: str, setting: Hyperparameter) -> None:
    by_default = search_space(candidate.changed(settings={})).get(name, ())
    if candidate.tuner.method == "adaptive" and name in learner(candidate.algorithm).ladders(USUAL_SHAPE):
        by_default = ()
    bound(
        st.text_input,
        setting.label[0].upper() + setting.label[1:],
        part.key(f"settings.{candidate.algorithm}.{name}"),
        ", ".join(map(number_text, candidate.settings.get(name, ()))),
        partial(_save_setting, part, name, setting),
        placeholder=", ".join(map(number_text, by_default)) or "Found by tuning",
        help=_range(setting).capitalize() + ".",
    )


def _range(setting: Hyperparameter) -> str:
    return (
        f"{'whole ' if setting.is_whole else ''}numbers from {number_text(setting.low)} to {number_text(setting.high)}"
    )


def _save_setting(part: draft.Part, name: str, setting: Hyperparameter, text: str) -> None:
    values = edits.listed_numbers(text)
    if any(not setting.low <= value <= setting.high or (setting.is_whole and value % 1) for value in values):
        raise InputError(f'"{setting.label}" takes {_range(setting)}.')
    settings = {**part.get("settings"), name: [int(value) if setting.is_whole else value for value in values]}
    part.set(settings={setting: tried for setting, tried in settings.items() if tried})
