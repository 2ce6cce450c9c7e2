"""What run.py decides. Environments are real but empty: installers are not run, so no network is needed."""

import ast
import shutil
import subprocess
import sys
import threading
import tomllib

import pytest

from dashboard_core.files import project_root
from launcher import installing, machine
from launcher.environment import Environment, SetupError, State
from launcher.machine import Python

USE, TEST = "requirements.txt", "requirements-dev.txt"


class Computer:
    """Has pip and uv. `failing` names the installers that fail, and `used` those that were tried."""

    def __init__(self, monkeypatch):
        self.failing, self.used, self.uv = set(), [], "uv"
        really_run, really_ask = installing.Installer._run, installing._output

        def run(installer, command, variables=None):
            if command[1:3] == ["-m", "venv"]:
                return really_run(installer, command)
            self.used.append("uv" if command[0] == "uv" else "pip")
            return self.used[-1] not in self.failing

        monkeypatch.setattr(installing.Installer, "_run", run)
        monkeypatch.setattr(installing.Installer, "_own_uv", lambda installer, pip: self.uv)
        monkeypatch.setattr(installing.shutil, "which", lambda name: None)
        monkeypatch.setattr(installing, "find_spec", lambda name: True)
        monkeypatch.setattr(installing, "_output", lambda command: "pip" if "pip" in command else really_ask(command))
        monkeypatch.setattr(installing, "_compile", lambda environment: None)


@pytest.fixture
def computer(monkeypatch):
    return Computer(monkeypatch)


@pytest.fixture
def fresh(tmp_path):
    (root := tmp_path / "my studies").mkdir()
    for name in (USE, TEST, "pyproject.toml"):
        (root / name).write_text(name)
    return Environment(root)


@pytest.fixture
def ready(computer, fresh):
    installing.make_ready(fresh, USE)
    (fresh.folder / "added").touch()
    computer.used.clear()
    return fresh


def test_a_second_start_installs_and_says_nothing(computer, ready, capfd):
    capfd.readouterr()
    installing.make_ready(ready, USE)
    assert (computer.used, capfd.readouterr().err) == ([], "")


def test_the_tests_libraries_serve_the_dashboard_too(computer, fresh, capfd):
    installing.make_ready(fresh, TEST)
    assert fresh.state(USE) is fresh.state(TEST) is State.READY
    assert capfd.readouterr().out == ""


def test_changed_pins_are_installed_over_the_old(computer, ready):
    (ready.root / USE).write_text("newer")
    installing.make_ready(ready, USE)
    assert computer.used == ["uv"] and (ready.folder / "added").exists()


def moved(environment):
    return Environment(environment.root.rename(environment.root.with_name("elsewhere")))


def without_its_python(environment):
    environment.python.unlink()
    return environment


def interrupted(environment):
    with pytest.raises(KeyboardInterrupt), environment.changing(TEST, is_new=False):
        raise KeyboardInterrupt
    return environment


@pytest.mark.parametrize(
    ("harm", "state"), [(moved, State.MOVED), (without_its_python, State.BROKEN), (interrupted, State.UNFINISHED)]
)
def test_a_harmed_environment_is_made_again(ready, harm, state):
    harmed = harm(ready)
    assert harmed.state(USE) is state
    installing.make_ready(harmed, USE)
    assert harmed.state(USE) is State.READY and not (harmed.folder / "added").exists()


def test_asking_for_the_tests_offline_leaves_the_dashboard_working(computer, ready):
    computer.failing = {"uv", "pip"}
    with pytest.raises(SetupError, match=r"offline.*proxy"):
        installing.make_ready(ready, TEST)
    assert (ready.state(USE), ready.state(TEST)) == (State.READY, State.OUTDATED)


def test_someones_own_environment_is_added_to_and_outlives_a_failure(computer, ready):
    (ready.folder / "cohortbench.json").unlink()
    computer.failing = {"uv", "pip"}
    with pytest.raises(SetupError):
        installing.make_ready(ready, USE)
    computer.failing = set()
    installing.make_ready(ready, USE)
    assert ready.state(USE) is State.READY and (ready.folder / "added").exists()


@pytest.mark.parametrize(("uv", "used"), [("uv", ["uv", "pip"]), (None, ["pip"])])
def test_pip_takes_over_where_uv_fails_or_cannot_be_had(computer, fresh, uv, used):
    computer.uv, computer.failing = uv, {"uv"}
    installing.make_ready(fresh, USE)
    assert (computer.used, fresh.state(USE)) == (used, State.READY)


def test_a_second_window_waits_for_the_first(computer, ready, monkeypatch):
    waiting = threading.Event()
    monkeypatch.setattr("launcher.environment.time.sleep", lambda seconds: waiting.set())
    second = threading.Thread(target=installing.make_ready, args=(ready, USE))
    with ready.alone(), ready.changing(USE, is_new=False):
        second.start()
        assert waiting.wait(60)
    second.join()
    assert computer.used == [] and (ready.folder / "added").exists()


@pytest.mark.parametrize(
    "python", [Python((3, 9), "linux-x86_64"), Python((3, 99), "win-amd64"), Python((3, 14), "win-amd64", False)]
)
def test_uv_is_asked_for_another_python_and_its_failure_is_explained(computer, fresh, monkeypatch, python):
    monkeypatch.setattr(Python, "running", lambda: python)
    computer.failing = {"uv"}
    with pytest.raises(SetupError, match="This is not one, and getting one failed"):
        installing.make_ready(fresh, USE)
    assert computer.used == ["uv"]


@pytest.mark.parametrize(
    ("python", "words"),
    [
        (Python((3, 13), "macosx-x86_64", macos=15), "Intel Mac"),
        (Python((3, 9), "macosx-arm64", macos=12), "macOS 13 or newer"),
        (Python((3, 13), "win-arm64"), "ARM64"),
        (Python((3, 13), "win32", is_64_bit=False), "32-bit"),
    ],
)
def test_a_computer_that_cannot_run_it_is_told_before_anything_is_written(fresh, monkeypatch, python, words):
    monkeypatch.setattr(Python, "running", lambda: python)
    with pytest.raises(SetupError, match=words):
        installing.make_ready(fresh, USE)
    assert not fresh.folder.exists() and not fresh.tools.exists()


def test_run_py_and_the_package_ask_for_the_same_pythons():
    project = tomllib.loads((project_root() / "pyproject.toml").read_text())["project"]
    assert machine.REQUEST.removeprefix("cpython") == project["requires-python"]


def test_an_old_python_can_read_run_py_and_is_told_what_it_needs():
    ast.parse((project_root() / "run.py").read_text(), feature_version=(3, 4))
    old = "import runpy, sys; sys.version_info = (3, 8, 0); runpy.run_path('run.py', run_name='__main__')"
    ran = subprocess.run([sys.executable, "-c", old], cwd=project_root(), capture_output=True, text=True)
    assert ran.returncode == 1 and ran.stderr.startswith("cohortbench needs Python 3.9 or newer")


@pytest.mark.skipif(sys.platform == "win32", reason="It runs the file for macOS")
@pytest.mark.parametrize(
    ("has_python", "status", "words"),
    [(True, 0, "ran\n"), (True, 2, "Press Return"), (False, 1, "Install it from https://www.python.org")],
)
def test_the_file_for_macos_runs_from_anywhere_and_waits_on_an_error(fresh, tmp_path, has_python, status, words):
    (fresh.root / "run.py").write_text(f"print('ran'); raise SystemExit({status})")
    (path := tmp_path / "bin").mkdir()
    (path / "dirname").symlink_to(shutil.which("dirname"))
    if has_python:
        (path / "python3").symlink_to(sys.executable)
    file = shutil.copy(project_root() / "start-mac.command", fresh.root)
    ran = subprocess.run([file], env={"PATH": str(path)}, input="\n", capture_output=True, text=True)
    assert words in ran.stdout and ("Press Return" in ran.stdout) == bool(ran.returncode) == bool(status)
