"""What the models are compared with: existing risks, a bedside score or a published equation."""

import streamlit as st

from dashboard_core.errors import InputError
from dashboard_core.learners import model_label
from dashboard_core.learners.candidates import points_candidate
from dashboard_core.spec import Step, StudySpec
from dashboard_core.stats.metrics import AUC_INTERVALS, SLOPE_METHODS
from dashboard_ui.design import draft, edits
from dashboard_ui.results import conventions
from dashboard_ui.widgets.bound import bound, including
from dashboard_ui.widgets.text import literal

EXAMPLE = 'logistic(-5.2 + 0.04 * age + 0.6 * (sex = "Male"))'


def show() -> None:
    spec, study = draft.spec(), draft.Part.at()
    existing("Existing risks to compare with")
    with st.grid(3):
        unset = model_label(spec.changed(reference=None).reference_model)
        tip = "The model that the others are tested against."
        study.optional("reference", "Reference model", spec.model_names, unset, format_func=model_label, help=tip)
        study.choice("auc_interval", "Interval of the AUC", conventions.labels(AUC_INTERVALS))
        study.choice("slope_method", "Calibration slope", conventions.labels(SLOPE_METHODS))


def existing(label: str) -> None:
    numbers, scores = draft.columns("number"), list(draft.spec().score_columns)
    with st.grid(2):
        tip = "Columns that hold a risk from 0 to 1, or a score where higher means more likely."
        draft.Part.at().several("risk_columns", label, numbers, "Choose columns", help=tip)
        bound(
            st.multiselect,
            "Bedside scores to turn into risks",
            "design.points",
            scores,
            lambda names: draft.edit(_with_points, names),
            options=including(numbers, *scores),
            placeholder="Choose columns of points",
            help="Each total gets a risk from the training rows, so the score has calibration and net benefit too.",
        )
    with st.expander("Type a published model's equation", type="compact", key="design.equation"):
        _equation()


def _with_points(spec: StudySpec, names: list[str]) -> StudySpec:
    kept = [each for each in spec.candidates if set(each.predictors) <= set(names)]
    new = [points_candidate(name) for name in names if name not in spec.score_columns]
    risks = [name for name in spec.risk_columns if name not in names]
    return edits.with_values(
        spec, [()], {"candidates": [each.model_dump() for each in (*kept, *new)], "risk_columns": risks}
    )


def _equation() -> None:
    with st.form("design.equation.form", border=False):
        name = st.text_input("Model's name", placeholder="Published model", key="design.equation.name").strip()
        formula = st.text_area("Its risk, from 0 to 1", placeholder=EXAMPLE, key="design.equation.formula")
        st.caption("It becomes a column, which you can change or remove under Prepare on the Cohort page.")
        if not st.form_submit_button("Add this model"):
            return
    try:
        draft.edit(_with_equation, name or "Published model", formula)
    except InputError as error:
        st.error(literal(error), icon=":material/error:")
    else:
        st.rerun()


def _with_equation(spec: StudySpec, name: str, formula: str) -> StudySpec:
    if name in draft.columns():
        raise InputError(f'There is a column called "{name}" already. Give the model another name.')
    step = Step.checked(name=name, formula=formula)
    return spec.changed(prepare=(*spec.prepare, step), risk_columns=(*spec.risk_columns, name))
