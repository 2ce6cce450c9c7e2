"""An outcome that is a time to an event: its status, its time and its horizon."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from dashboard_core.api import CHARTS
from dashboard_core.charts.theme import Palette
from dashboard_core.outcomes.task import Target
from dashboard_core.outcomes.times import DAYS_IN, too_few_reach, unit_of, usual_event, with_time
from dashboard_core.phrases import counted, quoted
from dashboard_core.spec import Outcome
from dashboard_core.tables.over_time import incidence_table
from dashboard_ui import workspace
from dashboard_ui.design import draft
from dashboard_ui.design.starting_points import levels
from dashboard_ui.widgets.bound import bound, including
from dashboard_ui.widgets.text import literal

Save = Callable[[Outcome], None]
COMPETING_HELP = (
    "After these the event can no longer happen, as with death from another cause. They count as no event. "
    "Treating them as censored would overstate the risks."
)
HORIZON_HELP = "Models predict the risk of the event by this time. Choose one that matters, and that many people reach."


def status(key: str, outcome: Outcome, save: Save) -> None:
    """A level has one meaning, so giving it another takes away the first."""
    found = levels(draft.cohort(), outcome.column)
    event = _event(outcome)

    def give(meaning: str, value: Any) -> None:
        taken = [value] if meaning == "event" else value
        rest = {
            name: [each for each in getattr(outcome, name) if each not in taken] for name in ("competing", "censored")
        }
        save(outcome.changed(**{**rest, meaning: value}))

    key, others = f"{key}.{outcome.column}", [level for level in found if level != event]
    how: dict[str, Any] = {"options": including(found, event), "index": None, "placeholder": "Which is the event?"}
    bound(st.selectbox, "Event level", f"{key}.event", event, partial(give, "event"), **how)
    how = {"options": including(others, *outcome.competing), "select_all": False, "placeholder": "None"}
    bound(
        st.multiselect,
        "Competing events",
        f"{key}.competing",
        [*outcome.competing],
        partial(give, "competing"),
        help=COMPETING_HELP,
        **how,
    )
    if outcome.censored or len(found) > 2 or not _is_plain_status(outcome):
        how |= {"options": including(others, *outcome.censored), "placeholder": "The level left over"}
        tip = "These mean only that follow-up ended: the person may have had the event later."
        bound(
            st.multiselect,
            "Censored",
            f"{key}.censored",
            [*outcome.censored],
            partial(give, "censored"),
            help=tip,
            **how,
        )


def timing(key: str, outcome: Outcome, save: Save) -> None:
    cohort = draft.cohort()

    def change_unit(unit: str | None) -> None:
        # Between dates the unit is a choice, and the horizon stays the same moment.
        scale = DAYS_IN[unit_of(cohort, outcome)] / DAYS_IN[unit or "days"] if outcome.start else 1
        save(outcome.changed(time_unit=unit, horizon=float(f"{(outcome.horizon or 0) * scale:.6g}")))

    def change(field: str, value: Any) -> None:
        save(outcome.changed(**{field: value}))

    with st.container(horizontal=True):
        options = including((name for name in draft.columns("number", "date") if name != outcome.column), outcome.time)
        tip = "The time from the start of follow-up to the event or the last contact; or the date of that."
        choose = lambda name: save(with_time(cohort, outcome, name))  # noqa: E731
        bound(st.selectbox, "Time, or end date", f"{key}.time", outcome.time, choose, options=options, help=tip)
        if outcome.start:
            options = including((name for name in draft.columns("date") if name != outcome.time), outcome.start)
            bound(st.selectbox, "Start date", f"{key}.start", outcome.start, partial(change, "start"), options=options)
        how: dict[str, Any] = {"format": "%g", "step": 1.0, "help": HORIZON_HELP}
        bound(st.number_input, "Horizon", f"{key}.horizon", outcome.horizon, partial(change, "horizon"), **how)
        how = {"options": list(DAYS_IN), "index": None, "placeholder": "Not stated"}
        bound(st.selectbox, "Unit of time", f"{key}.unit", unit_of(cohort, outcome) or None, change_unit, **how)


def summary(outcome: Outcome, target: Target) -> None:
    """Where everyone stands at the horizon, and the curve that helps to choose it. It takes no sampling weights."""
    rows = np.flatnonzero(target.labels >= 0)
    observed = target.observed(rows)
    if not rows.size or (follow_up := observed.follow_up) is None:
        st.warning("No row has both a status and a time.", icon=":material/help:")
        return
    by_then = (
        f"By {literal(follow_up.words())}, **{follow_up.event.sum():,}** of {counted(rows.size, 'row')} have the event"
    )
    too_late = too_few_reach(observed.sampling)
    parts = [by_then + ("." if too_late else f", a risk of **{observed.class_shares[1]:.1%}** allowing for censoring.")]
    if follow_up.competed.any():
        parts.append(f"{follow_up.competed.sum():,} have a competing event first.")
    left_over = [
        each for each in levels(draft.cohort(), outcome.column) if each not in (_event(outcome), *outcome.competing)
    ]
    which = f" (status {literal(quoted(left_over))})" * bool(left_over)
    censored, reached = follow_up.censored_early.sum(), follow_up.reached_horizon.sum()
    parts.append(f"{censored:,} are censored earlier{which}, and {reached:,} reach it event-free.")
    if missing := int(draft.cohort().kept.sum()) - rows.size:
        parts.append(f"{counted(missing, 'row')} without a status or a time will be left out.")
    st.markdown(" ".join(parts))
    if too_late:
        st.warning(literal(too_late), icon=":material/schedule:")
    entry, memo = CHARTS["cumulative_incidence"], workspace.current().memo
    table = memo(("incidence", outcome), lambda: incidence_table(observed.sampling))
    drawn = memo(("incidence chart", outcome), lambda: entry.draw(table, Palette()))
    with st.expander("Events over time, and numbers at risk", True, type="compact", key="design.outcomes.curve"):
        st.caption(entry.reading)
        st.plotly_chart(drawn, key="design.outcomes.incidence", config={"displayModeBar": False}, alt=entry.title)


def _event(outcome: Outcome) -> str | None:
    return usual_event(levels(draft.cohort(), outcome.column), outcome) if outcome.event is None else outcome.event


def _is_plain_status(outcome: Outcome) -> bool:
    """0 and 1, or no and yes, which need no more said."""
    return usual_event(levels(draft.cohort(), outcome.column), outcome) is not None
