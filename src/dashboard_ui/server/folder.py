"""One server to a working folder. What the server notes about itself is in `.server`, private to its account."""

import time
from contextlib import suppress
from functools import cache
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from dashboard_core.errors import InputError
from dashboard_core.files import write_atomically

STARTING_SECONDS = 120


def notes(folder: Path) -> Path:
    return folder / ".server"


def write_note(folder: Path, name: str, text: str = "") -> None:
    with write_atomically(_made_notes(folder) / name) as file:
        file.write(text.encode())


def claim(folder: Path) -> str | None:
    """Takes the folder until this process ends, however it ends. If another server has it, gives that one's address."""
    lock, deadline = _lock(folder), time.monotonic() + STARTING_SECONDS
    while not lock.is_locked:
        try:
            lock.acquire(blocking=False)
        except Timeout:
            if found := address(folder):
                return found
            if time.monotonic() > deadline:
                raise InputError(f"Another cohortbench has {folder} and has not started. Stop it first.") from None
            time.sleep(0.1)
        except OSError as error:
            raise InputError(f"The working folder {folder} cannot be used: {error.strerror}.") from error
        else:
            for stale in [notes(folder) / "address", *notes(folder).glob("*.ticket")]:
                stale.unlink(missing_ok=True)
    return None


def address(folder: Path) -> str | None:
    """Where the folder's server answers, once it has started."""
    with suppress(FileNotFoundError):
        return (notes(folder) / "address").read_text(encoding="utf-8")
    return None


@cache
def _lock(folder: Path) -> BaseFileLock:
    return FileLock(_made_notes(folder) / "lock", thread_local=False, mode=0o600)


def _made_notes(folder: Path) -> Path:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        notes(folder).mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise InputError(f"The working folder {folder} cannot be used: {error.strerror}.") from error
    return notes(folder)
