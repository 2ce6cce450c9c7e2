"""A study with the answers worked out from it, so that one can never be paired with another's."""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from cachetools import LRUCache

if TYPE_CHECKING:
    from dashboard_core.study.study import Study

MEMO_BYTES = 64 * 2**20
# Figures and tuples hide their true size, so every answer counts for at least this much.
LEAST_BYTES = 2**19


def _size(answer: Any) -> int:
    return max(sys.getsizeof(answer), LEAST_BYTES)


class View:
    def __init__(self, study: Study | None = None) -> None:
        self.study = study
        self._answers: LRUCache[Hashable, Any] = LRUCache(MEMO_BYTES, getsizeof=_size)
        self._lock = threading.Lock()

    def answer(self, key: Hashable, compute: Callable[[], Any]) -> Any:
        with self._lock, suppress(KeyError):
            return self._answers[key]
        answer = compute()
        if _size(answer) <= MEMO_BYTES:
            with self._lock:
                self._answers[key] = answer
        return answer
