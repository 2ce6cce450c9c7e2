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


def with_summary(gaps: pd.DataFrame) -> pd.DataFrame:
    unseen = gaps[gaps.index.isin(UNSEEN)]
    summary = {"mean": gaps.mean(), "worst": gaps.max(), "over 0.01": (gaps > 0.01).sum()}
    return pd.concat([gaps, pd.DataFrame(summary | {"mean, unseen": unseen.mean(), "worst, unseen": unseen.max()}).T])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rscript", default="Rscript")
    parser.add_argument("--cohorts", default=",".join(COHORTS))
    parser.add_argument("--keep", type=Path)
    options, found = parser.parse_args(), {}
    with open_pool(2) as pool, tempfile.TemporaryDirectory() as scratch:
        for name in options.cohorts.split(","):
            found[name] = compare(name, options.keep or Path(scratch), options.rscript, pool)
            print(f"\n{name}\n{found[name].round(4).to_string(na_rep='')}", flush=True)
    losses = pd.concat(found)
    for whose in ("ours", "by_hand"):
        gaps = (losses[whose] - losses[["by_hand", "untuned"]].min(axis=1)).unstack().dropna(axis=1, how="all")
        print(f"\n{whose}, less the better rival's\n{with_summary(gaps).round(4).to_string(na_rep='')}")


if __name__ == "__main__":
    main()
