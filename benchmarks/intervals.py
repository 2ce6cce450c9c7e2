"""Six models' DeLong intervals and paired tests against pROC: python -m benchmarks.intervals [ROWS] [RSCRIPT]

Both get the same simulated risks, and work out six intervals and five tests against the first model. Neither time
includes starting up or reading the file. Ours is also run through the tables that the pages use.
"""

import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import numpy as np
import pandas as pd
from scipy.special import expit

from benchmarks.process import measure
from dashboard_core import evaluate, read_cohort, table
from dashboard_core.stats.auc import auc
from dashboard_core.stats.held_out import HeldOut

MODELS = [f"model_{number}" for number in range(6)]
PROC = """
suppressPackageStartupMessages(library(pROC))
given <- read.csv(commandArgs(TRUE)[1])
seconds <- system.time({
  curves <- lapply(given[-1], function(risk) roc(given$event, risk, levels = 0:1, direction = "<"))
  lower <- sapply(curves, function(curve) ci.auc(curve, method = "delong")[1])
  p <- sapply(curves[-1], function(curve) roc.test(curve, curves[[1]], method = "delong", paired = TRUE)$p.value)
})[["elapsed"]]
cat(format(c(seconds, lower, p), digits = 15))
"""

Answer = TypeVar("Answer")


def simulated(rows: int) -> pd.DataFrame:
    random = np.random.default_rng(1)
    odds = random.normal(-1.5, 1.2, rows)
    risks = {name: expit(odds + random.normal(0, 0.5, rows)).round(10) for name in MODELS}
    return pd.DataFrame({"event": (random.random(rows) < expit(odds)).astype(int), **risks})


def intervals_and_tests(frame: pd.DataFrame) -> list[float]:
    event = frame["event"].to_numpy(dtype=bool)
    reference, *others = areas = [auc(HeldOut.of(event, frame[name].to_numpy())) for name in MODELS]
    return [
        *(each.estimate().lower for each in areas),
        *((each - reference).estimate(test=True).p_value for each in others),
    ]


def timed(work: Callable[[], Answer]) -> tuple[float, Answer]:
    began = time.perf_counter()
    answer = work()
    return time.perf_counter() - began, answer


def peak_megabytes(frame: pd.DataFrame) -> float:
    tracemalloc.start()
    intervals_and_tests(frame)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def main(rows: str = "200000", rscript: str = "Rscript") -> None:
    frame = simulated(int(rows))
    with tempfile.TemporaryDirectory() as folder:
        data, script = Path(folder) / "risks.csv", Path(folder) / "intervals.R"
        frame.to_csv(data, index=False)
        script.write_text(PROC)
        theirs, *answers = map(float, measure([rscript, script, data]).output.split())
        study = evaluate(read_cohort(data), "event", MODELS)
    seconds, ours = timed(lambda: intervals_and_tests(frame))
    as_tables, _ = timed(lambda: (table(study, "auc"), table(study, "comparison", metrics=["auc_difference"])))
    print(f"{len(frame):,} simulated predictions for each of {len(MODELS)} models")
    print(f"pROC: {theirs:.3f} s")
    print(f"ours, from arrays: {seconds:.3f} s; pROC takes {theirs / seconds:.1f} times as long")
    print(f"ours, as tables: {as_tables:.3f} s; pROC takes {theirs / as_tables:.1f} times as long")
    print(f"largest difference from pROC: {np.abs(np.subtract(ours, answers)).max():.1e}")
    for size in (len(frame), 5 * len(frame)):
        print(f"peak memory beyond the risks, {size:,} rows: {peak_megabytes(simulated(size)):.1f} MB")


if __name__ == "__main__":
    main(*sys.argv[1:])
