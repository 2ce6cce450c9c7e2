"""One visitor's working files: private to the server's account, and each replaced only once it is whole."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError

from dashboard_core.errors import InputError
from dashboard_core.files import delete_folder, patiently, write_file
from dashboard_core.permissions import private_folder
from dashboard_core.spec import Entry
from dashboard_ui.workspace.shelf import Shelf

Kept = TypeVar("Kept", bound=Entry)


class WorkingFiles:
    """Nothing is created until something is written, so a visitor who only looks leaves nothing behind."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.setups = root / "setups.json"
        self.studies = root / "studies.json"
        self.source_of_format_1 = root / "source.json"
        self.shelf = Shelf(root / "studies.sqlite")

    def made(self, folder: Path) -> Path:
        try:
            private_folder(self.root.parent, parents=True)
            private_folder(self.root)
            private_folder(folder)
        except OSError as error:
            raise InputError(f"The server could not make its working folder: {error.strerror}.") from error
        return folder

    def write(self, path: Path, content: bytes | Entry) -> None:
        self.made(path.parent)
        write_file(path, content if isinstance(content, bytes) else content.model_dump_json().encode(), private=True)

    def read(self, path: Path, shape: type[Kept]) -> Kept:
        """A file that is absent gives the defaults. A damaged one is moved aside, so that nothing overwrites it."""
        try:
            return shape.model_validate_json(path.read_bytes()) if path.exists() else shape()
        except ValidationError:
            path.replace(path.with_suffix(".damaged"))
            raise InputError(f'The working file "{path.name}" is damaged.') from None

    def keep_upload(self, content: bytes) -> str:
        name = f"upload-{hashlib.sha256(content).hexdigest()[:32]}"
        if not (self.root / name).exists():
            self.write(self.root / name, content)
        return name

    def run(self, study_id: str) -> Path:
        """Where a study's fits wait as they finish, until the study itself is safely written."""
        return self.root / f"run-{study_id}"

    def beside(self, study_id: str) -> Path:
        """For what the pages keep with one study. It goes when the study does."""
        return self.root / f"study-{study_id}"

    def keep_only(self, uploads: Iterable[str], study_ids: set[str]) -> None:
        """Removes what nothing refers to, unless a list of what does is damaged or not yet taken over."""
        if any(self.root.glob("*.damaged")) or self.source_of_format_1.exists():
            return
        wanted = {*uploads, *(folder(each).name for each in study_ids for folder in (self.run, self.beside))}
        for path in [each for kind in ("upload", "run", "study") for each in self.root.glob(f"{kind}-*")]:
            if path.name not in wanted:
                with suppress(OSError):  # What another program holds open goes the next time.
                    delete_folder(path) if path.is_dir() else patiently(path.unlink)
        self.shelf.keep_only(study_ids | wanted)
