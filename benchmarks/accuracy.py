"""Each model's test log loss beside the better of R by hand and untuned scikit-learn, on the same rows.

python -m benchmarks.accuracy [--rscript PATH] [--cohorts A,B] [--keep FOLDER]

The rivals take far longer than we do and are seeded, so their output is reused from `--keep`.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import pandas as pd

from benchmarks.click import log_losses
from benchmarks.cohorts import COHORTS, UNSEEN, as_given, write_cohort
from benchmarks.process import SHARED, measure
from benchmarks.rivals import losses_in
from benchmarks.untuned import MODELS
from dashboard_core import open_pool, read_cohort, run_study, simple_spec
from dashboard_core.workers.pool import Pool


def compare(name: str, folder: Path, rscript: str, pool: Pool) -> pd.DataFrame:
    file, predictors = write_cohort(name, folder)
    rivals = {
        "by_hand": [rscript, SHARED / "peers" / "by_hand.R", file, "y", ",".join(predictors)],
        "untuned": [sys.executable, "-m", "benchmarks.untuned", file],
    }
    losses = {}
    for rival, command in rivals.items():
        if not (kept := folder / f"{name}.{rival}.txt").exists():
            kept.write_text(measure(command).output)
        losses[rival] = losses_in(kept.read_text())
    cohort = read_cohort(file)
    spec = simple_spec("y", predictors=predictors, algorithms=list(MODELS), split_column="split")
    losses["ours"] = log_losses(run_study(cohort, as_given(cohort, spec), pool=pool))
    return pd.DataFrame(losses)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rscript", default="Rscript")
    parser.add_argument("--cohorts", default=",".join(COHORTS))
    parser.add_argument("--keep", type=Path)
    options, gaps = parser.parse_args(), {}
    with open_pool(2) as pool, tempfile.TemporaryDirectory() as scratch:
        for name in options.cohorts.split(","):
            losses = compare(name, options.keep or Path(scratch), options.rscript, pool)
            gaps[name] = losses["ours"] - losses[["by_hand", "untuned"]].min(axis=1)
            print(f"\n{name}\n{losses.assign(gap=gaps[name]).round(4).to_string(na_rep='')}", flush=True)
    table = pd.DataFrame(gaps).T
    unseen = table[table.index.isin(UNSEEN)]
    summary = {"mean": table.mean(), "worst": table.max(), "mean, unseen": unseen.mean(), "worst, unseen": unseen.max()}
    print(
        f"\nOurs less the better rival's\n{pd.concat([table, pd.DataFrame(summary).T]).round(4).to_string(na_rep='')}"
    )


if __name__ == "__main__":
    main()
