"""The tab that gives a regression its curves and interactions, and trains it as a new model of the design."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from dashboard_core.errors import InputError
from dashboard_core.evaluation.results import Results
from dashboard_core.learners.model import Model
from dashboard_core.phrases import counted
from dashboard_core.scoring.labels import HEADINGS
from dashboard_core.spec import Candidate, Recipe
from dashboard_core.tables.rows import COUNTS
from dashboard_core.wording.words import label_of
from dashboard_ui import workspace
from dashboard_ui.final.choosing import METHOD
from dashboard_ui.results import show
from dashboard_ui.widgets.bound import attempt, bound
from dashboard_ui.widgets.text import literal
from dashboard_ui.workspace import memory

SHAPES = {0: "Straight line", 3: "Spline, 3 knots", 4: "Spline, 4 knots", 5: "Spline, 5 knots"}
MOST_NUMBERS = 60
GAINS = ("auc_difference", "brier_difference")
SUFFIX = ", specified"


def can_specify(results: Results) -> bool:
    (fit,) = results.fits
    is_designed = fit.candidate in results.study.spec.candidates and results.task.method != "external"
    return is_designed and fit.model.learner.family == "regression"


def specify(results: Results) -> None:
    (fit,), kept = results.fits, memory.current()
    assert fit.candidate is not None
    key, as_fitted = f"{memory.OF_THIS_STUDY}terms.{fit.name}", _as_fitted(fit.candidate.recipe, fit.model)
    recipe: Recipe = kept.get(key, Recipe, as_fitted)
    recipe = recipe.changed(knots=as_fitted.knots | recipe.knots)

    def save(**changes: object) -> None:
        kept.set(key, recipe.changed(**changes).model_dump(mode="json"))

    st.markdown(
        "Choose each term from what is known of the subject, not from the results. A spline lets an effect bend, and "
        "an interaction lets one predictor's effect depend on another."
    )
    widgets = f"specify.{kept.study_id}.{fit.name}"
    with st.container(horizontal=True):
        for name in as_fitted.knots:
            shape = partial(lambda name, count: save(knots=recipe.knots | {name: count}), name)
            look = {"options": list(SHAPES), "format_func": SHAPES.get, "width": 200}
            bound(st.selectbox, literal(name), f"{widgets}.knots.{name}", recipe.knots[name], shape, **look)
    _interactions(recipe, [each.name for each in fit.model.inputs], widgets, save)
    with st.container(horizontal=True, vertical_alignment="center"):
        is_new = recipe != as_fitted
        retraining: dict[str, Any] = {"on_click": attempt, "args": (_train, results, fit.candidate, recipe)}
        st.button("Fit this model", type="primary", disabled=not is_new, **retraining)
        if is_new:
            st.button("Undo these changes", type="tertiary", on_click=attempt, args=(kept.set, key, None))
            st.caption("It is added to the design, and tested like the others. The present study is kept.")
        else:
            st.caption(f"These are the model's terms now: {counted(len(fit.model.terms), 'column')} in all.")
    _against_its_origin(results)


def _as_fitted(recipe: Recipe, model: Model) -> Recipe:
    """With the shape that each number has in the model written out. A square has no place in that, so it stays."""
    assert model.recipe is not None
    curved = {term.predictor for term in model.terms if term.curved and not term.partner}
    knots = {
        each.name: len(coding.knots) * (each.name in curved)
        for each, coding in zip(model.recipe.inputs, model.recipe.codings, strict=True)
        if coding.terms and coding.table is None and not each.is_binary
    }
    shown = {name: count for name, count in list(knots.items())[:MOST_NUMBERS] if count in SHAPES}
    return recipe.changed(knots=recipe.knots | shown)


def _interactions(recipe: Recipe, names: list[str], widgets: str, save: Callable[..., None]) -> None:
    def add() -> None:
        pair = [st.session_state[f"{widgets}.{side}"] for side in ("first", "second")]
        save(interactions=[*recipe.interactions, pair])
        st.session_state.update({f"{widgets}.first": None, f"{widgets}.second": None})

    with st.container(horizontal=True, vertical_alignment="bottom"):
        look: dict[str, Any] = {"index": None, "placeholder": "Choose a predictor", "width": 200}
        first = st.selectbox("Interaction of", names, key=f"{widgets}.first", **look)
        second = st.selectbox("With", names, key=f"{widgets}.second", **look)
        st.button("Add interaction", disabled=not (first and second), on_click=attempt, args=(add,))
    with st.container(horizontal=True):
        for place, pair in enumerate(recipe.interactions):
            without = partial(save, interactions=[each for each in recipe.interactions if each != pair])
            removing: dict[str, Any] = {
                "icon": ":material/close:",
                "help": "Remove it",
                "on_click": attempt,
                "args": (without,),
            }
            st.button(literal(" × ".join(pair)), key=f"{widgets}.remove.{place}", **removing)


def _train(results: Results, candidate: Candidate, recipe: Recipe) -> None:
    """The plain model stays in the design, to be compared with. A specified one is changed where it stands."""
    mine, spec = workspace.current(), results.study.spec
    if not (mine.card and mine.card.setup):
        raise InputError("This study's cohort is not here to train on. Open the study again.")
    if mine.is_training:
        raise InputError("A study is training. Fit this model when it has finished.")
    name = candidate.name if candidate.name.endswith(SUFFIX) else label_of(candidate.name) + SUFFIX
    settings = {key: values for key, values in candidate.settings.items() if key != "curves"}
    others = [each for each in spec.candidates if each.name != name]
    spec = spec.changed(candidates=[*others, candidate.changed(name=name, recipe=recipe, settings=settings)])
    before = memory.current()
    mine.set_up(mine.card.setup.with_parts(draft=spec, steps=spec.prepare))
    mine.train(spec)
    before.set(f"{memory.OF_THIS_STUDY}terms.{candidate.name}", None)
    # The outcomes are the same, so the user's words for them still hold.
    memory.current().update({**before.starting(HEADINGS), METHOD: name, "tab.final_model": "Specify"})


def _against_its_origin(results: Results) -> None:
    (name,) = results.models
    origins = [fit.name for fit in results.study.fits_of(results.task) if label_of(fit.name) + SUFFIX == name]
    if origins:
        table = show.numbers("comparison", results.only(origins[0], name), reference=origins[0], metrics=GAINS)
        title = f"What it gains over {label_of(origins[0])}, in those tested"
        show.frame(table, "comparison", title, without=("model", "reference", "p_value", *COUNTS))
