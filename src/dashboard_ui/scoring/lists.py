"""A scored file: what was amiss, its risks, and whom to invite."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import streamlit as st

from dashboard_core.api import column_warning
from dashboard_core.arrays import Flags
from dashboard_core.checks.finding import Finding
from dashboard_core.evaluation.views import ClassView
from dashboard_core.phrases import counted
from dashboard_core.scoring.case_mix import mix_of, problems_of
from dashboard_core.scoring.matching.answers import questions_among, settled
from dashboard_core.scoring.matching.file import Matched, SecondFile
from dashboard_core.scoring.matching.questions import column_questions, value_findings
from dashboard_core.scoring.matching.repeats import identifier_in
from dashboard_core.scoring.matching.survey import Use
from dashboard_core.scoring.risks import Scored, needs_of, predictors_of, score_rows, use_of
from dashboard_core.screening.invitations import Ranked, repeats_on_a_list, subgroups_of, use_for_a_list
from dashboard_core.stats.groups import NOTABLE_SMD
from dashboard_core.study.model_file import NamedModel
from dashboard_core.wording import workbook
from dashboard_ui import workspace
from dashboard_ui.frame import navigation
from dashboard_ui.results import show
from dashboard_ui.results.choosers import CHOOSER_WIDTH
from dashboard_ui.scoring.matching import MatchingStep
from dashboard_ui.scoring.records import RECORDS, Records, take_records
from dashboard_ui.screening.plans import TYPED_FOR_A_LIST, Planned
from dashboard_ui.widgets.bound import attempt, bound
from dashboard_ui.widgets.downloads import download
from dashboard_ui.widgets.remembered import remembered, remembered_value
from dashboard_ui.widgets.text import literal
from dashboard_ui.workspace import memory

PREVIEWED = 100
MOST_NAMED = 5
# Of the predictors, for the grouping that is shown first.
MOST_COMPARED = 60
ABOUT = "Upload records with the model's predictors, one row a person. They need no outcome."


class Checked(NamedTuple):
    """A file with no open question. `left_off` are the repeated rows that no list takes."""

    matched: Matched
    person: str | None
    left_off: Flags
    has_notes: bool


class Taken(NamedTuple):
    step: MatchingStep
    checked: Checked
    scored: Scored
    ranked: Ranked
    has_warning: bool


def take_and_rank(
    models: Sequence[NamedModel], view: ClassView, at_least: int | None, with_study: bool
) -> Taken | None:
    """Asks for the records, and any questions about them. Trial screening and Score people share the one file."""
    kept = memory.current() if with_study else memory.Memory()
    if (records := take_records(kept, RECORDS, "Records to score", ABOUT)) is None:
        return None
    purpose = tuple(each.model for each in models)
    step = MatchingStep(RECORDS, records, needs_of(models), use_of(models), purpose, with_study)
    if (checked := step.settle(partial(_examine, step.use))) is None:
        return None
    keep = _choose_kept(records, step.file.headers, checked.person)
    with st.spinner("Scoring"):
        risks = records.latest("risks", step.key, lambda: score_rows(models, step.file, checked.matched))
        scored = records.latest(
            "scored", (risks, keep), lambda: replace(risks, kept=step.file.as_typed(keep) if keep else risks.kept)
        )
        ranked = records.latest(
            "ranked", (scored, view, at_least), lambda: Ranked.of(scored.take(~checked.left_off), view, at_least)
        )
    return Taken(step, checked, scored, ranked, _checks(records, scored))


def is_settled(taken: Taken, view: ClassView, at_least: int | None, threshold: float) -> bool:
    """Asks any question that matters only at this threshold."""
    step, checked, scored, ranked, _ = taken
    if not checked.has_notes:
        return True
    use = use_for_a_list(scored.models, view, at_least, threshold)
    found = step.records.latest(
        "at threshold", (ranked, threshold), lambda: value_findings(step.file, checked.matched, use)
    )
    if questions := questions_among(found):
        st.markdown("At this threshold, the list depends on a rare level.")
        step.show(questions, "list")
    return not questions


def score_a_file(
    models: Sequence[NamedModel],
    view: ClassView,
    at_least: int | None,
    planned: Callable[[Records, Ranked], Planned | None],
    with_study: bool,
) -> None:
    if (taken := take_and_rank(models, view, at_least, with_study)) is None:
        return
    if len(models) == 1:
        downloads(taken.scored.risks, len(taken.scored), "risks", "Everyone's risks")
    st.subheader("Invitation list", anchor=False)
    records = taken.step.records
    plan = planned(records, taken.ranked)
    threshold = _choose_threshold(taken.ranked, plan)
    if threshold is not None and is_settled(taken, view, at_least, threshold):
        _invitations(records, plan.ranked if plan else taken.ranked, threshold)


def _examine(use: Use, file: SecondFile) -> tuple[Checked, list[Finding]]:
    settled(column_questions(file))
    matched, person = file.whole(), identifier_in(file)
    found, (left_off, questions) = value_findings(file, matched, use), repeats_on_a_list(file, matched, person)
    return Checked(matched, person, left_off, bool(found)), [*found, *questions]


def _choose_kept(records: Records, headers: Sequence[str], person: str | None) -> tuple[str, ...]:
    keep = [name for name in ([person] if records.keep is None else records.keep) if name and name in headers]
    label = "Columns to carry into the downloads, such as identifiers"
    bound(st.multiselect, label, "scoring.keep", keep, records.carry, options=headers, width=720)
    return tuple(keep)


def _checks(records: Records, scored: Scored) -> bool:
    """Whether it gave a warning."""
    mix, problems = records.latest("checks", scored, lambda: (mix_of(scored), problems_of(scored)))
    noted, shifted = int((scored.notes != "").sum()), mix["predictor"][mix["smd"] >= NOTABLE_SMD]
    st.subheader(f"{counted(len(scored), 'record')} scored", anchor=False)
    if warning := column_warning(predictors_of(scored.models), scored.flaws, len(scored)):
        st.warning(literal(warning), icon=":material/warning:")
    if noted:
        with st.expander(f"{counted(noted, 'record has', 'records have')} a note"):
            if len(problems):
                show.frame(problems, "problems")
            _preview(scored.beside({})[scored.notes != ""].head(PREVIEWED))
    differs = f"differs from training in {_named(shifted.tolist())}" if len(shifted) else "is close to that in training"
    with st.expander(f"The case mix {differs}"):
        st.caption(
            f"A standardised mean difference (SMD) of {NOTABLE_SMD} or more is worth a look: the PPV and "
            "calibration may not carry over. A category is shown by the level whose share moved most."
        )
        show.frame(mix, "case_mix")
    return bool(warning)


def _choose_threshold(ranked: Ranked, planned: Planned | None) -> float | None:
    """A plan that is out of reach gives none, so there is no list until one is typed."""
    start = float(f"{np.nan_to_num(np.nanmean(ranked.scores)):.2g}") if planned is None else planned.threshold
    if planned and planned.warning:
        st.warning(literal(planned.warning), icon=":material/warning:")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        label, key = "Invite at a risk of at least, %", f"{TYPED_FOR_A_LIST}{start}"
        how = {"min_value": 0.0, "max_value": 100.0, "step": 0.5, "format": "%.10g", "width": CHOOSER_WIDTH}
        per_cent = remembered_value(st.number_input, label, key, start and round(100 * float(start), 8), **how)
        threshold = None if per_cent is None else round(per_cent / 100, 10)
        if planned is None:
            st.caption("It starts at the mean risk in this file. A trial plan gives a better one.", width="content")
            if workspace.current().study:
                navigation.link("trial_screening", "Plan the trial →")
        elif threshold == start or start is None:
            st.caption(literal(planned.words))
        else:
            st.caption(f"**This list is not the plan's.** {literal(planned.words)}")
            st.button("Use the plan's", on_click=attempt, args=(memory.current().set, key, None), type="tertiary")
    return threshold


def _invitations(records: Records, ranked: Ranked, threshold: float) -> None:
    invited, scored = ranked.flagged(threshold).size, ranked.scored
    order = "highest risk first" + " within each group" * bool(ranked.note)
    st.markdown(
        f"**{counted(invited, 'person', 'people')}** ({invited / len(scored):.1%} of the file), {order}. "
        f"Your other eligibility criteria are not applied. {literal(ranked.note)}"
    )
    if not invited:
        return
    downloads(lambda: ranked.invitations(threshold), invited, "invitations", "Invitation list")
    _preview(ranked.invitations(threshold, PREVIEWED))
    st.subheader("Who is on the list", anchor=False)
    columns = dict([*scored.kept.items(), *scored.people.items()])

    def make_up(by: str) -> pd.DataFrame:
        return ranked.make_up(threshold, records.latest(f"groups by {by}", scored, lambda: subgroups_of(columns[by])))

    def unevenness(by: str) -> float:
        table = make_up(by)
        return abs(table["share_of_list"] - table["share_of_file"]).sum()

    usual = records.latest("most uneven", ranked, lambda: max(scored.people.columns[:MOST_COMPARED], key=unevenness))
    about = "Any predictor, or any column carried into the downloads."
    by = remembered(st.selectbox, "By", "make-up", list(columns), usual, width=CHOOSER_WIDTH, help=about)
    show.frame(make_up(by), "make_up")


def downloads(make: Callable[[], pd.DataFrame], rows: int, name: str, label: str) -> None:
    with st.container(horizontal=True):
        show.download(make, name, label, key=f"scoring.{name}.csv")
        if rows <= workbook.MOST_ROWS:
            download(
                f"{label} (Excel)",
                lambda: workbook.workbook_bytes({"People": make()}),
                file_name=f"{name}.xlsx",
                type="tertiary",
                help="Excel strips leading zeros from identifiers in a CSV file. This keeps them.",
            )


def _preview(table: pd.DataFrame) -> None:
    titles = {"rank": "Rank", "row": "Row"}
    columns: dict[str, Any] = {name: st.column_config.Column(title, width=60) for name, title in titles.items()}
    columns["note"] = st.column_config.Column("Note", width="large")
    for name, title in {
        "risk": "Risk",
        "consensus_score": "Consensus score",
        "group_threshold": "Its threshold",
    }.items():
        columns[name] = st.column_config.NumberColumn(title, format="percent", step=0.001)
    columns |= {"quota_group": "Group", "why_thresholds_differ": None}
    st.dataframe(
        table.astype({"note": "str"}), hide_index=True, column_config=columns, height=min(len(table), 7) * 35 + 38
    )
    if len(table) == PREVIEWED:
        st.caption(f"The first {PREVIEWED} are shown.")


def _named(names: Sequence[str]) -> str:
    more = len(names) - MOST_NAMED
    return literal(", ".join(names[:MOST_NAMED])) + (f" and {more} more" if more > 0 else "")
