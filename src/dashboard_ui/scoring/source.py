"""Where the models come from: the open study, or a model file. And how they go to another site."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from dashboard_core.api import ModelSet, Study, model_file_bytes, open_models, shareable
from dashboard_core.sharing.equation import equation_of, has_equation
from dashboard_core.study.model_file import NamedModel
from dashboard_core.wording.words import label_of
from dashboard_ui import workspace
from dashboard_ui.frame import navigation
from dashboard_ui.results import show
from dashboard_ui.results.choosers import CHOOSER_WIDTH, TASK_PARTS
from dashboard_ui.screening.saved import with_thresholds
from dashboard_ui.widgets.bound import attempt
from dashboard_ui.widgets.downloads import download
from dashboard_ui.widgets.remembered import remembered
from dashboard_ui.widgets.text import literal
from dashboard_ui.widgets.uploads import take_file
from dashboard_ui.workspace import memory

OPENED = "scoring.model_file"


def require_models() -> tuple[ModelSet, Study | None]:
    """An opened model file comes before the study. With neither, it says what to do and ends the page."""
    mine = workspace.current()
    if opened := memory.Memory().file(OPENED, open_models):
        name, models = opened
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"Using the model file **{literal(name)}**.", width="content")
            st.button("Close it", on_click=attempt, args=(memory.Memory().remove_file, OPENED), type="tertiary")
        return models, None
    study = mine.study
    if study is None or not any(fit.developments for fit in study.fits):
        st.info("There is no trained model yet. Open another site's model file, or train one.", icon=":material/info:")
        take_model_file()
        if mine.cohort is None:
            navigation.link("start", "Try a sample, or open a saved study →")
        else:
            navigation.link("train", "Choose an outcome and train models →")
        st.stop()
    return mine.memo("model set", lambda: ModelSet.of(study)), study


def take_model_file() -> None:
    def keep(content: bytes, name: str) -> None:
        open_models(content)  # Refuses what is not a model file.
        memory.Memory().keep_file(OPENED, content, name)

    take_file("Model file", keep, ["models"])


def choose_task(models: ModelSet) -> dict[str, NamedModel]:
    """The models of one task, by name. The choice is shared with the results pages."""
    chosen = models.models
    for part, label in TASK_PARTS.items():
        if len({getattr(each.task, part) for each in models.models}) > 1:
            names = list(dict.fromkeys(getattr(each.task, part) for each in chosen))
            name = remembered(st.selectbox, label, part, names, names[0], width=CHOOSER_WIDTH)
            chosen = tuple(each for each in chosen if getattr(each.task, part) == name)
    return {each.name: each for each in chosen}


def describe(named: NamedModel, class_name: str) -> None:
    where = f" · applies where **{literal('; '.join(named.population))}**" if named.population else ""
    st.caption(f"**{literal(named.task.outcome)}** · event: **{literal(class_name)}** · {named.origin}{where}")


def offer_model_file(study: Study) -> None:
    st.subheader("Model file", anchor=False)
    st.markdown(
        "Another site can open it on this page and score its own people. It has the study's fitted models, summaries "
        "of their predictors and their held-out results, and no rows of patients."
    )
    everything = workspace.current().memo("model file with patient data", lambda: shareable(study, True))
    opted_in = everything.holds_patient_data and st.checkbox(
        "Include patient data: models that hold training rows, and the names of rare levels"
    )
    if not opted_in and all(each.model.holds_rows for each in everything.models):
        st.info("Every model here holds training rows, so there is a model file only if you include patient data.")
        return
    models = everything if opted_in else workspace.current().memo("model file", lambda: shareable(study))
    if opted_in:
        st.warning(
            "**This file will hold patient data.** Share it only as you would the cohort.", icon=":material/lock:"
        )
    for note in models.notes:
        st.caption(literal(note))
    models = with_thresholds(models)
    carrying = [f"{label_of(each.name)}: {each.planned.words()}" for each in models.models if each.planned]
    st.caption(literal(" ".join(carrying)) or "It carries the threshold of any trial plan that has one for everyone.")
    download(
        "Download the model file",
        lambda: model_file_bytes(models),
        file_name="patient-data.models" if opted_in else "cohortbench.models",
        type="primary",
    )


def results_at_home(models: ModelSet, of_task: Sequence[NamedModel], class_name: str) -> None:
    rows = [
        {"model": each.name, "metric": result.metric, "estimate": result.estimate}
        | {"lower": result.lower, "upper": result.upper, "n": result.people}
        for each in of_task
        for result in each.results
        if result.class_name == class_name
    ]
    show.frame(pd.DataFrame(rows), "model_results", "Held-out results at the site that sent them")
    st.caption(literal(" ".join(["They may be worse in your people: validate before relying on them.", *models.notes])))
    if models.holds_patient_data:
        st.warning("This model file holds patient data from the site that made it.", icon=":material/lock:")


def offer_equations(chosen: Sequence[NamedModel], study: Study | None) -> None:
    st.subheader("Equation", anchor=False)
    regressions = [each for each in chosen if has_equation(each.model)]
    if not regressions:
        st.caption("Only a regression model, such as logistic regression or the lasso, has one. Choose one above.")
    for place, named in enumerate(regressions):
        text = equation_of(named, study)
        st.code(text, language=None, height=420)
        label = f"Equation of {literal(label_of(named.name))} (text)"
        download(label, text.encode, "equation.txt", f"scoring.equation.{place}", type="tertiary")
