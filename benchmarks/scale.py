"""Ten times the rows; every ready study; and all 14 algorithms on a wide file and on a long one.

python -m benchmarks.scale [rows] [ready] [wide] [long]
"""

import sys
import tempfile
from pathlib import Path

import pandas as pd

from benchmarks.click import click
from benchmarks.process import SHARED
from dashboard_core import read_cohort, simple_spec
from dashboard_core.learners import algorithms_for
from dashboard_core.samples.catalogue import all_samples
from tests.acceptance.cohorts import GUSTO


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


if __name__ == "__main__":
    parts = {part.__name__: part for part in (rows, ready, wide, long)}
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as scratch:
            parts[name](Path(scratch))
