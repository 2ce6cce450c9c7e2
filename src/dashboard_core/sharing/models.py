"""Making a model file from a study, with nothing in it that describes one patient."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from dashboard_core.data.prepare import inputs
from dashboard_core.errors import InputError
from dashboard_core.evaluation.results import Results
from dashboard_core.evaluation.views import class_views
from dashboard_core.learners import model_label
from dashboard_core.learners.model import Model
from dashboard_core.outcomes.task import Task
from dashboard_core.phrases import quoted
from dashboard_core.recipes import impute
from dashboard_core.recipes.coding import Coding
from dashboard_core.recipes.inputs import Input
from dashboard_core.sharing.steps import levels_to_withhold, masked, steps_of, with_only, works_masked
from dashboard_core.stats.metrics import metrics_in
from dashboard_core.study.disclosure import (
    FEWEST_PEOPLE_SHOWN,
    WITHHELD_LEVEL,
    identifying_columns,
    rare_in_training,
    without_identifiers,
)
from dashboard_core.study.model_file import ModelSet, NamedModel, Result, write_model_file
from dashboard_core.study.study import Study
from dashboard_core.tables.performance import performance


def shareable(study: Study, patient_data: bool = False) -> ModelSet:
    """With `patient_data`, models that hold training rows and the names of rare levels go in too."""
    hidden = identifying_columns(study)
    safe = without_identifiers(study, hidden)
    everything = ModelSet.of(safe)
    if not everything.models:
        raise InputError("The study has no fitted model to put in a model file. Train one first.")
    firsts = {each.task: each for each in reversed(everything.models)}
    withheld = {key: levels_to_withhold(study, study.task(**dict(key)), each.expected) for key, each in firsts.items()}
    # A number's range and quartiles are people's own values, and unlike levels they cannot be withheld.
    holding = [
        each
        for each in everything.models
        if each.model.holds_rows
        or any(one.name in hidden and not one.is_category for one in each.model.inputs)
        or not all(map(works_masked, steps_of(each), masked(study, safe, steps_of(each))))
    ]
    chosen = [each for each in everything.models if patient_data or each not in holding]
    if not chosen:
        raise InputError("Every model here holds training rows. Train another kind, or opt in to sharing patient data.")
    rare = [name for task in study.tasks for name in rare_in_training(study, task)]
    behind = [
        name for each in chosen for step in steps_of(each) for name in inputs(step) if name in withheld[each.task]
    ]
    rare = list(dict.fromkeys([*rare, *behind]))
    notes = []
    if holding and not patient_data:
        names = dict.fromkeys(model_label(each.name) for each in holding)
        notes.append(f"Left out because they hold training rows: {', '.join(names)}.")
    if rare and not patient_data:
        notes.append(
            f"Levels of {quoted(rare)} that fewer than {FEWEST_PEOPLE_SHOWN} training people may have had are "
            "withheld. People who have them are scored as having an unseen level, with a note."
        )
    models = []
    for each in chosen:
        task, siblings = study.task(**dict(each.task)), [other for other in chosen if other.task == each.task]
        steps = steps_of(*siblings)
        read = {one.name for other in siblings for one in other.model.inputs}.union(*map(inputs, steps))
        if patient_data:
            named = with_only(each, steps, read, {})
        else:
            named = with_only(without_rare_levels(study, each), masked(study, safe, steps), read, withheld[each.task])
        models.append(replace(named, results=_results(study, task, each.name)))
    return replace(
        everything, models=tuple(models), holds_patient_data=patient_data and bool(holding or rare), notes=tuple(notes)
    )


def without_rare_levels(study: Study, named: NamedModel) -> NamedModel:
    task = study.task(**dict(named.task))
    rare = rare_in_training(study, task)
    steps = named.steps and masked(study, without_identifiers(study, identifying_columns(study)), named.steps)
    return replace(named, model=_without_rare_levels(named.model, rare), steps=steps, names_rare_levels=False)


def save_models(study: Study, path: str | Path, patient_data: bool = False) -> ModelSet:
    """Writes the model file, and gives what went into it."""
    models = shareable(study, patient_data)
    write_model_file(models, path)
    return models


def _results(study: Study, task: Task, name: str) -> tuple[Result, ...]:
    results = Results.of(study, task, [study.tested_as(task, name)])
    return tuple(
        Result(view.name, row.metric, row.estimate, row.lower, row.upper, row.people)
        for view in class_views(task.target)
        for row in performance(results.viewing(view), metrics_in("model file")).itertuples()
    )


def _without_rare_levels(model: Model, rare: Mapping[str, frozenset[str]]) -> Model:
    members = tuple(_without_rare_levels(member, rare) for member in model.members)
    if (recipe := model.recipe) is None:
        return replace(model, members=members)
    pairs = [
        _withheld(predictor, coding, rare.get(predictor.name, ()), bool(recipe.imputers))
        for predictor, coding in zip(recipe.inputs, recipe.codings, strict=True)
    ]
    inputs, codings = zip(*pairs, strict=True)
    return replace(model, members=members, recipe=replace(recipe, inputs=inputs, codings=codings))


def _withheld(predictor: Input, coding: Coding, withheld: Collection[str], imputed: bool) -> tuple[Input, Coding]:
    """A rare level keeps its place, so the other levels' codes stand, but loses its name and its own outcome rate."""
    if not (rare := [place for place, level in enumerate(predictor.levels) if level in withheld]):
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
