"""A second file as a cohort in a study's own terms: the same columns, steps and classes."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from dashboard_core.arrays import Floats
from dashboard_core.data.cohort import Cohort, Column, as_levels
from dashboard_core.data.filters import MOST_LEVELS_LISTED
from dashboard_core.data.prepare import inputs, needed, prepared, sources
from dashboard_core.errors import InputError
from dashboard_core.outcomes.targets import observe, with_sampling
from dashboard_core.outcomes.task import Target, Task
from dashboard_core.outcomes.times import at_horizon, causes_of
from dashboard_core.phrases import quoted
from dashboard_core.scoring.matching.file import Matched, Needs, SecondFile
from dashboard_core.scoring.matching.survey import Use
from dashboard_core.spec import Step, StudySpec
from dashboard_core.study.needs import expected_of, inputs_of
from dashboard_core.study.study import Study

NOT_VALIDATED = "Not validated"


def not_validated(task: Task, reason: str) -> str:
    return f"{NOT_VALIDATED}: {', '.join(name for _, name in task.key)}. {reason}."


def with_durations(study: Study) -> Study:
    """Follow-up between two dates becomes a column that a step makes, so a second file may have it ready made."""
    steps, outcomes = {}, []
    for outcome in study.spec.outcomes:
        if outcome.start and outcome.time:
            unit = outcome.time_unit or "days"
            name = f"{unit} from {outcome.start} to {outcome.time}"
            steps[name] = Step(name=name, start=outcome.start, end=outcome.time, unit=unit)
            outcome = outcome.changed(time=name, start=None, time_unit=unit)
        outcomes.append(outcome)
    if not steps:
        return study
    cohort = prepared(study.cohort, (*study.cohort.steps, *steps.values()))
    return replace(study, cohort=cohort, spec=study.spec.changed(outcomes=outcomes, prepare=cohort.steps))


def columns_needed(study: Study, task: Task) -> list[str]:
    """As the study's file had them."""
    return list(sources(study.cohort.steps, columns_used(study, task)))


def columns_used(study: Study, task: Task) -> list[str]:
    """As the study's steps left them."""
    return list(dict.fromkeys([*_deciding(study, task), *inputs_of(study, task)]))


def optional_columns(study: Study) -> list[str]:
    """Those that are used if the file has them: existing risks, and whatever else a step makes for the design."""
    spec, made = study.spec, {step.name for step in study.cohort.steps}
    graded = [f"{name}_{each}" for name in spec.risk_columns for task in study.tasks for each in task.target.classes]
    others = [spec.validation.id_column, spec.validation.weight_column, *(each.marker for each in spec.outcomes)]
    names = [*spec.risk_columns, *graded, *(name for name in others if name and name in made)]
    return [name for name in dict.fromkeys(names) if name in study.cohort.frame]


def needs_to_validate(study: Study, tasks: Sequence[Task], optional: Iterable[str] = ()) -> Needs:
    study = with_durations(study)
    names = tuple(dict.fromkeys([*(name for task in tasks for name in columns_used(study, task)), *optional]))
    steps = tuple(step for step in study.cohort.steps if _suits_another_file(study.cohort, step))
    expected = {each.name: each for each in expected_of(study.cohort, steps, names)}
    made = {step.name for step in steps}
    trained = {name: each for task in tasks for name, each in inputs_of(study, task).items() if name not in made}
    spec = study.spec
    return Needs(names, expected, steps, study.cohort.reading, trained, spec.validation.id_column, spec.matchings)


def use_to_validate(study: Study, tasks: Sequence[Task]) -> Use:
    models = [fit.model for task in tasks for fit in study.fits_of(task) if fit.developments]

    def risks(people: pd.DataFrame) -> Floats:
        return np.hstack([np.zeros((len(people), 1)), *(model.predict(people) for model in models)])

    study = with_durations(study)
    steps = study.cohort.steps
    dropping = [name for step in steps if not step.name for name in inputs(step)]
    deciding = [*(name for task in tasks for name in _deciding(study, task)), *dropping, *optional_columns(study)]
    deciding += [name for step in needed(steps, deciding) for name in inputs(step)]
    outcomes = [study.spec.outcome(task.key.outcome) for task in tasks]
    levelled = frozenset(each.column for each in outcomes if each.column and not each.is_cut)
    return Use(risks, outcomes=levelled, deciding=frozenset(deciding))


def in_the_studys_terms(raw: Cohort, file: SecondFile, matched: Matched, original: Cohort) -> Cohort:
    """The file's other columns stay as they were read, to serve as subgroups and sites."""
    raw = file.under_the_studys_names(raw)
    columns = {each.name: each for each in raw.columns}
    for name in matched.frame:
        known = (original if file.needs.expected[name].is_derived else original.as_read).column(name)
        columns[name] = Column(name, known.kind, known.label, unit=known.unit)
    frame = pd.DataFrame({name: (matched.frame if name in matched.frame else raw.frame)[name] for name in columns})
    as_read = replace(raw, frame=frame, columns=tuple(columns.values()), reading=original.reading.for_another_file())
    return prepared(as_read, file.steps)


def target_in(cohort: Cohort, spec: StudySpec, study: Study, task: Task) -> Target:
    """The task's outcome in the new cohort, with the same classes in the same order, whichever of them it has."""
    outcome, known = spec.outcome(task.key.outcome), task.target
    marker = cohort.frame.get(outcome.marker)
    has_marker = marker is not None and pd.api.types.is_float_dtype(marker)
    if known.follow_up and known.follow_up.unit:
        outcome = outcome.changed(time_unit=known.follow_up.unit)
    if outcome.column is None or outcome.is_cut:
        return observe(cohort, spec, outcome if has_marker else outcome.changed(marker=None))
    label_of = meanings_of(study, task)
    values = as_levels(cohort.frame[outcome.column].where(cohort.kept)).remove_unused_categories()
    if strange := [level for level in values.categories if level not in label_of]:
        expected = f" ({quoted(list(label_of))})" if len(label_of) <= MOST_LEVELS_LISTED else ""
        raise InputError(
            f'"{outcome.column}" has {len(strange):,} value{"s" * (len(strange) > 1)} that the original file did not. '
            f"Match them to the original's levels{expected}, or to missing."
        )
    labels = np.array([*(label_of[level] for level in values.categories), -1])[values.codes]
    target = (
        replace(at_horizon(cohort, outcome, labels), classes=known.classes)
        if outcome.time
        else replace(known, labels=labels)
    )
    values = marker.to_numpy() if marker is not None and has_marker else None
    target = replace(target, marker_name=outcome.marker if has_marker else None, marker=values)
    return with_sampling(target, cohort, spec, outcome)


def meanings_of(study: Study, task: Task) -> dict[str, int]:
    """The class of each level of the outcome's column or, for a status, its cause."""
    outcome, cohort = study.spec.outcome(task.key.outcome), study.cohort
    assert outcome.column is not None
    meanings = causes_of(cohort, outcome, outcome.column, "")[0] if outcome.time else task.target.labels
    levels = as_levels(cohort.frame[outcome.column].where(cohort.kept))
    codes, firsts = np.unique(levels.codes, return_index=True)
    return {levels.categories[code]: int(meanings[row]) for code, row in zip(codes, firsts, strict=True) if code >= 0}


def _deciding(study: Study, task: Task) -> list[str]:
    spec, outcome = study.spec, study.spec.outcome(task.key.outcome)
    filters = [*outcome.any_of, *(condition for _, condition in spec.filters(task.key))]
    names = [outcome.column, outcome.start, outcome.time, outcome.season_column]
    names += [*(each.column for each in filters), *spec.score_columns]
    return [name for name in names if name]


def _suits_another_file(cohort: Cohort, step: Step) -> bool:
    """Rows that were dropped by their number, or by a person's, were particular to the study's own file."""
    named = [each.column for each in step.drop if each.value is not None]
    return not step.drop_rows and all(cohort.column(name).kind not in ("identifier", "text") for name in named)
