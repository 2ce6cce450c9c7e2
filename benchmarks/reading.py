"""Reading and profiling a CSV file against a bare pandas.read_csv, at its own size and at ten times the rows.

python -m benchmarks.reading diabetes130.csv.gz
"""

import argparse
import gzip
import shutil
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import pandas as pd

from dashboard_core.data.profile import profile
from dashboard_core.data.read import read_cohort

TIMES_THE_ROWS = 10
GOAL_AGAINST_PANDAS = 3
GOAL_FOR_MORE_ROWS = 12


def seconds(work: Callable[[], object], repeats: int) -> float:
    taken = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        taken.append(time.perf_counter() - start)
    return median(taken)


def enlarged(path: Path, folder: Path) -> Path:
    """The same rows over again, compressed if the original is."""
    opener = gzip.open if path.suffix == ".gz" else open
    with opener(path, "rb") as original, opener(folder / path.name, "wb") as copy:
        copy.write(header := original.readline())
        for _ in range(TIMES_THE_ROWS):
            original.seek(len(header))
            shutil.copyfileobj(original, copy)
    return folder / path.name


def measure(path: Path, repeats: int) -> tuple[float, float]:
    rows = len(read_cohort(path))  # Also puts the file in the system's cache, for both readers
    ours = seconds(lambda: profile(read_cohort(path)), repeats)
    bare = seconds(lambda: pd.read_csv(path), repeats)
    print(f"{rows:>10,} rows: read and profile {ours:.2f} s, pandas.read_csv {bare:.2f} s (median of {repeats})")
    return ours, bare


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="a CSV file, gzipped or not, that ends with a line end")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    ours, bare = measure(options.file, options.repeats)
    with tempfile.TemporaryDirectory() as folder:
        larger, _ = measure(enlarged(options.file, Path(folder)), options.repeats)
    print(f"Against pandas: {ours / bare:.2f} times (goal: at most {GOAL_AGAINST_PANDAS})")
    print(f"Ten times the rows: {larger / ours:.2f} times (goal: at most {GOAL_FOR_MORE_ROWS})")


if __name__ == "__main__":
    main()
