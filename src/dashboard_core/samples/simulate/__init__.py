"""Seeded simulators. Their people do not exist, and their effects are invented to match published summaries."""

from collections.abc import Callable

import pandas as pd

from dashboard_core.samples.simulate.preterm import preterm_infants
from dashboard_core.samples.simulate.recurrence import after_surgery
from dashboard_core.samples.simulate.survey import graded_survey
from dashboard_core.samples.simulate.vitamin_d import older_adults

SIMULATORS: dict[str, Callable[[], pd.DataFrame]] = {
    "vitamin_d": older_adults,
    "preterm": preterm_infants,
    "survey": graded_survey,
    "recurrence": after_surgery,
}
