"""One visitor's work. Each change is worked out in full before it replaces anything, so a refusal loses nothing."""

from __future__ import annotations

import shutil
import sys
import threading
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from cachetools import LRUCache

from dashboard_core.errors import InputError
from dashboard_core.spec import Reading, StudySpec
from dashboard_ui.workspace.files import RUN_DESIGN, Source, WorkingFiles
from dashboard_ui.workspace.workers import pool

if TYPE_CHECKING:
    from dashboard_core.data.cohort import Cohort
    from dashboard_core.running.training import TrainingJob
    from dashboard_core.study.study import Study

MEMO_BYTES = 128 * 2**20
# Figures and tuples hide their true size, so every answer counts for at least this much.
LEAST_MEMO_BYTES = 2**20

Answer = TypeVar("Answer")


def _new_memo() -> LRUCache[Hashable, Any]:
    return LRUCache(MEMO_BYTES, getsizeof=lambda answer: max(sys.getsizeof(answer), LEAST_MEMO_BYTES))


@dataclass(frozen=True, eq=False)
class _View:
    """A study with the answers worked out from it, so that one can never be paired with another's."""

    study: Study | None = None
    answers: LRUCache[Hashable, Any] = field(default_factory=_new_memo)
    lock: threading.Lock = field(default_factory=threading.Lock)


class Workspace:
    """`jobs` holds background jobs other than training. `notice` says what could not be restored or kept."""

    def __init__(self, files: WorkingFiles) -> None:
        self.cohort: Cohort | None = None
        self.draft: StudySpec | None = None
        self.training: TrainingJob | None = None
        self.jobs: dict[Any, Any] = {}
        self.source = Source()
        self.notice = ""
        self.tabs: set[str] = set()
        self.last_seen = 0.0
        self._files = files
        self._view = _View()
        self._pinned = threading.local()
        self._lock = threading.RLock()
        self._keeper: threading.Thread | None = None
        self._restored = False

    @property
    def folder(self) -> Path:
        return self._files.made(self._files.root)

    @property
    def study(self) -> Study | None:
        """The models finished so far. One run of a page sees one study throughout, however training moves on."""
        return self._pinned_view().study

    @property
    def is_training(self) -> bool:
        return self.training is not None and not self.training.done

    @property
    def is_busy(self) -> bool:
        keeping = self._keeper is not None and self._keeper.is_alive()
        return keeping or any(not job.done for job in list(self.jobs.values()))

    def memo(self, key: Hashable, compute: Callable[[], Answer]) -> Answer:
        """`compute()`, remembered until the study or the cohort changes, or newer answers need the room."""
        view = self._pinned_view()
        with view.lock, suppress(KeyError):
            return view.answers[key]
        answer = compute()
        with view.lock:
            if view.answers.getsizeof(answer) <= MEMO_BYTES:
                view.answers[key] = answer
        return answer

    def refresh(self) -> None:
        """Moves this thread on to the newest models."""
        job, view = self.training, self._view
        if job is not None:
            newest = job.study
            if view.study is None or _finished(newest) != _finished(view.study):
                with self._lock:
                    if self.training is job and self._view is view:
                        self._view = _View(newest)
        self._pinned.view = self._view

    def open_file(self, content: bytes, name: str, reading: Reading | None = None) -> None:
        from dashboard_core.data.read import read_cohort

        cohort = read_cohort(content, reading or Reading(), name)
        with self._lock:
            self._begin(cohort, Source(name=name, upload=self._files.keep_upload(content), reading=cohort.reading))

    def open_study(self, study: Study) -> None:
        from dashboard_core.study.file import save_study

        with self._lock:
            save_study(study, self.folder / self._files.study.name)
            self._begin(study.cohort, Source(), study)
            self.set_draft(study.spec)

    def reread(self, reading: Reading) -> None:
        """Reads the uploaded file again with the user's corrections. Results keep the cohort that they came from."""
        with self._lock:
            if self.cohort is None or reading == self.cohort.reading:
                return
            if not self.source.upload:
                raise InputError("Reading the cohort differently needs its own file. Upload it on the Cohort page.")
            if self.is_training:
                raise InputError("The file cannot be read differently while models train. Wait, or cancel training.")
            source = self.source.changed(reading=reading)
            cohort = self._read(source)
            self._files.write(self._files.source, source.model_dump_json().encode())
            self.cohort, self.source = cohort, source
            self._show(self._view.study)
            if self.draft:
                self.set_draft(self.draft.changed(reading=cohort.reading))

    def set_draft(self, spec: StudySpec) -> None:
        with self._lock:
            self._files.write(self._files.draft, spec.to_toml().encode())
            self.draft = spec

    def train(self, spec: StudySpec, run: Path | None = None) -> None:
        """Starts training, reusing every earlier fit that the change leaves as it was."""
        from dashboard_core.running.training import start_training

        with self._lock:
            if self.cohort is None:
                raise InputError("There is no cohort to train on. Upload one, or choose a sample.")
            if self.is_training:
                raise InputError("A study is already training. Wait for it, or cancel it on the Train page.")
            self.refresh()
            run = run or self._files.new_run()
            try:
                job = start_training(self.cohort, spec, pool(), self.study.fits if self.study else (), run)
            except InputError:
                shutil.rmtree(run)
                raise
            self.training, self.notice = job, ""
            self._show(job.study)
            self._keeper = threading.Thread(target=self._keep_when_done, args=(job, run), daemon=True)
            self._keeper.start()
            self._files.write(run / RUN_DESIGN, spec.to_toml().encode())

    def restore(self) -> None:
        """Picks up, once, whatever an earlier server left in the working files."""
        if self._restored:
            return
        with self._lock:
            try:
                if not self._restored and self._files.source.exists():
                    self._restore()
            except InputError as error:
                self.notice = f"Your earlier work could not all be restored. {error}"
            finally:
                self._restored = True

    def close(self) -> None:
        """Stops every job and lets go of the data. The files are left as they are."""
        with self._lock:
            self._stop_jobs()
            self.cohort = self.draft = None
            self._pinned = threading.local()
            self._show(None)

    def _restore(self) -> None:
        from dashboard_core.study.file import open_study

        self.source = Source.model_validate_json(self._files.source.read_bytes())
        self._show(open_study(self._files.study) if self._files.study.exists() else None)
        self.cohort = self._read(self.source)
        if self._files.draft.exists():
            self.draft = StudySpec.from_toml(self._files.draft.read_bytes())
        if unfinished := self._files.unfinished_run():
            run, spec = unfinished
            self.train(spec, run)

    def _read(self, source: Source) -> Cohort:
        from dashboard_core.data.read import read_cohort

        if source.upload:
            return read_cohort((self._files.root / source.upload).read_bytes(), source.reading, source.name)
        if self._view.study is None:
            raise InputError("The saved study is missing. Open it again.")
        return self._view.study.cohort

    def _begin(self, cohort: Cohort, source: Source, study: Study | None = None) -> None:
        with self._lock:
            self._files.write(self._files.source, source.model_dump_json().encode())
            self._stop_jobs()
            kept = [self._files.source, *([self._files.root / source.upload] if source.upload else [])]
            self._files.remove_all_but(*kept, *([self._files.study] if study else []))
            self.cohort, self.source, self.draft, self.notice = cohort, source, None, ""
            self._show(study)

    def _stop_jobs(self) -> None:
        jobs, self.training = [self.training, *self.jobs.values()], None
        self.jobs.clear()
        for job in filter(None, jobs):
            job.cancel()

    def _keep_when_done(self, job: TrainingJob, run: Path) -> None:
        from dashboard_core.study.file import save_study

        job.wait()
        with self._lock:
            if self.training is not job:
                return
            try:
                save_study(job.study, self._files.study)
            except InputError as error:
                self.notice = f"These results could not be kept on the server, so save them yourself. {error}"
            else:
                shutil.rmtree(run, ignore_errors=True)

    def _show(self, study: Study | None) -> None:
        self._view = self._pinned.view = _View(study)

    def _pinned_view(self) -> _View:
        if not hasattr(self._pinned, "view"):
            self.refresh()
        return self._pinned.view


def _finished(study: Study) -> tuple[int, int]:
    return len(study.fits), len(study.failures)
