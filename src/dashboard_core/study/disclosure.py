"""What could point to one person, and so stays out of reports and model files. Every rule here counts people."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from dashboard_core.arrays import Ints
from dashboard_core.data.filters import describe
from dashboard_core.data.people import MOST_LEVELS_NAMED, find_identifier, people_of, suspected_identifiers
from dashboard_core.data.prepare.lineage import carried, inputs, sources
from dashboard_core.data.prepare.words import reason_dropped
from dashboard_core.outcomes.task import Task
from dashboard_core.spec import Filter, Step, StudySpec
from dashboard_core.stats.sampling import Sampling
from dashboard_core.study.study import Study

WITHHELD = "(withheld)"
WITHHELD_LEVEL = "(withheld level "
# A summary of fewer people than this comes close to being their own values.
FEWEST_PEOPLE_SHOWN = 5


def identifying_columns(study: Study) -> frozenset[str]:
    """Those that identify by their own values, and those that steps fill from such a column."""
    names = _identifying_by_values(study)
    if steps := study.cohort.steps:
        filled = _hidden_by_step(study, steps, frozenset())[-1]
        made = {step.name for step in steps}
        names |= {name for name in filled if name not in made or _has_many_values(study.cohort.frame[name])}
    return names


def _identifying_by_values(study: Study) -> frozenset[str]:
    """Identifiers and free text, and any category that gives most people a level nearly of their own."""
    cohort, everyone = study.cohort, np.arange(len(study.cohort))
    names = {each.name for each in cohort.columns if each.kind in ("identifier", "text")} | _naming_people(study)
    for name in (each.name for each in cohort.columns if each.kind == "category"):
        values = cohort.frame[name]
        if len(values.cat.categories) > MOST_LEVELS_NAMED:
            names |= {name} if values.isin(rare_levels(study, name, everyone)).sum() > values.count() / 2 else set()
    return frozenset(names | set(study.provenance.identifying if study.provenance else ()))


def rare_levels(study: Study, name: str, rows: Ints) -> frozenset[str]:
    """Of a category with a long list of levels in these rows, those that few people have."""
    if (
        study.cohort.column(name).kind != "category"
        or len(study.cohort.frame[name].cat.categories) <= MOST_LEVELS_NAMED
    ):
        return frozenset()
    values = study.cohort.frame[name].array.take(rows)
    codes, counts = values.codes.astype(np.intp) + 1, []
    for column in [None, *_identifiers(study)]:
        sampling = Sampling.of(len(study.cohort), person=people_of(study.cohort, column)).take(rows)
        counts.append(sampling.count_by(codes, len(values.categories) + 1)[1:])
    people = np.min(counts, axis=0)
    if np.count_nonzero(people) <= MOST_LEVELS_NAMED and name not in _naming_people(study):
        return frozenset()
    return frozenset(
        values.categories[(people > 0) & ((people < FEWEST_PEOPLE_SHOWN) | (name in _naming_people(study)))]
    )


def rare_in_training(study: Study, task: Task) -> dict[str, frozenset[str]]:
    """For each predictor that has any, its levels that few of the models' training people had."""
    if study.provenance:
        found = {name: frozenset(study.provenance.rare_levels.get(name, ())) for name in task.predictors}
    else:
        found = {name: rare_levels(study, name, task.model_rows) for name in task.predictors}
        if study.finals_of(task):
            # A final model also knows the levels that only the people tested had.
            found = {name: levels | rare_levels(study, name, task.rows) for name, levels in found.items()}
    return {name: levels for name, levels in found.items() if levels}


def without_identifiers(study: Study, hidden: frozenset[str]) -> Study:
    """A design can name people, as in a filter that drops those who withdrew. So can the flow that follows from it."""
    wordings: dict[str, str] = {}
    steps = study.spec.prepare
    before = _hidden_by_step(study, steps, hidden)
    safe_steps = [_withheld(study, step, names) for step, names in zip(steps, before, strict=False)]
    wordings |= {
        reason_dropped(old): reason_dropped(new) for old, new in zip(steps, safe_steps, strict=True) if old.drop
    }

    def withhold(entry: Any) -> Any:
        if isinstance(entry, tuple):
            return tuple(map(withhold, entry))
        if not isinstance(entry, dict):
            return entry
        if entry.keys() == Filter.model_fields.keys() and entry["column"] in hidden and entry["value"] is not None:
            safe = {**entry, "value": WITHHELD}
            wordings[describe(Filter(**entry))] = describe(Filter(**safe))
            return safe
        return {key: withhold(value) for key, value in entry.items()}

    fields = study.spec.model_dump(exclude={"prepare"})
    for name in (hidden | before[0]) & fields["reading"]["columns"].keys():
        fields["reading"]["columns"][name] |= {"levels": (), "missing": (), "replace": {}}
    reading = fields.pop("reading")
    spec = StudySpec.checked(**withhold(fields), reading=reading, prepare=safe_steps)

    def reworded(reason: str) -> str:
        return next((reason.removesuffix(old) + new for old, new in wordings.items() if reason.endswith(old)), reason)

    tasks = tuple(
        replace(task, flow=tuple(replace(step, reason=reworded(step.reason)) for step in task.flow))
        for task in study.tasks
    )
    return replace(study, spec=spec, tasks=tasks)


def as_read_study(study: Study) -> Study:
    validation, cohort = study.spec.validation, study.cohort.as_read
    if validation.id_column not in cohort.frame:
        validation = validation.changed(id_column=None)
    return replace(study, cohort=cohort, spec=study.spec.changed(validation=validation))


def _hidden_by_step(study: Study, steps: tuple[Step, ...], hidden: frozenset[str]) -> list[frozenset[str]]:
    """The columns that may identify people before each step, and after the last."""
    found = [hidden | _identifying_by_values(as_read_study(study)) if steps else hidden]
    for step in steps:
        found.append(found[-1] | {step.name} if found[-1] & carried(step) else found[-1] - ({step.name} - hidden))
    return found


def _has_many_values(values: pd.Series) -> bool:
    return values.nunique() > MOST_LEVELS_NAMED


def _withheld(study: Study, step: Step, hidden: frozenset[str]) -> Step:
    """A step less the identifiers and rare levels that it quotes. It is for reading, not for taking again."""
    if step.drop:
        drop = [
            each.changed(value=WITHHELD) if each.column in hidden and each.value is not None else each
            for each in step.drop
        ]
        return step.changed(drop=drop)
    if step.action in ("keep", "kind", "factor", "start") or (
        step.ranges and _holds_codes(as_read_study(study), step.source)
    ):
        return step
    if hidden.intersection(inputs(step)):
        return Step(name=step.name, formula=f"[{WITHHELD}]", answers=step.answers)
    if step.levels and (
        read := [name for name in sources(study.cohort.steps, [step.name]) if name in study.cohort.as_read.frame]
    ):
        as_read, everyone = as_read_study(study), np.arange(len(study.cohort))
        rare = sorted(step.levels.keys() & set().union(*(rare_levels(as_read, name, everyone) for name in read)))
        names = {level: f"{WITHHELD_LEVEL}{number})" for number, level in enumerate(rare, 1)}
        return step.changed(levels={names.get(old, old): new for old, new in step.levels.items()})
    return step


def _holds_codes(study: Study, name: str) -> bool:
    """Diagnoses may each be rare, but a range of them names no one."""
    if name not in study.cohort.frame or name in _naming_people(study):
        return False
    values = study.cohort.frame[name]
    return study.cohort.column(name).kind == "category" or 2 * values.nunique() < values.count()


def _identifiers(study: Study) -> list[str]:
    """The one named may be of visits, so one that the cohort plainly has counts too."""
    validation = study.spec.validation
    found = None if validation.independent_rows else find_identifier(study.cohort)
    named = (step.person for step in study.spec.prepare if step.keep)
    return [
        name for name in dict.fromkeys((validation.id_column, found, *named)) if name and name in study.cohort.frame
    ]


def _naming_people(study: Study) -> set[str]:
    """Once the people are known, a suspect category can be judged by counting them."""
    known = _identifiers(study)
    suspects = set() if study.spec.validation.independent_rows else suspected_identifiers(study.cohort)
    return {*known, *(name for name in suspects if not known or study.cohort.column(name).kind != "category")}
