"""Errors whose message is written for the user."""

from collections.abc import Collection, Sequence


class InputError(ValueError):
    """The user can put this right. The message says what was found and what to do, and quotes no patient's values."""


def one_of(option: str, given: str, choices: Collection[str]) -> str:
    if given not in choices:
        raise InputError(f'There is no {option} "{given}". Choose from {", ".join(choices)}.')
    return given


def some_of(option: str, given: str | Sequence[str] | None, choices: Collection[str]) -> list[str]:
    """All the choices unless some are given."""
    if given is None:
        return list(choices)
    return [one_of(option, each, choices) for each in dict.fromkeys([given] if isinstance(given, str) else given)]
