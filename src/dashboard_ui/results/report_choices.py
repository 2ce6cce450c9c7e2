"""What a report covers. It starts from what was chosen on the other pages."""

from contextlib import suppress

import streamlit as st

from dashboard_core.api import Study
from dashboard_core.errors import InputError
from dashboard_core.evaluation.results import Results
from dashboard_core.report.choices import Choices, subgroup_columns
from dashboard_core.report.source import main_views
from dashboard_core.robustness.external_tables import is_validation_of
from dashboard_ui import workspace
from dashboard_ui.results import conventions
from dashboard_ui.results.choosers import TASK_PARTS, threshold_chosen
from dashboard_ui.robustness.groups import choose_bands
from dashboard_ui.widgets.remembered import recalled, remembered, remembered_several, remembered_value
from dashboard_ui.widgets.text import literal
from dashboard_ui.workspace import memory
from dashboard_ui.workspace.studies import Card

Listed = list[tuple[Card, Study]]


def choose_studies(shown: Study) -> tuple[Study, tuple[Study, ...]]:
    """The study that trained the models, and its external validations, whichever of them is on show."""
    mine = workspace.current()
    if mine.is_training:
        return shown, ()
    related = mine.memo(("report.studies", *(each.id for each in mine.cards)), lambda: _related(shown))
    included = []
    for place, (card, study) in enumerate(related):
        role = "the external validation" if place else "the development study"
        key = f"{memory.OF_THIS_STUDY}report.with.{card.id}"
        if study is shown or remembered_value(st.checkbox, literal(f'Include {role} "{card.name}"'), key, True):
            included.append(study)
        elif not place:
            break
    return (included[0], tuple(included[1:])) if included else (shown, ())


def _related(shown: Study) -> Listed:
    """The development comes first."""
    mine = workspace.current()

    def opened(cards: list[Card]) -> Listed:
        found = []
        for card in cards:
            with suppress(InputError):
                found.append((card, shown if card == mine.card else mine.study_of(card.id)))
        return found

    originals = opened([mine.card] if mine.card else [])
    if shown.provenance:
        alike = opened([each for each in mine.cards if each.cohort == shown.provenance.cohort_name])
        originals = [pair for pair in alike if is_validation_of(shown, pair[1])][:1] or originals
    validations = opened([each for each in mine.cards if each.validates is not None])
    return originals + [pair for _, study in originals for pair in validations if is_validation_of(pair[1], study)]


def choose(study: Study) -> Choices:
    tasks: dict[str, str | None] = {}
    with st.container(horizontal=True):
        for part, label in TASK_PARTS.items():
            names = list(dict.fromkeys(getattr(task.key, part) for task in study.find_tasks(**tasks)))
            if len(names) > 1:
                tasks[part] = remembered(
                    st.selectbox, label, f"report.{part}", names, None, index=None, placeholder="All", width=200
                )
        each = [Results.of(study, task) for task in study.find_tasks(**tasks)]
        subgroups = _subgroups(study)
        numbers = [name for name in subgroups if study.cohort.column(name).kind == "number"]
        bands = [(name, choose_bands(name, literal(f"Cut {name} at"))) for name in numbers]
        thresholds = _thresholds(each)
    with st.expander("Conventions", type="compact"), st.container(horizontal=True, gap="large"):
        interval, slope = conventions.auc_interval(each[0]), conventions.slope_method(each[0])
    cuts = tuple((name, at) for name, at in bands if at)
    return Choices(
        **tasks, subgroups=subgroups, thresholds=thresholds, bands=cuts, auc_interval=interval, slope_method=slope
    )


def _subgroups(study: Study) -> tuple[str, ...]:
    columns = workspace.current().memo(("report.columns", study), lambda: subgroup_columns(study))
    looked_at = [name for name in columns if name == recalled("subgroups.by", "") or recalled(f"bands.{name}", "")]
    look = {"placeholder": "None", "help": "Performance is reported in each group of these columns.", "width": 300}
    return tuple(remembered_several(st.multiselect, "Subgroups by", "report.subgroups", columns, looked_at, **look))


def _thresholds(each: list[Results]) -> tuple[float, ...]:
    """One outcome's threshold may not suit another, so the other pages' choice is taken up only if all agree."""
    chosen = {threshold_chosen(viewed) for results in each for viewed in main_views(results)}
    at_first = f"{100 * only:.10g}" if len(chosen) == 1 and (only := chosen.pop()) else ""
    explanation = "Per cents with commas between them, such as 7.5, 20. Subgroups use the first."
    look = {"placeholder": "The prevalence, and 50", "help": explanation, "width": 240}
    typed = remembered_value(st.text_input, "Flag people at these risks, %", "report.flag at", at_first, **look)
    with suppress(ValueError):
        shares = [round(float(part) / 100, 10) for part in typed.replace(",", " ").replace("%", " ").split()]
        if all(0 < share < 1 for share in shares):
            return tuple(dict.fromkeys(shares))
    raise InputError("Risks are per cents above 0 and below 100, with commas between them, such as 7.5, 20.")
