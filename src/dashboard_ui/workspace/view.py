"""A study with the answers worked out from it, so that one can never be paired with another's."""

from __future__ import annotations

import sys
from dataclasses import replace
from typing import TYPE_CHECKING

from dashboard_core.cache import Cache

if TYPE_CHECKING:
    from dashboard_core.api import Study
    from dashboard_core.data.cohort import Cohort

MEMO_BYTES = 64 * 2**20
# Figures and tuples hide their true size, so every answer counts for at least this much.
LEAST_BYTES = 2**19


class View(Cache):
    """It `is_live` while its study is training. `cohort` is the one on the Cohort page, which some answers are of."""

    def __init__(
        self, study: Study | None = None, study_id: str = "", is_live: bool = False, cohort: Cohort | None = None
    ) -> None:
        super().__init__(MEMO_BYTES, lambda answer: max(sys.getsizeof(answer), LEAST_BYTES))
        self.study, self.study_id, self.is_live, self.cohort = study, study_id, is_live, cohort

    def is_like(self, other: View) -> bool:
        return (self.study, self.study_id, self.is_live, self.cohort) == (
            other.study,
            other.study_id,
            other.is_live,
            other.cohort,
        )

    def moved_on(self, newest: Study) -> View:
        """With the models that have finished since."""
        shown = self.study
        if shown is None or (shown.fits, shown.failures) == (newest.fits, newest.failures):
            return self
        return View(replace(shown, fits=newest.fits, failures=newest.failures), self.study_id, True, self.cohort)
