"""The real XGBoost, made to ask for an OpenMP library that no computer has."""

import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from dashboard_core import api, runtimes
from tests.cohorts import simulated_frame
from tests.dashboard_ui.driving import Page

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="It alters XGBoost's library for Linux")


@pytest.fixture(scope="module")
def altered_xgboost(tmp_path_factory):
    copy = shutil.copytree(Path(find_spec("xgboost").origin).parent, tmp_path_factory.mktemp("altered") / "xgboost")
    library = copy / "lib" / "libxgboost.so"
    library.write_bytes(library.read_bytes().replace(b"libgomp", b"libgone"))
    return copy.parent


@pytest.fixture
def lacking(altered_xgboost, monkeypatch):
    """Processes started from now on lack OpenMP."""
    monkeypatch.setenv("PYTHONPATH", str(altered_xgboost), prepend=":")
    runtimes.lacks_openmp.cache_clear()
    yield
    runtimes.lacks_openmp.cache_clear()


def test_nothing_is_said_where_openmp_is_present():
    assert not runtimes.lacks_openmp()


def test_train_gives_the_remedy_before_training_while_trees_are_chosen(lacking, page_workspace):
    page = Page("train")
    page.set("Outcome column", "marker")
    page.set("Value", 45)
    assert "apt install libgomp1" in page.text
    page.app.pills(key="design.algorithms").set_value(["logistic"])
    page.run()
    assert "OpenMP" not in page.text


def test_a_run_gives_the_remedy_for_trees_and_keeps_the_other_models(lacking, tmp_path):
    simulated_frame()[["age", "bmi", "marker"]].to_csv(tmp_path / "cohort.csv", index=False)
    design = "--outcome marker --below 45 --effort quick --algorithms random_forest,boosting,logistic --workers 1"
    command = [sys.executable, "-m", "dashboard_ui.cli", "run", "cohort.csv", *design.split(), "--out", "a.study"]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (ran.returncode, ran.stderr.count(runtimes.NO_OPENMP)) == (3, 2), ran.stderr
    assert "Traceback" not in ran.stderr
    assert [fit.name for fit in api.open_study(tmp_path / "a.study").fits] == ["logistic"]


def test_windows_without_its_cpp_runtime_gets_the_remedy_for_networks(tmp_path, monkeypatch):
    (tmp_path / "jax.py").write_text("raise ImportError('DLL load failed while importing _jax: Module not found.')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "jax", raising=False)
    with pytest.raises(api.InputError, match="winget install"):
        runtimes.require_jax()
