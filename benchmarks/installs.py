"""Installs the last commit in each way that the manual gives, and trains a sample. It needs the network.

python -m benchmarks.installs PYTHON...     the README's two commands from a fresh clone, under each Python
python -m benchmarks.installs wheel git     a wheel and a git URL, each installed by pip with the clone then deleted
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.request import urlopen

from benchmarks.dashboard import running_server
from dashboard_core.files import project_root
from launcher.environment import Environment

SOME_TESTS = [
    "tests/launcher",
    "tests/dashboard_core/stats/test_against_r.py",
    "tests/dashboard_ui/test_first_paint.py",
]
FIND_FILES = "from dashboard_core.files import project_root; print(project_root())"


def as_a_user() -> None:
    """Nothing that this process starts may find the checkout or its environment."""
    for name in ("PYTHONPATH", "VIRTUAL_ENV"):
        os.environ.pop(name, None)
    ours = str(Path(sys.executable).parent)
    os.environ["PATH"] = os.pathsep.join(each for each in os.get_exec_path() if each != ours)


def fresh_clone(folder: Path) -> Path:
    run(folder, "git", "clone", "--quiet", project_root(), "my clone")
    return folder / "my clone"


def run(folder: Path, *command: object) -> str:
    ran = subprocess.run(list(map(str, command)), cwd=folder, capture_output=True, text=True)
    if ran.returncode:
        sys.exit(f"{command} failed:\n{ran.stdout}{ran.stderr}")
    return ran.stdout.strip()


def train_and_serve(folder: Path, files: Path, *cohortbench: object) -> str:
    samples = files / "data" / "sample"
    cohort, design = samples / "nhanes_hba1c_2017_2018.csv", samples / "studies" / "nhanes_quick.toml"
    run(folder, *cohortbench, "run", cohort, "--spec", design, "--out", "sample.study")
    models = len(run(folder, *cohortbench, "table", "sample.study", "performance", "--metrics", "auc").splitlines()) - 1
    command = [*map(str, cohortbench), "--no-browser"]
    with running_server(folder, command=command) as server, urlopen(server.url) as page:
        return f"{models} models trained, and the dashboard answered {page.status}"


def from_a_clone(folder: Path, python: str) -> str:
    clone = fresh_clone(folder)
    used = train_and_serve(folder, clone, python, clone / "run.py")
    tested = run(clone, python, "run.py", "test", "-q", *SOME_TESTS).splitlines()[-1]
    return f"{run(folder, python, '--version')}, with {Environment(clone).version()} in .venv: {used}; {tested}"


def from_a_package(folder: Path, way: str) -> str:
    clone, environment = fresh_clone(folder), Environment(folder)
    run(folder, sys.executable, "-m", "venv", environment.folder)
    pip, package = [environment.python, "-m", "pip"], f"git+{clone.as_uri()}"
    if way == "wheel":
        run(folder, *pip, "wheel", "--no-deps", clone)
        package = str(next(folder.glob("cohortbench-*.whl")))
    run(folder, *pip, "install", "--no-compile", package)
    shutil.rmtree(clone)
    files = Path(run(folder, environment.python, "-c", FIND_FILES))
    return f"{way}: {train_and_serve(folder, files, environment.python.with_name('cohortbench'))}"


def main(ways: list[str]) -> None:
    as_a_user()
    for way in ways or [sys.executable, "wheel", "git"]:
        with tempfile.TemporaryDirectory() as folder:
            print((from_a_package if way in ("wheel", "git") else from_a_clone)(Path(folder), way), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
