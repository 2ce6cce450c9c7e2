"""Fits that need not be trained again: those of an earlier study, and those that a killed run left behind."""

import hashlib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from dashboard_core.errors import InputError
from dashboard_core.files import write_atomically
from dashboard_core.outcomes.task import Task
from dashboard_core.spec import Candidate
from dashboard_core.study.archive import read_archive, write_archive
from dashboard_core.study.study import Fit, Study


def fit_key(study: Study, task: Task, candidate: Candidate, members: Sequence[Fit]) -> str:
    """A digest of everything that decides a fit."""
    spec = study.spec
    parts = (study.cohort.fingerprint, study.versions, spec.seed, spec.validation, task.key, task.target.classes)
    digest = hashlib.sha256(repr((*parts, task.predictors, candidate, [member.key for member in members])).encode())
    digest.update(task.target.everyone.digest)
    for split in task.splits:
        digest.update(split.train.tobytes() + b"|" + split.test.tobytes())
    return digest.hexdigest()


class FinishedFits:
    def __init__(self, earlier: Iterable[Fit], folder: Path | None) -> None:
        self._earlier = {fit.key: fit for fit in earlier}
        self._folder = folder

    def get(self, key: str) -> Fit | None:
        if key not in self._earlier and self._folder:
            # A fit that is absent or damaged is simply trained.
            with suppress(InputError):
                return read_archive(self._folder / f"{key}.fit", "fit", Fit)[0]
        return self._earlier.get(key)

    def keep(self, fit: Fit) -> Fit:
        if self._folder:
            # A full disk costs only the ability to resume.
            with suppress(InputError, OSError):
                self._folder.mkdir(mode=0o700, exist_ok=True)
                with write_atomically(self._folder / f"{fit.key}.fit") as file:
                    write_archive(file, "fit", fit, compress=False)
        return fit


def still_to_train(planned: Study, earlier: Study | None) -> tuple[Candidate, ...]:
    trained = {fit.key for fit in earlier.fits} if earlier else set()
    candidates, tasks = planned.spec.candidates, planned.tasks
    return tuple(each for each in candidates if any(fit_key(planned, task, each, ()) not in trained for task in tasks))
