"""The six-model comparison beside the same job in R by hand, GridSearchCV and tidymodels, on the same rows.

python -m benchmarks.rivals [--rscript PATH] [--cohorts nhanes,stroke,gusto] [--slow-rivals-on nhanes]
"""

import argparse
import re
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.click import WORKERS, click, log_losses
from benchmarks.cohorts import FAR_FROM_LINEAR, NEARLY_LINEAR, as_given, write_cohort
from benchmarks.pages import click_on_train
from benchmarks.process import SHARED, measure
from dashboard_core import open_study, read_cohort, simple_spec

COHORTS = NEARLY_LINEAR | FAR_FROM_LINEAR
# The page looks for news five times a second, so one click is a rough measure.
CLICKS = 3


def losses_in(output: str, metric: str = "log_loss") -> dict[str, float]:
    return {name: float(loss) for name, loss in re.findall(rf"^(\w+) .*{metric} (\S+)", output, re.MULTILINE)}


def rival(command: list[object], metric: str = "log_loss") -> dict:
    measured = measure(command)
    losses = losses_in(measured.output, metric)
    inside = float(measured.output.split("total_seconds")[1])
    return {"seconds": inside, "whole": measured.seconds, "peak_gb": measured.peak_gb, metric: losses}


def ours(file: Path, predictors: tuple[str, ...], folder: Path) -> dict[str, dict]:
    spec = as_given(read_cohort(file), simple_spec("y", predictors=predictors, split_column="split"))
    runs = {}
    # Each pair of runs starts with an empty cache of compiled code, which the first of them fills.
    for label in ("CLI, first ever", "CLI"):
        (folder / "spec.toml").write_text(spec.to_toml())
        command = [sys.executable, "-m", "dashboard_ui.cli", "run", file, "--spec", folder / "spec.toml"]
        command += ["--workers", WORKERS, "--out", folder / "a.study"]
        measured = measure(command, {"XDG_CACHE_HOME": str(folder / "a")})
        losses = log_losses(open_study(folder / "a.study"))
        runs[label] = {"whole": measured.seconds, "peak_gb": measured.peak_gb, "log_loss": losses}
    runs["Train, first ever"] = click(file, spec, folder, {"XDG_CACHE_HOME": str(folder / "b")})
    runs["Train"] = click(file, spec, folder, {"XDG_CACHE_HOME": str(folder / "b")})
    first, last = np.median([click_on_train(file, folder / "spec.toml") for _ in range(CLICKS)], axis=0)
    runs["Train, in Chromium"] = {"seconds": last, "first": first}
    return runs


def report(name: str, runs: dict[str, dict]) -> None:
    by_hand = runs["by_hand.R"]
    times = pd.DataFrame(runs).T.reindex(columns=["seconds", "whole", "first", "peak_gb"]).astype(float)
    times["times faster"] = (by_hand["seconds"] / times["seconds"]).fillna(by_hand["whole"] / times["whole"])
    losses = pd.DataFrame(
        {label: run["log_loss"] for label, run in runs.items() if "log_loss" in run and "first ever" not in label}
    )
    losses["ours - by_hand.R"] = losses["Train"] - losses["by_hand.R"]
    losses["our workers' seconds"] = pd.Series(runs["Train"]["work"])
    print(f"\n{name}\n{times.round(2).to_string(na_rep='')}\n\n{losses.round(4).to_string()}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rscript", default="Rscript")
    parser.add_argument("--cohorts", default=",".join(COHORTS))
    parser.add_argument("--slow-rivals-on", default="nhanes")
    options = parser.parse_args()
    for name in options.cohorts.split(","):
        scripts = {"by_hand.R": options.rscript}
        if name in options.slow_rivals_on.split(","):
            scripts |= {"grid_search.py": sys.executable, "tidymodels.R": options.rscript}
        with tempfile.TemporaryDirectory() as folder:
            file, predictors = write_cohort(name, Path(folder))
            runs = ours(file, predictors, Path(folder))
            for script, program in scripts.items():
                runs[script] = rival([program, SHARED / "peers" / script, file, "y", ",".join(predictors)])
        report(name, runs)


if __name__ == "__main__":
    main()
