"""Changes to a design. Each keeps the names that one part gives to another in step, and touches nothing else."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import Any, Literal

from dashboard_core.checks import usable
from dashboard_core.errors import InputError
from dashboard_core.spec import Candidate, PredictorSet, StudySpec, Subcohort
from dashboard_core.spec.tasks import cohort_name, predictor_set_name

Section = Literal["outcomes", "predictor_sets", "cohorts", "candidates"]
Address = tuple[str | int, ...]

_IN_COMBINATIONS = {"outcomes": "outcome", "predictor_sets": "predictor_set", "cohorts": "cohort"}


def value_at(spec: StudySpec, path: Address) -> Any:
    found: Any = spec
    for step in path:
        found = found[step] if isinstance(step, int) else getattr(found, step)
    return found


def with_values(spec: StudySpec, paths: Iterable[Address], values: dict[str, Any]) -> StudySpec:
    """Sets fields of the entry at each path."""
    fields = spec.model_dump(mode="json")
    for path in paths:
        entry: Any = fields
        for step in path:
            entry = entry[step]
        entry.update(values)
    return _reconciled(fields, spec)


def with_entry(spec: StudySpec, section: Section, index: int, entry: dict[str, Any]) -> StudySpec:
    """Replaces an entry. Whatever named it follows its new name."""
    fields = spec.model_dump(mode="json")
    old, new = fields[section][index]["name"], entry["name"]
    fields[section][index] = entry
    if section == "candidates":
        fields["reference"] = new if fields["reference"] == old else fields["reference"]
        for candidate in fields["candidates"]:
            candidate["members"] = [new if name == old else name for name in candidate["members"]]
    else:
        part = _IN_COMBINATIONS[section]
        fields["combinations"] = [{**each, part: new} if each[part] == old else each for each in fields["combinations"]]
    return _reconciled(fields, spec)


def renamed(spec: StudySpec, section: Section, index: int, name: str) -> StudySpec:
    return with_entry(spec, section, index, {**getattr(spec, section)[index].model_dump(), "name": name.strip()})


def added(spec: StudySpec, section: Section, entry: dict[str, Any]) -> StudySpec:
    """Adds an entry under a name of its own. Where combinations are listed, it joins them as the first entry does."""
    fields = spec.model_dump(mode="json")
    name = unused_name(entry["name"], [each["name"] for each in fields[section]])
    fields[section].append({**entry, "name": name})
    if part := _IN_COMBINATIONS.get(section):
        partners = [each for each in fields["combinations"] if each[part] == fields["combinations"][0][part]]
        fields["combinations"] += [{**each, part: name} for each in partners]
    return _reconciled(fields, spec)


def removed(spec: StudySpec, section: Section, index: int) -> StudySpec:
    fields = spec.model_dump(mode="json")
    del fields[section][index]
    return _reconciled(fields, spec)


def with_algorithms(spec: StudySpec, algorithms: Sequence[str]) -> StudySpec:
    """Keeps the models of the algorithms named. A new one is prepared and tuned as most of the others are."""
    kept = [each for each in spec.candidates if each.algorithm in algorithms or each.predictors]
    usual = [each for each in spec.candidates if not each.predictors]
    shared = {part: commonest(getattr(each, part) for each in usual) for part in ("recipe", "tuner") if usual}
    for algorithm in algorithms:
        if all(each.algorithm != algorithm or each.predictors for each in kept):
            name = unused_name(algorithm, spec.model_names)
            kept.append(Candidate.checked(name=name, algorithm=algorithm, **shared))
    return with_values(spec, [()], {"candidates": [each.model_dump() for each in kept]})


def commonest(values: Iterable[Any]) -> Any:
    by_text = [(repr(value), value) for value in values]
    return dict(by_text)[Counter(text for text, _ in by_text).most_common(1)[0][0]] if by_text else None


def unused_name(wanted: str, taken: Collection[str]) -> str:
    names = (wanted, *(f"{wanted} ({number})" for number in range(2, len(taken) + 2)))
    return next(name for name in names if name not in taken)


def following_name(entries: Sequence[Any], index: int, old_default: str, new_default: str) -> str:
    """An entry's name after a change: the user's own stays, and one that was made for it follows its definition."""
    name = entries[index].name
    if not re.fullmatch(re.escape(old_default) + r"( \(\d+\))?", name):
        return name
    return unused_name(new_default, [each.name for each in entries if each.name != name])


def with_names_following(old: StudySpec, new: StudySpec) -> StudySpec:
    """Renames each predictor set and cohort whose content has changed, unless its name was the user's own."""
    for section in ("predictor_sets", "cohorts"):
        before = {entry.name: made_name(old, entry) for entry in getattr(old, section)}
        for index, entry in enumerate(getattr(new, section)):
            if (now := made_name(new, entry)) != before.get(entry.name, now):
                name = following_name(getattr(new, section), index, before[entry.name], now)
                new = renamed(new, section, index, name)
    return new


def made_name(spec: StudySpec, entry: PredictorSet | Subcohort) -> str:
    if isinstance(entry, Subcohort):
        return cohort_name(entry.filters)
    aside = put_aside(spec)
    return predictor_set_name([name for name in entry.columns if name not in aside] or entry.columns)


def put_aside(spec: StudySpec) -> set[str]:
    """Columns that answers took out for every outcome."""
    return set.intersection(*(set(usable.put_aside(spec, outcome)) for outcome in spec.outcomes))


def listed(text: str) -> list[str]:
    """The items of a typed or pasted list."""
    items = (item.strip() for line in text.splitlines() for item in line.replace("\t", ",").split(","))
    return [item for item in items if item]


def listed_numbers(text: str) -> list[float]:
    try:
        return [float(item) for item in listed(text)]
    except ValueError:
        raise InputError("Write numbers with commas between them and a point for decimals: 12, 20.5, 30.") from None


def _reconciled(fields: dict[str, Any], before: StudySpec) -> StudySpec:
    """Drops every mention of an entry that has gone. The usual regression follows a change in the kind of outcome."""
    for section, part in _IN_COMBINATIONS.items():
        names = {entry["name"] for entry in fields[section]}
        fields["combinations"] = [each for each in fields["combinations"] if each[part] in names]
    models = {*(candidate["name"] for candidate in fields["candidates"]), *fields["risk_columns"]}
    for candidate in fields["candidates"]:
        candidate["members"] = [name for name in candidate["members"] if name in models]
    if fields["reference"] not in models:
        fields["reference"] = None
    spec = StudySpec.checked(**fields)
    return spec if spec.has_follow_up == before.has_follow_up else spec.with_suited_regression()
