"""Taking over a workspace of format 1, which had one study, and one more beside it after a validation."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from dashboard_core import api
from dashboard_core.spec import Entry, Reading, StudySpec
from dashboard_ui.workspace.files import WorkingFiles

if TYPE_CHECKING:
    from dashboard_ui.workspace.state import Workspace

STUDIES = ("original.study", "validation.study", "results.study")


class _Source(Entry):
    name: str = ""
    upload: str | None = None
    reading: Reading = Reading()


def from_format_1(files: WorkingFiles, mine: Workspace) -> None:
    """In the order that saves the most if a later file is damaged. Each old file goes once it has been taken over."""
    listed, draft = files.root / "source.json", files.root / "draft.toml"
    if listed.exists():
        source = files.read(listed, _Source)
        if source.upload:
            mine.open_file((files.root / source.upload).read_bytes(), source.name, source.reading)
            _take_draft(mine, files)
        listed.unlink()
    for path in filter(Path.exists, (files.root / name for name in STUDIES)):
        mine.open_study(api.open_study(path))
        path.unlink()
    if draft.exists() and mine.cohort is not None and not (mine.study and mine.study.provenance):
        _take_draft(mine, files)
    for design in files.root.glob("run-*/design.toml"):
        spec = StudySpec.from_toml(design.read_bytes())
        design.unlink()
        mine.train(spec)


def _take_draft(mine: Workspace, files: WorkingFiles) -> None:
    if (draft := files.root / "draft.toml").exists():
        mine.set_draft(StudySpec.from_toml(draft.read_bytes()))
        draft.unlink()
