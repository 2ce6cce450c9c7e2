"""All visitors' workspaces: loaded when wanted, unloaded when idle, and deleted when they expire."""

import gc
import logging
import math
import os
import secrets
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from dashboard_core.errors import InputError
from dashboard_core.files import delete_folder, patiently, reason_for
from dashboard_ui.server.folder import notes, write_note
from dashboard_ui.server.limits import megabytes_in
from dashboard_ui.server.owner import KEY_PATTERN, last_used
from dashboard_ui.server.settings import Settings
from dashboard_ui.workspace.files import WorkingFiles
from dashboard_ui.workspace.state import Workspace

TIDY_EVERY_SECONDS = 60
IDLE_SECONDS = 30 * 60


class Registry:
    def __init__(self, settings: Settings, on_delete: Callable[[str], object] = id) -> None:
        self._settings, self._on_delete = settings, on_delete
        self._undeleted: dict[Path, str] = {}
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
                self._note_terms(key)
        # Outside the lock, so that one visitor's large study keeps no one else waiting.
        workspace.restore()
        return workspace

    def delete(self, key: str) -> None:
        """Whatever could not be removed is told by `deletion_problem`."""
        folder = self._settings.folder / key
        with self._lock:
            if key in self._loaded:
                self._loaded.pop(key).close()
            # Moved aside first, so that a job which is still stopping cannot write into it.
            with suppress(OSError):
                folder = patiently(partial(folder.rename, folder.with_name(f"{key}.deleted-{secrets.token_hex(4)}")))
            self._remove(folder)
            with suppress(OSError):
                self._lasting(key).unlink()
        self._on_delete(key)
        gc.collect()

    def deletion_problem(self, key: str) -> str:
        with self._lock:
            for folder, reason in self._undeleted.items():
                if folder.name.startswith(key) and folder.exists():
                    return (
                        f"Some of your files could not be deleted ({reason}), and are still in the server's working "
                        "folder. Whoever runs the server can remove them: its log says where they are."
                    )
        return ""

    def tidy(self) -> None:
        oldest = time.time() - (self._settings.expiry_hours or math.inf) * 3600
        with self._lock:
            self._unload(keep=self._settings.in_memory)
            for left in list(self._settings.folder.glob(f"{KEY_PATTERN}.deleted-*")):
                self._remove(left)
            for key, used in last_used(self._settings.folder).items():
                if key in self._loaded and self._loaded[key].is_busy:
                    self._stop_if_over_quota(key)
                elif used < oldest and not self._lasting(key).exists():
                    self.delete(key)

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

    def _lasting(self, key: str) -> Path:
        return notes(self._settings.folder) / f"{key}.lasting"

    def _note_terms(self, key: str) -> None:
        """Work is kept on the terms that its owner last saw, so serving a class does not expire the teacher's own."""
        with suppress(InputError, OSError):  # A full disk must not lock anyone out of their work.
            if self._settings.expiry_hours:
                self._lasting(key).unlink(missing_ok=True)
            elif not self._lasting(key).exists():
                write_note(self._settings.folder, self._lasting(key).name)

    def _remove(self, folder: Path) -> None:
        try:
            delete_folder(folder)
        except OSError as error:
            if folder not in self._undeleted:
                logging.getLogger(__name__).error("%s could not be deleted: %s", folder, error.strerror)
            self._undeleted[folder] = reason_for(error)
        else:
            self._undeleted.pop(folder, None)

    def _stop_if_over_quota(self, key: str) -> None:
        workspace, quota = self._loaded[key], self._settings.disk_mb
        job = workspace.training
        if quota and job and not job.done and megabytes_in(self._settings.folder / key) > quota:
            job.cancel()
            workspace.notice = (
                f"Training was stopped, because your work passed the {quota:,g} MB that this server keeps for each "
                "person. The finished models are kept."
            )

    def _unload(self, keep: int) -> None:
        """Empty workspaces go first, so that a crowd at the lessons pushes no one's study out of memory."""
        idle = [(key, each) for key, each in self._loaded.items() if not each.is_busy]
        for key, each in sorted(idle, key=lambda pair: (pair[1].cohort is not None, pair[1].last_seen)):
            if len(self._loaded) > keep or each.last_seen < time.time() - IDLE_SECONDS:
                del self._loaded[key]
