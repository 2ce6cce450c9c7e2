"""The statistics at a horizon beside riskRegression's Score: python -m benchmarks.censored_statistics [RSCRIPT]

Both judge two risks on the same 200,000 simulated people, once the file is read. Score gives the AUC and the Brier
score with their contrasts, and the scaled Brier score. Ours is timed on those, and on every measure.
"""

import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd

from benchmarks.process import measure
from dashboard_core import evaluate, read_cohort, table

ROWS, HORIZON, RUNS = 200_000, 1826.5, 3
SCORE = """suppressMessages({library(riskRegression); library(prodlim); library(survival)})
rows <- read.csv(commandArgs(TRUE)[1])
for (run in 1:%d) {
  used <- system.time(scored <- Score(as.list(rows[c("first", "second")]), Hist(days, cause) ~ 1, rows, times = %s,
                                      cause = 1, summary = "ipa"))
  cat(used[["elapsed"]], sum(used[1:2]), scored$AUC$score$AUC[1], "\\n")
}"""
ASKED = {
    "The same statistics": (["auc", "brier", "scaled_brier"], ["auc_difference", "brier_difference"]),
    "Every measure and comparison": (None, None),
}


def simulated() -> pd.DataFrame:
    """Whole days, so with tied times, and a competing event."""
    random = np.random.default_rng(1)
    log_hazard = random.normal(0, 0.8, ROWS)
    scales = [np.full(ROWS, 3000), 6000 * np.exp(-log_hazard), np.full(ROWS, 12000)]
    ends = random.exponential(scales)
    first, second = (-np.expm1(-0.28 * np.exp(log_hazard + random.normal(0, sd, ROWS))) for sd in (0.1, 0.5))
    return pd.DataFrame(
        {"days": np.ceil(ends.min(axis=0)), "cause": ends.argmin(axis=0), "first": first, "second": second}
    )


def ours(path: Path, measures: list[str] | None, differences: list[str] | None) -> tuple[float, float, float]:
    """Seconds by the clock and of CPU, with nothing remembered, and the first AUC."""
    rule = {"event": "1", "competing": ["2"], "time": "days", "horizon": HORIZON}
    study = evaluate(read_cohort(path), "cause", ["first", "second"], **rule)
    clock, cpu = time.perf_counter(), time.process_time()
    found = table(study, "performance", metrics=measures)
    table(study, "comparison", metrics=differences)
    return time.perf_counter() - clock, time.process_time() - cpu, found["estimate"][0]


def main(rscript: str = "Rscript") -> None:
    with tempfile.TemporaryDirectory() as folder:
        path, script = Path(folder, "followed.csv"), Path(folder, "score.R")
        simulated().to_csv(path, index=False)
        script.write_text(SCORE % (RUNS, HORIZON))
        clock, cpu, area = np.median(np.loadtxt(measure([rscript, script, path]).output.splitlines()), axis=0)
        print(f"Score: {clock:.2f} s, {cpu:.2f} s of CPU, AUC {area:.6f}")
        for name, asked in ASKED.items():
            our_clock, our_cpu, area = map(median, zip(*(ours(path, *asked) for _ in range(RUNS)), strict=True))
            print(f"{name}: {our_clock:.2f} s, {our_cpu:.2f} s of CPU, AUC {area:.6f}")
            print(f"  {clock / our_clock:.1f} times as fast by the clock, and {cpu / our_cpu:.1f} by CPU")


if __name__ == "__main__":
    main(*sys.argv[1:])
