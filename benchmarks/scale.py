"""Ten times the rows; every ready study; and all 14 algorithms on a wide file and on a long one.

python -m benchmarks.scale [rows] [ready] [wide] [long] [widest] [million]

`widest` needs an Rscript with glmnet on the path.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

from benchmarks.click import click
from benchmarks.process import SHARED, Measured, measure
from dashboard_core import StudySpec, read_cohort, simple_spec
from dashboard_core.learners import algorithms_for
from dashboard_core.samples.catalogue import all_samples
from tests.acceptance.cohorts import GUSTO

GLMNET = """
suppressMessages(library(glmnet)); d <- read.csv(commandArgs(TRUE)); train <- d$split == "train"; set.seed(1)
x <- as.matrix(d[1:(ncol(d) - 2)])
seconds <- system.time(fit <- cv.glmnet(x[train, ], d$y[train], family = "binomial", nfolds = 5))[3]
risk <- predict(fit, x[!train, ], s = "lambda.min", type = "response")
cat(seconds, -mean(dbinom(d$y[!train], 1, risk, log = TRUE)))
"""


def rows(folder: Path) -> None:
    frame = pd.read_csv(SHARED / "cohorts" / "gusto.csv", dtype=str).sample(frac=1, random_state=1)
    seconds = []
    for count in (4_000, 40_000):
        frame.head(count).to_csv(folder / "part.csv", index=False)
        run = click(folder / "part.csv", simple_spec("day30", predictors=GUSTO, validation="holdout"), folder)
        seconds.append(run["seconds"])
        print(f"{count:,} rows: {run['seconds']:.1f} s (estimated {run['estimate']:.1f} s)")
    print(f"Ten times the rows: {seconds[1] / seconds[0]:.1f} times the time")


def everything(folder: Path, file: str, outcome: str, left_out: set[str], **design: str) -> None:
    path = SHARED / "cohorts" / file
    usable = [
        each.name for each in read_cohort(path).columns if each.kind in ("number", "category") and not each.question
    ]
    predictors = [name for name in usable if name not in {outcome, *left_out}]
    spec = simple_spec(
        outcome, predictors=predictors, algorithms=algorithms_for(has_follow_up=False), validation="holdout", **design
    )
    run = click(path, spec, folder)
    print(f"\n{file}, {len(predictors)} predictors: {run['seconds']:.0f} s (estimated {run['estimate']:.0f} s)")
    print(f"peak {run['peak_gb']:.1f} GB, failures: {run['failures']}")
    print(pd.DataFrame({"log loss": run["log_loss"], "workers' seconds": run["work"]}).round(4).to_string(), flush=True)


def ready(folder: Path) -> None:
    for each in all_samples():
        for name, spec in each.studies.items():
            run = click(each.path, spec, folder)
            taken = f"{run['seconds']:.1f} s (estimated {run['estimate']:.0f} s), peak {run['peak_gb']:.1f} GB"
            print(f"{name}: {taken}, failures: {run['failures']}", flush=True)


def wide(folder: Path) -> None:
    everything(folder, "arrhythmia_wide.csv", "abnormal_ecg", {"diagnosis_code"})


def long(folder: Path) -> None:
    left_out = {"encounter_id", "discharge_disposition_id", "patient_nbr"}
    everything(folder, "diabetes130.csv.gz", "readmitted", left_out, event="<30", id_column="patient_nbr")


def _simulated(folder: Path, rows: int, columns: int) -> Path:
    random = np.random.default_rng(1)
    x = random.normal(size=(rows, columns)).round(3)
    y = random.random(rows) < expit(x[:, :5] @ [1, -1, 0.8, 0.6, -0.5] + 0.5 * x[:, 0] * x[:, 1] - 0.5)
    split = np.where(random.random(rows) < 0.65, "train", "test")
    frame = pd.DataFrame(x).add_prefix("x").assign(y=y.astype(int), split=split)
    frame.to_csv(folder / "simulated.csv", index=False)
    return folder / "simulated.csv"


def _command(path: Path, spec: StudySpec, folder: Path) -> Measured:
    (folder / "spec.toml").write_text(spec.to_toml())
    options = ["--spec", folder / "spec.toml", "--workers", 2, "--out", folder / "a.study"]
    return measure([sys.executable, "-m", "dashboard_ui.cli", "run", path, *options])


def widest(folder: Path) -> None:
    path = _simulated(folder, 300, 15_000)
    lasso = simple_spec("y", algorithms=["lasso"], split_column="split")
    whole, run = _command(path, lasso, folder), click(path, lasso, folder)
    print(f"The whole command: {whole.seconds:.0f} s, peak {whole.peak_gb:.1f} GB")
    print(f"Lasso on 300 by 15,000: {run['seconds']:.1f} s, peak {run['peak_gb']:.1f} GB, {run['log_loss']}")
    print("cv.glmnet's seconds and log loss:", measure(["Rscript", "-e", GLMNET, path]).output, flush=True)
    run = click(path, simple_spec("y", split_column="split"), folder)
    print(f"Six models: {run['seconds']:.0f} s (estimated {run['estimate']:.0f} s), peak {run['peak_gb']:.1f} GB")
    print(run["work"], run["failures"])


def million(folder: Path) -> None:
    spec = simple_spec("y", algorithms=["logistic", "lasso", "boosting"], split_column="split")
    run = _command(_simulated(folder, 1_000_000, 30), spec, folder)
    print(f"A million by 30, the whole command: {run.seconds:.0f} s, peak {run.peak_gb:.1f} GB")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (rows, ready, wide, long, widest, million)}
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as scratch:
            parts[name](Path(scratch))
