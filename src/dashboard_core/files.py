"""Where the product's own files are, and how users' files are written."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import IO

from dashboard_core.errors import InputError


@cache
def project_root() -> Path:
    """The folder that holds `app.py`, `pages/` and `data/sample/`: the checkout, or the wheel's copy of them."""
    packages = Path(__file__).resolve().parents[1]
    checkout = packages.parent
    return checkout if packages.name == "src" and (checkout / "app.py").exists() else packages / "cohortbench_files"


@contextmanager
def write_atomically(path: str | Path) -> Iterator[IO[bytes]]:
    """A file, private to this account, that replaces `path` only once it is whole."""
    with _draft_of(Path(path)) as draft:
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)


def try_writing(path: Path) -> None:
    """Refuses as `write_atomically` would, and leaves `path` alone. Only writing shows a full or read-only disk."""
    with _draft_of(path) as draft:
        draft.write_bytes(b"\0")


@contextmanager
def _draft_of(path: Path) -> Iterator[Path]:
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".writing-") as folder:
            draft = Path(folder) / path.name
            draft.touch(mode=0o600)
            yield draft
    except OSError as error:
        raise InputError(
            f'"{path.name}" could not be written: {error.strerror}. Any earlier file of that name is unchanged.'
        ) from error
