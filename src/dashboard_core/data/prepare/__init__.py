"""Preparing a cohort after it is read. A row's new values depend on that row alone, so nothing can leak."""

from dashboard_core.data.prepare.lineage import inputs, needed, sources, without_step
from dashboard_core.data.prepare.steps import prepared, replay
from dashboard_core.data.prepare.units import CONVERSIONS, Conversion
from dashboard_core.data.prepare.words import in_words

__all__ = ["CONVERSIONS", "Conversion", "in_words", "inputs", "needed", "prepared", "replay", "sources", "without_step"]
