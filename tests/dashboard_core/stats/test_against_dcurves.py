"""Net benefit beside dcurves' answers for a simulated cohort. `reference/decisions.py` made them."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from dashboard_core import table
from tests.dashboard_core.tables.given import study_of

FOLDER = Path(__file__).parent / "reference"
ANSWERS = json.loads((FOLDER / "decisions.json").read_text())


def test_net_benefit_and_tests_avoided():
    cohort, models = pd.read_csv(FOLDER / "simulated.csv"), ANSWERS["models"]
    study = study_of(cohort["event"], **{name: cohort[name] for name in models if name not in ("all", "none")})
    found = table(study, "net_benefit", thresholds=ANSWERS["thresholds"])
    for name, theirs in models.items():
        ours = found[found["model"] == name]
        assert ours["net_benefit"].tolist() == pytest.approx(theirs["net_benefit"], abs=1e-9)
        avoided = 100 * np.array(theirs["net_intervention_avoided"])
        assert ours["avoided_per_100"].tolist() == pytest.approx(avoided, abs=1e-7)
