"""An upload that could not be read as it stood. It waits among the visitor's working files for their answer."""

from pathlib import Path

from dashboard_core import api
from dashboard_core.data.reading.questions import OpenQuestion
from dashboard_core.errors import InputError
from dashboard_core.files import delete_file, write_file
from dashboard_core.spec import Entry, Reading
from dashboard_ui import workspace
from dashboard_ui.server import limits


class KeptUpload(Entry):
    """`problem` is why `reading` did not do. `answers` gives fields of `Reading`, by a button's words."""

    name: str
    reading: Reading
    sheets: tuple[str, ...]
    problem: str
    answers: dict[str, dict[str, str | int]]


def _paths() -> tuple[Path, Path]:
    mine = workspace.current()
    return mine.file("refused-upload"), mine.file("refused-upload.json")


def waiting() -> KeptUpload | None:
    _, about = _paths()
    return KeptUpload.model_validate_json(about.read_bytes()) if about.exists() else None


def open_or_keep(content: bytes, name: str, reading: Reading | None = None) -> None:
    """Opens the file as the cohort, or keeps it if an answer, a sheet or a header row might mend it."""
    mine = workspace.current()
    limits.check_disk(mine.file(""), len(content))
    try:
        mine.open_file(content, name, reading)
    except InputError as error:
        sheets, asked = api.sheet_names(content), error if isinstance(error, OpenQuestion) else OpenQuestion(str(error))
        if asked is not error and reading is None and len(sheets) < 2:
            raise
        kept = KeptUpload.checked(
            name=name, reading=reading or Reading(), sheets=sheets, problem=asked.found, answers=asked.answers
        )
        for path, written in zip(_paths(), (content, kept.model_dump_json().encode()), strict=True):
            write_file(mine.folder / path.name, written, private=True)
    else:
        discard()


def try_again(fields: dict[str, object]) -> None:
    if kept := waiting():
        open_or_keep(_paths()[0].read_bytes(), kept.name, kept.reading.changed(**fields))


def discard() -> None:
    for path in reversed(_paths()):
        delete_file(path)
