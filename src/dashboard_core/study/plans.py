"""Trial plans that are saved with a study, among its choices."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from pydantic import Field, TypeAdapter, ValidationError

from dashboard_core.errors import InputError
from dashboard_core.spec import Entry

SAVED = "study.plans"
# The waves that were entered on the page, perhaps after the last plan was saved.
PROGRESS = "study.plan.progress"
LONGEST_NAME, MOST_PLANS = 80, 50


@dataclass(frozen=True)
class PlannedThreshold:
    """What a model file carries of a plan."""

    plan: str
    class_name: str
    threshold: float
    has_begun: bool = False

    def words(self) -> str:
        again = " It has begun, so a list of the same records at that threshold would invite people twice."
        words = f'The plan "{self.plan}" invites at a threshold of {round(100 * self.threshold, 3):g}%.'
        return words + again * self.has_begun


class SavedPlan(Entry):
    """`options` are those of `screen`. `choices` are the page's, for a plan that was made there."""

    words: str
    threshold: float | None = Field(default=None, ge=0, le=1)
    options: dict[str, Any] = Field(default={})
    choices: dict[str, Any] = Field(default={})

    def planned(self, name: str, has_waves: bool = False) -> PlannedThreshold | None:
        if self.threshold is None or self.options.get("by"):
            return None
        has_begun = has_waves or bool(self.options.get("waves") or self.options.get("sample"))
        return PlannedThreshold(name, str(self.options.get("class_name")), self.threshold, has_begun)


def saved_plans(choices: Mapping[str, Any]) -> dict[str, SavedPlan]:
    """From the earliest saved to the latest."""
    with suppress(KeyError, ValidationError):
        return TypeAdapter(dict[str, SavedPlan]).validate_python(choices[SAVED])
    return {}


def as_choice(plans: Mapping[str, SavedPlan]) -> dict[str, Any]:
    return {SAVED: {name: plan.model_dump(mode="json") for name, plan in plans.items()}}


def added(plans: Mapping[str, SavedPlan], name: str, plan: SavedPlan, replacing: str = "") -> dict[str, SavedPlan]:
    others = {other: each for other, each in plans.items() if not other == name == replacing}
    if not 0 < len(name) <= LONGEST_NAME:
        raise InputError(f"Give the plan a name, of up to {LONGEST_NAME} characters.")
    if name in others:
        raise InputError(f'Another plan is called "{name}". Choose a new name, or remove that plan first.')
    if len(others) >= MOST_PLANS:
        raise InputError(f"A study keeps up to {MOST_PLANS} plans. Remove one first.")
    return others | {name: plan}
