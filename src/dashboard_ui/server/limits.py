"""How long work is kept, how much disk it may take, and how long a run may be. One's own machine has no limits."""

from contextlib import suppress
from functools import cache
from pathlib import Path

import streamlit as st

from dashboard_core.errors import InputError
from dashboard_ui.server.settings import THIS_MACHINE, Settings, settings
from dashboard_ui.server.visitor import sign_in_is_set_up
from dashboard_ui.widgets.text import duration

FOR_OTHERS = {"expiry_hours": 72, "disk_mb": 2_000, "run_hours": 12}
LONG_RUN_SECONDS = 3600
MEGABYTE = 2**20


@cache
def serves_others() -> bool:
    if settings().hosts or st.get_option("server.address") not in (*THIS_MACHINE, "::1"):
        return True
    try:
        return sign_in_is_set_up()
    except InputError:  # Sign-in was meant, and every page says what is wrong with it.
        return True


@cache
def limits() -> Settings:
    """The settings, with the limits that hold on this server."""
    given = settings()
    unset = {name: value for name, value in FOR_OTHERS.items() if getattr(given, name) is None}
    return given.model_copy(update=unset) if serves_others() else given


def keeping_words() -> str:
    if hours := limits().expiry_hours:
        return f"This server deletes your work {_hours(hours)} after your last visit."
    return "Your work stays on this computer until you delete it."


def check_disk(folder: Path, adding: int = 0) -> None:
    """Refuses if the workspace in `folder`, with so many more bytes, would be over its quota."""
    if (quota := limits().disk_mb) and (needed := megabytes_in(folder) + adding / MEGABYTE) > quota:
        raise InputError(
            f"Your work would take {needed:,.1f} MB, and this server keeps {quota:,g} MB for each person. "
            "Save and remove a study that you no longer need, or use cohortbench on your own computer."
        )


def check_run(seconds: float) -> None:
    """Refuses a run that is expected to take longer than this server allows."""
    if (hours := limits().run_hours) and seconds > hours * 3600:
        raise InputError(
            f"This would take {duration(seconds)}, and this server allows runs of up to {_hours(hours)}. "
            "Choose fewer models, folds or repeats, or use cohortbench on your own computer."
        )


def long_run_question(seconds: float) -> str:
    """What the user must agree to before a long run starts. Empty for an ordinary one."""
    return f"This will take {duration(seconds)}. Start it anyway?" if seconds > LONG_RUN_SECONDS else ""


def megabytes_in(folder: Path) -> float:
    """A file with several names counts once."""
    sizes = {}
    with suppress(FileNotFoundError):
        for path in folder.rglob("*"):
            with suppress(FileNotFoundError, PermissionError):  # A job may replace its files meanwhile.
                found = path.stat()
                sizes[found.st_ino] = found.st_size
    return sum(sizes.values()) / MEGABYTE


def _hours(hours: float) -> str:
    return "1 hour" if hours == 1 else f"{hours:g} hours"
