"""Does it pay to ask the flagged a few questions before the test?"""

from collections.abc import Callable
from typing import Any

import streamlit as st

from dashboard_core.api import stages_in_words, two_stages
from dashboard_core.cache import remembered_for
from dashboard_core.charts import screening as charts
from dashboard_core.screening.planner import Planner
from dashboard_core.screening.stages import NO_LARGER_SET, larger_sets
from dashboard_core.wording.words import number_words
from dashboard_ui.frame import navigation
from dashboard_ui.results import show
from dashboard_ui.scoring.lists import downloads
from dashboard_ui.screening.inputs import Number
from dashboard_ui.screening.plans import InHand
from dashboard_ui.widgets.text import literal
from dashboard_ui.workspace import memory

COST = Number("Cost of a question", 0.1, 0.0, None, 0.1, "For each person asked. Asking also costs an invitation.")
RESPONSE = Number("Response, %", 60.0, 1.0, 100.0, 5.0, "The share of those asked who answer.")
AFTER = Number("Uptake after answering, %", None, 0.1, 100.0, 5.0, "People who answer are often likelier to come.")


def chosen_questions() -> tuple[float, float, float | None] | None:
    """Nothing, until the visitor has entered one of the numbers."""
    is_entered = memory.current().starting(COST.key, RESPONSE.key, AFTER.key)
    return (COST.value, RESPONSE.value, AFTER.value) if is_entered else None


def questions(hand: InHand, planner: Planner, may_list: Callable[[float], bool]) -> None:
    if not larger_sets(hand.results):
        st.info(NO_LARGER_SET, icon=":material/info:")
        navigation.link("train", "Add a predictor set →")
        return
    with st.container(horizontal=True):
        terms = COST.ask(width=170), RESPONSE.ask(width=170), AFTER.ask(width=220, placeholder="The usual uptake")
    with st.spinner("Trying pairs of thresholds"):
        table = remembered_for(planner, terms, lambda: two_stages(planner, *terms))
    is_example = hand.is_example or not chosen_questions()
    st.markdown("**With example numbers.** " * is_example + literal(stages_in_words(planner, table)))
    task: dict[str, Any] = show.task_of(hand.results)
    show.frame(table, "two_stages", **task)
    st.caption(
        "There is one line for each larger predictor set, from the start of recruitment. Those who answer are taken to "
        "be like those who do not. Waves and lists elsewhere follow the plan above."
    )
    if hand.ranked and not planner.outlook.seen and len(asking := table.iloc[1:].dropna(subset="cost")):
        first = asking.loc[asking["cost"].idxmin(), "first_threshold"]
        if may_list(first):
            label = f"Whom to ask, at {number_words('threshold', first)}"
            downloads(lambda: planner.waiting.invitations(first), planner.waiting.flagged(first).size, "to_ask", label)
    reading = "Each point has its own cheapest pair of thresholds. The bars are 95% intervals, which move together."
    title = "Cost against the number of questions"
    show.figure(charts.questions(table), table, "questions", title, reading, **task)
