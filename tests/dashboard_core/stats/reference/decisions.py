"""Writes decisions.json from simulated.csv with dcurves 1.1.7, the Python package by the authors of R's dcurves.

It is no dependency of ours: install it apart, and run this file in its folder.
"""

import json
from pathlib import Path

import pandas as pd
from dcurves import dca

THRESHOLDS = [0.01, 0.05, 0.075, 0.1, 0.2, 0.3, 0.5, 0.7, 0.9]

models = list(json.loads(Path("answers.json").read_text())["models"])
found = dca(pd.read_csv("simulated.csv"), "event", models, THRESHOLDS)
answers = {
    name: rows[["net_benefit", "net_intervention_avoided"]].to_dict("list") for name, rows in found.groupby("model")
}
Path("decisions.json").write_text(json.dumps({"thresholds": THRESHOLDS, "models": answers}) + "\n")
