"""One visitor's work. Each change is worked out in full before it replaces anything, so a refusal loses nothing."""

from __future__ import annotations

import shutil
import threading
from collections.abc import Callable, Hashable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from dashboard_core import api
from dashboard_core.errors import InputError
from dashboard_core.spec import Reading, Step, StudySpec
from dashboard_ui.workspace.files import RUN_DESIGN, CohortFile, WorkingFiles
from dashboard_ui.workspace.view import View
from dashboard_ui.workspace.workers import pool

if TYPE_CHECKING:
    from dashboard_core.api import Study, TrainingJob
    from dashboard_core.data.cohort import Cohort

Answer = TypeVar("Answer")
Steps = Sequence[Step]


class Workspace:
    """`jobs` holds background jobs other than training. `notice` says what could not be restored or kept."""

    def __init__(self, files: WorkingFiles) -> None:
        self.cohort: Cohort | None = None
        self.draft: StudySpec | None = None
        self.training: TrainingJob | None = None
        self.jobs: dict[Any, Any] = {}
        self.source = CohortFile()
        self.earlier_steps: list[Steps] = []
        self.notice = ""
        self.tabs: set[str] = set()
        self.last_seen = 0.0
        self._files = files
        self._view = View()
        self._view_lock = threading.Lock()
        self._pinned = threading.local()
        self._lock = threading.RLock()
        self._keeper: threading.Thread | None = None
        self._restored = False

    @property
    def folder(self) -> Path:
        return self._files.made(self._files.root)

    def file(self, name: str) -> Path:
        """Where a working file of that name would be. Nothing is made."""
        return self._files.root / name

    @property
    def study(self) -> Study | None:
        """The models finished so far. One run of a page sees one study throughout, however training moves on."""
        return self._seen().view.study

    @property
    def is_training(self) -> bool:
        return self._seen().is_training

    @property
    def is_busy(self) -> bool:
        keeping = self._keeper is not None and self._keeper.is_alive()
        return keeping or any(not job.done for job in list(self.jobs.values()))

    def memo(self, key: Hashable, compute: Callable[[], Answer]) -> Answer:
        """`compute()`, remembered until the study or the cohort changes, or newer answers need the room."""
        return self._seen().view.answer(key, compute)

    def refresh(self) -> None:
        """Moves this thread on to the newest models."""
        with self._view_lock:
            job = self.training
            # Read first: a job found done has its last model in the study that is read next.
            self._pinned.is_training = job is not None and not job.done
            if job is not None and job.study is not self._view.study:
                self._view = View(job.study)
            self._pinned.view = self._view

    def has_moved_on(self, shown: Study | None) -> bool:
        """Whether training has ended, or finished a model since `shown`."""
        self.refresh()
        return not self.is_training or self.study is not shown

    def open_file(self, content: bytes, name: str, reading: Reading | None = None) -> None:
        cohort = api.read_cohort(content, reading or Reading(), name)
        with self._lock:
            self._begin(cohort, CohortFile(name=name, upload=self._files.keep_upload(content), reading=cohort.reading))

    def open_study(self, study: Study) -> None:
        with self._lock:
            api.save_study(study, self.folder / self._files.study.name)
            self._begin(study.cohort, CohortFile(steps=study.cohort.steps), study)
            # Another cohort's validation keeps the original design, whose steps were for the original file.
            self.set_draft(study.spec.changed(prepare=study.cohort.steps))

    def amend_study(self, change: Callable[[Study], Study]) -> None:
        """Keeps `change(study)` in place of the study, once any training has ended. Other jobs go on."""
        while True:
            if keeper := self._keeper:
                keeper.join()
            with self._lock:
                if keeper is self._keeper:
                    self.refresh()
                    if (study := self.study) and (changed := change(study)) is not study:
                        api.save_study(changed, self._files.study)
                        self._show(changed)
                    return

    def reread(self, reading: Reading, check: Callable[[Cohort], object] = id, steps: Steps | None = None) -> None:
        """Reads the file with the user's corrections, unless a step or `check` refuses. Results keep their cohort."""
        with self._lock:
            cohort = self.cohort
            if cohort is None or reading != cohort.reading:
                self.refresh()
                if self.is_training:
                    raise InputError(
                        "The file cannot be read differently while models train. Wait, or cancel training."
                    )
                cohort = self._read(self.source.changed(reading=reading))
            try:
                cohort = api.prepared(cohort, self.source.steps if steps is None else steps)
            except InputError as error:
                if steps is not None:
                    raise
                raise InputError(
                    f"Nothing was changed. Read that way, the file does not suit its preparation. {error}"
                ) from None
            check(cohort)
            self._use(cohort)

    def prepare(self, steps: Steps) -> None:
        """Replaces the preparation steps, unless one cannot be taken."""
        with self._lock:
            if self.cohort is None:
                raise InputError("There is no cohort to prepare. Upload one, or choose a sample.")
            self._use(api.prepared(self.cohort, steps))

    def undo_preparation(self) -> None:
        """Goes back on the last change to the steps. Where none is remembered, the last step goes."""
        with self._lock:
            *earlier, steps = self.earlier_steps or [self.source.steps[:-1]]
            self.prepare(steps)
            self.earlier_steps = earlier

    def set_draft(self, spec: StudySpec) -> None:
        """The cohort follows the design's steps."""
        with self._lock:
            if spec.prepare != self.source.steps:
                self.prepare(spec.prepare)
            self._files.write(self._files.draft, spec.to_toml().encode())
            self.draft = spec

    def train(self, spec: StudySpec, run: Path | None = None) -> None:
        """Starts training, reusing every earlier fit that the change leaves as it was."""
        with self._lock:
            if self.cohort is None:
                raise InputError("There is no cohort to train on. Upload one, or choose a sample.")
            self.refresh()
            if self.is_training:
                raise InputError("A study is already training. Wait for it, or cancel it on the Train page.")
            run = run or self._files.new_run()
            try:
                job = api.start_training(self.cohort, spec, pool(), self.study.fits if self.study else (), run)
            except InputError:
                shutil.rmtree(run)
                raise
            self.notice = ""
            self._show(job.study, job)
            self._files.remove("run-*", but=[run])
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
        """In the order that saves the most if a later file is damaged."""
        self.source = CohortFile.model_validate_json(self._files.source.read_bytes())
        if self.source.upload:
            self.cohort = api.prepared(self._read(self.source), self.source.steps)
        if self._files.draft.exists():
            self.draft = StudySpec.from_toml(self._files.draft.read_bytes()).changed(prepare=self.source.steps)
        if self._files.study.exists():
            study = api.open_study(self._files.study)
            self.cohort = self.cohort if self.source.upload else api.prepared(study.cohort, self.source.steps)
            self._show(study)
        if unfinished := self._files.unfinished_run():
            run, spec = unfinished
            self.train(spec, run)

    def _read(self, source: CohortFile) -> Cohort:
        if not source.upload:
            raise InputError("Reading the cohort differently needs its own file. Upload it on the Cohort page.")
        return api.read_cohort(self._files.root / source.upload, source.reading, source.name)

    def _use(self, cohort: Cohort) -> None:
        if cohort is self.cohort:
            return
        source = self.source.changed(reading=cohort.reading, steps=cohort.steps)
        self._files.write(self._files.source, source.model_dump_json().encode())
        if source.steps != self.source.steps:
            self.earlier_steps.append(self.source.steps)
        self.cohort, self.source = cohort, source
        self._show(self._view.study, self.training)
        if self.draft:
            self.set_draft(self.draft.changed(reading=cohort.reading, prepare=cohort.steps))

    def _begin(self, cohort: Cohort, source: CohortFile, study: Study | None = None) -> None:
        with self._lock:
            self._files.write(self._files.source, source.model_dump_json().encode())
            self._stop_jobs()
            kept = self._files.root / source.upload if source.upload else self._files.study
            self._files.remove("*", but=[self._files.source, kept])
            self.cohort, self.source, self.draft, self.notice = cohort, source, None, ""
            self.earlier_steps = []
            self._show(study)

    def _stop_jobs(self) -> None:
        for job in filter(None, [self.training, *self.jobs.values()]):
            job.cancel()
        self.jobs.clear()

    def _keep_when_done(self, job: TrainingJob, run: Path) -> None:
        job.wait()
        with self._lock:
            if self.training is not job:
                # A run whose design has gone was replaced, and may have finished a fit since.
                if not (run / RUN_DESIGN).exists():
                    shutil.rmtree(run, ignore_errors=True)
                return
            try:
                api.save_study(job.study, self._files.study)
            except InputError as error:
                self.notice = f"These results could not be kept on the server, so save them yourself. {error}"
            else:
                shutil.rmtree(run, ignore_errors=True)

    def _show(self, study: Study | None, job: TrainingJob | None = None) -> None:
        with self._view_lock:
            self._view, self.training = View(study), job
        self.refresh()

    def _seen(self) -> threading.local:
        if not hasattr(self._pinned, "view"):
            self.refresh()
        return self._pinned
