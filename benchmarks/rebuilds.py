"""Bootstrap rebuilds of the logistic model against rms's validate: python -m benchmarks.rebuilds [REBUILDS] [RSCRIPT]

rms is handed the finished design matrix and has one core. Ours imputes, places knots and codes again in every rebuild.
Neither time includes starting up.
"""

import sys
import tempfile
import time
from pathlib import Path

import pandas as pd

from benchmarks.process import SHARED, measure
from dashboard_core import open_pool, read_cohort, rebuild, run_study, simple_spec, table
from tests.acceptance.cohorts import AUGMENTED

RMS = """
given <- commandArgs(TRUE)
suppressPackageStartupMessages(library(rms))
model <- lrm(y ~ ., data = read.csv(given[1]), x = TRUE, y = TRUE)
set.seed(1)
seconds <- system.time(found <- validate(model, B = as.integer(given[2])))[["elapsed"]]
cat(seconds, found["Dxy", "optimism"] / 2, found["Slope", "optimism"])
"""


def main(rebuilds: str = "200", rscript: str = "Rscript") -> None:
    cohort = read_cohort(SHARED / "cohorts" / "nhanes_vitd_2011_2014.csv")
    spec = simple_spec("vitamin_d_below_50", predictors=AUGMENTED, algorithms=["logistic"], split_column="split")
    for workers in (1, 2):
        with open_pool(workers) as pool:
            study = rebuild(run_study(cohort, spec, pool=pool), rebuilds=20, pool=pool)
            began = time.perf_counter()
            found = table(rebuild(study, rebuilds=int(rebuilds), pool=pool), "optimism").set_index("metric")
            report(f"ours, {workers} of 2 workers", time.perf_counter() - began, *found["optimism"].iloc[:2])
    print(f"bootstrap error: AUC {found['bootstrap_error'].iloc[0]:.4f}, slope {found['bootstrap_error'].iloc[1]:.4f}")
    task = study.task()
    rows = task.training_sets[-1]
    design = pd.DataFrame(study.fits[0].model.matrix(cohort.frame.take(rows))).add_prefix("x")
    with tempfile.TemporaryDirectory() as folder:
        data, script = Path(folder) / "design.csv", Path(folder) / "validate.R"
        design.assign(y=task.target.labels[rows]).to_csv(data, index=False)
        script.write_text(RMS)
        report("rms", *map(float, measure([rscript, script, data, rebuilds]).output.split()[-3:]))


def report(who: str, seconds: float, auc: float, slope: float) -> None:
    print(f"{who}: {seconds:.2f} s; optimism in AUC {auc:.4f}, in slope {slope:.4f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
