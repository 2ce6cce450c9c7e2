"""The core of cohortbench, and its Python API. Each name is imported on first use, so that start-up stays quick."""

from importlib import import_module
from typing import Any

_HOMES = {
    "InputError": "errors",
    "StudySpec": "spec",
    "Reading": "spec",
    "read_cohort": "data.read",
    "profile": "data.profile",
    "simple_spec": "running.simple",
    "run_study": "running.simple",
    "evaluate": "running.simple",
    "open_pool": "running.pool",
    "save_study": "study.file",
    "open_study": "study.file",
    "sample_size": "tables.sample_size",
    "leave_sites_out": "running.robustness",
    "rebuild": "running.robustness",
    "validate": "running.external",
    "recalibrate": "running.recalibration",
    "table": "tables",
    "chart": "charts",
    "write_report": "report",
    "score": "scoring.risks",
    "invite": "scoring.invitations",
    "screen": "tables.screening",
    "save_models": "scoring.sharing",
    "open_models": "study.model_file",
    "equation": "scoring.equation",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
