"""Scoring a million simulated records from the command line, against pandas reading them and writing one column.

python -m benchmarks.scoring
"""

import argparse
import sys
import tempfile
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd

from benchmarks.process import measure
from dashboard_core import read_cohort, run_study, save_study, simple_spec
from dashboard_core.files import project_root
from dashboard_core.spec import DEFAULT_ALGORITHMS

SAMPLE = project_root() / "data" / "sample" / "simulated_vitamin_d.csv"
GOAL_AGAINST_PANDAS, GOAL_GB = 2, 1
# The column holds full-precision numbers, as risks do.
PANDAS = "import sys, pandas; (pandas.read_csv(sys.argv[1])['bmi'] / 97).to_csv(sys.stdout)"


def write_records(path: Path, rows: int) -> None:
    """Each column is drawn by itself from the sample's, so that records do not repeat."""
    sample, random = pd.read_csv(SAMPLE, dtype=str, keep_default_na=False), np.random.default_rng(0)
    records = pd.DataFrame(
        {name: values.array.take(random.integers(len(sample), size=rows)) for name, values in sample.items()}
    )
    records.assign(participant_id=[f"SIM-{number:07}" for number in range(rows)]).to_csv(path, index=False)


def timed(command: list[object], rows: int, repeats: int) -> tuple[float, float]:
    runs = [measure([sys.executable, *command]) for _ in range(repeats)]
    if any(run.output.count("\n") != rows + 1 for run in runs):
        raise RuntimeError("The output does not have one line for each record.")
    return median(run.seconds for run in runs), max(run.peak_gb for run in runs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--repeats", type=int, default=3, help="for pandas and the first model; the others run once")
    parser.add_argument("--algorithms", nargs="+", default=DEFAULT_ALGORITHMS)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        study, records = Path(folder) / "sample.study", Path(folder) / "records.csv"
        spec = simple_spec("vitamin_d_nmol_l", below=50, algorithms=options.algorithms)
        save_study(run_study(read_cohort(SAMPLE), spec), study)
        write_records(records, options.rows)
        print(f"{options.rows:,} simulated records, {records.stat().st_size / 1e6:.0f} MB")
        bare, memory = timed(["-c", PANDAS, records], options.rows, options.repeats)
        print(f"{'pandas':<14}{bare:7.2f} s {memory:5.2f} GB")
        for place, name in enumerate(options.algorithms):
            command = ["-m", "dashboard_ui.cli", "score", study, records, "--model", name]
            seconds, memory = timed(command, options.rows, 1 if place else options.repeats)
            print(f"{name:<14}{seconds:7.2f} s {memory:5.2f} GB {seconds / bare:6.2f} times pandas")
    print(f"Goal for logistic: at most {GOAL_AGAINST_PANDAS} times pandas, in under {GOAL_GB} GB")


if __name__ == "__main__":
    main()
