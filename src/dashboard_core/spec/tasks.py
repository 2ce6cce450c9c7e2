"""What is predicted, from what, and in whom."""

from collections.abc import Sequence
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from dashboard_core.phrases import counted
from dashboard_core.spec.entry import Entry, Name, require_unique
from dashboard_core.spec.filters import Filter, describe

MAX_CLASSES = 10
ALL_PREDICTORS = "All predictors"
EVERYONE = "Everyone"


class Outcome(Entry):
    """A column's levels, one level against the rest, a measurement cut at one or more values, or a composite.

    `classes` lists a column's levels from best to worst, which makes them ordered grades. With `cuts` it names the
    bands, from best to worst, and `worse` says at which end of the measurement the worst lies. A case-control sample
    states the `prevalence` in the population that it was drawn from.

    With a `time`, the outcome is the event by the `horizon`, and `column` is the status when follow-up ended. With a
    `start` too, both are dates. A level that is not the event must be `competing` or `censored`; if only one is left
    over, it means censored.
    """

    name: Name
    column: Name | None = None
    event: str | None = None
    below: float | None = None
    at_least: float | None = None
    cuts: tuple[float, ...] = ()
    worse: Literal["lower", "higher"] = "lower"
    classes: Annotated[tuple[str, ...], Field(max_length=MAX_CLASSES)] = ()
    any_of: tuple[Filter, ...] = ()
    season_column: Name | None = None
    marker: Name | None = None
    prevalence: float | None = None
    time: Name | None = None
    start: Name | None = None
    horizon: float | None = None
    time_unit: Literal["hours", "days", "weeks", "months", "years"] | None = None
    competing: tuple[str, ...] = ()
    censored: tuple[str, ...] = ()

    @property
    def columns(self) -> tuple[str, ...]:
        """Those that define it."""
        names = (self.column, *(part.column for part in self.any_of), self.marker, self.time, self.start)
        return tuple(dict.fromkeys(filter(None, names)))

    @property
    def is_cut(self) -> bool:
        return self.below is not None or self.at_least is not None or bool(self.cuts)

    @model_validator(mode="after")
    def _one_definition(self) -> Self:
        rules = [self.event is not None, self.below is not None, self.at_least is not None, self.cuts, self.any_of]
        if sum(map(bool, rules)) > 1:
            ways = "an event level, a cut below, a cut at or above, cuts into grades, and a list of conditions"
            raise ValueError(f'outcome "{self.name}" takes only one of {ways}')
        if (self.column is None) != bool(self.any_of):
            raise ValueError(f'outcome "{self.name}" needs either a column or a list of conditions, and not both')
        if self.season_column and not self.is_cut:
            raise ValueError(f'outcome "{self.name}" can be deseasonalised only if it is a measurement with a cut')
        if self.cuts and not 2 <= len(set(self.cuts)) == len(self.cuts) < MAX_CLASSES:
            raise ValueError(f'outcome "{self.name}" needs 2 to {MAX_CLASSES - 1} different cuts')
        if self.cuts and self.classes and len(self.classes) != len(self.cuts) + 1:
            raise ValueError(f'outcome "{self.name}" needs one more class name than it has cuts')
        if self.prevalence is not None and not 0 < self.prevalence < 1:
            raise ValueError("a prevalence is a share between 0 and 1, so write 2% as 0.02")
        require_unique("class", self.classes)
        return self

    @model_validator(mode="after")
    def _whole_follow_up(self) -> Self:
        if not (self.time or self.start or self.horizon is not None or self.competing or self.censored):
            return self
        if not self.time or self.horizon is None:
            raise ValueError("time to an event needs both a time column and a horizon")
        if not self.horizon > 0:
            raise ValueError("the horizon must be above 0")
        if self.is_cut or self.classes:
            raise ValueError("time to an event needs a status, and takes no cut or grades")
        if self.any_of and (self.competing or self.censored):
            raise ValueError("competing and censored name levels of one status column, so do not go with any_of")
        if self.prevalence is not None:
            raise ValueError("time to an event takes no prevalence: give a column of sampling weights instead")
        if self.time in (self.column, self.start):
            raise ValueError("the status, the time and the start must be different columns")
        return self


def predictor_set_name(columns: Sequence[str]) -> str:
    return counted(len(columns), "chosen predictor") if columns else ALL_PREDICTORS


def cohort_name(filters: Sequence[Filter]) -> str:
    return " and ".join(map(describe, filters))[:400] or EVERYONE


def _name_unless_given(entry: Entry, name: str) -> None:
    if "name" not in entry.model_fields_set:
        object.__setattr__(entry, "name", name)


class PredictorSet(Entry):
    """No `columns` means every usable one. `filters` limit whom the set applies to, such as those alive on day 7."""

    name: Name = ALL_PREDICTORS
    columns: tuple[Name, ...] = ()
    filters: tuple[Filter, ...] = ()

    def model_post_init(self, _: object) -> None:
        _name_unless_given(self, predictor_set_name(self.columns))


class Subcohort(Entry):
    name: Name = EVERYONE
    filters: tuple[Filter, ...] = ()

    def model_post_init(self, _: object) -> None:
        _name_unless_given(self, cohort_name(self.filters))


class Combination(Entry):
    """Names one task."""

    outcome: Name
    predictor_set: Name = ALL_PREDICTORS
    cohort: Name = EVERYONE
