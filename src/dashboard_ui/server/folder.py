"""One server to a working folder. What the server notes about itself is in `.server`, private to its account."""

import time
from contextlib import suppress
from functools import cache
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from dashboard_core.errors import InputError
from dashboard_core.files import delete_file, patiently, write_file
from dashboard_core.permissions import private_folder

STARTING_SECONDS = 120


def notes(folder: Path) -> Path:
    return folder / ".server"


def write_note(folder: Path, name: str, text: str = "") -> None:
    write_file(_made_notes(folder) / name, text.encode(), private=True)


def read_note(folder: Path, name: str) -> str | None:
    with suppress(FileNotFoundError):
        return patiently((notes(folder) / name).read_bytes).decode()
    return None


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
                delete_file(stale)
    return None


def address(folder: Path) -> str | None:
    """Where the folder's server answers, once it has started."""
    return read_note(folder, "address")


@cache
def _lock(folder: Path) -> BaseFileLock:
    return FileLock(_made_notes(folder) / "lock", thread_local=False, mode=0o600)


def _made_notes(folder: Path) -> Path:
    try:
        private_folder(folder, parents=True)
        private_folder(notes(folder))
    except OSError as error:
        raise InputError(f"The working folder {folder} cannot be used: {error.strerror}.") from error
    return notes(folder)
