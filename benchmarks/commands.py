"""Every command as a whole process, and every table as an API call: python -m benchmarks.commands [ROWS ...]"""

import sys
import tempfile
import time
from pathlib import Path

import pandas as pd

from benchmarks.process import measure
from dashboard_core import open_study, table
from dashboard_core.catalogue import TABLES
from dashboard_core.samples.catalogue import sample
from dashboard_core.samples.simulate.vitamin_d import older_adults

COMMANDS = {
    "inspect": "{file}",
    "run": "{file} --spec {spec} --out {study}",
    "evaluate": "{file} --outcome vitamin_d_nmol_l --below 50 --risks bmi,age --out {out}.study",
    "table": "{study} performance",
    "score": "{study} {file} --model logistic",
    "invite": "{study} {file} --model logistic --threshold 0.4",
    "screen": "{study} --model logistic --records 200000 --target 400 --uptake 0.25 --invite-cost 2 --test-cost 40",
    "export": "{study} --out {out}.models",
    "equation": "{study} --model logistic",
    "sample-size": "--parameters 24 --prevalence 0.174 --r2 0.288",
    "sites": "{study} --by ethnicity",
    "instability": "{study} --rebuilds 20",
    "validate": "{study} {file} --out {out}.study",
    "recalibrate": "{out}.study --model logistic --out {out}.study",
    "report": "{study} --out {out}.html",
}


def timings(rows: int, folder: Path) -> dict[str, float]:
    paths = {name: folder / name for name in ("spec", "study", "out")} | {"file": folder / "cohort.csv"}
    older_adults(rows).to_csv(paths["file"], index=False)
    paths["spec"].write_text(sample("vitamin_d").studies["vitamin_d_quick"].to_toml())
    seconds = {}
    for name, arguments in COMMANDS.items():
        words = [word.format(**paths) for word in arguments.split()]
        seconds[name] = measure([sys.executable, "-m", "dashboard_ui.cli", name, *words]).seconds
    study = open_study(paths["study"])
    for name in TABLES:
        began = time.perf_counter()
        table(study, name, by="sex" if name.startswith("subgroup") else None)
        seconds[f"table(study, {name!r})"] = time.perf_counter() - began
    return seconds


if __name__ == "__main__":
    columns = {}
    for size in map(int, sys.argv[1:] or (5_106, 100_000)):
        with tempfile.TemporaryDirectory() as scratch:
            columns[f"{size:,} simulated rows"] = timings(size, Path(scratch))
    print(pd.DataFrame(columns).round(2).to_string())
