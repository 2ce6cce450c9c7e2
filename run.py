"""Set up cohortbench in `.venv` on first use, then open the dashboard or run the tests. Needs only Python.

python run.py               open the dashboard
python run.py test          run the tests; more arguments go to pytest
python run.py ARGUMENTS     the `cohortbench` command, such as `python run.py inspect cohort.csv`
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# A file at a time, since its tests share their studies.
TWO_AT_ONCE = ["--numprocesses", "2", "--dist", "loadfile"]


def install(requirements: str) -> None:
    """Does nothing if these requirements were installed and have not changed since."""
    wanted = b"".join((ROOT / name).read_bytes() for name in (requirements, "requirements.txt", "pyproject.toml"))
    receipt = ENVIRONMENT / f"installed-{requirements}"
    if receipt.exists() and receipt.read_bytes() == wanted:
        return
    print("Installing cohortbench and its libraries. This takes a few minutes, once.", file=sys.stderr)
    if not PYTHON.exists():
        venv.create(ENVIRONMENT, with_pip=True)
    command = [str(PYTHON), "-m", "pip", "install", "--quiet", "-r", requirements, "--editable", "."]
    if subprocess.call(command, cwd=ROOT, stdout=sys.stderr):
        sys.exit("The installation failed, for the reason above. Put that right, and run this again.")
    receipt.write_bytes(wanted)


def main(arguments: list[str]) -> int:
    if not (3, 11) <= sys.version_info[:2] <= (3, 13):
        sys.exit("cohortbench needs Python 3.11, 3.12 or 3.13.")
    if arguments[:1] == ["test"]:
        install("requirements-dev.txt")
        return subprocess.call([str(PYTHON), "-m", "pytest", *(arguments[1:] or TWO_AT_ONCE)], cwd=ROOT)
    install("requirements.txt")
    try:
        return subprocess.call([str(PYTHON), "-m", "dashboard_ui.cli", *arguments])
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
