"""What every part of a design has in common."""

from collections import Counter
from collections.abc import Iterable
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from dashboard_core.spec.refusals import refusal

Name = Annotated[str, Field(min_length=1, max_length=500)]


class Entry(BaseModel):
    """Immutable, and built with keywords. `checked` and `changed` raise a message for the user."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)

    @classmethod
    def checked(cls, /, **fields: Any) -> Self:
        try:
            return cls.model_validate(fields)
        except ValidationError as error:
            raise refusal(error, fields) from None

    def changed(self, /, **fields: Any) -> Self:
        return self.checked(**{**dict(self), **fields})


def require_unique(what: str, names: Iterable[str]) -> None:
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise ValueError(f'more than one {what} is named "{repeated[0]}"')
