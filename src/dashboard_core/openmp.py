"""XGBoost needs the OpenMP library, which its wheels for macOS and Windows leave out."""

import ctypes
import subprocess
import sys
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

from dashboard_core.errors import InputError

COMMANDS = {"darwin": "brew install libomp", "win32": "winget install Microsoft.VCRedist.2015+.x64"}
REMEDY = (
    "Forests and boosting need OpenMP, which this computer lacks. "
    f'Run "{COMMANDS.get(sys.platform, "sudo apt install libgomp1")}" in a terminal, then start cohortbench again.'
)
LACKING = 3


def load_xgboost() -> ModuleType:
    try:
        import xgboost
    except ValueError as error:
        # The class of XGBoost's error is in the module that would not load.
        if "OpenMP" not in str(error):
            raise
        raise InputError(REMEDY) from None
    return xgboost


@cache
def is_lacking() -> bool:
    """Asked of another process, so that this one loads nothing."""
    return subprocess.run([sys.executable, "-P", "-m", __name__], capture_output=True).returncode == LACKING


def _probe() -> int:
    """The compiled library loads in milliseconds. Failing that, a whole import may yet find scikit-learn's OpenMP."""
    if (package := find_spec("xgboost")) and package.origin:
        for library in Path(package.origin).parent.glob("lib/*xgboost.*"):
            with suppress(OSError):
                ctypes.CDLL(str(library))
                return 0
    try:
        load_xgboost()
    except InputError:
        return LACKING
    return 0


if __name__ == "__main__":
    sys.exit(_probe())
