"""The server's settings. Each comes from the environment variable COHORTBENCH_ followed by its name."""

import os
from functools import cache
from pathlib import Path

from platformdirs import user_state_path
from pydantic import BaseModel, ConfigDict, PositiveFloat, PositiveInt, ValidationError, field_validator

from dashboard_core.errors import InputError

THIS_MACHINE = ("localhost", "127.0.0.1")


class Settings(BaseModel):
    """`hosts` are served besides this machine's own names. At most `in_memory` idle workspaces stay loaded.

    A limit of None is no limit. `limits()` fills in those that a server for others has unasked.
    """

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    folder: Path = user_state_path("cohortbench") / "workspaces"
    expiry_hours: PositiveFloat | None = None
    disk_mb: PositiveFloat | None = None
    run_hours: PositiveFloat | None = None
    in_memory: PositiveInt = 40
    workers: PositiveInt | None = None
    scheduler: str | None = None
    uploads: bool = True
    hosts: tuple[str, ...] = ()

    @field_validator("hosts", mode="before")
    @classmethod
    def _named_hosts(cls, listed: str) -> list[str]:
        if any(mark in listed for mark in "*:/"):
            raise ValueError("list host names with commas between them, and no wildcard, scheme or port")
        return listed.lower().replace(",", " ").split()


def _variable(name: object) -> str:
    return f"COHORTBENCH_{name}".upper()


@cache
def settings() -> Settings:
    given = {name: value for name in Settings.model_fields if (value := os.environ.get(_variable(name)))}
    try:
        return Settings.model_validate(given)
    except ValidationError as error:
        first = error.errors()[0]
        reason = first["msg"].removeprefix("Value error, ")
        raise InputError(f"The setting {_variable(first['loc'][0])} is not valid: {reason}.") from None
