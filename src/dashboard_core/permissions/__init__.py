"""Files and folders for patients' rows, which other accounts cannot read whatever the folder around them allows.

Each is private from the instant that it is made. Administrators can read it, as root can.
"""

import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import IO

if sys.platform == "win32":
    from dashboard_core.permissions.windows import create_file as _create_file, create_folder as _create_folder
else:

    def _create_file(path: Path) -> int:
        descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
        _disinherit(path)
        return descriptor

    def _create_folder(path: Path) -> None:
        path.mkdir(mode=0o700)
        _disinherit(path)

    def _disinherit(path: Path) -> None:
        """On macOS, what a shared folder's access list hands down overrides the mode. On Linux the mode caps it."""
        if sys.platform == "darwin":
            subprocess.run(["/bin/chmod", "-N", path.absolute()], capture_output=True, check=False)


def new_private_file(path: Path) -> IO[bytes]:
    return os.fdopen(_create_file(path), "wb")


def private_folder(path: Path, parents: bool = False) -> None:
    """A folder that is already there is left as it is."""
    if not path.is_dir():
        if parents:
            path.parent.mkdir(parents=True, exist_ok=True)
        with suppress(FileExistsError):
            _create_folder(path)
