"""Making a model file from a study, with nothing in it that describes one patient."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from dashboard_core.errors import InputError
from dashboard_core.evaluation.results import Results, class_views
from dashboard_core.learners import model_label
from dashboard_core.learners.model import Model
from dashboard_core.outcomes.task import Task
from dashboard_core.recipes import impute
from dashboard_core.recipes.categories import FEWEST_IN_A_LEVEL
from dashboard_core.recipes.coding import Coding
from dashboard_core.recipes.inputs import Input
from dashboard_core.spec import Reading
from dashboard_core.study.model_file import WITHHELD_LEVEL, ModelSet, NamedModel, Result, write_model_file
from dashboard_core.study.study import Study
from dashboard_core.tables.performance import performance

# A short list of levels is a set of answers. A long one may be places, codes or people.
MOST_LEVELS_NAMED = 12
METRICS = ("auc", "observed_share", "calibration_intercept", "calibration_slope", "brier", "log_loss")


def shareable(study: Study, patient_data: bool = False) -> ModelSet:
    """With `patient_data`, models that hold training rows and the names of rare levels go in too."""
    everything = ModelSet.of(study)
    if not everything.models:
        raise InputError("The study has no fitted model to put in a model file. Train one first.")
    holding = dict.fromkeys(model_label(each.name) for each in everything.models if each.model.holds_rows)
    chosen = [each for each in everything.models if patient_data or not each.model.holds_rows]
    if not chosen:
        raise InputError("Every model here holds training rows. Train another kind, or opt in to sharing patient data.")
    rare = dict.fromkeys(
        f'"{predictor.name}"'
        for each in chosen
        for predictor in each.model.inputs
        if rare_levels(predictor, each.trained_on)
    )
    notes = []
    if holding and not patient_data:
        notes.append(f"Left out because they hold training rows: {', '.join(holding)}.")
    if rare and not patient_data:
        notes.append(
            f"Levels of {', '.join(rare)} that fewer than {FEWEST_IN_A_LEVEL} training people had are withheld. "
            "People who have them are scored as having an unseen level, with a note."
        )
    tasks = {task.key: task for task in study.tasks}
    models = tuple(
        replace(
            each,
            model=each.model if patient_data else _without_rare_levels(each.model, each.trained_on),
            reading=_for_predictors(each),
            results=_results(study, tasks[each.task], each.name),
        )
        for each in chosen
    )
    return replace(
        everything, models=models, holds_patient_data=patient_data and bool(holding or rare), notes=tuple(notes)
    )


def save_models(study: Study, path: str | Path, patient_data: bool = False) -> ModelSet:
    """Writes the model file, and gives what went into it."""
    models = shareable(study, patient_data)
    write_model_file(models, path)
    return models


def _for_predictors(named: NamedModel) -> Reading:
    """Corrections to other columns, and orders of levels, may quote the file and play no part in scoring."""
    given = named.reading.columns
    columns = {each.name: given[each.name].changed(levels=()) for each in named.model.inputs if each.name in given}
    return named.reading.changed(columns=columns)


def _results(study: Study, task: Task, name: str) -> tuple[Result, ...]:
    results = Results.of(study, task, [name])
    return tuple(
        Result(view.name, row.metric, row.estimate, row.lower, row.upper, row.n)
        for view in class_views(task.target)
        for row in performance(results.viewing(view), METRICS).itertuples()
    )


def rare_levels(predictor: Input, people: int) -> list[int]:
    """The places of the levels that could point to a person."""
    if len(predictor.levels) <= MOST_LEVELS_NAMED:
        return []
    shares = np.array(predictor.shares)
    # Where the number of training people is not known, the rarest level is taken to be one person.
    counts = np.round(shares * people * (1 - predictor.missing_share) if people else shares / shares.min())
    return np.flatnonzero(counts < FEWEST_IN_A_LEVEL).tolist()


def _without_rare_levels(model: Model, people: int) -> Model:
    members = tuple(_without_rare_levels(member, people) for member in model.members)
    if (recipe := model.recipe) is None:
        return replace(model, members=members)
    pairs = [
        _withheld(predictor, coding, rare_levels(predictor, people), bool(recipe.imputers))
        for predictor, coding in zip(recipe.inputs, recipe.codings, strict=True)
    ]
    inputs, codings = zip(*pairs, strict=True)
    return replace(model, members=members, recipe=replace(recipe, inputs=inputs, codings=codings))


def _withheld(predictor: Input, coding: Coding, rare: list[int], imputed: bool) -> tuple[Input, Coding]:
    """A rare level keeps its place, so the other levels' codes stand, but loses its name and its own outcome rate."""
    if not rare:
        return predictor, coding
    names = {predictor.levels[index]: f"{WITHHELD_LEVEL}{number})" for number, index in enumerate(rare, 1)}
    titles = {f"{predictor.name}: {old}": f"{predictor.name}: {new}" for old, new in names.items()}
    terms = tuple(replace(term, name=titles.get(term.name, term.name)) for term in coding.terms)
    table = coding.table
    if table is not None:
        # An imputer may still fill a gap with one of the commonest levels, so those keep their values.
        imputable = np.argsort(np.negative(predictor.shares), kind="stable")[: impute.MOST_LEVELS if imputed else 0]
        table = table.copy()
        table[np.setdiff1d(rare, imputable)] = table[int(predictor.fill)]
    levels = tuple(names.get(level, level) for level in predictor.levels)
    return replace(predictor, levels=levels), replace(coding, terms=terms, table=table)
