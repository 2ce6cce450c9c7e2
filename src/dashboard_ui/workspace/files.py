"""One visitor's working files: private to the server's account, and each replaced only once it is whole."""

import secrets
import shutil
from pathlib import Path

from dashboard_core.errors import InputError
from dashboard_core.files import write_atomically
from dashboard_core.spec import Entry, Reading, Step, StudySpec

RUN_DESIGN = "design.toml"


class CohortFile(Entry):
    """Where the cohort comes from: the kept `upload` of the file called `name`, or else the kept study."""

    name: str = ""
    upload: str | None = None
    reading: Reading = Reading()
    steps: tuple[Step, ...] = ()


class WorkingFiles:
    """Nothing is created until something is written, so a visitor who only looks leaves nothing behind."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.source = root / "source.json"
        self.draft = root / "draft.toml"
        self.study = root / "results.study"

    def made(self, folder: Path) -> Path:
        try:
            self.root.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.root.mkdir(mode=0o700, exist_ok=True)
            folder.mkdir(mode=0o700, exist_ok=True)
        except OSError as error:
            raise InputError(f"The server could not make its working folder: {error.strerror}.") from error
        return folder

    def write(self, path: Path, content: bytes) -> None:
        self.made(path.parent)
        with write_atomically(path) as file:
            file.write(content)

    def keep_upload(self, content: bytes) -> str:
        name = f"upload-{secrets.token_hex(8)}"
        self.write(self.root / name, content)
        return name

    def new_run(self) -> Path:
        """A folder for one run's finished fits. It stays until the run's study is safely written."""
        return self.made(self.root / f"run-{secrets.token_hex(8)}")

    def unfinished_run(self) -> tuple[Path, StudySpec] | None:
        design = next(self.root.glob(f"run-*/{RUN_DESIGN}"), None)
        return (design.parent, StudySpec.from_toml(design.read_bytes())) if design else None

    def remove(self, pattern: str, but: list[Path]) -> None:
        for path in set(self.root.glob(pattern)) - set(but):
            if path.is_dir():
                shutil.rmtree(path, ignore_errors=True)
            else:
                path.unlink()
