"""The server's one pool of workers. It opens on first use, so that a visitor to the lessons starts none."""

from __future__ import annotations

import threading
from typing import TYPE_CHECKING

from dashboard_ui.settings import settings

if TYPE_CHECKING:
    from dashboard_core.running.pool import Pool

_lock = threading.Lock()
_opened: list[Pool] = []


def pool() -> Pool:
    from dashboard_core.running.pool import open_pool

    with _lock:
        if not _opened:
            _opened.append(open_pool(settings().workers, settings().scheduler))
        return _opened[0]


def close_pool() -> None:
    with _lock:
        while _opened:
            _opened.pop().close()
