"""What to predict from."""

import pandas as pd
import streamlit as st

from dashboard_core.checks import usable
from dashboard_core.errors import InputError
from dashboard_core.phrases import counted
from dashboard_core.spec import StudySpec
from dashboard_ui import workspace
from dashboard_ui.design import checks, draft, edits
from dashboard_ui.design.conditions import conditions
from dashboard_ui.widgets.bound import bound, including
from dashboard_ui.widgets.text import literal

MOST_WARNINGS = 5


def is_emptied() -> bool:
    return any(index < len(draft.spec().predictor_sets) for index in workspace.current().setup.emptied)


def show() -> None:
    index = draft.choose_entry("predictor_sets", "predictor set")
    spec, part = draft.spec(), draft.Part.at("predictor_sets", index)
    entry = spec.predictor_sets[index]
    reasons = _left_out(spec)
    refused = set.intersection(*(set(usable.refused(draft.cohort(), spec, outcome)) for outcome in spec.outcomes))
    aside = edits.put_aside(spec)
    by_default = [name for name in draft.columns() if name not in reasons]
    chosen = [] if index in workspace.current().setup.emptied else list(entry.columns or by_default)
    chosen = [name for name in chosen if name not in aside]

    def save(picked: list[str]) -> None:
        names = _with_pasted_lists(picked, chosen, replace=not entry.columns)
        mine, new = workspace.current(), edits.with_values(draft.spec(), part.paths, {"columns": names})
        new = new.changed(answers=[each for each in new.answers if each.column not in aside.intersection(names)])
        new = edits.with_names_following(draft.spec(), new)
        emptied = mine.setup.emptied - {index} if names else mine.setup.emptied | {index}
        mine.set_up(mine.setup.changed(draft=new if names else mine.draft, emptied=emptied))

    bound(
        st.multiselect,
        f"Predictors ({len(chosen):,})",
        part.key("columns"),
        chosen,
        save,
        options=including(by_default, *chosen),
        accept_new_options=True,
        select_all=True,
        placeholder="Choose columns, or paste their names with commas between them",
    )
    st.caption(
        "Keep only what is known at the moment of prediction. To use a list of your own, paste it here and press Enter."
    )
    checked = {each.column for each in checks.found_in(spec)}
    for name in [name for name in chosen if name in reasons and name not in checked][:MOST_WARNINGS]:
        st.warning(f"**{literal(name)}** is a predictor, although {literal(reasons[name])}.", icon=":material/warning:")
    if absent := {name: reason for name, reason in reasons.items() if name not in chosen}:
        with st.expander(f"{counted(len(absent), 'column')} left out, and why", type="compact", key="design.left_out"):
            st.dataframe(pd.DataFrame(absent.items(), columns=["Column", "Why"]), hide_index=True)
            if allowed := [
                name for name in absent if name not in refused and name in draft.columns("number", "category")
            ]:
                how = {"options": allowed, "index": None, "placeholder": "Choose a column", "width": 400}
                bound(st.selectbox, "Put one back", part.key("back"), None, lambda name: save([*chosen, name]), **how)
    with st.expander("Name, conditions and more predictor sets", type="compact", key="design.predictors.more"):
        draft.name_entry("predictor_sets", index, "Predictor set's name")
        st.caption("Use this set only for people who meet all these conditions, such as being alive on day 7:")
        conditions(part.key("filters"), entry.filters, lambda filters: part.set(filters=filters))
        copy = {**entry.model_dump(), "name": edits.made_name(spec, entry)}
        draft.add_or_remove("predictor_sets", index, "predictor set", copy)


def _left_out(spec: StudySpec) -> dict[str, str]:
    """Columns that some outcome leaves out by default. An outcome that is not yet well defined has its own message."""
    reasons: dict[str, str] = {}
    for outcome in spec.outcomes:
        try:
            reasons = usable.left_out(draft.cohort(), spec, outcome) | reasons
        except InputError:
            reasons = usable.refused(draft.cohort(), spec, outcome) | reasons
    return reasons


def _with_pasted_lists(picked: list[str], before: list[str], replace: bool) -> list[str]:
    """A pasted list takes the place of the default predictors, and adds to a choice that the user has made."""
    cohort = draft.cohort()
    typed = [item for item in picked if item not in cohort.frame and item not in before]
    pasted = [cohort.column(name, "The list").name for text in typed for name in edits.listed(text)]
    kept = [] if pasted and replace else [item for item in picked if item not in typed]
    return including(kept, *pasted)
