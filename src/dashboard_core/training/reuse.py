"""Fits that need not be trained again: those of an earlier study, and those that a killed run left behind."""

import hashlib
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from dashboard_core.errors import InputError
from dashboard_core.files import write_atomically
from dashboard_core.learners.candidates import is_ensemble, members_of
from dashboard_core.outcomes.task import Task
from dashboard_core.permissions import private_folder
from dashboard_core.spec import Candidate, Combination
from dashboard_core.study.archive import read_archive, write_archive
from dashboard_core.study.study import Fit, Study

FitName = tuple[Combination, str]
# These act only through a task's splits, people and weights, which are digested themselves.
SEEN_IN_THE_TASK = {
    *("method", "folds", "repeats", "split_column", "test_if"),
    *("id_column", "independent_rows", "weight_column"),
}


def fit_keys(study: Study) -> dict[FitName, str]:
    """For each model to train, a digest of all that decides the result. Names and unused columns decide nothing."""
    spec, frame = study.spec, study.cohort.frame
    design = (study.versions, spec.seed, spec.validation.model_dump_json(exclude=SEEN_IN_THE_TASK))
    column_digest = cache(lambda name: _column_digest(frame[name]))

    def key(task: Task, rows: str, candidate: Candidate) -> str:
        members = members_of(candidate, spec.candidates) if is_ensemble(candidate) else ()
        inputs = [key(task, rows, each) for each in members] or list(map(column_digest, task.predictors_for(candidate)))
        return _digest((design, rows, candidate.model_dump_json(exclude={"name", "members"}), inputs))

    return {
        (task.key, candidate.name): key(task, rows, candidate)
        for task, rows in zip(study.tasks, map(_rows_digest, study.tasks), strict=True)
        for candidate in spec.candidates
    }


def _column_digest(values: pd.Series) -> str:
    if isinstance(values.dtype, pd.CategoricalDtype):
        return _digest((values.name, list(values.cat.categories)), values.cat.codes.to_numpy())
    return _digest(values.name, values.to_numpy(dtype=np.float64, na_value=np.nan))


def _rows_digest(task: Task) -> str:
    target, repeats = task.target, [split.repeat for split in task.splits]
    sides = [rows for split in task.splits for rows in (split.train, split.test)]
    return _digest((target.classes, target.everyone.digest, task.method, repeats), task.rows, *sides)


def _digest(described: object, *arrays: np.ndarray) -> str:
    digest = hashlib.sha256(repr((described, [each.size for each in arrays])).encode())
    for each in arrays:
        digest.update(each.tobytes())
    return digest.hexdigest()


class FinishedFits:
    def __init__(self, earlier: Iterable[Fit], folder: Path | None) -> None:
        self._earlier = {fit.key: fit for fit in earlier}
        self._folder = folder

    def get(self, key: str, task: Task, candidate: Candidate) -> Fit | None:
        """The fit, under its new names. Validation by site is left behind, since the key does not cover the sites."""
        fit = self._earlier.get(key)
        if not fit and self._folder:
            # A fit that is absent or damaged is simply trained.
            with suppress(InputError):
                fit = read_archive(self._folder / _file_name(key), "fit", Fit)[0]
        if not fit or (fit.task, fit.candidate, fit.sites) == (task.key, candidate, ()):
            return fit
        return replace(fit, task=task.key, name=candidate.name, candidate=candidate, sites=())

    def keep(self, fit: Fit) -> Fit:
        if self._folder:
            # A full disk costs only the ability to resume.
            with suppress(InputError, OSError):
                private_folder(self._folder)
                with write_atomically(self._folder / _file_name(fit.key)) as file:
                    write_archive(file, "fit", fit, compress=False)
        return fit


def _file_name(key: str) -> str:
    """Short, since Windows allows 259 characters for the whole path."""
    return f"{key[:24]}.fit"


def still_to_train(planned: Study, trained: Collection[str]) -> tuple[Candidate, ...]:
    """`trained` has the keys of the fits that there are."""
    untrained = {name for (_, name), key in fit_keys(planned).items() if key not in trained}
    return tuple(each for each in planned.spec.candidates if each.name in untrained)
