"""What differs between two designs, in a few words each."""

from collections.abc import Callable, Iterator, Sequence

from dashboard_core.phrases import quoted
from dashboard_core.spec.entry import Entry
from dashboard_core.spec.refusals import key_words
from dashboard_core.spec.study import StudySpec

MOST_NAMED = 4
WORDS = {"combinations": "combinations of outcome, predictors and cohort", "method": "validation method"}
# These bear on no result.
IGNORED = ("title", "matchings")


def differences(old: StudySpec, new: StudySpec, model_label: Callable[[str], str] = str) -> list[str]:
    found: list[str] = []
    for field, after in new:
        if (before := getattr(old, field)) == after or field in IGNORED:
            continue
        if field == "validation":
            found += [
                _changed(name, getattr(before, name), value) for name, value in after if value != getattr(before, name)
            ]
        elif field == "predictor_sets" and len(before) == len(after) == 1 and before[0].columns != after[0].columns:
            found += _predictors(before[0].columns, after[0].columns)
        elif field in ("outcomes", "predictor_sets", "cohorts", "candidates"):
            noun = "model" if field == "candidates" else field.removesuffix("s").replace("_", " ")
            found += _entries(noun, before, after, model_label if noun == "model" else str)
        elif field == "risk_columns":
            found += _names("existing risk", before, after)
        elif field == "answers":
            changed = [each.column for each in (*before, *after) if (each in before) != (each in after)]
            found.append(f"the answer about {quoted(list(dict.fromkeys(changed)), MOST_NAMED)} changed")
        else:
            found.append(_changed(field, before, after))
    return list(dict.fromkeys(found))


def _changed(field: str, before: object, after: object) -> str:
    words = WORDS.get(field) or key_words(field)
    if all(isinstance(each, int | float) and not isinstance(each, bool) for each in (before, after)):
        return f"the {words} changed from {before} to {after}"
    return f"the {words} changed"


def _predictors(before: Sequence[str], after: Sequence[str]) -> list[str]:
    if before and after:
        return list(_names("predictor", before, after)) or ["the order of the predictors changed"]
    return [f"{len(after):,} chosen predictors in place of all" if after else "all usable predictors"]


def _names(noun: str, before: Sequence[str], after: Sequence[str]) -> Iterator[str]:
    added, removed = [each for each in after if each not in before], [each for each in before if each not in after]
    if len(added) == len(removed) == 1:
        yield f'{noun} "{added[0]}" in place of "{removed[0]}"'
        return
    for verb, names in (("added", added), ("removed", removed)):
        if names:
            yield f"{noun}{'s' * (len(names) > 1)} {quoted(names, MOST_NAMED)} {verb}"


def _entries(noun: str, before: Sequence[Entry], after: Sequence[Entry], label: Callable[[str], str]) -> Iterator[str]:
    old, new = ({label(dict(each)["name"]): each for each in entries} for entries in (before, after))
    yield from _names(noun, list(old), list(new))
    if changed := [name for name in new if name in old and new[name] != old[name]]:
        yield f"{noun}{'s' * (len(changed) > 1)} {quoted(changed, MOST_NAMED)} changed"
