"""The `.venv` folder, and the receipt in it that says what was installed, where and for which Python."""

from __future__ import annotations

import hashlib
import json
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum
from pathlib import Path
from typing import IO, Any

from launcher import machine


class SetupError(Exception):
    """The message says what to do."""


class State(Enum):
    """Each but the first says what will be done about it."""

    READY = ""
    ABSENT = "Setting up cohortbench. This is done once, and needs the internet."
    OUTDATED = "Bringing cohortbench's libraries up to date."
    UNFINISHED = "The last set-up did not finish, so it starts again."
    MOVED = "This folder has moved, so cohortbench is set up again."
    BROKEN = "The Python in .venv has gone, changed or does not suit, so cohortbench is set up again."


class Environment:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.folder = root / ".venv"
        self.python = self.folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
        # Apart from .venv, since uv and the lock must outlast it.
        self.tools = root / ".uv"
        self._receipt_file = self.folder / "cohortbench.json"

    def state(self, requirements: str) -> State:
        if not self.folder.exists():
            return State.ABSENT
        receipt = self._receipt()
        if receipt == {}:
            return State.UNFINISHED
        if receipt and receipt.get("place") != str(self.root):
            return State.MOVED
        if not (version := self.version()) or (receipt and receipt.get("python") != version):
            return State.BROKEN
        return State.READY if receipt and receipt.get(requirements) == self._digest(requirements) else State.OUTDATED

    def version(self) -> str:
        """Of its Python, if that starts and suits."""
        try:
            asked = subprocess.run([str(self.python), "-I", machine.__file__], capture_output=True, text=True)
        except OSError:
            return ""
        return asked.stdout.strip()

    @contextmanager
    def changing(self, requirements: str, is_new: bool) -> Iterator[None]:
        """The receipt is blank meanwhile. Someone's own .venv has none, and a failure must not get it deleted."""
        before = self._receipt()
        if is_new or before is not None:
            self._receipt_file.write_text("{}")
        try:
            yield
        except SetupError:
            # Asking for the tests while offline must not cost a dashboard that worked.
            if before:
                self._receipt_file.write_text(json.dumps(before))
            raise
        installed = {name: self._digest(name) for name in (requirements, "requirements.txt")}
        self._receipt_file.write_text(json.dumps({"place": str(self.root), "python": self.version(), **installed}))

    @contextmanager
    def alone(self) -> Iterator[None]:
        """A second double-click must not take the first one's work for a set-up that was abandoned."""
        self.tools.mkdir(exist_ok=True)
        with (self.tools / "lock").open("w") as lock:
            if not _take(lock):
                print("Waiting for the set-up in another window.", file=sys.stderr, flush=True)
                while not _take(lock):
                    time.sleep(0.2)
            yield

    def _receipt(self) -> dict[str, str] | None:
        try:
            return dict(json.loads(self._receipt_file.read_text()))
        except OSError:
            return None
        except (ValueError, TypeError):
            return {}

    def _digest(self, requirements: str) -> str:
        names = (requirements, "requirements.txt", "pyproject.toml")
        return hashlib.sha256(b"".join((self.root / name).read_bytes() for name in names)).hexdigest()


def _take(lock: IO[Any]) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(lock.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    except OSError:
        pass  # Some network drives have no locks.
    return True
