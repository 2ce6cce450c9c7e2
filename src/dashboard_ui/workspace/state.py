"""One visitor's work: a cohort and a design to edit, and a list of studies, of which one is on show."""

from __future__ import annotations

import shutil
import threading
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from dashboard_core import api
from dashboard_core.cache import Cache
from dashboard_core.errors import InputError
from dashboard_core.spec import Candidate, Reading, Step, StudySpec
from dashboard_ui.server import limits
from dashboard_ui.workspace.files import WorkingFiles
from dashboard_ui.workspace.migration import from_format_1
from dashboard_ui.workspace.setup import Editor, Setup, people_in
from dashboard_ui.workspace.studies import Card, Studies
from dashboard_ui.workspace.tries import Try
from dashboard_ui.workspace.view import View
from dashboard_ui.workspace.workers import pool

if TYPE_CHECKING:
    from dashboard_core.api import Study, TrainingJob
    from dashboard_core.data.cohort import Cohort

Answer = TypeVar("Answer")


class Workspace:
    """`notice` says what could not be restored or kept."""

    def __init__(self, files: WorkingFiles) -> None:
        self.notice = ""
        self.last_seen = 0.0
        self._files, self._editor, self._studies = files, Editor(files), Studies(files)
        self._job: TrainingJob | None = None
        self._job_study = ""
        self._jobs: dict[str, dict[Any, Any]] = defaultdict(dict)
        self._view = View()
        self._view_lock = threading.Lock()
        self._pinned = threading.local()
        self._lock = threading.RLock()
        self._keeper: threading.Thread | None = None
        self._restored = self._closed = False

    @property
    def folder(self) -> Path:
        self._require_open()
        return self._files.made(self._files.root)

    def file(self, name: str) -> Path:
        """Where a working file of that name would be. Nothing is made."""
        return self._files.root / name

    @property
    def cohort(self) -> Cohort | None:
        return self._editor.cohort

    @property
    def setup(self) -> Setup:
        return self._editor.setup

    @property
    def draft(self) -> StudySpec | None:
        return self.setup.draft

    @property
    def history(self) -> tuple[Setup, ...]:
        """Earlier states of this cohort and its design, which Undo goes back through."""
        return self._editor.states_of(self.setup.people)

    @property
    def set_aside(self) -> list[Setup]:
        """Cohorts that another replaced while they held work that is in no study."""
        latest = {each.people: each for each in self._editor.history if each.people != self.setup.people}
        return [each for each in latest.values() if each.holds_work and all(each != card.setup for card in self.cards)]

    @property
    def cards(self) -> tuple[Card, ...]:
        return self._studies.cards

    @property
    def has_work(self) -> bool:
        return self.cohort is not None or bool(self.cards)

    @property
    def study(self) -> Study | None:
        """The models finished so far. One run of a page sees one study throughout, however training moves on."""
        return self._seen().view.study

    @property
    def card(self) -> Card | None:
        """That of the study on show."""
        return next((each for each in self.cards if each.id == self._seen().view.study_id), None)

    @property
    def jobs(self) -> dict[Any, Any]:
        """Background jobs of the study on show, other than training."""
        return self._jobs[self._seen().view.study_id]

    @property
    def training(self) -> TrainingJob | None:
        """The job that is running, or else the one that made the study on show."""
        job = self._job
        return job if job and (not job.done or self._job_study == self._seen().view.study_id) else None

    @property
    def is_training(self) -> bool:
        return self._seen().is_training

    @property
    def is_busy(self) -> bool:
        """Whether it must stay in memory."""
        is_keeping = self._keeper is not None and self._keeper.is_alive()
        return is_keeping or self._studies.has_unwritten or bool(self._at_work())

    def memo(self, key: Hashable, compute: Callable[[], Answer]) -> Answer:
        """`compute()`, remembered until the study or the cohort changes, or newer answers need the room."""
        return self._seen().view.answer(key, compute)

    def refresh(self) -> None:
        """Moves this thread on to the newest models."""
        with self._view_lock:
            job, view = self._job, self._view
            # Read first: a job found done has its last model in the study that is read next.
            self._pinned.is_training = job is not None and not job.done
            if job and view.is_live:
                self._view = view.moved_on(job.study)
            self._pinned.view = self._view

    def has_moved_on(self, shown: Study | None) -> bool:
        """Whether training has ended, or finished a model since `shown`."""
        self.refresh()
        return not self.is_training or self.study is not shown

    def open_file(self, content: bytes, name: str, reading: Reading | None = None) -> None:
        """The cohort and design that it replaces are set aside."""
        limits.check_disk(self._files.root, len(content))
        cohort = api.read_cohort(content, reading or Reading(), name)
        with self._changing():
            self._editor.begin(self._files.keep_upload(content), cohort)
            self._studies.show("")

    def reread(
        self, reading: Reading, check: Callable[[Cohort], object] = id, steps: Sequence[Step] | None = None
    ) -> None:
        with self._changing():
            self._editor.reread(reading, check, steps)

    def prepare(self, steps: Sequence[Step]) -> None:
        self.set_up(self.setup.with_parts(steps=steps))

    def set_draft(self, spec: StudySpec) -> None:
        """The cohort follows the design's steps."""
        self.set_up(self.setup.with_parts(draft=spec, steps=spec.prepare))

    def set_up(self, setup: Setup) -> None:
        """Coming back to a cohort shows its latest study again."""
        with self._changing():
            own = [card.id for card in self.cards if card.own_try.people == setup.people != self.setup.people]
            self._editor.put(setup)
            if own and not self._studies.shown:
                self._studies.show(own[-1])

    def undo(self) -> None:
        with self._changing():
            self._editor.undo()

    def return_to_sheet(self, sheet: str) -> bool:
        """Whether there was work on that sheet of this workbook to come back to."""
        if earlier := self._editor.states_of(people_in(self.setup.upload, sheet)):
            self.set_up(earlier[-1])
        return bool(earlier)

    def forget(self, setup: Setup) -> None:
        """Removes a cohort that was set aside."""
        with self._changing():
            self._editor.forget(setup.people)

    def open_study(self, study: Study, validates: Card | None = None) -> None:
        """Adds it to the list, and shows it."""
        limits.check_disk(self._files.root)
        with self._changing():
            setup = validates and validates.setup if study.provenance else self._editor.setup_of(study)
            people = setup.people if setup and not study.provenance else study.cohort.as_read.fingerprint
            own_try = Try.of(study, people, api.design_digest(study))
            original = validates.name if validates else "" if study.provenance else None
            self._studies.begin(card := self._studies.new_card(study, own_try, setup=setup, validates=original), study)
            self._keep(card.id, study)
            self._follow(card, study)

    def show(self, study_id: str) -> None:
        with self._changing():
            card = self._studies.card(study_id)
            study = None if self._is_live(study_id) else self._studies.study(study_id)
            self._studies.show(study_id)
            self._follow(card, study)

    def study_of(self, study_id: str) -> Study:
        with self._lock:
            if self._job and self._is_live(study_id):
                return self._studies.with_record(self._studies.card(study_id), self._job.study)
            return self._studies.study(study_id)

    def beside(self, study_id: str) -> Path:
        """A folder for what the pages keep with a study. It is not made here, and it goes when the study does."""
        return self._files.beside(study_id)

    def rename(self, study_id: str, name: str) -> None:
        with self._changing():
            self._studies.rename(study_id, name)

    def remove(self, study_id: str) -> None:
        with self._changing():
            self._stop_jobs([study_id])
            self._studies.remove(study_id)

    def amend_study(self, change: Callable[[Study], Study], study_id: str = "") -> None:
        """Keeps `change(study)` in place of a study, by default the one on show, once it has finished training."""
        study_id = study_id or self._seen().view.study_id
        if self._keeper and self._job_study == study_id:
            self._keeper.join()
        with self._changing():
            if any(each.id == study_id for each in self.cards) and not self._is_live(study_id):
                study = self._studies.study(study_id)
                if (changed := change(study)) is not study:
                    self._studies.keep(study_id, changed)

    def plan(self, cohort: Cohort, spec: StudySpec) -> Study:
        """The forecast's plan serves the click on Train too. Plans are large, so only the latest is kept."""
        latest = self.memo("plan", lambda: Cache(1))
        return latest.answer((cohort, spec.to_toml()), lambda: api.plan_study(cohort, spec))

    def can_be_planned(self, planned: Study) -> bool:
        return self._studies.can_be_planned(Try.of(planned, self.setup.people, api.design_digest(planned)))

    def untrained(self, planned: Study) -> tuple[Candidate, ...]:
        """The models that no study here has, for some task or other."""
        return api.still_to_train(planned, {key for card in self.cards for key in card.fit_keys})

    def seconds_for(self, planned: Study, untrained: tuple[Candidate, ...]) -> float:
        to_do = planned.spec.model_copy(update={"candidates": untrained})
        return api.estimate_seconds(planned.cohort, to_do, planned.tasks, pool().workers)

    def train(self, spec: StudySpec) -> None:
        """Adds a study, reusing the fits of every other. A design that is here already is only finished or shown."""
        if self._keeper and self._job and self._job.done:
            self._keeper.join()
        with self._changing():
            if self.cohort is None:
                raise InputError("There is no cohort to train on. Upload one, or choose a sample.")
            if self._is_live(self._job_study):
                raise InputError("A study is already training. Wait for it, or cancel it on the Train page.")
            planned, setup = self.plan(self.cohort, spec), self.setup.changed(is_planned=False)
            is_planned = self.setup.is_planned and self.can_be_planned(planned)
            own_try = Try.of(planned, setup.people, api.design_digest(planned), is_planned)
            card = self._studies.same_as(own_try, spec) or self._studies.new_card(planned, own_try, spec=spec)
            if card.is_complete:
                self._studies.begin(card.changed(setup=setup), planned)
            else:
                limits.check_disk(self._files.root)
                if limits.limits().run_hours:
                    limits.check_run(self.seconds_for(planned, self.untrained(planned)))
                self._start(card.changed(setup=setup, is_training=True), self.plan(self.cohort, card.spec))
            self._editor.put(setup)

    def restore(self) -> None:
        """Picks up, once, whatever an earlier server left in the working files. Damage to one part spares the rest."""
        if self._restored:
            return
        with self._lock:
            if self._restored or not self._files.root.exists():
                self._restored = True
                return
            parts = (self._editor.restore, self._studies.restore, self._resume, self._draw)
            for part in (*parts, *from_format_1(self._files, self)):
                try:
                    part()
                except InputError as error:
                    self.notice = f"Your earlier work could not all be restored. {error}"
            self._restored = True

    def close(self) -> None:
        """Stops every job and lets go of the data. The files are left as they are."""
        with self._lock:
            self._closed = True
            self._stop_jobs([self._job_study, *self._jobs])
            self._editor, self._studies = Editor(self._files), Studies(self._files)
            self._pinned = threading.local()
            self._draw()

    def _is_live(self, study_id: str) -> bool:
        """Whether the study is still in its job's hands."""
        return (
            bool(self._job)
            and self._job_study == study_id
            and any(each.id == study_id and each.is_training for each in self.cards)
        )

    def _at_work(self) -> set[str]:
        return {key for key, jobs in list(self._jobs.items()) if any(not job.done for job in list(jobs.values()))}

    def _require_open(self) -> None:
        if self._closed:
            raise InputError("This work was deleted, perhaps in another tab. Reload the page.")

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self._lock:
            self._require_open()
            before = self._files_in_use()
            try:
                yield
            finally:
                self._draw()
            if before != (after := self._files_in_use()) and self._restored:
                try:
                    self._files.keep_only(*after)
                except InputError as error:
                    self.notice = f"What is no longer needed could not be removed from the server. {error}"

    def _files_in_use(self) -> tuple[set[str], set[str]]:
        setups = [self.setup, *self._editor.history, *(card.setup for card in self.cards)]
        return {setup.file for setup in setups if setup}, {card.id for card in self.cards}

    def _draw(self) -> None:
        """Brings the view up to date. Its answers are kept if neither the study nor the cohort has changed."""
        shown = self._studies.shown
        try:
            view = View(self.study_of(shown) if shown else None, shown, self._is_live(shown), self.cohort)
        except InputError as error:
            view, self.notice = View(cohort=self.cohort), f"Your earlier work could not all be restored. {error}"
        with self._view_lock:
            if not view.is_like(self._view):
                self._view = view
        self._studies.let_go({shown, *self._at_work()})
        self.refresh()

    def _follow(self, card: Card, study: Study | None) -> None:
        """Cohort and Train move to a study's design, unless they hold work that is in no study."""
        is_safe = not self.setup.file or any(self.setup == each.setup for each in self.cards)
        if card.setup and is_safe:
            is_in_hand = study is not None and not card.setup.upload and card.validates is None
            self._editor.put(card.setup, study.cohort if study and is_in_hand else None)

    def _start(self, card: Card, planned: Study) -> None:
        assert card.setup is not None
        run, earlier = self._files.made(self._files.run(card.id)), list(self._studies.fits_for(planned))
        self._studies.begin(card, planned)
        self._job = job = api.start_training(planned, pool(), earlier, run)
        self._job_study, self.notice = card.id, ""
        self._keeper = threading.Thread(target=self._keep_when_done, args=(job, card), daemon=True)
        self._keeper.start()

    def _resume(self) -> None:
        shown = self._studies.shown
        for card in self.cards:
            if card.is_training and card.setup:
                self._start(card, api.plan_study(self._editor.cohort_of(card.setup), card.spec))
                self._studies.show(shown)

    def _keep_when_done(self, job: TrainingJob, card: Card) -> None:
        job.wait()
        with self._lock:
            if self._job is not job:
                return
            # A run that was cancelled early must not replace what the same design had before.
            study = job.study
            with suppress(InputError):
                before = self._studies.study(card.id)
                study = before if len(study.fits) < card.models else study
                study = api.with_finals(study, before.finals) if before.finals else study
            if self._keep(card.id, study):
                shutil.rmtree(self._files.run(card.id), ignore_errors=True)
            self._draw()

    def _keep(self, study_id: str, study: Study) -> bool:
        try:
            self._studies.keep(study_id, study)
        except InputError as error:
            self.notice = f"These results could not be kept on the server, so save them yourself. {error}"
            return False
        return True

    def _stop_jobs(self, study_ids: Sequence[str]) -> None:
        for study_id in study_ids:
            for job in self._jobs.pop(study_id, {}).values():
                job.cancel()
        if self._job and self._job_study in study_ids:
            self._job.stop()
            self._job, self._job_study = None, ""

    def _seen(self) -> threading.local:
        if not hasattr(self._pinned, "view"):
            self.refresh()
        return self._pinned
