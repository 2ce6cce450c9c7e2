"""The user's words for a model and its questions."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Self

from pydantic import Field, ValidationError

from dashboard_core.spec.entry import Entry
from dashboard_core.study.model_file import NamedModel

# Where a study's choices keep them. A column's words suit every task, and the others only their own.
LABELS_KEY, HEADINGS = "labels.columns", "study.labels."


def heading_key(named: NamedModel) -> str:
    return f"{HEADINGS}{named.task.outcome}.{named.task.cohort}"


class Labels(Entry):
    """`event` follows "Risk of", and `whom` says whom the model is for. `labels` and `units` are by column."""

    title: str = ""
    event: str = ""
    whom: str = ""
    labels: dict[str, str] = Field(default={})
    units: dict[str, str] = Field(default={})

    @classmethod
    def of(cls, named: NamedModel, choices: Mapping[str, Any] | None = None) -> Self:
        """Those of the cohort's file and steps, and over them those typed into a study's `choices`."""
        units = {step.source: step.units[0] for step in reversed(named.steps) if step.units}
        found = cls(
            labels={each.name: each.label for each in named.expected if each.label},
            units=units | {each.name: each.unit for each in named.expected if each.unit},
        )
        for key in (LABELS_KEY, heading_key(named)):
            with suppress(ValidationError):
                found = found.with_those(cls.model_validate((choices or {}).get(key, {})))
        return found

    def with_those(self, other: "Labels") -> Self:
        headings = {part: getattr(other, part) or getattr(self, part) for part in ("title", "event", "whom")}
        return self.changed(**headings, labels=self.labels | other.labels, units=self.units | other.units)

    def label(self, column: str) -> str:
        return self.labels.get(column) or column

    def asking(self, column: str) -> str:
        unit, label = self.units.get(column), self.label(column)
        return f"{label} ({unit})" if unit and f"({unit})" not in label else label
