"""The plan, the models side by side, and the designs."""

from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from dashboard_core.api import assumptions_in_words, plan_document, plan_in_words, progress_in_words, who_in_words
from dashboard_core.charts import screening as charts
from dashboard_core.charts.theme import Palette
from dashboard_core.evaluation.results import Results
from dashboard_core.phrases import listed
from dashboard_core.screening.answer import about_ranges, amount, chance_words, expected, yield_words
from dashboard_core.screening.enrichment import ASSUMED, labels_of
from dashboard_core.screening.planner import TOO_FEW_FLAGGED, Planner
from dashboard_core.screening.planning import side_by_side
from dashboard_core.stats.net_benefit import FEWEST_TRUE_POSITIVES
from dashboard_core.stats.screening import FEWEST_FLAGGED, Recruitment
from dashboard_core.tables.verdict import calibration_flaws
from dashboard_core.wording.words import number_words
from dashboard_ui import workspace
from dashboard_ui.frame import navigation
from dashboard_ui.results import show
from dashboard_ui.results.choosers import slide_or_type
from dashboard_ui.screening.groups import chosen_grouping
from dashboard_ui.screening.inputs import ask_endpoint, examples_in_words
from dashboard_ui.screening.plans import OWN_THRESHOLD, InHand, own_threshold
from dashboard_ui.screening.questions import chosen_questions
from dashboard_ui.widgets.bound import attempt
from dashboard_ui.widgets.downloads import download
from dashboard_ui.widgets.text import literal
from dashboard_ui.workspace import memory

COMPARED = (
    "predictor_set model threshold ppv ppv_lower ppv_upper invitations cost cost_lower cost_upper chance_of_target note"
)
DESIGNS = {
    "Test first": "Test those who come, and enrol only true cases. The smallest trial.",
    "No test": "Enrol all who come. For when a known deficiency rules out a placebo; the others dilute the effect.",
    "Stored blood": "Enrol all who come, test their stored blood at the end, and analyse the true cases.",
    "Flagged people": "Fewer people give the events needed, but the result speaks only for those at high risk.",
    "Anyone eligible": "The same trial with no screening. Both follow everyone to the horizon, for a log-rank test.",
}


def choose_threshold(planner: Planner, key: str) -> None:
    kept, usual = memory.current(), planner.recommended or 0.0

    def keep(threshold: float) -> None:
        kept.set(OWN_THRESHOLD + key, None if threshold == usual else float(threshold))

    chosen, steps = own_threshold(key), planner.curve["threshold"]
    # Thresholds far below the prevalence flag nearly everyone, and would take up much of the slider.
    options = sorted(
        {0.0, usual, chosen or 0.0, *steps[steps >= planner.held.sampling.average(planner.held.event) / 5]}
    )
    slider, reset = st.columns([4, 1], vertical_alignment="center")
    with slider:
        slide_or_type(
            "Invite people whose risk is at least",
            f"screening.threshold.{kept.study_id}.{key}",
            usual if chosen is None else chosen,
            keep,
            options if len(options) > 1 else [0.0, 1.0],
        )
    if chosen is not None:
        label = "Invite everyone" if planner.recommended is None else "Use the cheapest"
        reset.button(label, on_click=attempt, args=(keep, usual), type="tertiary", icon=":material/undo:")


def verdict(hand: InHand, planner: Planner) -> None:
    own = hand.own
    plan, words = planner.plan(own).iloc[0], literal(plan_in_words(planner, own))
    if progress := progress_in_words(planner, own):
        words = f"{words}  \n{literal(progress)}"
    if hand.is_example:
        asked = f"Enter {examples_in_words(hand.in_file)} above, or press Use these numbers."
        st.info(f"**An example. {asked}** {words}", icon=":material/edit:")
    elif not planner.outlook.wanted:
        st.success(words, icon=":material/check_circle:")
    elif planner.recommended is None:
        st.error(words, icon=":material/block:")
    elif own is None:
        st.success(f"**Recommended.** {words}", icon=":material/check_circle:")
    elif plan["chance_of_target"] >= planner.trial.chance and not plan["note"]:
        st.info(f"**Your threshold.** {words}", icon=":material/tune:")
    else:
        doubt = TOO_FEW_FLAGGED if plan["note"] == TOO_FEW_FLAGGED else ""
        st.warning(f"**Your threshold.** {words} {doubt}", icon=":material/warning:")
    lines = {"Who is reached": who_in_words(planner, own), "What it assumes": assumptions_in_words(planner, own)}
    if flaws := not hand.rule.voters and calibration_flaws(planner.people.held):
        lines["Calibration"] = (
            f"This model's risks are {listed(flaws)}. The plan goes by what they meant when held out."
        )
    st.markdown("  \n".join(f"**{title}.** {literal(line)}" for title, line in lines.items() if line))


def plan(hand: InHand, planner: Planner) -> None:
    results, own = hand.results, hand.own
    table = planner.plan(own)
    chosen, palette, model = table.iloc[0], Palette(results.study.model_names), planner.held.name
    about: dict[str, Any] = {**show.task_of(results), "model": model}
    _figures(expected(chosen), planner)
    with st.container(horizontal=True, vertical_alignment="center"):
        show.download(lambda: table, "screening_plan", "This plan", key="screening.plan")
        if not hand.is_example:
            for kind, label in {"docx": "Two pages (Word)", "html": "Two pages (HTML)"}.items():
                make = partial(plan_document, planner, kind, own, chosen_grouping(planner), chosen_questions())
                download(label, make, f"recruitment_plan.{kind}", type="tertiary")
        if own is not None or not hand.is_example:
            navigation.link("score_people", "Make the invitation list at this threshold →")
    name = "Example" if hand.is_example else "Recommended"
    marks = {} if planner.recommended is None else {name: planner.at(planner.recommended).iloc[0]}
    marks |= {} if own is None else {"Your threshold": chosen}
    left, right = st.columns(2, gap="medium")
    with left:
        gain = "needs fewer participants" if planner.follow_up else "wastes fewer tests"
        reading = (
            f"A higher threshold usually {gain}, if the flagged are invited in any order. The band is a 95% interval."
        )
        show.figure(charts.cost(planner.curve, palette, model, marks), planner.curve, "cost", "Cost", reading, **about)
    with right:
        reading = "But it flags fewer records. This is the chance that inviting all of them is enough."
        drawn = charts.chance(planner.curve, palette, model, marks, planner.trial.chance)
        show.figure(drawn, planner.curve, "chance", "Chance of the target", reading, **about)
    st.caption(
        f"The recommended threshold is the cheapest that flags at least {FEWEST_FLAGGED} held-out people, "
        f"{FEWEST_TRUE_POSITIVES} of them cases, and keeps the chance wanted. A longer list costs little if you work "
        "down it and stop at the target."
    )
    fates, reading = planner.fates(chosen["threshold"]), "Each mark is one record, if all the flagged are invited."
    show.figure(charts.fates(fates), fates, "fates", "What happens to 1,000 records", reading, **about)


def _figures(chosen: pd.Series, planner: Planner) -> None:
    labels = labels_of(bool(planner.follow_up))
    for column, (name, label) in zip(st.columns(len(labels)), labels.items(), strict=True):
        values = chosen[[name, f"{name}_lower", f"{name}_upper"]]
        value, lower, upper = (number_words(name, each) if name == "ppv" else amount(each) for each in values)
        with column.container(gap=None):
            st.metric(label, value or None)
            st.caption(f"{lower} to {upper}" if lower and upper else "")
    flagged = f"all {amount(chosen['flagged_records'])} flagged records"
    advice = f"These figures need more records than there are. Inviting {flagged}"
    if chosen["invitations"] <= chosen["flagged_records"]:
        advice = (
            f"Stopping at exactly {amount(chosen['invitations'])} invitations would reach the target only about half "
            f"the time, so {'plan for more' if planner.follow_up else 'be ready to go on'}. Inviting {flagged}"
        )
    st.caption(
        f"{about_ranges(chosen)} {advice} "
        f"would cost {amount(chosen['cost_if_all_invited'])} and {yield_words(planner, chosen)} "
        f"({amount(chosen['yield_if_all_invited_lower'])} to {amount(chosen['yield_if_all_invited_upper'])}). "
        f"If the records were just like the study's people and uptake were known, the chance from the start would be "
        f"{chance_words(chosen['chance_if_like_cohort'])}. {ASSUMED * bool(planner.follow_up)}"
    )


def comparison(results: Results, trial: Recruitment) -> None:
    key = ("side by side", results.task.key.outcome, results.task.key.cohort, results.view, trial)
    table = workspace.current().memo(key, lambda: side_by_side(results, trial))
    st.caption(
        "Each model at its own threshold, from the study's people alone, with the flagged invited in any order. Richer "
        "predictors save only if the records hold them: otherwise see Questions first. Where the intervals overlap "
        "widely, the cheapest may just be lucky."
    )
    show.frame(table, "screening_plans", without=tuple(name for name in table if name not in COMPARED.split()))


def designs(planner: Planner, threshold: float) -> None:
    table = planner.designs(threshold, ask_endpoint(bool(planner.follow_up)))
    for column, name in zip(st.columns(len(table), border=True), table["design"], strict=True):
        column.markdown(f"**{name}**  \n{DESIGNS[name]}")
    show.frame(table.assign(enough_records=table["enough_records"].map({True: "Yes", False: "No"})), "trial_designs")
    flagged = amount(planner.at(threshold)["flagged_records"].item())
    st.caption(
        f"Two equal arms, sized for the endpoint rather than the target above, at a threshold of "
        f"{number_words('threshold', threshold)}, which flags about {flagged} records. Nothing is added for drop-out."
        + ("" if planner.trial.participant_cost else " Enter the cost of a participant to compare the costs fairly.")
    )
