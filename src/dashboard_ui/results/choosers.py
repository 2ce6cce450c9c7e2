"""The task, class and models that a visitor is looking at, kept with the study."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from dashboard_core.api import Study
from dashboard_core.evaluation.results import Results
from dashboard_core.evaluation.views import class_views
from dashboard_core.outcomes.task import Task
from dashboard_core.spec.tasks import cohort_name
from dashboard_core.stats.net_benefit import highest_useful_threshold, threshold_grid
from dashboard_core.tables.classification import usual_threshold
from dashboard_core.tables.tested import event_words, tested_words, weighting
from dashboard_core.wording.words import label_of, number_words
from dashboard_ui import workspace
from dashboard_ui.frame import navigation
from dashboard_ui.widgets.bound import bound
from dashboard_ui.widgets.remembered import recalled, remembered, remembered_all_but
from dashboard_ui.widgets.text import literal
from dashboard_ui.workspace import memory

TASK_PARTS = {"outcome": "Outcome", "predictor_set": "Predictors", "cohort": "Cohort"}
CHOOSER_WIDTH = 250
THRESHOLDS = (0.0001, 0.999)


def choose_results(*, classes: bool = True, or_worse: bool = True, models: bool = True) -> Results:
    """Draws the choosers and says who was tested. With nothing to show, it says what to do next and ends the page."""
    study = require_study()
    with st.container(horizontal=True):
        task = choose_task(study)
        results = Results.of(study, task, class_name=choose_class(task, or_worse) if classes else None)
        if models and len(results.models) > 1:
            results = _choose_models(results)
    if not results.models:
        _explain_no_models(study, task)
        st.stop()
    mine = workspace.current()
    named = f"Study **{literal(mine.card.name)}** · " if len(mine.cards) > 1 and mine.card else ""
    st.caption(named + who_was_tested(results))
    return results


def require_study() -> Study:
    mine = workspace.current()
    if mine.study is None:
        others = "No study is on show. Choose one under the menu, or train a new one."
        st.info(others if mine.cards else "There are no results yet.", icon=":material/info:")
        if mine.cohort is None:
            navigation.link("start", "Try a sample, or open a saved study →")
            navigation.link("cohort", "Upload your own cohort →")
        else:
            navigation.link("train", "Choose an outcome and train models →")
        st.stop()
    return mine.study


def require_risks(results: Results) -> None:
    """Ends a page that has no meaning for scores that only rank people."""
    if not results.risk_models:
        st.info(
            "This page needs risks between 0 and 1, and these scores only rank people. "
            "A model trained with a score as its predictor turns it into a risk.",
            icon=":material/info:",
        )
        navigation.link("train", "Train a model →")
        st.stop()


def choose_task(study: Study) -> Task:
    """A box for each part in which the tasks differ. Until the visitor chooses, it is the first task with a model."""
    tasks = sorted(study.tasks, key=lambda task: not study.fits_of(task))
    for part, label in TASK_PARTS.items():
        if len({getattr(task.key, part) for task in study.tasks}) > 1:
            names = list(dict.fromkeys(getattr(task.key, part) for task in study.tasks if task in tasks))
            name = remembered(st.selectbox, label, part, names, getattr(tasks[0].key, part), width=CHOOSER_WIDTH)
            tasks = [task for task in tasks if getattr(task.key, part) == name]
    return tasks[0]


def choose_class(task: Task, or_worse: bool = True) -> str:
    names = [view.name for view in class_views(task.target, or_worse)]
    if len(names) == 1:
        return names[0]
    explanation = "The class that counts as the event, against all the rest."
    last = task.target.classes[-1]
    return remembered(st.selectbox, "Class", "class", names, last, width=CHOOSER_WIDTH, help=explanation)


def choose_model(results: Results, names: Sequence[str] = (), label: str = "Model", key: str = "model") -> str:
    """One of `names`, or of the models being shown."""
    names = names or results.models
    default = results.reference if results.reference in names else names[0]
    return remembered(st.selectbox, label, key, names, default, format_func=label_of, width=CHOOSER_WIDTH)


def choose_threshold(results: Results) -> float:
    """On a grid that suits the prevalence. Each outcome and class remembers its own."""
    grid = threshold_grid(highest_useful_threshold(results.prevalence)).tolist()
    options = sorted({*grid, usual_threshold(results), *(tenth / 10 for tenth in range(1, 10))})
    label = "Flag people whose risk is at least"
    return percent_slider(label, "threshold", results, options, usual_threshold(results))


def threshold_chosen(results: Results) -> float | None:
    """Nothing, until the visitor moves it."""
    return recalled(_of_event("threshold", results), None, *THRESHOLDS)


def _of_event(key: str, results: Results) -> str:
    return f"{key} {results.task.key.outcome} {results.event_view.name}"


def percent_slider(label: str, key: str, results: Results, options: Sequence[float], default: float) -> float:
    kept, key = memory.current(), _of_event(key, results)
    chosen: float = recalled(key, default, *THRESHOLDS)
    slide_or_type(label, f"chosen.{kept.study_id}.{key}", chosen, partial(kept.set, key), options)
    return chosen


def slide_or_type(
    label: str, key: str, share: float, save: Callable[[float], None], options: Sequence[float], help: str | None = None
) -> None:
    """A threshold, on a slider of round `options` and in a box that takes any per cent."""
    options = sorted({*options, share})
    low, high = min(options[0], THRESHOLDS[0]), max(options[-1], THRESHOLDS[1])
    limits = {"min_value": round(100 * low, 8), "max_value": round(100 * high, 8), "step": 0.5, "format": "%.10g"}
    with st.container(horizontal=True, vertical_alignment="center", gap="medium", width=620):
        bound(st.select_slider, label, key, share, save, options=options, format_func=_percent, help=help)
        bound(
            st.number_input,
            "Or type it, %",
            f"{key}.typed",
            round(100 * share, 8),
            lambda per_cent: save(round(per_cent / 100, 5)),
            width=110,
            **limits,
        )


def who_was_tested(results: Results) -> str:
    task = results.task
    parts = [f"**{literal(task.key.outcome)}**", *[literal(task.key.predictor_set)] * bool(task.predictors)]
    if conditions := [each for _, each in results.study.spec.filters(task.key)]:
        parts.append(f"only those with **{literal(cohort_name(conditions))}**")
    parts.append(tested_words(results))
    if results.view is None:
        counts = zip(task.target.classes, task.class_counts(results.rows), strict=True)
        parts.append(", ".join(f"{literal(name)} {count:,}" for name, count in counts))
    else:
        parts.append(f"event: **{literal(results.view.name)}**, in {event_words(results)}")
    if words := weighting(results.study.spec, task.key.outcome):
        parts.append(f"{literal(words)}, effective size {results.observed.sampling.effective_size():,.0f}")
    return " · ".join(parts)


def _choose_models(results: Results) -> Results:
    look = {"selection_mode": "multi", "wrap": True, "format_func": lambda name: literal(label_of(name))}
    return results.only(*remembered_all_but(st.pills, "Models shown", "hidden", results.models, **look))


def _explain_no_models(study: Study, task: Task) -> None:
    if workspace.current().is_training:
        st.info("Training is under way. Results appear here as each model finishes.", icon=":material/hourglass:")
        navigation.link("train", "Watch the training →")
        return
    st.info("No model was trained for this choice.", icon=":material/info:")
    for reason in dict.fromkeys(failure.reason for failure in study.failures if failure.task == task.key):
        st.warning(literal(reason))
    navigation.link("train", "Change the design and train again →")


def _percent(share: float) -> str:
    return number_words("threshold", share)
