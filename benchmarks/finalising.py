"""Finalising the NHANES regression, with 20 imputations and 200 bootstrap samples, beside mice and rms.

python -m benchmarks.finalising [--rscript PATH]

Each is a whole command, from starting up to its result. Both pool over the imputed sets for inference, and
bootstrap the model whose gaps are filled once.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import dashboard_core as cb
from benchmarks.process import SHARED, measure
from tests.acceptance.cohorts import AUGMENTED

FILE, OUTCOME = SHARED / "cohorts" / "nhanes_vitd_2011_2014.csv", "vitamin_d_below_50"
IMPUTATIONS, SAMPLES = 20, 200


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rscript", default="Rscript")
    rscript = parser.parse_args().rscript
    spec = cb.simple_spec(OUTCOME, predictors=AUGMENTED, validation="holdout")
    spec = spec.changed(candidates=[{"algorithm": "logistic", "recipe": {"curvature": "splines"}}])
    with tempfile.TemporaryDirectory() as folder:
        study = Path(folder) / "nhanes.study"
        cb.save_study(cb.run_study(cb.read_cohort(FILE), spec), study)
        options = ["--imputations", IMPUTATIONS, "--samples", SAMPLES, "--out", study]
        ours = measure([sys.executable, "-m", "dashboard_ui.cli", "finalise", study, *options])
        (final,) = cb.open_study(study).finals
    script = Path(__file__).with_suffix(".R")
    theirs = measure([rscript, script, FILE, OUTCOME, ",".join(AUGMENTED), IMPUTATIONS, SAMPLES])
    auc = next(each.estimate for each in final.corrected if each.metric == "auc")
    answers = {"ours": (ours, final.shrinkage[0], auc), "R": (theirs, *map(float, theirs.output.split()[-2:]))}
    for who, (run, shrinkage, auc) in answers.items():
        times = f"{run.seconds:.1f} s, {run.cpu_seconds:.1f} s of CPU"
        print(f"{who}: {times}; shrinkage {shrinkage:.3f}, corrected AUC {auc:.3f}")
    print(f"{theirs.seconds / ours.seconds:.1f} times faster; by CPU, {theirs.cpu_seconds / ours.cpu_seconds:.1f}")


if __name__ == "__main__":
    main()
