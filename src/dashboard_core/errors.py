"""Errors whose message is written for the user."""


class InputError(ValueError):
    """The user can put this right. The message says what was found and what to do, and quotes no patient's values."""
