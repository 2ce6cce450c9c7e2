"""The server's one pool of workers. It opens on first use, so that a visitor to the lessons starts none."""

from __future__ import annotations

import threading
from contextlib import suppress
from typing import TYPE_CHECKING

from dashboard_core import api
from dashboard_core.errors import InputError
from dashboard_ui.server.settings import settings

if TYPE_CHECKING:
    from dashboard_core.api import Pool

_lock = threading.Lock()
_opened: list[Pool] = []
_warming = threading.Event()


def pool() -> Pool:
    with _lock:
        if not _opened:
            _opened.append(api.open_pool(settings().workers, settings().scheduler))
        return _opened[0]


def warm_pool() -> None:
    """Starts the workers and their imports while the user is still choosing, without holding up the page."""
    if not _warming.is_set():
        _warming.set()
        threading.Thread(target=_warm, daemon=True).start()


def _warm() -> None:
    # A scheduler that does not answer is reported by the page that needs it.
    with suppress(InputError):
        api.warm_up(pool())


def close_pool() -> None:
    with _lock:
        while _opened:
            _opened.pop().close()
