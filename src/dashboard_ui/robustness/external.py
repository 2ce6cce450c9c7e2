"""The tab for another cohort: external validation, then recalibration."""

from functools import partial
from typing import Any

import streamlit as st

from dashboard_core.api import TABLES, Study, columns_needed, recalibrate, validation_of
from dashboard_core.evaluation.results import Results
from dashboard_core.outcomes.task import Task
from dashboard_core.phrases import counted
from dashboard_core.robustness.second_file import NOT_VALIDATED, needs_to_validate, optional_columns, use_to_validate
from dashboard_core.stats.groups import NOTABLE_SMD
from dashboard_core.study.robustness import Provenance
from dashboard_core.tables.rows import COUNTS
from dashboard_ui import workspace
from dashboard_ui.design import people
from dashboard_ui.frame import navigation
from dashboard_ui.results import show
from dashboard_ui.results.choosers import choose_model
from dashboard_ui.scoring.matching import MatchingStep
from dashboard_ui.scoring.records import Records, take_records
from dashboard_ui.widgets.bound import attempt, bound, including
from dashboard_ui.widgets.remembered import recalled, remembered
from dashboard_ui.widgets.text import literal
from dashboard_ui.workspace import memory

SECOND_COHORT, PEOPLE = "external.records", memory.OF_THIS_STUDY + "second file."
ABOUT = (
    "A second file goes through the models as they are, with nothing refitted. It then opens in every results "
    "page, and you can come back to this study at any time."
)
METHODS = {"Intercept": False, "Intercept and slope": True}
MOST_NAMED = 8


def another_cohort(results: Results) -> None:
    if results.study.provenance:
        _validation(results, results.study.provenance)
        return
    if workspace.current().is_training:
        st.info("A second cohort can be validated once training has finished.", icon=":material/hourglass:")
        return
    if records := take_records(memory.current(), SECOND_COHORT, "Second cohort file", ABOUT):
        _match_and_validate(results, records)
        return
    st.caption(literal(f"It needs these columns: {', '.join(columns_needed(results.study, results.task))}."))
    _people_and_weights(results)


def _match_and_validate(results: Results, records: Records) -> None:
    """A file that raises nothing opens at once. Otherwise the visitor says when the matching is done."""
    study = results.study
    tasks = [task for task in study.tasks if study.fits_of(task)]
    needs = needs_to_validate(study, tasks, optional_columns(study))
    step = MatchingStep(SECOND_COHORT, records, needs, use_to_validate(study, tasks), study.fits, True)
    matching, options = st.container(), _people_and_weights(results)
    with matching:
        validation = step.settle(lambda file: (validation_of(study, file, **options), []), tuple(options.items()))
    if validation is None:
        return
    task = validation.tasks[0]
    is_waiting = records.earlier or any(each.startswith(NOT_VALIDATED) for each in task.warnings)
    if is_waiting:
        st.markdown(
            f"No question is open. **{counted(task.rows.size, 'row')}** of {len(validation.cohort):,} can be used."
        )
        _warn_of(task)
    if not is_waiting or st.button("Validate", type="primary"):
        mine = workspace.current()
        mine.open_study(validation, validates=mine.card)
        records.remove()
        st.rerun()


def recalibration(results: Results) -> None:
    st.markdown("Recalibration adapts a model's risks to this cohort, without building the model again.")
    names = [fit.name for fit in results.study.fits_of(results.task) if fit.developments and not fit.recalibrates]
    if not names:
        st.info("Recalibration needs a trained model, and this study holds only risks.", icon=":material/info:")
        return
    with st.container(horizontal=True):
        model = choose_model(results, names)
        explanation = "The intercept mends risks that are all too high or low. The slope mends those too extreme."
        how = remembered(st.radio, "Refit", "refit", list(METHODS), "Intercept", horizontal=True, help=explanation)
    mine = workspace.current()

    def adapt(study: Study) -> Study:
        return recalibrate(study, model, METHODS[how], **dict(results.task.key))

    adapted = mine.memo(("recalibrated", results.task.key, model, how), lambda: adapt(results.study))
    new = adapted.fits[-1]
    both, note = Results(adapted, results.task, (model, new.name), results.view), new.notes[-1]
    st.caption(literal(note))
    if name := next((fit.name for fit in results.study.fits_of(results.task) if note in fit.notes), None):
        st.success(f"Saved as **{literal(name)}**. It is in every results page, and scores people like any other.")
    else:
        st.button("Save as a new model", type="primary", on_click=attempt, args=(mine.amend_study, adapt))
    # The preview is no part of the open study, so its answers are remembered under keys of their own.
    key = (results.task.key, results.view, model, how)
    numbers = mine.memo(("before and after", key), lambda: TABLES["recalibration"].of(both))
    show.frame(numbers, "recalibration", "Before and after", without=COUNTS)
    curves = mine.memo(("recalibrated curves", key), lambda: TABLES["calibration_curve"].of(both))
    with st.container(width=680):
        show.chart("calibration", both, curves)


def _validation(results: Results, provenance: Provenance) -> None:
    new, original = (literal(name or "a cohort") for name in (results.study.cohort.name, provenance.cohort_name))
    st.markdown(
        f"Every results page now shows **{new}**, put through the models frozen on **{original}**. "
        "Choose another under Study on show, in the sidebar."
    )
    navigation.link("overview", "See its results")
    _warn_of(results.task)
    show.frame(show.numbers("external", results), "external", "Original and new results", without=COUNTS)
    for note in results.task.notes:
        st.caption(literal(note))
    _case_mix(results)


def _warn_of(task: Task) -> None:
    if task.warnings:
        st.warning("  \n".join(map(literal, task.warnings)), icon=":material/warning:")


def _case_mix(results: Results) -> None:
    table = show.numbers("case_mix", results)
    shifts = table.groupby("variable")["smd"].max().nlargest(MOST_NAMED)
    named = ", ".join(f"{name} ({smd:.2f})" for name, smd in shifts[shifts > NOTABLE_SMD].items())
    st.subheader("Case mix", anchor=False)
    st.markdown(f"The cohorts differ most in {literal(named)}." if named else "No SMD is large enough to notice.")
    st.caption(
        f"Original is the people who trained the models. A standardised mean difference (SMD) above {NOTABLE_SMD} "
        "is worth noticing."
    )
    show.frame(table, "case_mix")


def _people_and_weights(results: Results) -> dict[str, Any]:
    """It can be asked before the file arrives, so a column is one of this study's or a name that is typed."""
    study, kept = results.study, memory.current()
    chosen = {name: kept.get(PEOPLE + name, str) for name in ("id_column", "weights")}
    chosen["prevalence"] = recalled(PEOPLE + "prevalence", None, 0, 1)
    asked = {
        "id_column": ("Person identifier", study.spec.validation.id_column, people.PERSON),
        "weights": ("Sampling weights", study.spec.validation.weight_column, people.WEIGHTS),
    }
    with st.expander("People and weights in the second file", type="compact"), st.grid(3):
        for name, (label, before, about) in asked.items():
            unset = f"{before}, if the file has it" if before else "Choose a column, or type its name"
            how = {"options": including(study.cohort.frame, chosen.get(name)), "index": None, "placeholder": unset}
            save = partial(kept.set, PEOPLE + name)
            bound(
                st.selectbox,
                label,
                f"external.{name}",
                chosen.get(name),
                save,
                accept_new_options=True,
                help=about,
                **how,
            )
        if is_binary := len(results.task.target.classes) == 2 and not results.task.target.follow_up:
            people.ask_prevalence(
                "", "external.prevalence", chosen.get("prevalence"), partial(kept.set, PEOPLE + "prevalence")
            )
    stated = {"outcome": results.task.key.outcome} if is_binary and chosen.get("prevalence") else {"prevalence": None}
    return chosen | stated
