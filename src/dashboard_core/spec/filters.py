"""A condition on a column."""

from decimal import Decimal
from typing import Literal, Self

from pydantic import model_validator

from dashboard_core.spec.entry import Entry, Name

Operator = Literal["=", "!=", "<", "<=", ">", ">=", "in", "not in", "missing", "not missing"]


class Filter(Entry):
    column: Name
    operator: Operator = "="
    value: float | str | tuple[float | str, ...] | None = None

    @model_validator(mode="after")
    def _value_suits_operator(self) -> Self:
        if (self.value is None) != (self.operator in ("missing", "not missing")):
            raise ValueError(
                f'"{self.operator}" on "{self.column}" {"needs a" if self.value is None else "takes no"} value'
            )
        if isinstance(self.value, tuple) and self.operator not in ("in", "not in"):
            raise ValueError(f'"{self.operator}" on "{self.column}" takes one value, not a list')
        return self

    @property
    def texts(self) -> list[str]:
        """Its values as a person would type them: 1, not 1.0."""
        values = self.value if isinstance(self.value, tuple) else () if self.value is None else (self.value,)
        return [each if isinstance(each, str) else f"{Decimal(repr(each + 0.0)).normalize():f}" for each in values]


def describe(condition: Filter) -> str:
    return f"{condition.column} {condition.operator} {', '.join(condition.texts)}".strip()
