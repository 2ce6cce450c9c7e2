"""Fills `.venv`: with uv, which is quick and can find another Python, or else with pip."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

from launcher import pip_settings
from launcher.environment import Environment, SetupError, State
from launcher.machine import DOWNLOADS, REQUEST, SUITABLE, Python

UV_VERSION = "0.14.0"
# Building a library from source would take long, and fail for want of a compiler.
WHEELS_ONLY = ["--only-binary", ":all:", "--no-binary", "cohortbench"]
# A third of the libraries' source is their own tests.
NEVER_IMPORTED = r"site-packages.*[/\\]tests[/\\]"

NETWORK = (
    "If this computer is offline, connect it. If your organisation has a proxy, a package index or certificates of its "
    "own, ask how pip is set up for them: cohortbench uses pip's settings. Then run this again. See docs/install.md."
)
NO_PIP = (
    "This Python came without pip, which cohortbench needs to get its libraries. On Debian or Ubuntu, run\n"
    f"    sudo apt install python3-venv\nand then this again. Elsewhere, install Python from {DOWNLOADS}"
)
NO_PYTHON = (
    f"cohortbench's libraries need a standard {SUITABLE}. This is not one, and getting one failed, for the reason "
    f"above. Install one from {DOWNLOADS} and run this with it.\n{NETWORK}"
)
NO_LIBRARIES = f"cohortbench's libraries could not be installed, for the reason above.\n{NETWORK}"


def make_ready(environment: Environment, requirements: str) -> None:
    if environment.state(requirements) is State.READY:
        return
    if (obstacle := Python.running().obstacle) and not environment.version():
        raise SetupError(obstacle)
    with environment.alone():
        # Another window may have done it meanwhile.
        if (state := environment.state(requirements)) is State.READY:
            return
        _say(state.value)
        _say("[1/4] Getting the installer, uv")
        installer = Installer(environment)
        _say("[2/4] Choosing a Python")
        if is_new := state is not State.OUTDATED:
            installer.start_afresh()
        with environment.changing(requirements, is_new):
            _say(f"[3/4] Installing the libraries for Python {environment.version()}")
            installer.install(requirements)
            _say("[4/4] Preparing them to start quickly", end=" ")
            _compile(environment)


class Installer:
    def __init__(self, environment: Environment) -> None:
        self._environment = environment
        with _pip() as pip:
            self._has_pip = bool(pip)
            settings = pip_settings.read(_output([*pip, "config", "list"])) if pip else {}
            self._uv = self._own_uv(pip) or shutil.which("uv")
        self._options = pip_settings.options_for_uv(settings)
        self._variables = pip_settings.for_uv(settings, os.environ)
        if sys.platform == "win32":
            # OneDrive, which holds many people's Documents, refuses hard links.
            self._variables.setdefault("UV_LINK_MODE", "copy")
        if not (self._uv or self._has_pip):
            raise SetupError(NO_PIP)

    def start_afresh(self) -> None:
        folder = self._environment.folder
        # This may itself be the Python of the .venv that is about to go.
        ours = getattr(sys, "_base_executable", sys.executable)
        if folder.exists():
            shutil.rmtree(folder)
        if Python.running().suits:
            self._run([ours, "-m", "venv", "--without-pip", str(folder)])
        elif self._uv:
            self._run([self._uv, "venv", "--quiet", "--no-project", "--python", REQUEST, str(folder)], self._variables)
        if not self._environment.version():
            raise SetupError(NO_PYTHON)

    def install(self, requirements: str) -> None:
        python = str(self._environment.python)
        wanted = [*WHEELS_ONLY, "-r", requirements, "--editable", "."]
        if self._uv:
            # With pip, so that people can add libraries of their own in the usual way.
            command = [self._uv, "pip", "install", "--python", python, *self._options, *wanted, "pip"]
            if self._run(command, self._variables):
                return
        _say("uv could not do it. Trying pip, which takes a few minutes.")
        if not _output([python, "-m", "pip", "--version"]) and not _output([python, "-m", "ensurepip"]):
            raise SetupError(f"{NO_LIBRARIES}\nOn Debian or Ubuntu, pip also needs: sudo apt install python3-venv")
        if not self._run([python, "-m", "pip", "install", "--no-compile", "--retries", "2", *wanted]):
            raise SetupError(NO_LIBRARIES)

    def _own_uv(self, pip: Sequence[str]) -> str | None:
        """pip fetches it, so it comes by whatever route the user's other libraries do."""
        folder = self._environment.tools / UV_VERSION
        if pip and not _uv_in(folder):
            options = ["--quiet", "--disable-pip-version-check", "--retries", "2", "--only-binary", ":all:"]
            # Nothing goes into the user's own Python, whatever their settings say of that.
            apart = {"PIP_USER": "0", "PIP_REQUIRE_VIRTUALENV": "0", "PIP_ROOT_USER_ACTION": "ignore"}
            target = ["--upgrade", "--target", str(folder), f"uv=={UV_VERSION}"]
            self._run([*pip, "install", *options, *target], {**os.environ, **apart})
        return _uv_in(folder)

    def _run(self, command: Sequence[str], variables: Mapping[str, str] | None = None) -> bool:
        """Standard output is kept for the user's command, which may be writing a table to a file."""
        return subprocess.call(command, cwd=self._environment.root, env=variables, stdout=sys.stderr) == 0


@contextmanager
def _pip() -> Iterator[list[str]]:
    """The command for pip, if this Python has it or can make it."""
    if find_spec("pip"):
        yield [sys.executable, "-m", "pip"]
        return
    with tempfile.TemporaryDirectory() as folder:
        spare = Environment(Path(folder))
        made = subprocess.run([sys.executable, "-m", "venv", str(spare.folder)], capture_output=True)
        yield [] if made.returncode else [str(spare.python), "-m", "pip"]


def _uv_in(folder: Path) -> str | None:
    """One that starts: it may be half written, or barred by the organisation's rules."""
    found = [str(path) for name in ("uv", "uv.exe") for path in folder.glob(f"*/{name}") if path.is_file()]
    return next((uv for uv in found if _output([uv, "--version"])), None)


def _compile(environment: Environment) -> None:
    """Without bytecode, imports take three times as long, and some machines are set never to write it."""
    command = [str(environment.python), "-m", "compileall", "-qq", "-j", "0", "-x", NEVER_IMPORTED]
    folders = [str(environment.folder), str(environment.root / "src")]
    with subprocess.Popen([*command, *folders], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as compiling:
        while compiling.returncode is None:
            try:
                compiling.wait(1)
            except subprocess.TimeoutExpired:
                _say(".", end="")
    _say(" done")


def _output(command: Sequence[str]) -> str:
    """Nothing if it fails."""
    try:
        return subprocess.check_output(command, stderr=subprocess.DEVNULL, text=True, errors="replace")
    except (OSError, subprocess.CalledProcessError):
        return ""


def _say(words: str, end: str = "\n") -> None:
    print(words, end=end, file=sys.stderr, flush=True)
