"""A study with the answers worked out from it, so that one can never be paired with another's."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

from dashboard_core.cache import Cache

if TYPE_CHECKING:
    from dashboard_core.api import Study

MEMO_BYTES = 64 * 2**20
# Figures and tuples hide their true size, so every answer counts for at least this much.
LEAST_BYTES = 2**19


class View(Cache):
    def __init__(self, study: Study | None = None) -> None:
        super().__init__(MEMO_BYTES, lambda answer: max(sys.getsizeof(answer), LEAST_BYTES))
        self.study = study
