"""Where the product's own files are, and how users' files are written and deleted."""

import os
import re
import secrets
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import IO, TypeVar

from dashboard_core.errors import InputError
from dashboard_core.permissions import new_private_file

ON_WINDOWS = os.name == "nt"
SECONDS_FOR_A_HELD_FILE = 2.0
LONGEST_WINDOWS_PATH = 259
# Windows takes "nul.csv" for a device, and "a:b.csv" for a hidden part of the file "a". Either would lose the work.
NOT_A_WINDOWS_NAME = re.compile(r'[<>:"|?*\x00-\x1f]|^(con|prn|aux|nul|com[1-9]|lpt[1-9]) *(\.|$)', re.IGNORECASE)

Result = TypeVar("Result")


@cache
def project_root() -> Path:
    """The folder that holds `app.py`, `pages/` and `data/sample/`: the checkout, or the wheel's copy of them."""
    packages = Path(__file__).resolve().parents[1]
    checkout = packages.parent
    return checkout if packages.name == "src" and (checkout / "app.py").exists() else packages / "cohortbench_files"


@contextmanager
def write_atomically(path: str | Path, private: bool = True) -> Iterator[IO[bytes]]:
    """A file that replaces `path` only once it is whole.

    Whatever may hold patients' rows is `private` to this account. The rest is as open as any new file in that folder.
    """
    path = Path(path)
    with _draft_of(path) as draft:
        with new_private_file(draft) if private else draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        _replace(draft, path)


def write_file(path: str | Path, content: bytes, private: bool) -> None:
    with write_atomically(path, private) as file:
        file.write(content)


def try_writing(path: Path) -> None:
    """Refuses as `write_atomically` would, and leaves `path` alone. Only writing shows a full or read-only disk."""
    with _draft_of(path, as_long=True) as draft:
        draft.write_bytes(b"\0")
        if path.exists():
            _replace(path, path)  # Shows whether another program holds it.


def delete_file(path: Path) -> None:
    try:
        patiently(lambda: path.unlink(missing_ok=True))
    except OSError as error:
        raise InputError(f'"{path.name}" could not be deleted: {reason_for(error)}.') from error


def delete_folder(folder: Path) -> None:
    """Removes all that it can, and then tries again, raising the OSError that says why anything is left."""
    shutil.rmtree(folder, ignore_errors=True)
    if folder.exists():
        patiently(lambda: shutil.rmtree(folder))


def patiently(action: Callable[[], Result]) -> Result:
    """Windows refuses to replace or delete an open file, and antivirus programs open each new one for a moment."""
    deadline = time.monotonic() + SECONDS_FOR_A_HELD_FILE
    while ON_WINDOWS and time.monotonic() < deadline:
        with suppress(PermissionError):
            return action()
        time.sleep(0.05)
    return action()


def reason_for(error: OSError) -> str:
    """The system's own words, without the full stop that Windows may end them with."""
    return str(error.strerror or error).rstrip(".")


def _replace(draft: Path, path: Path) -> None:
    try:
        patiently(lambda: draft.replace(path))
    except PermissionError as error:
        if ON_WINDOWS:
            reason = "it is open in another program, such as Excel or Word, or is read-only. Close it, and try again"
            raise _not_written(path, reason) from error
        raise


@contextmanager
def _draft_of(path: Path, as_long: bool = False) -> Iterator[Path]:
    """A short name in the same folder: a file keeps the permissions of the folder that it was made in.

    OneDrive passes over .tmp files. A leading dot would leave the finished file hidden on some network drives.
    """
    if ON_WINDOWS and NOT_A_WINDOWS_NAME.search(path.name):
        raise _not_written(path, 'Windows allows no name such as CON or NUL, and none of < > : " | ? * in a name')
    name = f"~{secrets.token_hex(4)}.tmp"
    draft = path.parent / name.rjust(len(path.name) * as_long, "~")
    try:
        yield draft
    except OSError as error:
        longest = max(len(str(each.absolute())) for each in (path, draft))
        if ON_WINDOWS and longest > LONGEST_WINDOWS_PATH and isinstance(error, FileNotFoundError):
            raise _not_written(path, "its path is too long for Windows. Choose a shorter name or folder") from error
        raise _not_written(path, reason_for(error)) from error
    finally:
        with suppress(OSError):
            patiently(draft.unlink)


def _not_written(path: Path, reason: str) -> InputError:
    return InputError(f'"{path.name}" could not be written: {reason}. Any earlier file of that name is unchanged.')
