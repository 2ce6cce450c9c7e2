"""Why a design was refused, in its user's words."""

from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import ValidationError

from dashboard_core.errors import InputError
from dashboard_core.phrases import counted

# A key that is not here reads as itself, with spaces for underscores.
WORDS = {
    "any_of": "conditions",
    "at_least": "cut",
    "auc_interval": "interval of the AUC",
    "balance": "way of balancing the classes",
    "below": "cut",
    "boruta_rounds": "number of Boruta's rounds",
    "candidates": "models",
    "drop": "conditions",
    "effort": "tuning effort",
    "encode": "way of coding categories",
    "filters": "conditions",
    "folds": "number of folds",
    "footer_rows": "number of rows under the table",
    "generations": "number of generations",
    "id_column": "person identifier",
    "impute": "way of filling in missing values",
    "independent_rows": "person identifier",
    "metric": "measure to tune on",
    "missing": "missing-value codes",
    "operator": "comparison",
    "population": "size of a generation",
    "prepare": "steps of preparation",
    "reading": "corrections to the file",
    "recipe": "preparation of predictors",
    "reference": "reference model",
    "repeats": "number of repeats",
    "scale": "way of scaling numbers",
    "seed": "random seed",
    "select": "way of selecting predictors",
    "slope_method": "way of finding the calibration slope",
    "test_if": "conditions for being tested",
    "test_share": "share held out",
    "then": "result",
    "trials": "number of settings to try",
    "tuner": "tuning",
    "tuning_folds": "number of tuning folds",
    "tuning_share": "share kept for tuning",
    "weight_column": "sampling weights",
    "when": "conditions",
    "worse": "worse end of the measurement",
}
ONE_OF = {"prepare": "step", "test_if": "condition", "classes": "class", "missing": "code", "points": "rule"}
# These are tables by the user's own names.
BY_NAME = ("bands", "columns", "levels", "replace", "settings")
LIMITS = {"ge": "at least", "gt": "more than", "le": "at most", "lt": "less than"}
KINDS = {
    "int": "a whole number",
    "float": "a number",
    "finite": "an ordinary number",
    "string": "text",
    "bool": "true or false",
    "tuple": "a list, in square brackets",
    "dict": "a section with settings of its own",
    "model": "a section with settings of its own",
}
ABSENT = object()


class Refusal(InputError):
    """`keys` lead to the fault in a design's file."""

    keys: tuple[str, ...] = ()


def refusal(error: ValidationError, fields: Mapping[str, Any]) -> Refusal:
    first = error.errors()[0]
    path = _in_the_data(first["loc"], fields, first["type"] == "missing")
    places = _places(path, fields)
    if first["type"] == "value_error":
        sentence = first["msg"].removeprefix("Value error, ")
        places = [] if places and places[-1] in sentence else places
    elif first["type"] == "extra_forbidden":
        sentence, places = f'there is no setting called "{path[-1]}". Check its spelling', places[:-1]
    else:
        subject = places.pop() if places else "it"
        sentence = f"{subject} {_demand(first['type'], first.get('ctx', {}), first['input'])}"
    text = f"in {' of '.join(reversed(places))}, " * bool(places) + sentence
    found = Refusal(f"The design cannot be used: {text}.")
    found.keys = tuple(part for part in path if isinstance(part, str))
    return found


def key_words(key: str) -> str:
    return WORDS.get(key, key.replace("_", " "))


def _in_the_data(location: Sequence[str | int], data: Any, is_absent: bool) -> list[str | int]:
    """Without the names of types, which pydantic adds where a value may be of several."""
    path: list[str | int] = []
    for part in location:
        if (data := _within(data, part)) is ABSENT:
            return [*path, part] if is_absent else path
        path.append(part)
    return path


def _within(data: Any, part: str | int) -> Any:
    if isinstance(data, Mapping):
        return data.get(part, ABSENT)
    return data[part] if isinstance(data, list | tuple) and isinstance(part, int) else ABSENT


def _places(path: Sequence[str | int], data: Any) -> list[str]:
    """From the outermost inwards, such as 'model "lasso"', "the tuning" and "the number of generations"."""
    places: list[str] = []
    for before, part in zip(["", *path], path, strict=False):
        data = _within(data, part)
        if isinstance(part, int):
            noun = ONE_OF.get(str(before)) or key_words(str(before)).removesuffix("s")
            name = data.get("name") or data.get("algorithm") if isinstance(data, Mapping) else None
            is_named = isinstance(name, str) and len(name) < 100
            places[-1] = f'{noun} "{name}"' if is_named else f"{noun} {part + 1}"
        elif before in BY_NAME:
            places[-1] = f'{str(before).removesuffix("s")} "{part}"'
        else:
            places.append(f"the {key_words(part)}")
    return places


def _demand(kind: str, context: Mapping[str, Any], given: Any) -> str:
    found = f", not {given:g}" if type(given) in (int, float) and abs(given) < 1e15 else ""
    for key in LIMITS.keys() & context:
        share = f" ({context[key]:.0%})" * (0 < context[key] < 1)
        return f"must be {LIMITS[key]} {context[key]:,}{share}{found}"
    if kind == "literal_error":
        return f"must be {context['expected']}".replace("'", '"') + f', not "{given}"' * (len(str(given)) < 50)
    if "max_length" in context:
        unit = ("character", "characters") if isinstance(given, str) else ("entry", "entries")
        return f"can have at most {counted(context['max_length'], *unit)}"
    if kind == "missing" or context.get("min_length") == 1:
        return "must be given"
    return f"must be {KINDS.get(kind.partition('_')[0], 'written another way')}{found}"
