"""How models are tested, and whose each row is."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from dashboard_core.spec.entry import Entry, Name
from dashboard_core.spec.filters import Filter


class Validation(Entry):
    """With `tuning_share`, one validation set of that share of all rows replaces the tuning folds. Without it or
    `tuning_folds`, the training rows are dealt into five, and a large cohort is tuned on only as many as it needs.

    `bootstrap` sets no one aside: it compares models by cross-validation, and then finalises the reference.

    Rows that meet all of `test_if`, such as the later years, test the models, and the others train them.
    Without an `id_column`, a column that plainly names people is taken as one, unless the rows are `independent_rows`.
    """

    method: Literal["auto", "holdout", "cv", "bootstrap"] = "auto"
    test_share: Annotated[float, Field(ge=0.05, le=0.6)] = 0.35
    folds: Annotated[int, Field(ge=2, le=20)] = 5
    repeats: Annotated[int, Field(ge=1, le=20)] = 1
    tuning_folds: Annotated[int, Field(ge=2, le=20)] | None = None
    tuning_share: Annotated[float, Field(ge=0.05, le=0.3)] | None = None
    split_column: Name | None = None
    test_if: tuple[Filter, ...] = ()
    id_column: Name | None = None
    independent_rows: bool = False
    weight_column: Name | None = None

    @property
    def folds_dealt_for_tuning(self) -> int:
        return self.tuning_folds or 5

    @property
    def is_split_given(self) -> bool:
        return bool(self.split_column or self.test_if)

    @model_validator(mode="after")
    def _choices_agree(self) -> Self:
        if self.is_split_given and self.method in ("cv", "bootstrap"):
            raise ValueError("a split by a column or a condition means hold-out, so it cannot go with cross-validation")
        if self.split_column and self.test_if:
            raise ValueError("the rows are split either by a column or by a condition, not both")
        if self.id_column and self.independent_rows:
            raise ValueError("rows cannot both belong to people by an identifier and be independent")
        return self
