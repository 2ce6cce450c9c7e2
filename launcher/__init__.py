"""What `run.py` does. It runs before anything is installed, so it keeps to Python 3.9 and its standard library."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
from pathlib import Path

from launcher.environment import Environment, SetupError
from launcher.installing import make_ready

ROOT = Path(__file__).resolve().parents[1]
# A file at a time, since its tests share their studies.
TWO_AT_ONCE = ["--numprocesses", "2", "--dist", "loadfile"]
INTERRUPTED = 130


def main(arguments: list[str]) -> int | str:
    """An exit status, or why cohortbench could not be set up."""
    environment, is_test = Environment(ROOT), arguments[:1] == ["test"]
    try:
        make_ready(environment, "requirements-dev.txt" if is_test else "requirements.txt")
    except SetupError as error:
        return f"\n{error}"
    except OSError as error:
        return (
            f"\ncohortbench could not be set up: {error}\n"
            "Close it if it is running. Its folder must be one that you can write to, with 2 GB free."
        )
    except KeyboardInterrupt:
        return INTERRUPTED
    if is_test:
        os.chdir(ROOT)
        return _hand_over([str(environment.python), "-m", "pytest", *(arguments[1:] or TWO_AT_ONCE)])
    return _hand_over([str(environment.python), "-m", "dashboard_ui.cli", *arguments])


def _hand_over(command: list[str]) -> int:
    """Ctrl-C is the command's to handle, so that it has time to save its work."""
    if sys.platform != "win32":
        os.execv(command[0], command)
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call(command)
