"""The core of cohortbench. Everything in `api` can be imported from here."""

from dashboard_core import api

__getattr__, __dir__, __all__ = api.__getattr__, api.__dir__, api.__all__  # type: ignore[attr-defined]
