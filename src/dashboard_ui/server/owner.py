"""On one's own machine, the way back to work whose cookie is gone.

Other accounts can reach localhost too, so a new browser is not simply given the work. It shows a ticket, which only
the account that owns the working folder can write.
"""

import re
import secrets
from contextlib import suppress
from pathlib import Path

from dashboard_core.files import patiently
from dashboard_ui.server.folder import notes, read_note, write_note

TICKET = "ticket"
# Only folders named like this are workspaces, whatever else the working folder holds.
KEY_PATTERN = "[0-9a-f]" * 64


def last_used(folder: Path) -> dict[str, float]:
    """Every workspace on disk by its key, the latest first."""
    found = {}
    for path in folder.glob(KEY_PATTERN):
        with suppress(FileNotFoundError):
            found[path.name] = path.stat().st_mtime
    return dict(sorted(found.items(), key=lambda pair: -pair[1]))


def with_ticket(folder: Path, address: str) -> str:
    """A link that works once, so that it is no use to whoever finds it in a history or a list of processes."""
    ticket = secrets.token_hex(16)
    write_note(folder, f"{ticket}.ticket")
    return f"{address}?{TICKET}={ticket}"


def redeem(folder: Path, ticket: str, browser: str) -> None:
    """The browser becomes the owner's. If it has no work of its own, it opens the latest."""
    if re.fullmatch("[0-9a-f]{32}", ticket):
        with suppress(FileNotFoundError):
            patiently((notes(folder) / f"{ticket}.ticket").unlink)
            key, kept = chosen(folder, browser) or browser, last_used(folder)
            choose(folder, browser, key if key in kept else next(iter(kept), key))


def chosen(folder: Path, browser: str) -> str | None:
    """The workspace that one of the owner's browsers opens. None for any other browser."""
    return read_note(folder, f"{browser}.opens")


def choose(folder: Path, browser: str, key: str) -> None:
    write_note(folder, f"{browser}.opens", key)
