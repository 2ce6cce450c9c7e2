"""What could point to one person, and so stays out of reports and model files. Every rule here counts people."""

from dataclasses import replace
from typing import Any

import numpy as np

from dashboard_core.arrays import Ints
from dashboard_core.data.filters import describe
from dashboard_core.data.people import MOST_LEVELS_NAMED, find_identifier, people_of, suspected_identifiers
from dashboard_core.outcomes.task import Task
from dashboard_core.spec import Filter, StudySpec
from dashboard_core.stats.sampling import Sampling
from dashboard_core.study.study import Study

WITHHELD = "(withheld)"
WITHHELD_LEVEL = "(withheld level "
# A summary of fewer people than this comes close to being their own values.
FEWEST_PEOPLE_SHOWN = 5


def identifying_columns(study: Study) -> frozenset[str]:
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
    return {name: levels for name, levels in found.items() if levels}


def without_identifiers(study: Study, hidden: frozenset[str]) -> Study:
    """A design can name people, as in a filter that drops those who withdrew. So can the flow that follows from it."""
    wordings: dict[str, str] = {}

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

    fields = study.spec.model_dump()
    for name in hidden & fields["reading"]["columns"].keys():
        fields["reading"]["columns"][name] |= {"levels": (), "missing": (), "replace": {}}
    reading = fields.pop("reading")
    spec = StudySpec.checked(**withhold(fields), reading=reading)

    def reworded(reason: str) -> str:
        return next((reason.removesuffix(old) + new for old, new in wordings.items() if reason.endswith(old)), reason)

    tasks = tuple(
        replace(task, flow=tuple(replace(step, reason=reworded(step.reason)) for step in task.flow))
        for task in study.tasks
    )
    return replace(study, spec=spec, tasks=tasks)


def _identifiers(study: Study) -> list[str]:
    """The one named may be of visits, so one that the cohort plainly has counts too."""
    validation = study.spec.validation
    found = None if validation.independent_rows else find_identifier(study.cohort)
    return [name for name in dict.fromkeys((validation.id_column, found)) if name]


def _naming_people(study: Study) -> set[str]:
    """Once the people are known, a suspect category can be judged by counting them."""
    known = _identifiers(study)
    suspects = set() if study.spec.validation.independent_rows else suspected_identifiers(study.cohort)
    return {*known, *(name for name in suspects if not known or study.cohort.column(name).kind != "category")}
