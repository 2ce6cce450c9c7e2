"""Taking over a workspace of format 1, which had one study, and one more beside it after a validation."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from dashboard_core import api
from dashboard_core.errors import InputError
from dashboard_core.spec import Entry, Reading, StudySpec
from dashboard_ui.workspace.files import WorkingFiles

if TYPE_CHECKING:
    from dashboard_ui.workspace.state import Workspace

STUDIES = ("original.study", "validation.study", "results.study")


class _Source(Entry):
    name: str = ""
    upload: str | None = None
    reading: Reading = Reading()


def from_format_1(files: WorkingFiles, mine: Workspace) -> list[Callable[[], None]]:
    """Steps of which any may fail alone. Each old file goes once it has been taken over."""
    studies = [partial(_take_study, files.root / name, mine) for name in STUDIES]
    return [partial(_take_cohort, files, mine), *studies, partial(_take_designs, files, mine)]


def _take_cohort(files: WorkingFiles, mine: Workspace) -> None:
    source = files.read(files.source_of_format_1, _Source)
    if source.upload:
        content = (files.root / source.upload).read_bytes()
        try:
            mine.open_file(content, source.name, source.reading)
        except InputError:  # Format 1 read a workbook's hidden rows without asking.
            mine.open_file(content, source.name, source.reading.changed(hidden_rows="keep"))
        _take_draft(files, mine)
    files.source_of_format_1.unlink(missing_ok=True)


def _take_study(path: Path, mine: Workspace) -> None:
    if path.exists():
        mine.open_study(api.open_study(path))
        path.unlink()


def _take_designs(files: WorkingFiles, mine: Workspace) -> None:
    if mine.cohort is None:
        return
    _take_draft(files, mine)
    for design in files.root.glob("run-*/design.toml"):
        spec = StudySpec.from_toml(design.read_bytes())
        design.unlink()
        mine.train(spec)


def _take_draft(files: WorkingFiles, mine: Workspace) -> None:
    if (draft := files.root / "draft.toml").exists():
        mine.set_draft(StudySpec.from_toml(draft.read_bytes()))
        draft.unlink()
