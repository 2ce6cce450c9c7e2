"""All visitors' workspaces: loaded when wanted, unloaded when idle, and deleted when they expire."""

import gc
import logging
import math
import os
import secrets
import shutil
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from dashboard_ui.server.settings import Settings
from dashboard_ui.workspace.files import WorkingFiles
from dashboard_ui.workspace.state import Workspace

TIDY_EVERY_SECONDS = 60
IDLE_SECONDS = 30 * 60
# Only folders named like a workspace are ever removed, whatever else the working folder holds.
KEY_PATTERN = "[0-9a-f]" * 64


class Registry:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._lock = threading.RLock()
        self._loaded: dict[str, Workspace] = {}

    def open(self, key: str) -> Workspace:
        folder = self._settings.folder / key
        with self._lock:
            if key not in self._loaded:
                self._unload(keep=self._settings.in_memory - 1)
                self._loaded[key] = Workspace(WorkingFiles(folder))
            workspace = self._loaded[key]
            workspace.last_seen = time.time()
            with suppress(FileNotFoundError):
                os.utime(folder)
        # Outside the lock, so that one visitor's large study keeps no one else waiting.
        workspace.restore()
        return workspace

    def delete(self, key: str) -> None:
        with self._lock:
            if key in self._loaded:
                self._loaded.pop(key).close()
            # Moved aside first, so that a job which is still stopping cannot write into it.
            with suppress(FileNotFoundError):
                shutil.rmtree((self._settings.folder / key).rename(self._settings.folder / secrets.token_hex(32)))
        gc.collect()

    def tidy(self) -> None:
        oldest = time.time() - (self._settings.expiry_hours or math.inf) * 3600
        with self._lock:
            self._unload(keep=self._settings.in_memory)
            for folder in list(self._settings.folder.glob(KEY_PATTERN)):
                busy = folder.name in self._loaded and self._loaded[folder.name].is_busy
                if not busy and folder.stat().st_mtime < oldest:
                    try:
                        self.delete(folder.name)
                    except OSError:
                        logging.getLogger(__name__).exception("An expired workspace could not be deleted")

    @contextmanager
    def tidying(self) -> Iterator[None]:
        """Tidies for as long as the server runs. Unfinished training is left on disk to be resumed."""
        stopped = threading.Event()

        def keep_tidy() -> None:
            while not stopped.wait(TIDY_EVERY_SECONDS):
                self.tidy()

        self.tidy()
        threading.Thread(target=keep_tidy, daemon=True).start()
        try:
            yield
        finally:
            stopped.set()
            with self._lock:
                while self._loaded:
                    self._loaded.popitem()[1].close()

    def _unload(self, keep: int) -> None:
        """Empty workspaces go first, so that a crowd at the lessons pushes no one's study out of memory."""
        idle = [(key, each) for key, each in self._loaded.items() if not each.is_busy]
        for key, each in sorted(idle, key=lambda pair: (pair[1].cohort is not None, pair[1].last_seen)):
            if len(self._loaded) > keep or each.last_seen < time.time() - IDLE_SECONDS:
                del self._loaded[key]
