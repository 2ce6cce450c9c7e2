"""System libraries that wheels leave out: OpenMP for XGBoost, and on Windows the C++ runtime for JAX."""

import ctypes
import subprocess
import sys
from contextlib import suppress
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

from dashboard_core.errors import InputError

VISUAL_CPP = "winget install Microsoft.VCRedist.2015+.x64"
OPENMP = {"darwin": "brew install libomp", "win32": VISUAL_CPP}.get(sys.platform, "sudo apt install libgomp1")
REMEDY = '{}, which this computer lacks. Run "{}" in a terminal, then start cohortbench again.'
NO_OPENMP = REMEDY.format("Forests and boosting need OpenMP", OPENMP)
NO_VISUAL_CPP = REMEDY.format("Neural networks need Microsoft's Visual C++ runtime", VISUAL_CPP)
LACKING = 3


def load_xgboost() -> ModuleType:
    try:
        import xgboost
    except ValueError as error:
        # The class of XGBoost's error is in the module that would not load.
        if "OpenMP" not in str(error):
            raise
        raise InputError(NO_OPENMP) from None
    return xgboost


def require_jax() -> None:
    try:
        import_module("jax")
    except ImportError as error:
        if "DLL load failed" not in str(error):
            raise
        raise InputError(NO_VISUAL_CPP) from None


@cache
def lacks_openmp() -> bool:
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
