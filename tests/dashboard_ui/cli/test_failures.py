"""Commands that lose a model, or cannot write."""

import os
import subprocess
import sys

import dask
import pytest
from click.testing import CliRunner

from dashboard_core import open_study, save_study, simple_spec
from dashboard_ui.cli import main, training
from tests.cluster import running_cluster
from tests.cohorts import simulated_frame

COMMAND = [sys.executable, "-m", "dashboard_ui.cli"]
RUN = "run cohort.csv --spec spec.toml --out a.study"
SPEC = simple_spec("event", predictors=["age"], algorithms=["logistic", "random_forest"])
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it needs util-linux")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    simulated_frame().to_csv("cohort.csv", index=False)
    (tmp_path / "spec.toml").write_text(SPEC.to_toml(), "utf-8")
    return tmp_path


def test_a_run_that_loses_its_scheduler_says_so_keeps_the_fuller_study_and_resumes(folder, binary_study, monkeypatch):
    save_study(binary_study, "a.study")
    fuller = (folder / "a.study").read_bytes()
    with running_cluster(folder) as cluster, dask.config.set({"distributed.comm.timeouts.connect": "2s"}):
        monkeypatch.setattr(training._Progress, "__call__", lambda _, job: job.study.fits and cluster.kill())
        lost = CliRunner().invoke(main, f"{RUN} --scheduler {cluster.address}")
    assert lost.exit_code == 3
    assert f'scheduler at "{cluster.address}" was lost' in lost.stderr and "memory" not in lost.stderr
    assert (folder / "a.study").read_bytes() == fuller
    (kept,) = open_study("a.incomplete.study").fits

    assert CliRunner().invoke(main, f"{RUN} --workers 1").exit_code == 0
    logistic, forest = open_study("a.study").fits
    assert (logistic.seconds, forest.name) == (kept.seconds, "random_forest")
    assert not (folder / "a.study.partial").exists()


def test_a_run_that_loses_a_model_saves_the_rest_with_status_3(folder):
    doomed = {"algorithm": "lasso", "recipe": {"bands": {"age": [500]}}}
    (folder / "spec.toml").write_text(SPEC.changed(candidates=[SPEC.candidates[0], doomed]).to_toml(), "utf-8")
    result = CliRunner().invoke(main, f"{RUN} --workers 1")
    assert (result.exit_code, "only 1 of 2 models" in result.stderr) == (3, True)
    assert [fit.name for fit in open_study("a.study").fits] == ["logistic"]
    assert len(list(folder.glob("a.study.partial/*.fit"))) == 1


@on_linux
@pytest.mark.parametrize(
    "line",
    [
        "run absent.csv --outcome y",
        "evaluate absent.csv --outcome y --risks a",
        "report absent.study",
        "export absent.study",
        "validate absent.study absent.csv",
    ],
)
def test_a_read_only_folder_is_refused_before_any_input_is_read(line, folder):
    (folder / "locked").mkdir(mode=0o500)
    as_anyone = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    out = "locked/a.html" if line.startswith("report") else "locked/a.study"
    done = subprocess.run([*as_anyone, *COMMAND, *line.split(), "--out", out], capture_output=True, text=True)
    assert (done.returncode, "could not be written: Permission denied" in done.stderr) == (2, True)


@on_linux
@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_output_that_is_cut_short_gives_a_failing_status_and_no_traceback(unbuffered, folder):
    how = {"env": os.environ | {"PYTHONUNBUFFERED": unbuffered}, "stderr": subprocess.PIPE, "text": True}
    inspect = [*COMMAND, "inspect", "cohort.csv"]
    with (folder / "columns.csv").open("wb") as file:
        full = subprocess.run(["prlimit", "--fsize=100", *inspect], stdout=file, **how)
    assert full.returncode == 1
    assert full.stderr == "The command could not finish: File too large. Any output is incomplete.\n"
    with subprocess.Popen(inspect, stdout=subprocess.PIPE, **how) as piped:
        piped.stdout.close()
        assert (piped.stderr.read(), piped.wait()) == ("", 1)
