"""Steps that prepare a cohort after it is read."""

from itertools import pairwise
from typing import Annotated, Any, Literal, Self

from pydantic import Field, SerializerFunctionWrapHandler, model_serializer, model_validator

from dashboard_core.phrases import quoted
from dashboard_core.spec.entry import Entry, Name, require_unique
from dashboard_core.spec.filters import Filter

TimeUnit = Literal["hours", "days", "weeks", "months", "years", "completed years"]
# The key that says what a step does, the keys that it needs, and those that it may have.
ACTIONS = {
    "formula": (("name",), ()),
    "missing": (("name",), ("column",)),
    "kind": (("name",), ("column",)),
    "levels": (("name",), ("column", "otherwise")),
    "ranges": (("name",), ("column", "otherwise", "undotted")),
    "cuts": (("name",), ("column", "labels", "cut_belongs")),
    "factor": (("name",), ("column", "offset", "units")),
    "points": (("name",), ()),
    "rules": (("name",), ("otherwise",)),
    "start": (("name", "end"), ("unit",)),
    "keep": (("person",), ("order_by",)),
    "drop": ((), ("reason",)),
    "drop_rows": ((), ("reason",)),
}


class Rule(Entry):
    """What a row that meets every condition is given: a level, a number or points."""

    when: Annotated[tuple[Filter, ...], Field(min_length=1)]
    then: float | Name


class CodeRange(Entry):
    """`codes` lists codes and ranges of them, such as "390-459, 785"."""

    level: Name
    codes: Annotated[str, Field(min_length=1, max_length=5_000)]


class Step(Entry):
    """One of `ACTIONS`. It makes or replaces the column `name`, or else drops rows.

    `column` is the one that it starts from, if that is not `name`. `reason` words dropped rows in the participant flow.
    `answers` names the check whose question it settles.
    """

    name: Annotated[str, Field(max_length=500)] = ""
    column: str = ""
    formula: str = ""
    missing: tuple[str, ...] = ()
    kind: Literal["category"] | None = None
    levels: dict[str, Name] = Field(default={})
    ranges: tuple[CodeRange, ...] = ()
    undotted: bool = False
    cuts: tuple[float, ...] = ()
    labels: tuple[Name, ...] = ()
    cut_belongs: Literal["above", "below"] = "above"
    factor: float | None = None
    offset: float = 0.0
    units: tuple[Name, Name] | None = None
    points: tuple[Rule, ...] = ()
    rules: tuple[Rule, ...] = ()
    otherwise: float | Name | None = None
    start: str = ""
    end: str = ""
    unit: TimeUnit = "days"
    keep: Literal["first", "last"] | None = None
    person: str = ""
    order_by: str = ""
    drop: tuple[Filter, ...] = ()
    drop_rows: tuple[Annotated[int, Field(ge=1)], ...] = ()
    reason: Annotated[str, Field(max_length=200)] = ""
    answers: str = ""

    @property
    def action(self) -> str:
        return next(key for key in self._given if key in ACTIONS)

    @property
    def source(self) -> str:
        return self.column or self.name

    @property
    def conditions(self) -> tuple[Filter, ...]:
        return (*self.drop, *(each for rule in (*self.points, *self.rules) for each in rule.when))

    @property
    def _given(self) -> list[str]:
        return [key for key, field in Step.model_fields.items() if getattr(self, key) != field.default]

    @model_serializer(mode="wrap")
    def _only_its_own_keys(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        needs, may_have = ACTIONS[self.action]
        own = {self.action, *needs, *may_have, "answers"}
        return {key: value for key, value in dump(self).items() if key in own and value != ""}

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        given = self._given
        if sum(key in ACTIONS for key in given) != 1:
            raise ValueError(f"a step needs exactly one of {quoted(list(ACTIONS))}")
        needs, may_have = ACTIONS[action := self.action]
        if lacking := [key for key in needs if key not in given]:
            raise ValueError(f'a step with "{action}" also needs {quoted(lacking)}')
        if extra := [key for key in given if key not in (action, *needs, *may_have, "answers")]:
            raise ValueError(f'a step with "{action}" takes no {quoted(extra)}')
        if any(low >= high for low, high in pairwise(self.cuts)):
            raise ValueError("each cut must be higher than the one before")
        if self.labels and len(self.labels) != len(self.cuts) + 1:
            raise ValueError(f"the cuts make {len(self.cuts) + 1} bands, and each needs one name")
        require_unique("band", self.labels)
        if self.factor == 0:
            raise ValueError("a factor of 0 would make every value the same")
        if any(isinstance(rule.then, str) for rule in self.points):
            raise ValueError("points must be numbers")
        return self
