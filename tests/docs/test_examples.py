"""Every block of code in the manual is run. One that cannot be is checked as far as it can be, and says why."""

import importlib.util
import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from contextlib import nullcontext
from itertools import takewhile
from pathlib import Path

import dask.config
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from distributed.cli import dask_scheduler, dask_worker
from distributed.security import Security
from streamlit import auth_util, config
from streamlit.runtime.secrets import AttrDict

import dashboard_core as cb
from dashboard_core.learners.base import Training
from dashboard_core.stats.metrics import METRICS, Metric, metrics_in
from dashboard_ui.cli import main
from dashboard_ui.server.settings import Settings, settings
from launcher import pip_settings
from tests.docs.manual import BLOCKS, ROOT, text_of
from tests.exporting import need

STREAMLIT = tomllib.loads(text_of(ROOT / ".streamlit" / "config.toml"))


@pytest.fixture
def checkout(tmp_path, monkeypatch, pool):
    """A folder with the samples. Training borrows the tests' workers, since new ones take seconds to start."""
    shutil.copytree(ROOT / "data", tmp_path / "data")
    monkeypatch.chdir(tmp_path)
    for module in ("dashboard_core.api", "dashboard_core.training.simple"):
        monkeypatch.setattr(f"{module}.open_pool", lambda *_: nullcontext(pool))


def cohortbench(words):
    if words and words[0] in main.commands:
        result = CliRunner().invoke(main, words, catch_exceptions=False)
        assert result.exit_code == 0, result.stderr
        assert "--out" not in words or Path(words[words.index("--out") + 1]).stat().st_size
    else:
        # It would serve until stopped, perhaps to a whole network. tests/browser serves on this machine.
        main.make_context("cohortbench", words)
        settings.__wrapped__()


def dask_command(words):
    """It would run until stopped, on a fixed port. tests/cluster.py starts a real cluster."""
    {"scheduler": dask_scheduler, "worker": dask_worker}[words[0]].main.make_context("dask", words[1:])


def python(words):
    """Installing takes a network, and the tests and benchmarks take minutes, so what they run need only exist."""
    assert importlib.util.find_spec(words[1]) if words[0] == "-m" else (ROOT / words[0]).is_file()
    if words[0] == "run.py" and "--no-browser" in words:
        cohortbench(words[1:])


PROGRAMS = {
    "cohortbench": cohortbench,
    "cp": lambda words: shutil.copy(*words),
    "dask": dask_command,
    **dict.fromkeys(("python", "python3", "py"), python),
}


def shell(code, request):
    request.getfixturevalue("checkout")
    known = {f"COHORTBENCH_{name}".upper() for name in Settings.model_fields}
    known |= {option.env_var for option in config.get_config_options().values()}
    for line in code.replace("\\\n", " ").splitlines():
        words = shlex.split(line, comments=True)
        variables = dict(word.split("=", 1) for word in takewhile(lambda word: "=" in word, words))
        assert variables.keys() <= known
        with pytest.MonkeyPatch.context() as patch:
            for name, value in variables.items():
                patch.setenv(name, value)
            program, *arguments = words[len(variables) :]
            PROGRAMS[program](arguments)


def tls_settings(code, request):
    """There are no certificates to connect with, so Dask only reads the settings."""
    if os.name == "nt":
        pytest.skip("The example is for Linux and macOS.")
    printed = subprocess.run(["sh", "-ec", f"{code}env"], env={"PATH": os.defpath}, capture_output=True, text=True)
    with dask.config.set(
        dask.config.merge(dask.config.config, dask.config.collect_env(dict(re.findall(r"(\w+)=(.*)", printed.stdout))))
    ):
        security = Security()
    assert security.require_encryption
    for role in ("scheduler", "worker", "client"):
        found = security.get_tls_config_for_role(role)
        assert (found["ca_file"], found["cert"], found["key"]) == ("ca.pem", "machine.pem", "machine.key")


def nginx(code, request):
    """It needs nginx and a certificate, so it is only held to the server that it stands before."""
    assert all(line.endswith(("{", ";", "}")) for line in code.splitlines())
    assert f"proxy_pass http://{STREAMLIT['server']['address']}:8501;" in code
    assert f"client_max_body_size {STREAMLIT['server']['maxUploadSize']}m;" in code


def sign_in(code, request):
    """Its provider is imaginary. tests/browser signs in to a mock one."""
    secrets = AttrDict(tomllib.loads(code)["auth"])
    patch = request.getfixturevalue("monkeypatch")
    patch.setattr(auth_util.secrets_singleton, "_secrets", {"auth": secrets})
    auth_util.validate_auth_credentials("default")


def r_cohorts(code, request):
    need(shutil.which("Rscript"), "R")
    folder = request.getfixturevalue("tmp_path")
    subprocess.run(["Rscript", "-"], input=code, text=True, cwd=folder, check=True)
    assert [len(cb.read_cohort(folder / f"{name}.csv")) for name in ("rotterdam", "gbsg")] == [2982, 686]


def corrections(code, request):
    path = request.getfixturevalue("tmp_path") / "export.xlsx"
    rows = [("<10", "Good", "01/02/2024"), ("not done", "Poor", "02/02/2024"), ("-99", "Fair", "03/02/2024")]
    rows = [*rows, *[(f"{crp},5", "Good", "04/02/2024") for crp in range(11, 60)], *[("Notes", "", "")] * 2]
    pd.DataFrame(rows, columns=["crp", "health", "seen"]).to_excel(path, sheet_name="Patients", startrow=2, index=False)
    frame = cb.read_cohort(path, cb.Reading(**tomllib.loads(code)["reading"])).frame
    np.testing.assert_array_equal(frame["crp"][:4], [5, np.nan, np.nan, 11.5])
    assert (len(frame), frame["seen"][0].month, [*frame["health"].cat.categories]) == (52, 2, ["Poor", "Fair", "Good"])


def matching(code, request):
    """It belongs to two cohorts that are not here, so it is only opened."""
    assert cb.open_matching(code.encode()).columns["grade"].levels == {"1": "2"}


def design(code, request):
    cohort = cb.read_cohort(ROOT / re.search(r"suits `(.+?)`", text_of("spec"))[1])
    study = cb.run_study(cohort, cb.StudySpec.from_toml(code), pool=request.getfixturevalue("pool"))
    assert study.fits and not study.failures


def script(code, request):
    request.getfixturevalue("checkout")
    exec(code, made := {})
    assert made["risks"]["risk"].between(0, 1).all()


def new_algorithm(code, request):
    exec(code, made := {})
    (added,), study = made["LEARNERS"], request.getfixturevalue("binary_study")
    observed, x = study.task().target.observed(np.arange(100)), np.zeros((100, 1))
    learned = added.fit(Training(x, observed, np.zeros(1, int), ("x",), 1), {})
    assert added.predict(learned.parameters, x)[:, 1] == pytest.approx(np.full(100, observed.labels.mean()))


def new_metric(code, request):
    added, study = eval(code, {"Metric": Metric}), request.getfixturevalue("binary_study")
    request.getfixturevalue("monkeypatch").setitem(METRICS, added.key, added)
    risks = cb.table(study, "predictions", models=["logistic"])
    for name, options in (("performance", {}), ("subgroups", {"by": "site"})):
        found = cb.table(study, name, models=["logistic"], **options).query("metric == 'absolute_error'")
        expected = (risks["observed"] - risks["risk"]).abs().mean()
        assert np.average(found["estimate"], weights=found["n"]) == pytest.approx(expected)
    assert cb.chart(study, "forest", metric=added.key).layout.xaxis.title.text == "Absolute error (95% CI)"
    assert added.key in metrics_in("discrimination") and added.key not in metrics_in("leaderboard")


def pip_configuration(code, request):
    (file := request.getfixturevalue("tmp_path") / "pip.conf").write_text(code)
    only_this = {name: value for name, value in os.environ.items() if not name.startswith("PIP_")}
    command, variables = [sys.executable, "-m", "pip", "config", "list"], {**only_this, "PIP_CONFIG_FILE": str(file)}
    given = pip_settings.for_uv(pip_settings.read(subprocess.check_output(command, env=variables, text=True)), {})
    assert all(Path(given[name]).name in code for name in ("UV_INDEX_URL", "HTTPS_PROXY", "SSL_CERT_FILE"))


# The first whose language and words a block has is the one that tries it.
WAYS = (
    ("sh", "DASK_DISTRIBUTED", tls_settings),
    ("sh", "", shell),
    ("ini", "[global]", pip_configuration),
    ("nginx", "proxy_pass", nginx),
    ("r", "survival::", r_cohorts),
    ("toml", "[auth]", sign_in),
    ("toml", "[reading]", corrections),
    ("toml", "repeats =", matching),
    ("toml", "[[outcomes]]", design),
    ("python", "LEARNERS", new_algorithm),
    ("python", "Metric(", new_metric),
    ("python", "", script),
)


@pytest.mark.parametrize("block", BLOCKS, ids=lambda block: f"{block.page} {block.language}")
def test_example(block, request):
    ways = [way for language, words, way in WAYS if language == block.language and words in block.code]
    assert ways, "Add a way to try this kind of example."
    ways[0](block.code, request)


def test_the_formulas_in_the_table_can_be_worked_out():
    rows = re.findall(r"^\| (?:Calculate|Compare|Choose|Count).*? \| (.*) \|$", text_of("prepare"), re.MULTILINE)
    functions = re.findall(r"`(\w+)`", re.search(r"\| Use a function.*", text_of("prepare"))[0])
    arguments = {"min": "age, 1", "max": "age, 1", "year": "came", "month": "came"}
    formulas = [*re.findall(r"`(.+?)`", " ".join(rows)), *(f"{f}({arguments.get(f, 'age')})" for f in functions)]
    people = pd.DataFrame(
        {"Body weight": [64, 81], "height": [160, 180], "age": [70, 70], "dose": [None, 2.5]}
        | {"sex": ["Female", "Male"], "stage": ["III", "IV"], "came": ["2020-03-01"] * 2, "left": ["2020-03-08"] * 2}
    )
    steps = [{"name": f"made_{place}", "formula": formula} for place, formula in enumerate(formulas)]
    made = cb.prepared(cb.read_cohort(people), cb.simple_spec("sex").changed(prepare=steps).prepare).frame
    values = made[[step["name"] for step in steps]]
    assert values.iloc[0, :5].tolist() == [25, 1, 1, 0, 7] and values.notna().all(axis=None)
